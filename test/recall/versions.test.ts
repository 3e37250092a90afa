import { expect } from 'vitest';
import { test } from '../support/brain.ts';

const remember = (call, content: string, occurred_at?: string) => call('brain_remember', { content, occurred_at });

test('versions of a note stand together, newest first, whatever order they were stored in', async ({ call }) => {
  const june = await remember(call, 'Firmware releases go out on Thursdays now, after the review.', '2025-06-01');
  await remember(call, 'The canteen shuts in August.', '2025-07-01');
  const march = await remember(call, 'Firmware releases go out on Mondays.', '2025-03-01');
  const { citations, answer } = await call('brain_ask', { question: 'When do firmware releases go out?' });
  expect(citations).toMatchObject([{ id: june.id, may_replace: [2] }, { id: march.id }]);
  expect(answer).toContain('[1] (2025-06-01) is later than [2] (2025-03-01), and may replace it.');
});

test('a later note is brought in though it shares no word with the question', async ({ call }) => {
  const old = await remember(call, 'Parcels are collected by Swiftline Couriers from the Dover depot.', '2025-01-01');
  const update = await remember(call, 'We dropped Swiftline Couriers at the Dover depot for Hare.', '2025-05-01');
  const { citations } = await call('brain_ask', { question: 'Who collects parcels?' });
  expect(citations.map(({ id }) => id)).toEqual([update.id, old.id]);
  expect(await call('brain_recall', { query: 'Who collects parcels?' })).toMatchObject({
    results: [{ id: old.id, may_be_replaced_by: [update.id] }],
    later: [{ id: update.id, date: '2025-05-01T00:00:00.000Z' }],
  });
});

test('the latest of many versions leads', async ({ call }) => {
  for (let day = 10; day < 28; day++)
    await remember(call, `The reservoir level is ${day * 3} percent.`, `2025-04-${day}`);
  const { citations } = await call('brain_ask', { question: 'What is the reservoir level?' });
  expect(citations[0].quote).toBe('The reservoir level is 81 percent.');
});

test('remembering shows what a note may update, ends nothing, and says how to end it', async ({ call }) => {
  const old = await remember(call, 'The loading bay opens at seven.', '2025-01-01');
  expect(await remember(call, 'Tomas is allergic to peanuts.')).toEqual({ id: expect.any(String), created: true });
  const { id, similar, note } = await remember(call, 'The loading bay opens at six.');
  expect(similar).toEqual([
    { id: old.id, content: 'The loading bay opens at seven.', date: '2025-01-01T00:00:00.000Z' },
  ]);
  const found = async () => (await call('brain_recall', { query: 'loading bay' })).results;
  expect(await found()).toHaveLength(2);

  expect(note).toContain('brain_link');
  await call('brain_link', { from_id: id, to_id: old.id, relation: 'supersedes' });
  expect(await found()).toMatchObject([{ id }]);
  expect((await remember(call, 'The loading bay opens at five.')).similar).toMatchObject([{ id }]);
});
