import fc from 'fast-check';
import { expect } from 'vitest';
import { splitDatedName } from '../../src-main/brain/text/dated-names.ts';
import { test } from '../support/brain.ts';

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
  expect(splitDatedName('Minutes 04-02-2026')).toEqual({ rest: 'Minutes  ', period: undefined });
  for (const name of ['Marketing plan', 'Invoice 120261', 'Chapter 12']) expect(splitDatedName(name)).toBeUndefined();
});
