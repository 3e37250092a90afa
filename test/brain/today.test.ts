import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { addDays, dayIn, timeZoneOf } from '../../src-main/base/days.ts';
import { exportBrain } from '../../src-main/brain/transfer/export.ts';
import { importPath } from '../../src-main/brain/transfer/import.ts';
import { test } from '../support/brain.ts';
import { importRows, localBrain } from '../support/import.ts';

const inDays = (days: number) => addDays(dayIn(timeZoneOf({})), days);
const FEES = ['The same-day delivery fee is 12 dollars.', 'The same-day delivery fee is 14 dollars.'];

const reviewed = (call) =>
  vi.waitUntil(async () => call('brain_review_list').then((review) => !review.unchecked && review), 30_000);

test('a chore that is said again with a new date is owed again, however it was closed', async ({ call, fail }) => {
  const content = 'Pay the depot rent.';
  const open = async () => (await call('brain_list', { due_before: '2100' })).memories.map(({ due }) => due);
  const { id } = await call('brain_remember', { content, due: '2027-01-31T23:00:00-08:00' });
  expect(await open()).toEqual(['2027-01-31']);

  await call('brain_tick', { id, done: true });
  await call('brain_remember', { content, due: '2027-01-31' });
  expect(await open()).toEqual([]);
  expect((await call('brain_ask', { question: 'Who pays the depot rent?' })).answer).toContain('ticked off');

  expect(await call('brain_remember', { content, due: '2027-02' })).toMatchObject({ id, was_due: '2027-01-31' });
  expect(await open()).toEqual(['2027-02-28']);
  await call('brain_remember', { content: 'The rent is paid.', supersedes: id });
  await call('brain_remember', { content, due: '2027-03-31' });
  expect(await open()).toEqual(['2027-03-31']);

  expect((await fail('brain_remember', { content, due: '03/04/2027' })).message).toContain('day first or month first');
  expect((await fail('brain_remember', { content, due: 'Friday' })).message).toContain('is not a date');
});

test("old arrears never hide today's work, the briefing keeps its budget, and the list has the rest", async ({
  call,
  host,
}) => {
  const long = 'word '.repeat(300);
  await importRows(host, [
    ...Array.from({ length: 120 }, (_, n) => ({ content: `Chore ${n} ${long}`, due: inDays(-200 + (n % 7)), tier: 1 })),
    { content: 'Call the bank.', due: inDays(0) },
  ]);
  const briefing = await call('brain_wake_up');
  expect(briefing.due.at(-1)).toMatchObject({ content: 'Call the bank.', days_left: 0 });
  expect(briefing.due.length + briefing.due_omitted).toBe(121);
  expect(JSON.stringify(briefing).length).toBeLessThan(17_000);

  const listed: any[] = [];
  let cursor: string | undefined;
  do {
    const page = await call('brain_list', { due_before: inDays(0), cursor });
    listed.push(...page.memories);
    cursor = page.next_cursor;
  } while (cursor);
  expect(new Set(listed.map(({ id }) => id)).size).toBe(120);
  expect(listed.map(({ due }) => due)).toEqual(listed.map(({ due }) => due).sort());
});

test('a question about one thing is still searched for, whatever its words', async ({ call }) => {
  await call('brain_remember', { content: 'Order the helmets.', due: inDays(1) });
  await call('brain_remember', { content: 'The refund policy changed to 14 days.' });
  await call('brain_remember', { content: 'Supplier invoices are due within 30 days.' });
  for (const [question, quote] of [
    ['What changed in the refund policy?', 'refund'],
    ['Which supplier invoices are due?', 'Supplier'],
  ])
    expect((await call('brain_ask', { question })).citations[0].quote).toContain(quote);
});

