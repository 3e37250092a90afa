import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { onBothDatabases, serve } from '../server/support.ts';
import { test as base } from '../support/fixtures.ts';
import { found, paths, put, TOKEN } from './files.ts';

/** The same stories for this computer's brain and, through a server, for a team's. */
function stories(settings: (folder: string) => Promise<Record<string, string>>) {
  const test = base.extend<{ wiki: string; sync(path?: string): Promise<any> }>({
    connection: async ({ connect, folder }, use) => use(await connect(await settings(folder))),
    wiki: ({ folder }, use) => use(join(folder, 'wiki')),
    sync: ({ call, wiki }, use) => use((path = wiki) => call('brain_import', { path, share: true })),
  });

  test('a doc has its origin, its own date, its fields, its page and its links', async ({ call, wiki, sync }) => {
    put(wiki, {
      'Eng Team/On-call (v2.1).MD': '\ufeff# Rota\r\n\r\nKim is first. See [[Rates]] and [the old one](../Old.md).\r\n',
      'Mileage.md':
        '---\ndate: 2025-06-01\ntags: [reimbursement]\naliases: [Rates]\n---\n\nThe mileage rate is 45 cents.',
      'Old.md': '---\ndate: 2021-02-03\n---\n\nThe mileage rate is 30 cents.',
      'Tasks.csv': 'Name,Owner\nFit-out,Facilities\n',
      'tagged.pdf': readFileSync(join(import.meta.dirname, 'fixtures', 'tagged.pdf')),
      'photo.png': 'x',
      'broken.docx': 'not a zip',
      '.hidden/no.md': 'Hidden',
    });
    expect(await sync()).toMatchObject({
      added: 5,
      skipped: [{ file: 'photo.png', reason: 'unknown-kind' }],
      failed: [{ file: 'broken.docx', reason: 'damaged' }],
    });
    const rota = { path: 'eng_team.on_call_v2_1' };
    expect(await call('brain_doc_read', rota)).toMatchObject({
      title: 'Rota',
      content: expect.stringMatching(/^# Rota\n\nKim/),
    });
    expect((await call('brain_doc_links', rota)).outgoing.map(({ path }) => path).sort()).toEqual(['Mileage', 'Old']);

    const { citations, answer } = await call('brain_ask', { question: 'What is the mileage rate?' });
    const latest = citations.find(({ origin }) => origin === 'wiki/Mileage.md');
    expect(latest).toMatchObject({ quote: 'The mileage rate is 45 cents.', date: '2025-06-01T00:00:00.000Z' });
    expect(answer).toContain(`[${latest.n}] is the later`);
    expect((await call('brain_doc_search', { query: 'reimbursement' })).results).toMatchObject([
      { tags: ['reimbursement'] },
    ]);
    const lastWords = (await call('brain_doc_read', { path: 'tagged' })).content.trim().split('\n').at(-1);
    expect((await call('brain_doc_search', { query: lastWords })).results[0]).toMatchObject({
      origin: 'wiki/tagged.pdf',
      page: 3,
    });

    put(wiki, { 'Eng Team/On-call (v2.1).MD': 'Only [[Tasks.csv]] now.' });
    expect(await sync()).toMatchObject({ added: 0, updated: 1, skipped: [{}], failed: [{}] });
    expect((await call('brain_doc_links', rota)).outgoing).toMatchObject([{ path: 'Tasks' }]);
  });

  test('files of one name are docs of their own, and each follows its file there and back', async ({
    call,
    folder,
    sync,
  }) => {
    const eng = put(join(folder, 'eng'), { 'README.md': 'We deploy on Tuesdays.', 'README.txt': 'A twin.' });
    await sync(eng);
    await sync(put(join(folder, 'sales'), { 'README.md': 'Discounts are capped.' }));
    expect(await paths(call)).toEqual(['README', 'README txt', 'sales.README']);
    for (const text of ['We deploy daily.', 'We deploy on Tuesdays.']) await sync(put(eng, { 'README.md': text }));
    expect(await found(call, 'deploy')).toEqual(['We deploy on Tuesdays.']);
    expect(await sync(join(eng, 'README.md'))).toMatchObject({ added: 0, retired: 0, docs: 2 });
    expect(await sync(folder)).toMatchObject({ added: 0 });
  });

  test('a rename is a move, a gone file is retired, and one that returns is the same doc', async ({
    call,
    fail,
    wiki,
    sync,
  }) => {
    await sync(put(wiki, { 'Door.md': 'The door code is 4411.', 'Plan.md': 'Open in May.' }));
    renameSync(join(wiki, 'Plan.md'), join(wiki, 'Launch.md'));
    rmSync(join(wiki, 'Door.md'));
    expect(await sync(put(wiki, { 'Door code.md': 'The door code is 9072.' }))).toMatchObject({
      added: 1,
      moved: 1,
      retired: 1,
      retired_docs: ['Door'],
    });
    expect(await found(call, 'door code')).toEqual(['The door code is 9072.']);
    expect(await fail('brain_doc_read', { path: 'Plan' })).toMatchObject({ code: 'doc.moved' });
    expect(await call('brain_doc_read', { path: 'Launch' })).toMatchObject({ origin: 'wiki/Launch.md', revision: 1 });
    expect((await call('brain_doc_list')).docs[0]).toMatchObject({ path: 'Door', retired: true });

    await call('brain_doc_move', { from: 'Door', to: 'Archive.Door' });
    expect(await found(call, '4411')).toEqual([]);
    await sync(put(wiki, { 'Door.md': 'The door code is 4411.' }));
    expect((await call('brain_doc_search', { query: '4411' })).results).toMatchObject([{ path: 'Archive.Door' }]);
    for (const name of ['Door', 'Door code', 'Launch']) rmSync(join(wiki, `${name}.md`));
    expect(await sync()).toMatchObject({ retired: 3 });
    await call('brain_doc_delete', { path: 'Launch' });
    await call('brain_doc_write', { path: 'Door code', content: 'The door code is 9072.' });
    expect((await call('brain_health')).domains).toMatchObject([{ doc_count: 1 }]);
  });

  test('what is out of reach or half written retires nothing, and a moved folder is known again', async ({
    call,
    fail,
    wiki,
    sync,
  }) => {
    await sync(put(wiki, { 'a/Keys.md': 'Keys are in the safe.', 'Plan.md': 'Open in May.' }));
    chmodSync(join(wiki, 'a'), 0);
    const report = await sync(put(wiki, { 'Plan.md': Buffer.from([0xc3, 0x28, 0, 0, 0xff]) })).finally(() =>
      chmodSync(join(wiki, 'a'), 0o700),
    );
    expect(report).toMatchObject({ retired: 0, docs: 2 });
    await sync(put(wiki, { 'Plan.md': 'Open in May.' }));
    renameSync(wiki, `${wiki}-moved`);
    mkdirSync(wiki);
    expect(await fail('brain_import', { path: wiki, share: true })).toMatchObject({ code: 'source.unreachable' });
    rmSync(wiki, { recursive: true });
    expect(await sync(`${wiki}-moved`)).toMatchObject({ added: 0, docs: 2 });
    expect((await call('brain_doc_search', { query: 'safe' })).results).toMatchObject([
      { origin: 'wiki-moved/a/Keys.md' },
    ]);
  });

  test('an edit in the brain is kept and reported, until the user prefers the file', async ({
    call,
    host,
    wiki,
    sync,
  }) => {
    await sync(put(wiki, { 'Rota.md': 'Kim is first.', 'Gone.md': 'Unwanted.', 'Other.md': 'Plain.' }));
    await call('brain_doc_write', { path: 'Rota', content: 'Lu is first.' });
    expect(await sync(put(wiki, { 'Rota.md': 'Kim is first.' }))).toMatchObject({ skipped: [] });
    expect(await sync(put(wiki, { 'Rota.md': 'Ana is first.' }))).toMatchObject({
      updated: 0,
      skipped: [{ reason: 'edited' }],
    });
    expect(await found(call, 'first')).toEqual(['Lu is first.']);

    await call('brain_doc_delete', { path: 'Gone' });
    const [library, caller] = [await (await host.group('brain')).library(), host.caller(host.origin('test'))];
    const [{ id }] = await library.registry.all();
    expect((await library.sync(id, caller, { again: ['edited'] })).report).toMatchObject({
      updated: 1,
      skipped: [{ reason: 'deleted' }],
    });
    expect(await found(call, 'first')).toEqual(['Ana is first.']);
    expect(await sync()).toMatchObject({ added: 1, skipped: [] });

    expect(await library.remove(id, caller, false)).toMatchObject({ deleted: 2, kept: 1 });
    expect(await sync()).toMatchObject({ added: 2, docs: 3 });
    expect(await paths(call)).toEqual(['Gone', 'Other', 'Rota']);
  });

  test('secrets are masked and reported, and the rest goes in', async ({ call, wiki, sync }) => {
    const report = await sync(put(wiki, { 'News.md': `Unsubscribe at https://mail.test/?t=${TOKEN}&a=1 any time.` }));
    expect(report.masked).toMatchObject([{ file: 'News.md', message: expect.stringContaining('a GitHub token') }]);
    expect(await found(call, 'unsubscribe')).toEqual([
      'Unsubscribe at https://mail.test/?t=(secret removed)&a=1 any time.',
    ]);
  });
}

describe("a source in this computer's brain", () => stories(async () => ({})));

onBothDatabases("a source in a team's brain", (database) => {
  stories(async (folder) => {
    const { url, key } = await serve(join(folder, '.server'), await database());
    return { BRAIN_URL: url, BRAIN_API_KEY: await key('acme', 'write') };
  });
});

base('a drive that was mounted inside a source retires nothing when it is away', async ({ call, host, folder }) => {
  const path = put(join(folder, 'wiki'), { 'A.md': 'Here.', 'drive/B.md': 'There.' });
  await call('brain_import', { path });
  // Mounting needs rights that tests do not have, so the record is given what a sync would have noted.
  const { registry } = await (await host.group('brain')).library();
  await registry.save({ ...(await registry.all())[0], mounts: ['drive'] });
  rmSync(join(path, 'drive', 'B.md'));
  for (const _ of [1, 2])
    expect(await call('brain_import', { path })).toMatchObject({ retired: 0, failed: [{ file: 'drive' }] });
  rmSync(join(path, 'drive'), { recursive: true });
  expect(await call('brain_import', { path })).toMatchObject({ retired: 1, failed: [] });
});

base('files reach a team only when shared, and its server reads no path', async ({ connect, folder }) => {
  const server = await serve(join(folder, 'server'));
  const path = put(join(folder, 'wiki'), { 'Plan.md': 'Open in May.', 'Diary.md': '---\ntags: [private]\n---\nMine.' });
  const as = async (company, scope) =>
    connect({ BRAIN_URL: server.url, BRAIN_API_KEY: await server.key(company, scope) });
  const [member, direct] = [await as('acme', 'write'), await server.connect('acme', 'admin')];

  expect(await member.call('brain_import', { path })).toMatchObject({ added: 2, kept_in: 'this computer' });
  expect(await found(member.call, 'open')).toEqual(['Open in May.']);
  expect(await (await as('acme', 'read')).fail('brain_import', { path, share: true })).toMatchObject({
    code: 'access.scope',
  });
  expect(await direct.fail('brain_import', { path, share: true })).toMatchObject({ code: 'tool.unknown' });
  expect(await paths(direct.call)).toEqual([]);
  expect(await member.call('brain_import', { path, share: true })).toMatchObject({
    added: 1,
    skipped: [{ reason: 'private' }],
  });
  expect(JSON.stringify(await direct.call('brain_doc_read', { path: 'Plan' }))).not.toContain(folder);

  const { host, call } = await as('globex', 'write');
  const library = await (await host.group('brain')).library();
  const { id } = (await library.registry.all()).find(({ server }) => server)!;
  await expect(library.sync(id, host.caller(host.origin('test')))).rejects.toMatchObject({
    code: 'source.other-account',
  });
  expect(await paths(call)).toEqual([]);
});
