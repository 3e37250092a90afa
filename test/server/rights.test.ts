import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect } from 'vitest';
import { exportBrain } from '../../src-main/brain/transfer/export.ts';
import { runCommand } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { onBothDatabases, serve } from './support.ts';

const MERGER = 'The board agreed to buy Norvik Freight for 4 million.';
const MISSING_ID = '01900000-0000-7000-8000-000000000000';

async function startCompany(home: string, variables: Record<string, string>) {
  const server = await serve(home, variables);
  const [chair, ana, ben, admin] = [
    await server.connect('acme', 'write', 'chair'),
    await server.connect('acme', 'write', 'ana'),
    await server.connect('acme', 'write', 'ben'),
    await server.connect('acme', 'admin', 'admin'),
  ];
  await server.store.domains.restrict('acme', ' Board', ['key:chair']);
  const principal = (name: string) => ({ id: name, company: 'acme', account: `key:${name}`, scope: 'admin' as const });
  return { ...server, chair, ana, ben, admin, principal };
}

onBothDatabases('a restricted domain', (database) => {
  test('changes no reply to anyone who is not named, an admin included', async ({ home }) => {
    const { chair, ana, admin } = await startCompany(home, await database());
    const open = await ana.call('brain_remember', { content: 'Norvik Freight ships our pallets.' });
    const everywhere = { domain: '*' };
    const reads: [string, object][] = [
      ['brain_recall', { query: 'Who buys Norvik Freight, says Ingrid?', ...everywhere }],
      ['brain_recall', { query: 'Norvik', domain: 'board', tags: ['deal'] }],
      ['brain_ask', { question: 'What about Norvik Freight?', ...everywhere }],
      ['brain_list', everywhere],
      ['brain_wake_up', everywhere],
      ['brain_traverse', { id: open.id }],
      ['brain_kg_query', { entity: 'Norvík', ...everywhere }],
      ['brain_kg_timeline', { entity: 'Norvik', ...everywhere }],
      ['brain_doc_list', everywhere],
      ['brain_doc_search', { query: 'Norvik', prefix: 'minutes', ...everywhere }],
      ['brain_doc_read', { path: 'minutes.old', domain: 'board' }],
      ['brain_doc_delete', { path: 'minutes.may', domain: 'board' }],
      ['brain_health', everywhere],
    ];
    const replies = () =>
      Promise.all(
        [ana, admin].flatMap(({ client }) =>
          reads.map(([name, input]) => client.callTool({ name, arguments: { ...input } })),
        ),
      );
    const before = await replies();

    const triples = [{ subject: 'Norvik', predicate: 'price', object: '4 million' }];
    const secret = await chair.call('brain_remember', {
      content: MERGER,
      domain: 'board',
      tier: 1,
      author: 'Ingrid',
      tags: ['deal'],
      triples,
    });
    await chair.call('brain_link', { from_id: secret.id, to_id: open.id, relation: 'contradicts' });
    await chair.call('brain_doc_write', { path: 'minutes.old', content: MERGER, domain: 'board' });
    await chair.call('brain_doc_move', { from: 'minutes.old', to: 'minutes.may', domain: 'board' });

    expect(await replies()).toEqual(before);
    expect((await chair.call('brain_traverse', { id: open.id })).total).toBe(2);
    expect((await chair.call('brain_recall', { query: 'buy Norvik', ...everywhere })).results[0].content).toBe(MERGER);
    const { tools } = await ana.call('brain_stats');
    expect(tools.map(({ tool }: any) => tool)).not.toContain('brain_doc_write');
  });

  test('has ids that fail as unknown ones do, and takes no note from outside', async ({ home }) => {
    const { chair, ana, store } = await startCompany(home, await database());
    const { id } = await chair.call('brain_remember', { content: MERGER, domain: 'board' });
    const calls = (id: string): [string, object][] => [
      ['brain_list', { id }],
      ['brain_pin', { id, tier: 1 }],
      ['brain_forget', { id }],
      ['brain_remember', { content: 'No deal.', supersedes: id }],
    ];
    const refusals = (id: string) =>
      Promise.all(calls(id).map(async (call) => (await ana.fail(...call)).text.replace(id, 'ID')));
    expect(await refusals(id)).toEqual(await refusals(MISSING_ID));
    for (const content of [MERGER, 'Another text.'])
      expect((await ana.fail('brain_remember', { content, domain: 'BOARD' })).code).toBe('domain.unavailable');

    await store.domains.open('acme', 'board');
    expect((await ana.call('brain_list', { domain: 'board' })).total).toBe(1);
  });

  test('keeps a correction on its own side', async ({ home }) => {
    const { chair, ana } = await startCompany(home, await database());
    const secret = await chair.call('brain_remember', { content: MERGER, domain: 'board' });
    const open = await ana.call('brain_remember', { content: 'We buy nobody.' });

    const careless = await chair.fail('brain_remember', {
      content: 'The price is now 5 million.',
      supersedes: secret.id,
    });
    const link = await chair.fail('brain_link', { from_id: secret.id, to_id: open.id, relation: 'supersedes' });

    expect(careless).toMatchObject({ code: 'link.across-restriction', fix: expect.stringContaining('domain "board"') });
    expect(link.code).toBe('link.across-restriction');
    expect((await ana.call('brain_list')).memories).toEqual([expect.not.objectContaining({ superseded: true })]);
  });

  test('is closed to raw SQL, joins, updates, deletes and exports as well', async ({ home, folder }) => {
    const { chair, store, principal } = await startCompany(home, await database());
    await chair.call('brain_remember', { content: MERGER, domain: 'board' });
    await chair.call('brain_doc_write', { path: 'minutes', content: MERGER, domain: 'board' });
    await chair.call('brain_remember', { content: 'Lunch is at noon.' });
    const brain = store.brain('acme', { member: await store.domains.rightsOf(principal('ana')) });

    const { rows } = await sql`with recursive texts (text) as (
        select content from memories union select content from doc_revisions union select text from chunks
      ) select text from texts`.execute(brain.store.db);
    await exportBrain(brain, join(folder, 'all.jsonl'));
    await brain.store.write(async (store) => {
      await store.update('memories').set({ tier: 3 }).execute();
      await store.delete('doc_revisions').execute();
    });

    expect(rows).toEqual([{ text: 'Lunch is at noon.' }]);
    expect(readFileSync(join(folder, 'all.jsonl'), 'utf8')).not.toMatch(/Norvik|board/);
    expect((await chair.call('brain_list', { domain: '*' })).memories.map(({ tier }: any) => tier)).toEqual([3, 2]);
    expect((await chair.call('brain_doc_read', { path: 'minutes', domain: 'board' })).content).toBe(MERGER);
  });
});

