import { join } from 'node:path';
import { expect } from 'vitest';
import { onBothDatabases, serve, travel } from '../server/support.ts';
import { test } from '../support/fixtures.ts';

const owns = (object: string) => ({ subject: 'Payouts', predicate: 'owned_by', object });

async function clear(call, whose: object) {
  while ((await call('brain_client_clear', whose)).cleared > 0);
}

/** `rogue` is the client to clear up after, and `other` stands for anyone else. */
async function story(rogue, other) {
  const note = async (call, content: string, more = {}) => (await call('brain_remember', { content, ...more })).id;
  const doc = (call, path: string, content: string) => call('brain_doc_write', { path, content });
  await note(rogue, 'Stored last week.');
  travel(7 * 86_400_000);
  const since = new Date().toISOString();

  const fee = await note(other, 'The fee is 12 dollars.');
  await other('brain_kg_add', owns('Dana'));
  await other('brain_kg_add', { subject: 'Depot', predicate: 'in', object: 'Leeds' });
  for (const path of ['rota', 'plan']) await doc(other, path, 'Two riders cover the harbour.');
  await note(rogue, 'The fee is 99 dollars.', {
    supersedes: await note(rogue, 'The fee is 98 dollars.', { supersedes: fee }),
  });
  await rogue('brain_kg_add', { ...owns('Nobody'), replaces: true });
  await note(rogue, 'The depot is in Leeds.', { triples: [{ subject: 'Depot', predicate: 'in', object: 'Leeds' }] });
  await note(rogue, 'Vans are leased.');
  await note(other, 'Vans are leased.', { triples: [{ subject: 'Vans', predicate: 'are', object: 'leased' }] });
  for (const path of ['rota', 'plan', 'junk']) await doc(rogue, path, 'Zebras cover the harbour.');
  await doc(other, 'junk.child', 'Keep this.');
  await doc(other, 'plan', 'Three riders cover the harbour.');

  travel(1_000);
  const whose = { client: 'rogue', since, until: new Date().toISOString() };
  travel(1_000);
  await note(rogue, 'Stored after the preview.');
  const { counts, items } = await rogue('brain_client_work', whose);
  expect(counts).toEqual({ memories: 3, facts: 1, docs: 1, reverted: 1 });
  expect(items.filter(({ fate }) => fate === 'keep').map(({ text }) => text)).toEqual(['plan', 'Vans are leased.']);

  await clear(rogue, whose);
  const { memories } = await other('brain_list');
  expect(memories.map(({ content, superseded }) => superseded ?? content)).toEqual([
    'Stored after the preview.',
    'Vans are leased.',
    'The fee is 12 dollars.',
    'Stored last week.',
  ]);
  for (const [entity, object] of [
    ['Payouts', 'Dana'],
    ['Depot', 'Leeds'],
    ['Vans', 'leased'],
  ])
    expect((await other('brain_kg_query', { entity })).facts).toMatchObject([{ object }]);
  expect((await other('brain_doc_list')).docs.map(({ path }) => path)).toEqual(['junk.child', 'plan', 'rota']);
  expect(await other('brain_doc_read', { path: 'rota' })).toMatchObject({
    revision: 1,
    content: 'Two riders cover the harbour.',
  });
  expect((await other('brain_doc_read', { path: 'plan' })).content).toContain('Three');
  expect((await other('brain_doc_search', { query: 'zebras' })).results).toEqual([]);
}

test("clearing up after a client takes its notes, facts and docs, and leaves others' work as it was", ({ host }) =>
  story(host.callAs(host.origin('rogue')), host.callAs(host.origin('careful'))));

onBothDatabases('Clearing up on a team', (database) => {
  test("leaves a teammate's work, though their client has the same name", async ({ connect, folder }) => {
    const { url, key } = await serve(join(folder, 'server'), await database());
    async function member(name: string) {
      const { host } = await connect({
        FRAME_HOME: join(folder, name),
        BRAIN_URL: url,
        BRAIN_API_KEY: await key('acme', 'write', name),
      });
      return host.callAs(host.origin('rogue'));
    }
    await story(await member('ana'), await member('ben'));
  });
});
