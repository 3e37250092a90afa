import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blocksOf } from '../../src-main/brain/text/markdown.ts';
import { partsOf } from '../../src-main/sources/parts.ts';
import { piecesOf } from '../../src-main/sources/pdf/layout.ts';
import { contained } from '../../src-main/sources/text/contained.ts';
import { paged } from '../../src-main/sources/text/pages.ts';
import { oneLine, table } from '../../src-main/sources/text/write.ts';
import { readFiles } from './support.ts';

const seeded = { seed: 17, numRuns: 300 };
const textFrom = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 30, size: 'max' });
const markup = textFrom(
  '\n',
  '\n\n',
  '\r',
  '# ',
  '## ',
  '```',
  '~~~',
  '---',
  '===',
  '> ',
  '- ',
  '    ',
  '<!--',
  '-->',
  '<pre>',
  '<div>',
  '|',
  'word',
  '😀',
);
const cell = textFrom('a', 'é', ' ', '|', '*', '_', '`', '<b>', '[x](y)', '&amp;', '\n', '"', ',', ';', '\\n').map(
  (text) => `c${text}`,
);
const cells = fc
  .integer({ min: 2, max: 4 })
  .chain((width) => fc.array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 2, maxLength: 5 }));
const doc = { key: '', origin: 'a', names: ['a'], title: 'a', tags: [], aliases: [], links: [], warnings: [] };

test("no turn can end its own heading's reach, or swallow the next heading", () =>
  fc.assert(
    fc.asyncProperty(markup, async (turn) => {
      const blocks = await blocksOf(`## One\n\n${contained(turn, 2)}\n\n## Two`);
      expect(blocks.filter(({ level = 9 }) => level <= 2).map(({ plain }) => plain)).toEqual(['One', 'Two']);
    }),
    seeded,
  ));

test("the brain reads a table's cells as they were", () =>
  fc.assert(
    fc.asyncProperty(cells, async ([header, ...rows]) => {
      const expected = rows.map((row) =>
        row.map((text, at) => `${oneLine(header![at]!)}: ${oneLine(text)}`).join(', '),
      );
      expect((await blocksOf(table([header!, ...rows]))).map(({ plain }) => plain)).toEqual(expected);
    }),
    seeded,
  ));

test('a CSV file gives the same table with any delimiter and line end', async () => {
  const samples = fc.sample(
    fc.tuple(cells, fc.constantFrom(',', ';', '\t', '|'), fc.constantFrom('\n', '\r\n', '\r')),
    { seed: 17, numRuns: 100 },
  );
  const files = samples.map(([rows, delimiter, end], at) => [
    `${at}.csv`,
    rows.map((row) => row.map((text) => `"${text.replaceAll('"', '""')}"`).join(delimiter)).join(end),
  ]);
  const { docs } = await readFiles(Object.fromEntries(files));
  expect(docs.toSorted((a, b) => a.title - b.title).map(({ text }) => text)).toEqual(
    samples.map(([rows]) => table(rows)),
  );
});

test('parts lose nothing, fit, and keep whole characters', () =>
  fc.assert(
    fc.property(markup, (text) => {
      const parts = [...partsOf({ ...doc, text }, true, { max: 20, length: 16 })];
      expect(
        parts
          .map((part) => part.text)
          .join('')
          .replace(/\s/g, ''),
      ).toBe(text.replace(/\s/g, ''));
      expect(parts.filter((part) => part.text.length > 20 || !part.text.isWellFormed())).toEqual([]);
      expect(new Set(parts.map(({ key }) => key)).size).toBe(parts.length);
    }),
    seeded,
  ));

test('every word keeps its page and its heading, in whichever part it falls', () =>
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 }), (lengths) => {
      const pieces = lengths.map((length, at) => ({ page: at + 1, text: `p${at + 1} `.repeat(length) }));
      const whole = paged([{ page: 1, text: '## Turn' }, ...pieces]);
      for (const { text, pages } of partsOf({ ...doc, ...whole }, false, { max: 60, length: 50 })) {
        expect(text).toMatch(/^## Turn\n/);
        for (const { 1: page, index } of text.matchAll(/p(\d+)/g))
          expect(pages!.findLast(({ start }) => start <= index)!.page).toBe(Number(page));
      }
    }),
    seeded,
  ));

test("a PDF's words all come out, wherever they stand", () => {
  const place = fc.record({
    left: fc.nat(500),
    y: fc.nat(60),
    size: fc.constantFrom(9, 12, 20),
    bold: fc.boolean(),
    mark: fc.constantFrom('', '• ', '1. '),
  });
  fc.assert(
    fc.property(fc.array(fc.array(place), { maxLength: 3 }), (places) => {
      let count = 0;
      const pages = places.map((page, at) =>
        page.map((line) => ({
          ...line,
          page: at + 1,
          right: line.left + 80,
          text: `${line.mark}w${'x'.repeat(++count)}`,
        })),
      );
      expect(new Set(paged(piecesOf(pages, [])).text.match(/wx+/g)).size).toBe(count);
    }),
    seeded,
  );
});

test('a file with any bytes changed gives a doc or a reason, and never stops the reader', async () => {
  const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
  const originals = {
    ...Object.fromEntries(
      ['handbook.docx', 'budget.xlsx', 'launch.pptx', 'tagged.pdf'].map((name) => [name, fixture(name)]),
    ),
    'a.md': Buffer.from('---\ntags: [a, b]\ndate: 3 May 2024\n---\n# A\n[[b]] [c](c%20d.md) #e'),
    'a.html': Buffer.from('<title>A</title><table><tr><td colspan="2">a<td>b<tr><td><a href="c">d</a></table>'),
    'conversations.json': Buffer.from('[{"uuid":"a","chat_messages":[{"sender":"human","text":"Hello"}]}]'),
  };
  const changes = fc.sample(fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(127)), { minLength: 1, maxLength: 4 }), {
    seed: 17,
    numRuns: 15,
  });
  const files = Object.entries(originals).flatMap(([name, original]) =>
    changes.map((change, run) => {
      const bytes = Buffer.from(original);
      for (const [at, value] of change) bytes[at % bytes.length] = value;
      return [`${run}/${name}`, bytes];
    }),
  );
  const { docs, problems } = await readFiles(Object.fromEntries(files));
  expect(new Set([...docs, ...problems].map(({ origin }) => origin)).size).toBe(files.length);
  expect(problems.filter(({ reason }) => reason === 'stopped')).toEqual([]);
});