onBothDatabases('erasing on a server', (database) => {
  test("a writer corrects a colleague's note, and erases only their own version", async ({ home }) => {
    const { ana, ben } = await startCompany(home, await database());
    const triples = [{ subject: 'Standup', predicate: 'room', object: 'Oslo' }];
    const first = await ana.call('brain_remember', { content: 'Standup is at 9.', triples });
    const second = await ben.call('brain_remember', {
      content: 'Standup is at 10.',
      supersedes: first.id,
      keep_facts: true,
    });

    for (const input of [{ id: first.id }, { ids: [second.id, first.id] }, { id: second.id, earlier: 'erase' }]) {
      expect(await ben.fail('brain_forget', input)).toMatchObject({
        code: 'erase.not-yours',
        message: expect.stringContaining('key:ana'),
      });
    }
    expect((await ana.call('brain_list')).total).toBe(2);
    expect((await ben.call('brain_forget', { id: second.id, earlier: 'restore' })).forgotten).toBe(1);
    expect((await ana.call('brain_kg_query', { entity: 'Standup' })).facts).toHaveLength(1);
  });

  test("a colleague's revision or facts keep a writer from erasing, and a shared fact loses only their statement", async ({
    home,
  }) => {
    const { ana, ben, admin } = await startCompany(home, await database());
    for (const path of ['plan', 'draft']) await ana.call('brain_doc_write', { path, content: 'One.' });
    await ben.call('brain_doc_write', { path: 'plan', content: 'Two.' });
    const triples = [{ subject: 'Ida', predicate: 'role', object: 'CFO' }];
    const note = await ana.call('brain_remember', { content: 'Ida is our CFO.' });
    await ben.call('brain_remember', { content: 'Ida is our CFO.', triples });
    const fact = await ana.call('brain_kg_add', triples[0]);

    for (const writer of [ana, ben])
      expect((await writer.fail('brain_doc_delete', { path: 'plan' })).code).toBe('erase.not-yours');
    expect((await ana.fail('brain_forget', { id: note.id })).code).toBe('erase.not-yours');
    expect((await ana.call('brain_forget', { id: fact.id })).note).toContain('Others have stated the fact too');
    const [left] = (await ana.call('brain_kg_query', { entity: 'Ida' })).facts;
    expect(left.created_by).toBe('key:ben');
    expect((await ana.fail('brain_forget', { id: left.id })).code).toBe('erase.not-yours');
    expect((await ana.call('brain_doc_delete', { path: 'draft' })).deleted).toBe(1);
    expect((await admin.call('brain_doc_delete', { path: 'plan' })).deleted).toBe(1);
  });

  test('the log says who erased what and when, holds no text, and keeps to the restrictions', async ({ home }) => {
    const { chair, ana, ben, admin, store, principal } = await startCompany(home, await database());
    const { id } = await ana.call('brain_remember', {
      content: 'Ida earns 90k.',
      triples: [{ subject: 'Ida', predicate: 'pay', object: '90k' }],
    });
    await ana.call('brain_doc_write', { path: 'salaries.ida', content: '90k' });
    await ben.fail('brain_forget', { id });
    await admin.call('brain_forget', { id });
    await admin.call('brain_doc_delete', { path: 'salaries', recursive: true });
    await chair.call('brain_forget', {
      id: (await chair.call('brain_remember', { content: MERGER, domain: 'board' })).id,
    });

    const entry = { at: expect.stringMatching(/^\d{4}-/), account: 'key:admin' };
    expect(await store.erasures(principal('admin'))).toEqual([
      { ...entry, ids: [], memories: 0, facts: 0, docs: 1 },
      { ...entry, ids: [id, expect.any(String)], memories: 1, facts: 1, docs: 0 },
    ]);
    expect(await store.erasures(principal('chair'))).toHaveLength(3);
    expect(await store.erasures({ ...principal('admin'), company: 'other' })).toEqual([]);
  });
});

