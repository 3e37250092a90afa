import fc from 'fast-check';
import { expect } from 'vitest';
import { filingOf, splitDatedName } from '../../src-main/base/dated-names.ts';
import { test } from '../support/brain.ts';

const thisYear = new Date().getUTCFullYear();
const dayFromNow = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

async function writeAll(call, docs: Record<string, string>) {
  for (const [path, content] of Object.entries(docs)) await call('brain_doc_write', { path, content });
  return async (query: string) => (await call('brain_doc_search', { query })).results[0]?.path;
}

test('the last meeting is the latest that has been held, however well an older one matches', async ({ call }) => {
  const ops = (days: number) => `meetings.Ops meeting ${dayFromNow(days)}`;
  const first = await writeAll(call, {
    [ops(-2)]: 'The van goes in for repair.',
    [ops(5)]: 'Agenda: parking.',
    ...Object.fromEntries([-14, -21, -28].map((days) => [ops(days), `We decided to order ${-days} crates.`])),
    [`meetings.Board minutes ${dayFromNow(-1)}`]: 'We decided on the dividend.',
    [`meetings.Board minutes ${dayFromNow(-90)}`]: 'We decided on the lease.',
  });

  expect(await first('What did we decide at the last ops meeting?')).toBe(ops(-2));
  expect(await first('What did ops order two weeks ago?')).toBe(ops(-14));
  expect(await first('our most recent board meeting')).toBe(`meetings.Board minutes ${dayFromNow(-1)}`);
  expect(await first('When was the last time that ops ordered 21 crates?')).toBe(ops(-21));
  const { citations } = await call('brain_ask', { question: 'What was decided at the latest ops meeting?' });
  expect(citations.map(({ path }) => path)).toEqual([ops(-2), ops(5)]);
});

test('a named time finds its edition, however the name spells it and whatever folder holds it', async ({ call }) => {
  const first = await writeAll(call, {
    'ops.2024-11-09': 'The boiler was serviced.',
    'ops.2024-06-03': 'On 9 November we close early.',
    'sales.2023.Q4 2023 sales report': 'Revenue was 410.',
    'sales.2024.Q1 2024 sales report': 'Revenue was 380.',
    'sales.2022.Q4 2022 sales report': 'Revenue was 350.',
  });

  expect(await first('ops meeting of 9 November 2024')).toBe('ops.2024-11-09');
  expect(await first('revenue in the latest sales report')).toBe('sales.2024.Q1 2024 sales report');
  expect(await first('sales revenue in December 2023')).toBe('sales.2023.Q4 2023 sales report');
});

test('a question that names no series keeps its words of time', async ({ call }) => {
  const first = await writeAll(call, {
    'handbook.holidays': 'The list of holidays in 2025: Easter and Christmas.',
    'Price list 2024': 'A day costs 800.',
    'Price list 2025': 'A day costs 850.',
  });
  expect(await first('What is the list of holidays in 2025?')).toBe('handbook.holidays');
});

test('every spelling of a day in a name gives that day, and the same rest', () => {
  const days = fc.date({ min: new Date('1990-01-01'), max: new Date('2090-01-01'), noInvalidDate: true });
  const property = fc.property(days, (date) => {
    const iso = date.toISOString().slice(0, 10);
    const spelled = (locale: string, month: 'long' | 'short') =>
      date.toLocaleDateString(locale, { day: 'numeric', month, year: 'numeric', timeZone: 'UTC' });
    const digits = ['-', '_', '.', ''].map((mark) => iso.replaceAll('-', mark));
    for (const written of [...digits, spelled('en-GB', 'long'), spelled('en-GB', 'short'), spelled('en-US', 'short')]) {
      const { rest, period } = splitDatedName(`Minutes_${written} final`)!;
      expect([rest.split(/ +/), period?.start.slice(0, 10)]).toEqual([['Minutes', 'final'], iso]);
    }
  });
  fc.assert(property, { seed: 22, numRuns: 200 });
  expect(splitDatedName('Minutes 04-02-2026')).toMatchObject({ rest: 'Minutes  ', period: undefined });
  for (const name of ['Marketing plan', 'Invoice 120261', 'INV-2019', 'Chapter 12'])
    expect(splitDatedName(name)).toBeUndefined();
});

