import { expect } from 'vitest';
import { jsonBytes, REPLY_BUDGET } from '../../src-main/base/budget.ts';
import { test } from '../support/brain.ts';

const remember = (call, content: string, occurred_at?: string) => call('brain_remember', { content, occurred_at });

test('versions of a note stand together, newest first, whatever order they were stored in', async ({ call }) => {
  const june = await remember(call, 'Firmware releases go out on Thursdays now, after the review.', '2025-06-01');
  await remember(call, 'The canteen shuts in August.', '2025-07-01');
  const march = await remember(call, 'Firmware releases go out on Mondays.', '2025-03-01');
  const { citations, answer } = await call('brain_ask', { question: 'When do firmware releases go out?' });
  expect(citations).toMatchObject([{ id: june.id, may_replace: [2] }, { id: march.id }]);
  expect(citations[1].best_match).toBeUndefined();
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

test('long versions crowd out neither the best note nor the best doc', async ({ call }) => {
  const minutes = 'We went through stock, staffing, repairs and the week ahead at length. '.repeat(13);
  const best = await remember(call, `${minutes}The orchard gate code is 4411.`, '2025-01-01');
  for (let day = 11; day < 17; day++)
    await remember(call, `${minutes}The orchard gate stuck on day ${day}.`, `2025-02-${day}`);
  await call('brain_doc_write', { path: 'site', content: 'The gate code is changed yearly.' });
  const { citations, closest = [] } = await call('brain_ask', { question: 'What is the orchard gate code?' });
  expect([...citations, ...closest].map(({ id, path }) => id ?? path)).toEqual(
    expect.arrayContaining([best.id, 'site']),
  );
});

test('long notes in Chinese that contradict each other fit in a reply', async ({ call }) => {
  for (let n = 0; n < 6; n++) {
    const { id } = await remember(call, `Warehouse ${n} ${'仓库钥匙放在前台'.repeat(n < 5 ? 20 : 120)}`);
    for (const side of ['甲', '乙']) {
      const other = await remember(call, `${side}${n}${'周末请联系值班经理'.repeat(110)}`);
      await call('brain_link', { from_id: other.id, to_id: id, relation: 'contradicts' });
    }
  }
  const reply = await call('brain_ask', { question: 'warehouse' });
  expect(reply.contradictions).toContainEqual(expect.objectContaining({ certain: true }));
  expect(jsonBytes(reply)).toBeLessThan(REPLY_BUDGET);
});

test('many docs do not crowd out the one note', async ({ call }) => {
  for (let n = 0; n < 25; n++) {
    await call('brain_doc_write', { path: `office${n}`, content: `The mileage allowance in office ${n} is 45p.` });
  }
  await remember(call, 'The canteen shuts in August.');
  const { id } = await remember(call, 'From March we pay 52p for mileage, wherever you are based, the board says.');
  const { closest } = await call('brain_ask', { question: 'What is the mileage allowance?' });
  expect(closest).toMatchObject([{ id }]);
});

test('the best match is marked when later notes stand before it', async ({ call }) => {
  const ask = () => call('brain_ask', { question: 'Where is visitor parking?' });
  const best = await remember(call, 'Visitor parking is in the north yard, space 16.', '2025-01-01');
  expect((await ask()).citations[0].best_match).toBeUndefined();
  const later = await remember(call, 'Aisha has parking in the north yard, space 12.', '2025-05-01');
  const { citations, answer } = await ask();
  expect(citations).toMatchObject([
    { id: later.id, may_replace: [2] },
    { id: best.id, best_match: true },
  ]);
  expect(answer).toContain('[2] matches the question best.');

  await call('brain_link', { from_id: later.id, to_id: best.id, relation: 'related' });
  expect((await ask()).answer).not.toContain('may replace');
});

test('a later note that is only like a weaker match stays behind one that holds the whole question', async ({
  call,
}) => {
  const best = await remember(call, 'The alarm is serviced every spring.', '2025-01-01');
  await remember(call, 'Otis Lifts serviced the alarm bell.', '2024-06-01');
  const aside = await remember(call, 'Otis Lifts sent a new price list.', '2025-05-01');
  const { citations } = await call('brain_ask', { question: 'When is the alarm serviced?' });
  expect(citations[0].id).toBe(best.id);
  expect(citations.map(({ id }) => id)).toContain(aside.id);
});
