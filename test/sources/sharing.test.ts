import { join } from 'node:path';
import { expect } from 'vitest';
import { onBothDatabases, serve } from '../server/support.ts';
import { runCommand } from '../support/commands.ts';
import { test as base } from '../support/fixtures.ts';
import { found, paths, put } from './files.ts';

const test = base.extend<{ server: Awaited<ReturnType<typeof serve>>; member: Record<string, string>; path: string }>({
  server: async ({ folder }, use) => use(await serve(join(folder, 'server'))),
  member: async ({ server }, use) =>
    use({ BRAIN_URL: server.url, BRAIN_API_KEY: await server.key('acme', 'write', 'ana') }),
  connection: async ({ connect, member }, use) => use(await connect(member)),
  path: ({ folder }, use) => use(put(join(folder, 'wiki'), { 'Plan.md': 'Open in May.' })),
});

test('sharing a private source moves it to the team', async ({ call, connection, path }) => {
  await call('brain_import', { path, watch: true });
  expect(await call('brain_import', { path, share: true })).toMatchObject({
    kept_in: 'team',
    watched: true,
    note: expect.stringContaining('were erased'),
  });
  expect((await call('brain_doc_list', { private: true })).docs).toEqual([]);
  expect(await call('brain_doc_write', { path: 'Plan', content: 'June.' })).toMatchObject({ kept_in: 'team' });
  for (const again of [path, join(path, 'Plan.md')])
    expect(await connection.fail('brain_import', { path: again })).toMatchObject({ code: 'import.already-shared' });
});

test('a private source with history stays when it is shared, and in step', async ({ call, path }) => {
  await call('brain_import', { path });
  for (const month of ['June', 'July']) {
    put(path, { 'Plan.md': `Open in ${month} now.` });
    expect((await call('brain_import', { path, share: true })).note).toContain('private source stays');
    expect(await found(call, 'open')).toEqual([`Open in ${month} now.`]);
  }
  expect((await call('brain_doc_read', { path: 'Plan', revision: 1 })).content).toBe('Open in May.');
});

test('the command shares a folder, or fills a company on the server', async ({
  server,
  member,
  home,
  folder,
  path,
}) => {
  const shared = await runCommand(['import', path, '--share'], { env: { FRAME_HOME: home, ...member } });
  expect(shared.stdout).toContain('Added 1 doc');
  const rules = put(join(folder, 'rules'), { 'Leave.md': 'Thirty days.' });
  const onServer = () =>
    runCommand(['import', rules, '--company', 'acme'], { env: { FRAME_HOME: join(folder, 'server') } });
  expect((await onServer()).stdout).toContain('Added 1 doc');
  put(rules, { 'Leave.md': 'Thirty-two days.' });
  expect((await onServer()).stdout).toContain('Added 0 docs, updated 1');
  expect(await paths((await server.connect('acme', 'read')).call)).toEqual(['Leave', 'Plan']);
});

test('a source in a restricted domain is for those who are named', async ({ server, call, connect, folder, path }) => {
  await server.store.domains.restrict('acme', 'board', [(await call('brain_whoami')).account]);
  const wanted = { path, domain: 'board', share: true };
  expect(await call('brain_import', wanted)).toMatchObject({ added: 1 });
  const settings = { BRAIN_URL: server.url, BRAIN_API_KEY: await server.key('acme', 'write', 'bo') };
  const other = await connect({ ...settings, FRAME_HOME: join(folder, 'other') });
  expect((await other.call('brain_doc_search', { query: 'open', domain: '*' })).results).toEqual([]);
  expect(await other.fail('brain_import', wanted)).toMatchObject({ code: 'domain.unavailable' });
  expect((await call('brain_doc_list', { domain: 'board' })).docs).toHaveLength(1);
});

onBothDatabases('a folder that two members have', (database) => {
  base('is in the brain once, and can change hands', async ({ connect, folder }) => {
    const server = await serve(join(folder, 'server'), await database());
    const files = { 'Plan.md': 'We open in May.', 'Rota.md': 'Bo has Mondays.', 'Fees.md': 'A visit is 40.' };
    async function member(name: string) {
      const path = put(join(folder, name, 'wiki'), files);
      const env = { FRAME_HOME: join(folder, name, 'home'), BRAIN_API_KEY: await server.key('acme', 'write', name) };
      const { call, fail, host } = await connect({ ...env, BRAIN_URL: server.url });
      const library = await (await host.group('brain')).library();
      const source = async () => [(await library.registry.all())[0]!.id, host.caller(host.origin('test'))] as const;
      return { call, fail, library, source, path, share: { path, share: true } };
    }
    const [ana, bo] = [await member('ana'), await member('bo')];
    await ana.call('brain_import', ana.share);
    put(bo.path, { 'Plan.md': 'We open in August.' });

    const refusal = { code: 'import.team-has-it', message: expect.stringContaining('key:ana') };
    expect(await bo.fail('brain_import', bo.share)).toMatchObject(refusal);
    expect([await found(bo.call, 'open'), await bo.library.registry.all()]).toEqual([['We open in May.'], []]);

    const taken = await bo.call('brain_import', { ...bo.share, take_over: true });
    expect(taken).toMatchObject({ added: 0, updated: 1, docs: 3 });
    await expect(ana.library.sync(...(await ana.source()))).rejects.toThrow('synced by someone else');
    expect(await found(ana.call, 'open')).toEqual(['We open in August.']);

    await bo.library.remove(...(await bo.source()), true);
    expect(await ana.call('brain_import', ana.share)).toMatchObject({ added: 0, docs: 3 });
    const other = put(join(folder, 'notes'), { 'Plan.md': 'Quite another plan.' });
    expect(await bo.call('brain_import', { path: other, share: true })).toMatchObject({ added: 1 });

    const part = { path: join(bo.path, 'Rota.md'), share: true, take_over: true };
    expect(await bo.call('brain_import', part)).toMatchObject({ added: 1, docs: 1 });
    expect(await found(bo.call, 'visit')).toEqual(['A visit is 40.']);
    expect((await ana.library.sync(...(await ana.source()))).report.docs).toBe(3);
  });
});
