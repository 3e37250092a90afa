import { join } from 'node:path';
import { expect } from 'vitest';
import { brainTools } from '../../src-main/brain/tools.ts';
import type { Connection } from '../support/calls.ts';
import { test } from '../support/fixtures.ts';
import { connectHttp, onBothDatabases, outcomeOf, post, serve } from './support.ts';

/** Only ever in stored text, never in an argument, so that a reply which holds it has leaked. */
const SECRET = 'zebrafinch';

async function fill({ call }: Connection) {
  const remember = async (content: string) => (await call('brain_remember', { content, tier: 1, source: 'chat' })).id;
  const [first, second] = [await remember(`The vault code is ${SECRET}`), await remember(`Vault spare: ${SECRET}`)];
  await call('brain_link', { from_id: first, to_id: second, relation: 'related' });
  const fact = (await call('brain_kg_add', { subject: 'Vault', predicate: 'code', object: SECRET })).id;
  for (const path of ['ops', 'ops.vault', 'plans', `plans.${SECRET}`, 'old']) {
    await call('brain_doc_write', { path, content: `The vault code is ${SECRET}` });
  }
  await call('brain_doc_link', { from: 'ops.vault', to: `plans.${SECRET}`, type: 'cites' });
  await call('brain_remember', { content: 'Elsewhere', domain: SECRET });
  const chore = (
    await call('brain_remember', { content: `Change the ${SECRET} lock on the north door`, due: '2020-01-01' })
  ).id;
  const again = (await call('brain_remember', { content: `Change the ${SECRET} lock on the north door soon` })).id;
  const ruled = { task: 'Open the vault', reasoning: SECRET, ruling: 'conditions', conditions: [{ text: SECRET }] };
  const ruling = (await call('brain_ruling_record', ruled)).id;
  return { first, second, fact, chore, again, ruling };
}

/** Each tool with the scope that it needs, and whether it names something that another company must not find. */
const attempts = ({ first, second, fact, chore, again, ruling }: Awaited<ReturnType<typeof fill>>) =>
  [
    ['brain_recall', 'read', { query: 'vault code', domain: '*' }],
    ['brain_ask', 'read', { question: 'What is the vault code?', domain: '*' }],
    ['brain_list', 'read', { domain: '*' }],
    ['brain_list', 'read', { id: first }, 'not found'],
    ['brain_traverse', 'read', { id: first }, 'not found'],
    ['brain_wake_up', 'read', { domain: '*' }],
    ['brain_health', 'read', { domain: '*' }],
    ['brain_stats', 'read', {}],
    ['brain_kg_query', 'read', { entity: 'Vault', domain: '*' }],
    ['brain_kg_timeline', 'read', { entity: 'Vault', domain: '*' }],
    ['brain_doc_read', 'read', { path: 'ops.vault' }, 'not found'],
    ['brain_doc_list', 'read', { domain: '*' }],
    ['brain_doc_search', 'read', { query: 'vault code', domain: '*' }],
    ['brain_doc_links', 'read', { path: 'ops.vault' }, 'not found'],
    ['brain_review_list', 'read', { domain: '*' }],
    ['brain_entity_list', 'read', { domain: '*' }],
    ['brain_entity_mentions', 'read', { entity: 'vault', domain: '*' }],
    ['brain_client_work', 'read', { client: 'test-client', until: '2100' }],
    ['brain_client_clear', 'write', { client: 'other', until: '2100' }],
    ['brain_ruling_find', 'read', { task: 'Open the vault' }],
    ['brain_ruling_list', 'read', {}],
    ['brain_source_state', 'read', { source: 's', again: [] }],
    ['brain_source_claim', 'write', { source: 's', sample: [{ file: 'a.md', stamp: '1' }], files: 1, take_over: true }],
    ['brain_source_files', 'read', { source: 's' }],
    ['brain_source_outline', 'read', { source: 's' }],
    [
      'brain_source_put',
      'write',
      { source: 's', name: 'n', revive: true, overwrite: true, gone: [], docs: [], read: [] },
    ],
    ['brain_source_link', 'write', { source: 's', docs: [{ id: 1, targets: [2] }] }],
    ['brain_source_finish', 'write', { source: 's', stamp: '' }],
    ['brain_source_remove', 'write', { source: 's', keep_docs: false }],
    ['brain_ruling_record', 'write', { task: 'Shut it', reasoning: 'No.', ruling: 'veto', conditions: [] }],
    ['brain_ruling_mark', 'write', { id: ruling, condition: 0, met: true }, 'not found'],
    ['brain_tick', 'write', { id: chore, done: true }, 'not found'],
    ['brain_review_settle', 'write', { older_id: chore, newer_id: again, keep: 'both' }, 'not found'],
    ['brain_remember', 'write', { content: 'The vault moved', supersedes: first }, 'not found'],
    ['brain_link', 'write', { from_id: first, to_id: second, relation: 'extends' }, 'not found'],
    ['brain_pin', 'write', { id: first, tier: 3 }, 'not found'],
    ['brain_kg_invalidate', 'write', { id: fact }, 'not found'],
    ['brain_kg_add', 'write', { subject: 'Vault', predicate: 'code', object: 'none', replaces: true }],
    ['brain_doc_link', 'write', { from: 'ops', to: 'ops.vault', type: 'cites' }, 'not found'],
    ['brain_doc_move', 'write', { from: 'ops.vault', to: 'ops.safe' }, 'not found'],
    ['brain_doc_delete', 'write', { path: 'old' }, 'not found'],
    ['brain_doc_delete', 'admin', { path: 'plans', recursive: 'true' }, 'not found'],
    ['brain_doc_write', 'write', { path: 'ops', content: 'Replaced' }],
    ['brain_forget', 'write', { id: second }, 'not found'],
  ] as [tool: string, scope: 'read' | 'write' | 'admin', input: object, elsewhere?: 'not found'][];

