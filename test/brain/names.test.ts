import { expect } from 'vitest';
import { test } from '../support/brain.ts';

const objects = async (call, entity) => (await call('brain_kg_query', { entity })).facts.map(({ object }) => object);

test.for([
  ['EUR -500', 'EUR 500'],
  ['100 Mb', '100 MB'],
  ['https://example.com/a-b', 'https://example.com/a_b'],
  ['https://example.com/Ab', 'https://example.com/ab'],
  ['jo-ann@example.com', 'jo_ann@example.com'],
  ['10²', '102'],
])('the value %s is not %s', async ([first, second], { call, fail }) => {
  const fact = { subject: 'Account', predicate: 'has' };
  await call('brain_kg_add', { ...fact, object: first });
  expect(await fail('brain_kg_invalidate', { ...fact, object: second })).toMatchObject({ code: 'fact.not-found' });
  expect((await call('brain_kg_add', { ...fact, object: second, replaces: true })).ended).toHaveLength(1);
  expect(await objects(call, 'Account')).toEqual([second]);
});

test.for([
  ['Hưng', 'Hùng'],
  ['jo-ann@example.com', 'jo_ann@example.com'],
  ['example.com/Ab', 'example.com/ab'],
  ['Floor -1', 'Floor 1'],
  [`${'long '.repeat(30)}a`, `${'long '.repeat(30)}b`],
])('%s and %s are two entities', async (names, { call }) => {
  for (const [at, subject] of names.entries())
    await call('brain_kg_add', { subject, predicate: 'is in', object: `team ${at}`, replaces: true });
  for (const [at, name] of names.entries()) expect(await objects(call, name.normalize('NFD'))).toEqual([`team ${at}`]);
});

test('a spelling without accents finds an entity only when one fits', async ({ call }) => {
  const add = (subject, object) => call('brain_kg_add', { subject, predicate: 'works in', object, replaces: true });
  await add('Hưng', 'Sales');
  expect(await call('brain_kg_query', { entity: 'hung' })).toMatchObject({
    entity: 'Hưng',
    facts: [{ object: 'Sales' }],
  });
  expect(await call('brain_kg_query', { entity: 'Hùng' })).toMatchObject({ facts: [], suggestions: ['Hưng'] });
  await add('Hùng', 'Legal');
  const { facts, suggestions } = await call('brain_kg_query', { entity: 'Hung' });
  expect([facts, suggestions.sort()]).toEqual([[], ['Hùng', 'Hưng']]);
  expect(await add('Hung', 'Support')).toMatchObject({ ended: [], suggestions: { length: 2 } });
  expect(await objects(call, 'Hung')).toEqual(['Support']);
});

test('authors and tags with different accents stay apart', async ({ call }) => {
  for (const name of ['Hưng', 'Hùng'])
    await call('brain_remember', { content: 'The quote is sent', author: name, tags: [name] });
  const found = async (filter) =>
    (await call('brain_recall', { query: 'quote', ...filter })).results.map(({ author }) => author);
  expect([await found({ author: 'HÙNG' }), await found({ tags: ['hưng'] })]).toEqual([['Hùng'], ['Hưng']]);
  expect(await found({ author: 'hung' })).toHaveLength(2);
  const { id } = await call('brain_remember', { content: 'Both came', tags: ['Hưng', 'Hùng', 'hùng'] });
  expect((await call('brain_list', { id })).memories[0].tags).toEqual(['Hưng', 'Hùng']);
});

test('doc paths with different accents are two docs, and only reading guesses', async ({ call, fail }) => {
  await call('brain_doc_write', { path: 'Nhân sự.Hưng', content: 'Sells' });
  expect(await call('brain_doc_read', { path: 'nhan su.hung' })).toMatchObject({ path: 'Nhân sự.Hưng' });
  expect((await fail('brain_doc_delete', { path: 'nhan su.hung' })).code).toBe('doc.not-found');
  expect((await call('brain_doc_write', { path: 'Nhân sự.Hùng', content: 'Advises' })).revision).toBe(1);
  expect((await call('brain_doc_read', { path: 'nhân-sự.hưng' })).content).toBe('Sells');
  expect((await fail('brain_doc_read', { path: 'nhan su.hung' })).code).toBe('doc.not-found');
  expect((await call('brain_doc_list', { prefix: 'nhan su' })).docs).toHaveLength(2);
  expect((await call('brain_doc_search', { query: 'sells', prefix: 'nhan su' })).results).toHaveLength(1);
});
