import { expect } from 'vitest';
import { test } from '../support/brain.ts';

const objects = async (call, input) => (await call('brain_kg_query', input)).facts.map(({ object }) => object);
const owner = (object, more = {}) => ({ subject: 'Atlas', predicate: 'owner', object, ...more });

test('a new value replaces the old one only when asked to', async ({ call }) => {
  await call('brain_kg_add', owner('Ines', { valid_from: '2025-01' }));
  await call('brain_kg_add', owner('Bo', { valid_from: '2025-06', replaces: true }));
  expect(await objects(call, { entity: 'Atlas' })).toEqual(['Bo']);
  expect(await objects(call, { entity: 'Atlas', as_of: '2025-03-15' })).toEqual(['Ines']);
  expect(await objects(call, { entity: 'Atlas', as_of: '2025-06-01' })).toEqual(['Bo']);
  for (const object of ['Kim', 'Lu']) await call('brain_kg_add', { subject: 'Guild', predicate: 'member', object });
  expect(await objects(call, { entity: 'Guild' })).toEqual(['Kim', 'Lu']);
});

test('history told late does not displace the present', async ({ call }) => {
  await call('brain_kg_add', owner('Bo', { valid_from: '2025-06', replaces: true }));
  await call('brain_kg_add', owner('Ines', { valid_from: '2025-01', replaces: true }));
  expect(await objects(call, { entity: 'Atlas' })).toEqual(['Bo']);
  expect((await call('brain_kg_timeline', { entity: 'Atlas' })).facts).toMatchObject([
    { object: 'Ines', valid_to: '2025-06-01T00:00:00.000Z', current: false },
    { object: 'Bo', current: true },
  ]);
});

test('an end date holds, and an unknown argument is reported', async ({ call, fail }) => {
  await call('brain_kg_add', owner('Ines', { valid_from: '2024-02-01', valid_to: '2024-08-01' }));
  expect(await objects(call, { entity: 'Atlas' })).toEqual([]);
  expect((await call('brain_kg_timeline', { entity: 'Atlas' })).facts).toMatchObject([
    { valid_from: '2024-02-01T00:00:00.000Z', valid_to: '2024-08-01T00:00:00.000Z' },
  ]);
  expect((await fail('brain_kg_add', owner('Bo', { ended: '2024-01-01' }))).message).toContain(
    'unknown argument ended',
  );
  expect((await fail('brain_kg_add', owner('Bo', { valid_from: '2025', valid_to: '2024' }))).code).toBe(
    'fact.dates-reversed',
  );
});

test('an entity is found by any case or accent, as subject or object', async ({ call }) => {
  const { id } = await call('brain_kg_add', { subject: 'Zoë Müller', predicate: 'works at', object: 'Café Nord' });
  for (const entity of ['zoe muller', 'ZOË  MÜLLER', 'cafe nord'])
    expect(await objects(call, { entity })).toEqual(['Café Nord']);
  expect(
    await call('brain_kg_add', { subject: 'zoë-müller', predicate: 'works_at', object: 'Café Nord' }),
  ).toMatchObject({ id, created: false });
  expect(await objects(call, { entity: 'C++' })).toEqual([]);
});

test('a fact is ended by its id or its parts, and can start again', async ({ call, fail }) => {
  const { id } = await call('brain_kg_add', owner('Ines', { valid_from: '2024' }));
  await call('brain_kg_add', owner('Bo'));
  expect((await fail('brain_kg_invalidate', { id, ended_at: '2023' })).code).toBe('fact.dates-reversed');
  await call('brain_kg_invalidate', { id, ended_at: '2025-01-01' });
  await call('brain_kg_invalidate', owner('bo'));
  expect(await objects(call, { entity: 'Atlas' })).toEqual([]);
  await call('brain_kg_add', owner('Bo'));
  expect(await objects(call, { entity: 'Atlas' })).toEqual(['Bo']);
  expect((await fail('brain_kg_invalidate', owner('Kim'))).code).toBe('fact.not-found');
  expect((await fail('brain_kg_invalidate', { subject: 'Atlas' })).code).toBe('arguments.invalid');
});