test.for([
  ['d/Copy of Board_Minutes - Sept 2024 v2 FINAL (1).docx', 'd/board minutes', '2024-09-01', '2024-09-30'],
  ['d/Finance/2023/03 March/Accounts.xlsx', 'd/finance/accounts', '2023-03-01', '2023-03-31'],
  ['d/2023/11/Accounts.xlsx', 'd/accounts', '2023-11-01', '2023-11-30'],
  ['d/News 2023/Letter Feb.md', 'd/news/letter', '2023-02-01', '2023-02-28'],
  ['d/Minutes 9 December.docx', 'd/minutes', '2024-12-09', '2024-12-09'],
  ['d/Acme/Invoices/INV-2019 2024-07-05.pdf', 'd/acme/invoices/inv', '2024-07-05', '2024-07-05'],
  ['d/Board 2024-05-02/Minutes.pdf', 'd/board/minutes', '2024-05-02', '2024-05-02'],
  ['Export 2025-01-20/Archive/Leave OLD.docx', 'export/leave', undefined, undefined],
])('the series and time of %s', ([origin, ...expected]) => {
  const { series, period } = filingOf({ origin, path: 'any', date: '2025-02-01' });
  expect([series, period?.start.slice(0, 10), period?.end.slice(0, 10)]).toEqual(expected);
});

const asking = (call) => (question: string) => call('brain_ask', { question });
const pathsOf = ({ citations }) => citations.map(({ path }) => path);

test('an edition is no answer to a question whose subject it lacks', async ({ call }) => {
  await writeAll(call, {
    'Holiday rota 2024': 'Tom is off in week 24.',
    'Holiday rota 2025': 'Tom is off in week 25.',
    'Board minutes March 2025': 'The lease was renewed.',
    'Board minutes June 2025': 'A dividend was approved.',
    'handbook.Holiday policy': 'Everyone has 25 days.',
  });
  const ask = asking(call);
  expect((await ask('What did the last board meeting say about pensions?')).answered).toBe(false);
  expect(pathsOf(await ask('What did the board say in June 2025?'))).toEqual(['Board minutes June 2025']);
  expect(pathsOf(await ask('What is the current holiday policy?'))[0]).toBe('handbook.Holiday policy');
});

test('a time finds the docs named for it, and reports of other times neither answer nor contradict', async ({
  call,
}) => {
  await writeAll(call, {
    ...Object.fromEntries(
      [1, 2, 3].map((q) => [`Sales Q${q} 2024`, `Revenue for the period was ${q}00 pounds in all.`]),
    ),
    'diary.2024-08-12': 'The store was flooded.',
    'diary.2024-10-06': 'The van broke down.',
  });
  const ask = asking(call);
  expect(pathsOf(await ask('What was revenue in the second quarter of 2024?'))).toEqual(['Sales Q2 2024']);
  expect(pathsOf(await ask('What happened on 12 August 2024?'))).toEqual(['diary.2024-08-12']);
  const untimed = await ask('What was revenue?');
  expect([pathsOf(untimed)[0], untimed.contradictions]).toEqual(['Sales Q3 2024', undefined]);
});

test.for([
  ['Expenses v2', 'Expenses v10'],
  ['Archive.Expenses', 'Expenses'],
  ['Expenses OLD', 'Expenses'],
  [`Expenses ${thisYear - 1}`, `Expenses ${thisYear}`],
])('%s gives way to %s, though it was saved last', async ([old, current], { call }) => {
  await writeAll(call, { [current]: 'The meal allowance is now 35.', [old]: 'The meal allowance is 25.' });
  const { citations } = await asking(call)('What is the meal allowance?');
  expect(citations.map(({ path, may_replace }) => [path, may_replace])).toEqual([
    [current, [2]],
    [old, undefined],
  ]);
  expect(pathsOf(await asking(call)('What is the meal allowance this year?'))[0]).toBe(current);
});

test('later minutes and notes follow the doc that they may change, but not for what all minutes say', async ({
  call,
}) => {
  const minutes = (news: string) => `Apologies were noted. Tom drove the van to the meeting. ${news}`;
  await writeAll(call, {
    'Terms 2023': 'Wholesale customers pay within 30 days.',
    'Fleet 2023': 'The van is leased.',
    'Minutes 2024-05-02': minutes('The floor is painted.'),
    'Minutes 2024-09-13': minutes('After a long debate on cash, customers must now pay in a fortnight.'),
  });
  const ask = asking(call);
  expect((await ask('When do wholesale customers pay?')).answer).toMatch(/\[2\] .*(later|newer) than \[1\]/);
  expect((await ask('Is the van leased?')).answer).not.toContain('may replace');

  const content = 'Priya says that from the summer on, customers who are new to us pay before anything is shipped.';
  await call('brain_remember', { content, occurred_at: '2025-06-01' });
  const { citations } = await ask('When do wholesale customers pay?');
  expect(citations[1]).toMatchObject({ kind: 'memory', may_replace: [1] });
});

test('a revised quote is no version of another quote', async ({ call }) => {
  await writeAll(call, { 'Archive.Quote 1041': 'The roof costs 900.', 'Quote 1042 v2': 'The fence costs 300.' });
  expect(pathsOf(await asking(call)('What does the roof cost?'))[0]).toBe('Archive.Quote 1041');
});
