import { expect } from 'vitest';
import { jsonBytes, REPLY_BUDGET } from '../../src-main/base/budget.ts';
import { test } from '../support/brain.ts';
import { importRows } from '../support/import.ts';

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

async function allPages(call, tool, input, list) {
  const items: any[] = [];
  let cursor: string | undefined;
  do {
    const page = await call(tool, { ...input, cursor });
    expect(jsonBytes(page)).toBeLessThan(REPLY_BUDGET);
    items.push(...page[list]);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}

test('a triple that 200 memories state comes once, with its sources, and ends as one', async ({ call, host }) => {
  const triple = { subject: 'Atlas', predicate: 'owner', object: 'Ines' };
  await importRows(
    host,
    times(200, (n) => ({ content: `Note ${n}`, triples: [{ ...triple, replaces: n % 2 === 0 }] })),
  );
  for (const tool of ['brain_kg_query', 'brain_kg_timeline'])
    expect((await call(tool, { entity: 'ines' })).facts).toMatchObject([{ ...triple, sources: 200 }]);
  const [{ id }] = (await call('brain_kg_query', { entity: 'Atlas' })).facts;
  expect((await call('brain_list', { fact_id: id })).total).toBe(200);
  expect(await call('brain_kg_invalidate', { id })).toMatchObject({
    invalidated: { length: 100 },
    invalidated_omitted: 100,
  });
  expect((await call('brain_kg_query', { entity: 'Atlas' })).facts).toEqual([]);
});

test('an answer cites such a triple once, however it was spelled, and has room for the others', async ({
  call,
  host,
}) => {
  await call('brain_kg_add', { subject: 'Atlas', predicate: 'owner', object: 'Bo Lindqvist' });
  await importRows(
    host,
    times(200, (n) => ({
      content: `Note ${n}`,
      triples: [{ subject: n % 2 ? 'Atlas' : 'ATLAS', predicate: 'owner', object: 'Ines' }],
    })),
  );
  const { citations } = await call('brain_ask', { question: 'Who is the owner of Atlas?' });
  expect(citations.map(({ quote }) => quote.toLowerCase()).sort()).toEqual([
    'atlas owner bo lindqvist',
    'atlas owner ines',
  ]);
});

test('replacing very many values stays in budget, and paging gives each fact once', async ({ call, fail, host }) => {
  const either = (n) => (n % 3 ? { subject: 'Hub', object: `part ${n}` } : { subject: `part ${n}`, object: 'Hub' });
  const triples = (note) => times(100, (n) => ({ ...either(note * 100 + n), predicate: 'has' }));
  await importRows(
    host,
    times(18, (n) => ({ content: `List ${n}`, occurred_at: `${2020 - (n % 5)}`, triples: triples(n) })),
  );
  const replaced = await call('brain_kg_add', { subject: 'Hub', predicate: 'has', object: 'nothing', replaces: true });
  expect(replaced).toMatchObject({
    ended: { length: 100 },
    ended_omitted: 1_100,
    note: expect.stringContaining('timeline'),
  });
  const ids = (await allPages(call, 'brain_kg_timeline', { entity: 'hub' }, 'facts')).map(({ id }) => id);
  expect([ids.length, new Set(ids).size]).toEqual([1_801, 1_801]);
  expect(await allPages(call, 'brain_kg_query', { entity: 'hub' }, 'facts')).toHaveLength(601);
  expect((await fail('brain_kg_query', { entity: 'hub', cursor: '200' })).code).toBe('arguments.invalid');
});

test('domains and revisions that are left out are counted, and within reach', async ({ call, host }) => {
  await importRows(
    host,
    times(300, (n) => ({ content: 'A note', domain: `domain-${n}` })),
  );
  expect(new Set((await allPages(call, 'brain_health', {}, 'domains')).map(({ domain }) => domain)).size).toBe(300);
  for (let n = 0; n < 32; n++) await call('brain_doc_write', { path: 'plan', content: `Draft ${n}` });
  expect((await call('brain_doc_read', { path: 'plan' })).revisions_omitted).toBe(2);
});
