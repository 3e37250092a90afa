import fc from 'fast-check';
import { expect } from 'vitest';
import { periodIn } from '../../src-main/brain/search/period.ts';
import { parseQuery } from '../../src-main/brain/search/query.ts';
import { test } from '../support/brain.ts';
import { importRows } from '../support/import.ts';

const recall = async (call, query: string, more = {}) => (await call('brain_recall', { query, ...more })).results;

test('each hit names its matched words and signals', async ({ call }) => {
  const note = { content: 'Painted the dock', author: 'Priya Nair', occurred_at: '2024-05-03', tier: 1 };
  await call('brain_remember', note);
  await call('brain_remember', { content: 'Painted the dock again', author: 'Bo', occurred_at: '2023-01-09' });
  const [first, second] = await recall(call, 'What did Priya paint in May 2024?');
  expect(first.why).toEqual({ terms: ['paint', 'priya'], signals: ['keywords', 'author', 'date', 'tier'] });
  expect(second.why).toEqual({ terms: ['paint'], signals: ['keywords'] });
});

test('an answer is found through the question before it, but not across a long pause', async ({ call, host }) => {
  const turn = (content: string, occurred_at: string) => ({ content, occurred_at, source: 'chat' });
  await importRows(host, [
    turn('Which supplier has the gaskets?', '2024-01-01T10:00Z'),
    turn('Halden, in Oslo.', '2024-01-01T10:01Z'),
    turn('Good morning.', '2024-01-09T08:00Z'),
  ]);
  const results = await recall(call, 'gasket supplier');
  expect(results).toHaveLength(2);
  expect(results.find(({ content }) => content.includes('Halden')).why.signals).toEqual(['neighbours']);
});

test('a note about someone counts as one by them does, and a name alone finds both', async ({ call, host }) => {
  await importRows(host, [
    { content: 'The desk of Ines is by the window', author: 'Bo' },
    { content: 'Lunch is late', author: 'Ines Roth' },
    { content: 'The desk is broken', author: 'Bo' },
  ]);
  expect((await recall(call, "Where is Ines's desk?"))[0].content).toContain('window');
  for (const query of ['Ines', 'what did ines say']) expect(await recall(call, query)).toHaveLength(2);
});

test('a date alone finds what happened then', async ({ call, host }) => {
  await importRows(host, [
    { content: 'Signed the lease', occurred_at: '2024-03-12' },
    { content: 'Hired a cook', occurred_at: '2024-08-01' },
  ]);
  expect(await recall(call, 'What happened in March 2024?')).toMatchObject([{ content: 'Signed the lease' }]);
  expect((await call('brain_ask', { question: 'What happened in March 2024?' })).citations).toHaveLength(1);
  expect((await call('brain_ask', { question: 'What happened in March 2020?' })).answered).toBe(false);
});

test('only the last correction comes back, however many went before', async ({ call }) => {
  let supersedes: string | undefined;
  for (let n = 0; n < 120; n++) {
    supersedes = (await call('brain_remember', { content: `Stand-up time is ${n}`, supersedes })).id;
  }
  await call('brain_remember', { content: 'Stand-up is at 11', supersedes });
  expect(await recall(call, 'stand-up time')).toMatchObject([{ content: 'Stand-up is at 11' }]);
  expect((await recall(call, 'stand-up time', { include_superseded: true }))[0].superseded).toBe(true);
  expect((await call('brain_ask', { question: 'stand-up time' })).citations).toMatchObject([
    { quote: 'Stand-up is at 11' },
  ]);
});

test('one long doc does not crowd out the others', async ({ call }) => {
  await call('brain_doc_write', { path: 'short', content: 'The kiln is hot.' });
  await call('brain_doc_write', { path: 'long', content: `${'kiln notes '.repeat(80)}\n\n`.repeat(150) });
  expect((await call('brain_doc_search', { query: 'kiln' })).results.map(({ path }) => path)).toContain('short');
});

test.for([
  ['yesterday', '2025-03-11', '2025-03-11'],
  ['what broke last week', '2025-03-03', '2025-03-09'],
  ['what broke in the past week', '2025-03-03', '2025-03-12'],
  ['in the last 3 days', '2025-03-09', '2025-03-12'],
  ['the party in May', '2024-05-01', '2024-05-31'],
  ['on 7 October, 2023', '2023-10-07', '2023-10-07'],
  ['hires in 2022', '2022-01-01', '2022-12-31'],
  ['May I bring a dog', undefined, undefined],
  ['revenue last quarter', '2024-10-01', '2024-12-31'],
  ['sales in Q2', '2024-04-01', '2024-06-30'],
  ['the first quarter of 2023', '2023-01-01', '2023-03-31'],
  ['Q3 last year', '2024-07-01', '2024-09-30'],
  ['the Q4 budget', undefined, undefined],
  ['the 2024 price list', '2024-01-01', '2024-12-31'],
  ['a hall for 2000 guests', undefined, undefined],
  ['we may ship version 2024', undefined, undefined],
  ['is this meeting on Monday', undefined, undefined],
])('the period of "%s"', async ([query, start, end]) => {
  const period = await periodIn(query as string, new Date('2025-03-12T12:00Z'));
  expect([period?.start.slice(0, 10), period?.end.slice(0, 10)]).toEqual([start, end]);
});

test('any query can be parsed, and its period runs forwards', async () => {
  const piece = fc.oneof(
    fc.constantFrom('last', 'May', 'in', 'ago', 'years', 'week', 'to', 'Ines', "'s", '31/12', 'past'),
    fc.nat(999_999).map(String),
    fc.string({ unit: 'grapheme', maxLength: 4 }),
  );
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (pieces) => {
    const { period } = await parseQuery(pieces.join(' '), ['ines_roth', '?']);
    return !period || period.start <= period.end;
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('waking up in every domain gives each pinned memory once', async ({ call }) => {
  await call('brain_remember', { content: 'We make kilns', domain: 'company', tier: 0, private: false });
  await call('brain_doc_write', { path: 'about', content: 'Kilns', domain: 'company' });
  await call('brain_remember', { content: 'Never fire wet clay', domain: 'studio', tier: 1 });
  await call('brain_remember', { content: 'Lunch is at noon', domain: 'studio' });
  expect(await call('brain_wake_up', { domain: '*' })).toMatchObject({
    memories: [{ content: 'We make kilns' }, { content: 'Never fire wet clay' }],
    omitted: 1,
    omitted_pinned: 0,
  });
});

test("the query's words count more where they stand together", async ({ call }) => {
  await call('brain_remember', { content: 'Order remote control batteries today' });
  await call('brain_remember', { content: 'Control batteries order today remote' });
  expect((await recall(call, 'remote control'))[0].content).toContain('remote control');
});

test('a search that is cut says so, and its pages hold each match once', async ({ call, host }) => {
  await importRows(
    host,
    Array.from({ length: 130 }, (_, n) => ({ content: `Invoice ${n} was sent` })),
  );
  const seen: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await call('brain_recall', { query: 'invoice', limit: 50, cursor });
    seen.push(...page.results.map(({ id }) => id));
    cursor = page.next_cursor;
  } while (cursor);
  expect([seen.length, new Set(seen).size]).toEqual([130, 130]);
});