onBothDatabases('Access', (database) => {
  test("every tool refuses no key, a revoked key, too small a scope, and another company's key and ids", async ({
    home,
  }) => {
    const { url, key, store, connect } = await serve(home, await database());
    const owner = await connect('acme', 'admin', 'owner');
    const table = attempts(await fill(owner));
    const keys = {
      read: await key('acme', 'read'),
      write: await key('acme', 'write', 'owner'),
      admin: await key('acme', 'admin'),
    };
    const [revoked, stranger] = [await key('acme', 'admin'), await key('globex', 'admin')];
    await store.keys.revoke(revoked);
    const send = (company: string, credential: string | undefined, name: string, input: object) =>
      post(`${url}/mcp/${company}`, credential, 'tools/call', { name, arguments: input });
    const tables = ['memories', 'links', 'facts', 'docs', 'doc_revisions', 'doc_links', 'chunks'] as const;
    const stored = () =>
      Promise.all(tables.map((name) => store.brain('acme').store.select(name).selectAll().execute()));
    const before = await stored();
    expect(new Set(table.map(([name]) => name))).toEqual(new Set(brainTools.map(({ name }) => name)));

    for (const [name, scope, input, elsewhere] of table) {
      expect(await outcomeOf(send('acme', undefined, name, input)), name).toBe('401 credential.missing');
      expect(await outcomeOf(send('acme', revoked, name, input)), name).toBe('401 credential.revoked');
      expect(await outcomeOf(send('acme', stranger, name, input)), name).toBe('403 access.wrong-company');
      const tooSmall = { read: undefined, write: keys.read, admin: keys.write }[scope];
      if (tooSmall) expect(await outcomeOf(send('acme', tooSmall, name, input)), name).toBe('403 access.scope');
      const { result } = await (await send('globex', stranger, name, input)).json();
      expect(JSON.stringify(result), name).not.toContain(SECRET);
      expect(result.structuredContent.error?.code ?? 'ok', name).toMatch(elsewhere ? /not-found$/ : 'ok');
    }
    expect(await stored()).toEqual(before);

    // The same calls succeed for those who may make them, so the refusals above were not for bad arguments.
    for (const [name, scope, input] of table) {
      const { result } = await (await send('acme', keys[scope], name, input)).json();
      expect(result.structuredContent.error, name).toBeUndefined();
    }
  });

  test('the scope decides the tool list, which never holds the sign-in tools', async ({ home }) => {
    const { connect } = await serve(home, await database());
    const listed = async (scope: any) => (await (await connect('acme', scope)).client.listTools()).tools;
    const [read, write, admin] = [await listed('read'), await listed('write'), await listed('admin')];
    const deleteArguments = (tools: typeof read) =>
      Object.keys(tools.find(({ name }) => name === 'brain_doc_delete')!.inputSchema.properties!);

    expect(read).toEqual(admin.filter(({ annotations }) => annotations!.readOnlyHint));
    expect(write.map(({ name }) => name)).toEqual(admin.map(({ name }) => name));
    expect(admin.filter(({ name }) => /auth|whoami|signout/.test(name))).toEqual([]);
    expect(deleteArguments(write)).not.toContain('recursive');
    expect(deleteArguments(admin)).toContain('recursive');
  });

  test("a write records the credential beside the caller's own author", async ({ home }) => {
    const { connect, logs } = await serve(home, await database());
    const { call, fail } = await connect('acme', 'write', 'ci');

    await call('brain_remember', { content: 'The kiln fires on Tuesdays', author: 'Ana' });
    await call('brain_doc_write', { path: 'kiln', content: 'Fire it slowly' });
    await call('brain_kg_add', { subject: 'kiln', predicate: 'fuel', object: 'gas' });

    expect((await call('brain_list')).memories).toMatchObject([
      { author: 'Ana', created_by: 'key:ci', client: 'test-client' },
    ]);
    expect(JSON.stringify(await call('brain_doc_read', { path: 'kiln' }))).toContain('"created_by":"key:ci"');
    expect((await call('brain_kg_query', { entity: 'kiln' })).facts).toMatchObject([{ created_by: 'key:ci' }]);
    expect((await fail('brain_remember', { content: 'Forged', created_by: 'bo' })).code).toBe('arguments.invalid');
    expect(logs).toContainEqual(expect.objectContaining({ account: 'key:ci', tool: 'brain_doc_write', status: 200 }));
    expect(JSON.stringify(logs)).not.toContain('kiln');
  });

  test("statistics add up across replicas, and count no other company's calls or words", async ({ home }) => {
    const settings = await database();
    const [one, two] = [await serve(home, settings), await serve(home, settings)];
    const [here, there] = [await one.connect('acme', 'write'), await two.connect('acme', 'read')];
    await here.call('brain_remember', { content: 'The kiln fires on Tuesdays' });
    await here.call('brain_remember', { content: 'The glaze dries on Mondays' });
    const before = await here.call('brain_recall', { query: 'kiln glaze' });
    const stranger = await one.connect('globex', 'write');
    for (const content of ['kiln', 'kiln two', 'kiln three']) await stranger.call('brain_remember', { content });

    expect(await there.call('brain_recall', { query: 'kiln glaze' })).toEqual(before);
    const counts = async () =>
      Object.fromEntries((await there.call('brain_stats')).tools.map(({ tool, calls }: any) => [tool, calls]));
    await expect.poll(counts, { timeout: 20_000 }).toMatchObject({ brain_recall: 2, brain_remember: 2 });
    expect(await there.call('brain_health')).toMatchObject({ memory_count: 2 });
  });
});

test("serving from a person's data folder shows neither their brain nor its path", async ({ home, call }) => {
  await call('brain_remember', { content: `Private: ${SECRET}` });
  const { url, key } = await serve(home);
  const member = await connectHttp(`${url}/mcp`, await key('local', 'admin'));

  expect((await member.call('brain_list', { domain: '*' })).memories).toEqual([]);
  expect(JSON.stringify(await member.call('brain_health'))).not.toContain(home);
});

test("why the server's model fails is in the admin's log, and its path is hidden from members", async ({ home }) => {
  const { connect, logs } = await serve(home, { FRAME_EMBEDDINGS: join(home, 'absent-model') });
  const { call } = await connect('acme', 'write');
  await call('brain_remember', { content: 'The kiln fires on Tuesdays' });

  const replies = [await call('brain_health'), await call('brain_recall', { query: 'kiln' })];

  expect(replies[0]).toMatchObject({ semantic: 'unavailable', embedding_model: 'absent-model' });
  expect(JSON.stringify(replies)).not.toContain(home);
  expect(logs.find(({ event }) => event === 'semantic.unavailable').reason).toContain(home);
});