test('triples cite their memory, yield to its correction and go when it is forgotten', async ({ call }) => {
  const first = await call('brain_remember', { content: 'Ines owns Atlas', triples: [owner('Ines')] });
  await call('brain_remember', { content: 'Ines owns Atlas', triples: [owner('Ines')] });
  expect((await call('brain_kg_query', { entity: 'Atlas' })).facts).toMatchObject([{ memory_id: first.id }]);
  await call('brain_remember', { content: 'Bo owns Atlas', supersedes: first.id, triples: [owner('Bo')] });
  expect(await objects(call, { entity: 'Atlas' })).toEqual(['Bo']);
  await call('brain_forget', { id: first.id });
  expect((await call('brain_kg_timeline', { entity: 'Ines' })).facts).toEqual([]);
});

test('a memory that is said again takes its place back, and never leaves no value', async ({ call }) => {
  for (const name of ['Ines', 'Bo', 'Ines', 'Ines']) {
    await call('brain_remember', { content: `${name} owns Atlas`, triples: [owner(name, { replaces: true })] });
    expect(await objects(call, { entity: 'Atlas' })).toEqual([name]);
  }
  expect((await call('brain_kg_timeline', { entity: 'Atlas' })).facts).toHaveLength(3);
});

test('an end date given later ends the fact that was open', async ({ call }) => {
  const { id } = await call('brain_kg_add', owner('Ines', { valid_from: '2024' }));
  expect(await call('brain_kg_add', owner('Ines', { valid_from: '2024', valid_to: '2025' }))).toMatchObject({ id });
  expect(await objects(call, { entity: 'Atlas' })).toEqual([]);
});

test('a fact that starts again did not hold in between', async ({ call }) => {
  await call('brain_kg_add', owner('Ines', { valid_from: '2020', valid_to: '2022' }));
  await call('brain_kg_add', owner('Ines'));
  expect(await objects(call, { entity: 'Atlas', as_of: '2021' })).toEqual(['Ines']);
  expect(await objects(call, { entity: 'Atlas', as_of: '2023' })).toEqual([]);
  expect(await objects(call, { entity: 'Atlas' })).toEqual(['Ines']);
});

test("today's date replaces or ends a fact that started earlier today", async ({ call }) => {
  const startOf = async () => (await call('brain_kg_query', { entity: 'Atlas' })).facts[0].valid_from.slice(0, 10);
  await call('brain_kg_add', owner('Ines', { replaces: true }));
  await call('brain_kg_add', owner('Bo', { valid_from: await startOf(), replaces: true }));
  expect(await objects(call, { entity: 'Atlas' })).toEqual(['Bo']);
  const { id } = await call('brain_kg_add', owner('Kim', { replaces: true }));
  await call('brain_kg_invalidate', { id, ended_at: await startOf(), domain: '*' });
  expect(await objects(call, { entity: 'Atlas' })).toEqual([]);
});

test("a correction's facts begin where the corrected ones end", async ({ call }) => {
  let supersedes: string | undefined;
  for (const [name, occurred_at] of Object.entries({ Ines: '2025-01', Bo: '2025-06', Kim: '2999' })) {
    const memory = { content: `${name} owns Atlas`, occurred_at, supersedes, triples: [owner(name)] };
    supersedes = (await call('brain_remember', memory)).id;
  }
  expect(await objects(call, { entity: 'Atlas', as_of: '2025-03' })).toEqual(['Ines']);
  expect(await objects(call, { entity: 'Atlas', as_of: '2025-07' })).toEqual(['Bo']);
  expect(await objects(call, { entity: 'Atlas' })).toEqual(['Kim']);
});