test('what is owed is found as people ask for it, and a word that names nothing hides nothing', async ({ call }) => {
  for (const [content, owner, days] of [
    ['VAT', 'Priya Nair', -2],
    ['Lease', 'Will', 0],
    ['Audit', 'Ines', 30],
  ] as const)
    await call('brain_remember', { content, owner, due: inDays(days) });
  await call('brain_remember', { content: 'To get a visa you need to do an interview.' });
  for (const [question, quotes] of Object.entries({
    'What is due for Will?': ['Lease'],
    'What is due for Priya and Ines?': ['VAT', 'Audit'],
    'What is due for Ines Duarte?': ['Audit'],
    'What is due for Priya Shah and Will?': ['Lease'],
    'What is outstanding?': ['VAT', 'Lease', 'Audit'],
    'What does Ines owe?': ['Audit'],
    'What do I need to do today?': ['VAT', 'Lease'],
    'Are we behind on anything?': ['VAT'],
    'What did Will or Ines add today?': ['Audit', 'Lease'],
    'What do I need to do to get a visa?': ['To get a visa you need to do an interview.'],
  }))
    expect(
      (await call('brain_ask', { question })).citations.map(({ quote }) => quote),
      question,
    ).toEqual(quotes);
  expect((await call('brain_ask', { question: 'What is overdue, honestly?' })).answer).toContain('1 other is');
  const summaryOf = async (question: string) => (await call('brain_ask', { question })).summary;
  expect(await summaryOf('What are my deadlines?')).toContain("everyone's, not only yours");
  expect(await summaryOf('Show me the deadlines')).toBe('3 commitments are due.');
});

test('a pair waits until a model or the user settles it, and each choice can be undone', async ({ call, fail }) => {
  const [older_id, newer_id] = [
    (await call('brain_remember', { content: FEES[0] })).id,
    (await call('brain_remember', { content: FEES[1] })).id,
  ];
  await call('brain_remember', { content: 'Helmets are kept in the basement.' });
  const current = async () =>
    (await call('brain_recall', { query: 'delivery fee' })).results.map(({ content }) => content).sort();
  const waiting = async () => (await call('brain_wake_up')).to_review;
  expect((await call('brain_review_list')).pairs).toMatchObject([{ older: { id: older_id }, newer: { id: newer_id } }]);

  for (const [keep, kept] of Object.entries({ newer: [FEES[1]], older: [FEES[0]], both: FEES })) {
    await call('brain_review_settle', { older_id, newer_id, keep });
    expect([await current(), await waiting()]).toEqual([kept, 0]);
    expect((await fail('brain_review_settle', { older_id, newer_id, keep: 'newer' })).code).toBe('review.settled');
    await call('brain_review_settle', { older_id, newer_id, keep, undo: true });
    expect([await current(), await waiting()]).toEqual([FEES, 1]);
  }
  await call('brain_link', { from_id: newer_id, to_id: older_id, relation: 'contradicts' });
  expect(await waiting()).toBe(1);
  await call('brain_link', { from_id: newer_id, to_id: older_id, relation: 'supersedes' });
  expect(await waiting()).toBe(0);
});

test('imported notes are compared too, and an export carries deadlines, rulings and what was dismissed', async ({
  call,
  host,
  connect,
  folder,
}) => {
  await importRows(host, [
    { content: FEES[1], occurred_at: '2026-06-01' },
    { content: FEES[0], occurred_at: '2026-01-01' },
    { content: 'Order the helmets.', Due: '2 March 2027', Owner: 'Priya' },
  ]);
  const { pairs } = await reviewed(call);
  expect(pairs).toMatchObject([{ older: { content: FEES[0] }, newer: { content: FEES[1] } }]);
  await call('brain_review_settle', { older_id: pairs[0].older.id, newer_id: pairs[0].newer.id, keep: 'both' });
  await call('brain_tick', { id: (await call('brain_list', { due_before: '2100' })).memories[0].id, done: true });
  for (const ruling of ['veto', 'conditions'])
    await call('brain_ruling_record', {
      task: 'Lend to riders',
      reasoning: 'It needs a licence.',
      ruling,
      conditions: [{ text: 'Get one.' }],
    });

  const path = join(folder, 'all.jsonl');
  await exportBrain(await localBrain(host), path);
  const other = await connect({ FRAME_HOME: join(folder, 'other') });
  expect(await importPath(await localBrain(other.host), { path, domain: 'default', client: 'import' })).toMatchObject({
    failed: 0,
  });

  expect((await reviewed(other.call)).total).toBe(0);
  const { memories } = await other.call('brain_list');
  expect(memories).toEqual((await call('brain_list')).memories);
  expect(memories[2]).toMatchObject({ due: '2027-03-02', owner: 'Priya', done_at: expect.any(String) });
  expect(await other.call('brain_ruling_list')).toEqual(await call('brain_ruling_list'));
});

