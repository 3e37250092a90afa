import { expect } from 'vitest';
import { REPLY_BUDGET } from '../../src-main/base/budget.ts';
import { test } from '../support/brain.ts';
import { importRows } from '../support/import.ts';

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

test('a small domain, or a rare tag, is not crowded out by a large one', async ({ host, call }) => {
  await importRows(host, [
    ...times(3, (n) => ({ content: `a long note that mentions an invoice, number ${n}`, domain: 'tiny' })),
    ...times(3, (n) => ({
      content: `a long note that mentions an invoice, number ${n}`,
      domain: 'big',
      tags: ['rare'],
    })),
    ...times(5_000, (n) => ({ content: `invoice ${n}`, domain: 'big' })),
  ]);
  expect((await call('brain_recall', { query: 'invoice', domain: 'tiny', limit: 3 })).results).toHaveLength(3);
  expect((await call('brain_recall', { query: 'invoice', domain: 'big', tags: ['rare'] })).results).toHaveLength(3);
});

test('waking up gives what is important, not what is old', async ({ host, call }) => {
  await importRows(
    host,
    times(3_000, (n) => ({ content: `old note ${n}`, tier: 3 })),
  );
  await call('brain_remember', { content: 'Never deploy on Fridays', tier: 1 });
  expect(await call('brain_wake_up')).toMatchObject({
    memories: [{ content: 'Never deploy on Fridays' }],
    omitted: 3_000,
  });
});

test('reads of a large brain stay in budget and say how to continue', async ({ host, call }) => {
  const hub = await call('brain_remember', { content: 'The hub' });
  const long = 'words '.repeat(60);
  await importRows(host, [
    ...times(4_400, (n) => ({ content: `${long}${n}`, tier: 1, domain: n < 400 ? `domain-${n}` : 'default' })),
    ...times(600, (n) => ({
      content: `${long}linked ${n}`,
      supersedes: hub.id,
      triples: [{ subject: 'hub', predicate: 'has', object: `${n}` }],
    })),
  ]);
  const reads = {
    brain_list: [{ limit: 5_000 }, 'next_cursor'],
    brain_traverse: [{ id: hub.id }, 'next_cursor'],
    brain_kg_timeline: [{ entity: 'hub' }, 'next_cursor'],
    brain_health: [{}, 'domains_omitted'],
    brain_wake_up: [{}, 'omitted_pinned'],
    brain_recall: [{ query: 'words', limit: 100 }, 'omitted'],
  } as const;
  for (const [tool, [input, more]] of Object.entries(reads)) {
    const result = await call(tool, input);
    expect(Buffer.byteLength(JSON.stringify(result)), tool).toBeLessThan(REPLY_BUDGET);
    expect(result[more], tool).toBeTruthy();
  }

  const seen = { memories: 0, links: 0 };
  for (let cursor = '0'; cursor; ) {
    const page = await call('brain_traverse', { id: hub.id, cursor });
    seen.memories += page.memories.length;
    seen.links += page.links.length;
    cursor = page.next_cursor;
  }
  expect(seen).toEqual({ memories: 601, links: 600 });
});

test('a filter applies before the limit on notes of a named period', async ({ host, call }) => {
  await importRows(host, [
    { content: 'Signed the lease', tags: ['office'], occurred_at: '2024-05-02' },
    ...times(80, (n) => ({ content: `Fixed bug ${n}`, occurred_at: '2024-05-20' })),
  ]);
  const { results } = await call('brain_recall', { query: 'What happened in May 2024?', tags: ['office'] });
  expect(results).toMatchObject([{ content: 'Signed the lease' }]);
});

test.for([
  ["Jeanne-d'Arc", "jeanne d'arc"],
  ['Bot v2.1-beta', 'bot_v2.1 beta'],
  ['山田 太郎', '山田-太郎'],
  ['Zoë', 'ZOE'],
  ['++', '++'],
])('the author or tag %s is found as %s', async ([stored, asked], { call }) => {
  await call('brain_remember', { content: 'The lease is signed', author: stored });
  await call('brain_remember', { content: 'The lease is long', tags: [stored] });
  for (const filter of [{ author: asked }, { tags: [asked] }])
    expect((await call('brain_recall', { query: 'lease', ...filter })).results).toHaveLength(1);
});

test('a list cursor holds no row number, and outlasts forgetting the page before it', async ({ host, call, fail }) => {
  await importRows(
    host,
    times(5, (n) => ({ content: `note ${n}` })),
  );
  const { memories, next_cursor: cursor } = await call('brain_list', { limit: 2 });
  await call('brain_forget', { ids: memories.map(({ id }) => id) });
  const next = await call('brain_list', { limit: 2, cursor });
  expect(next.memories).toMatchObject([{ content: 'note 2' }, { content: 'note 1' }]);
  expect(cursor).toBe(`${memories[1].id}~${next.memories[0].id}`);
  for (const input of [{ cursor: '3' }, { id: next.memories[0].id, cursor }])
    expect((await fail('brain_list', input)).code).toBe('arguments.invalid');
});
