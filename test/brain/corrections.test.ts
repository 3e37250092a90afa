import { expect } from 'vitest';
import { test } from '../support/brain.ts';
import { importRows } from '../support/import.ts';

const triples = [{ subject: 'Atlas', predicate: 'owner', object: 'Ines', valid_from: '2024' }];
const facts = async (call, tool = 'brain_kg_query') => (await call(tool, { entity: 'Atlas' })).facts;

test('a corrected typo keeps its facts, even when the first text is forgotten', async ({ call }) => {
  const { id } = await call('brain_remember', { content: 'Ines onws Atlas', triples });
  const mended = await call('brain_remember', { content: 'Ines owns Atlas', supersedes: id, keep_facts: true });
  const kept = { object: 'Ines', valid_from: '2024-01-01T00:00:00.000Z', current: true };
  expect(await facts(call, 'brain_kg_timeline')).toMatchObject([kept]);
  await call('brain_forget', { id });
  expect(await facts(call)).toMatchObject([{ ...kept, memory_id: mended.id }]);
  expect((await call('brain_list', { id: mended.id })).facts).toMatchObject([kept]);
});

test('a correction that drops facts says so, and repeating it can keep them', async ({ call }) => {
  const { id } = await call('brain_remember', { content: 'Ines onws Atlas', triples });
  const correction = { content: 'Ines owns Atlas', supersedes: id };
  expect(await call('brain_remember', correction)).toMatchObject({
    facts_ended: 1,
    note: expect.stringContaining('keep_facts'),
  });
  expect(await facts(call)).toEqual([]);
  for (const _ of [1, 2]) await call('brain_remember', { ...correction, keep_facts: true });
  expect((await facts(call)).map(({ sources }) => sources)).toEqual([undefined]);
});

test('the second of two who correct one note is told, and one value is current', async ({ call, fail }) => {
  const { id } = await call('brain_remember', { content: 'Stand-up at 9' });
  const first = await call('brain_remember', { content: 'Stand-up at 10', supersedes: id });
  const refusal = await fail('brain_remember', { content: 'Stand-up at 11', supersedes: id });
  expect(refusal).toMatchObject({
    code: 'memory.already-corrected',
    message: expect.stringContaining('Stand-up at 10'),
    fix: expect.stringContaining(first.id),
  });
  expect((await call('brain_recall', { query: 'stand-up' })).results).toMatchObject([{ id: first.id }]);

  const { id: from_id } = await call('brain_remember', { content: 'Stand-up is on the roof' });
  expect((await call('brain_link', { from_id, to_id: id, relation: 'supersedes' })).also_current).toBe(first.id);
});

test('a tier changes only when asked', async ({ call }) => {
  const pinned = async () => (await call('brain_wake_up')).memories.map(({ content }) => content);
  const { id } = await call('brain_remember', { content: 'Freeze on Fridys', tier: 1 });
  await call('brain_remember', { content: 'Freeze on Fridys', tags: ['release'] });
  expect(await pinned()).toEqual(['Freeze on Fridys']);
  await call('brain_remember', { content: 'Freeze on Fridays', supersedes: id });
  expect(await pinned()).toEqual(['Freeze on Fridays']);
  await call('brain_remember', { content: 'Freeze on Fridays', tier: 3 });
  expect(await pinned()).toEqual([]);
});

test('a list tells when a memory was stored from when it happened', async ({ call, host }) => {
  await importRows(host, [
    { content: 'old, about the future', created_at: '2024-01-05', occurred_at: '2999' },
    { content: 'new, about the past', created_at: '2025-03-14T23:00Z', occurred_at: '2020' },
  ]);
  const listed = async (filter) => (await call('brain_list', filter)).memories.map(({ content }) => content);
  expect(await listed({ stored_since: '2025-03-14', stored_until: '2025-03-14' })).toEqual(['new, about the past']);
  expect(await listed({ stored_until: '2024' })).toEqual(['old, about the future']);
  expect(await listed({ since: '2025' })).toEqual(['old, about the future']);
});