test('the domains command restricts, lists and opens, and refuses a mistyped account', async ({ home }) => {
  const run = (...args: string[]) => runCommand(args, { env: { FRAME_HOME: home } });
  await run('keys', 'create', '--company', 'acme', '--scope', 'write', '--name', 'chair');

  const mistyped = await run('domains', 'restrict', 'board', '--company', 'acme', '--to', 'key:chiar');
  await run('domains', 'restrict', 'Board', '--company', 'acme', '--to', 'key:chair', 'Ana@Acme.test');

  expect(mistyped.stderr).toContain('acme has no key:chiar');
  expect(JSON.parse((await run('domains', 'list', '--json')).stdout)).toEqual([
    { domain: 'board', accounts: ['ana@acme.test', 'key:chair'] },
  ]);
  expect((await run('domains', 'open', 'board')).code).toBe(0);
  expect((await run('domains', 'open', 'board')).stderr).toContain('is not restricted');
});

test("an export's restricted domain is imported only where it is restricted too", async ({ home, folder }) => {
  const { chair, store, connect } = await startCompany(home, {});
  await chair.call('brain_remember', { content: MERGER, domain: 'board' });
  const [reader, newChair] = [await connect('moved', 'read'), await connect('moved', 'read', 'chair')];
  const run = (...args: string[]) => runCommand(args, { env: { FRAME_HOME: home } });
  const file = join(folder, 'acme.jsonl');
  await run('export', file, '--company', 'acme');

  expect((await run('import', file, '--company', 'moved')).stderr).toContain('every member could read here: board');
  expect((await reader.call('brain_list', { domain: '*' })).total).toBe(0);

  await store.domains.restrict('moved', 'board', ['key:chair']);
  expect((await run('import', file, '--company', 'moved')).code).toBe(0);
  expect((await newChair.call('brain_list', { domain: '*' })).total).toBe(1);
});