test('part of a name finds an entity, or suggests some', async ({ call }) => {
  for (const [subject, object] of [
    ['Priya Nair', 'Payroll'],
    ['Tomás Reyes', 'Depot lease'],
    ['Ana Reyes', 'Fleet'],
    ['北京仓库', 'Stock'],
  ])
    await call('brain_kg_add', { subject, predicate: 'owns', object });
  const query = (entity: string) => call('brain_kg_query', { entity });

  expect(await query('priya')).toMatchObject({ entity: 'Priya Nair', facts: [{ object: 'Payroll' }] });
  expect(await query('Tomas')).toMatchObject({ entity: 'Tomás Reyes' });
  expect(await query('Reyes')).toMatchObject({ facts: [], suggestions: ['Ana Reyes', 'Tomás Reyes'] });
  for (const near of ['Pri', 'Priya Nayar'])
    expect(await query(near)).toMatchObject({ facts: [], suggestions: ['Priya Nair'] });
  expect((await query('仓库')).suggestions).toEqual(['北京仓库']);
  for (const unknown of ['roll', '%', 'Zed'])
    expect(await query(unknown)).toMatchObject({ facts: [], suggestions: [] });
});

test('people and things are listed, with what mentions them, when no fact was ever stored', async ({ call }) => {
  for (const content of [
    'Priya Nair leads the Harbour Depot move.',
    'Ask Priya about the keys on Monday.',
    'Renew the contract with Velotech before March.',
    'The invoice went to Ana Reyes, and to Ana Lund.',
  ])
    await call('brain_remember', { content });
  await call('brain_doc_write', { path: 'suppliers', content: '# Our Main Suppliers\n\nTyres come from Velotech.' });
  const mentions = async (entity: string) =>
    (await call('brain_entity_mentions', { entity })).mentions.map(
      ({ memory, doc }) => doc?.path ?? memory.content.slice(0, 9),
    );

  expect((await call('brain_entity_list')).entities).toEqual([
    'Priya Nair',
    'Velotech',
    'Ana Lund',
    'Ana Reyes',
    'Harbour Depot',
  ]);
  expect((await call('brain_entity_list', { part: 'rey' })).entities).toEqual(['Ana Reyes']);
  expect(await mentions('Priya Nair')).toEqual(['Ask Priya', 'Priya Nai']);
  expect(await mentions('velotech')).toEqual(['suppliers', 'Renew the']);
  expect(await mentions('Ana Smith')).toEqual([]);
});

test('names are listed whole, and their mentions go by when they happened', async ({ call }) => {
  await call('brain_remember', { content: "Our first aider is Megan O'Neill.", occurred_at: '2025-06-01' });
  await call('brain_remember', { content: "We hired Megan O'Neill.", occurred_at: '2024-06-01', owner: 'me' });
  await call('brain_remember', { content: 'Milk & More delivers.\nDorota Wójcik, dorota@sparkle.example' });
  expect((await call('brain_entity_list')).entities).toEqual(["Megan O'Neill", 'Dorota Wójcik', 'Milk & More']);
  const { mentions } = await call('brain_entity_mentions', { entity: "Megan O'Neill" });
  expect(mentions.map(({ memory }) => memory.occurred_at.slice(0, 4))).toEqual(['2025', '2024']);
});
