import { expect, test } from 'vitest';
import { linkFinder } from '../../src-main/sources/links.ts';
import { docOf, readFiles } from './support.ts';

test('a note keeps its text exactly, and gives its fields', async () => {
  const text =
    '---\r\nTitle: 1.10\r\ndate: 2025-06-01\r\ntags: [travel, "#policy"]\r\naliases:\r\n  - Fares\r\n---\r\n\r\nDue  soon. #money/out `#code` #12\r\n';
  expect(await docOf('hr/Claims v1.2.MD', `\ufeff${text}`)).toMatchObject({
    text,
    names: ['hr', 'Claims v1.2'],
    title: '1.10',
    date: '2025-06-01',
    tags: ['travel', 'policy', 'money/out'],
    aliases: ['Fares'],
  });
});

test.each([
  ['3 February 2021', '2021-02-03'],
  ['Feb 3, 2021 4:05 PM', '2021-02-03'],
  ['2021/2/3', '2021-02-03'],
  ['27. Juli 2023 11:52', '2023-07-27'],
  ['03.02.2021', '2021-02-03'],
  ['25/2/2021', '2021-02-25'],
  ['2021-02-03T10:00:00+02:00', '2021-02-03T08:00:00.000Z'],
  ['3/2/2021', undefined],
  ['2021-02-30', undefined],
  ['today', undefined],
])('the date %s is %s', async (written, date) => {
  const doc = await docOf('a.md', `---\ndate: ${written}\n---\nText`);
  expect([doc.date, doc.warnings.length]).toEqual([date, date ? 0 : 1]);
});

test("a vault's links find their notes", async () => {
  const { docs } = await readFiles({
    'work/Plan.md':
      '[[budget#Q1|money]] [risks](../Big%20risks.md#top) ![[Fares]] [[Notes]] [[Nowhere]] `[[Code]]` [web](https://example.com/a.md)',
    'money/Budget.md': '40k',
    'Big risks.md': 'Late',
    'Travel.md': '---\nalias: Fares\n---\nTrain',
    'Notes.md': 'Far',
    'work/Notes.md': 'Near',
  });
  const find = linkFinder(docs);
  const { links, origin } = docs.find(({ title }) => title === 'Plan');
  expect(links.map((link) => find(link, origin)?.origin)).toEqual([
    'money/Budget.md',
    'Travel.md',
    'work/Notes.md',
    undefined,
    'Big risks.md',
  ]);
});

const TABLE = '| Item | Cost |\n| --- | --- |\n| Desk, oak | 1,5 |';

test.each([
  ['commas', 'Item,Cost\n"Desk, oak","1,5"\n'],
  ['semicolons', 'Item;Cost\r\nDesk, oak;1,5\r\n;\r\n'],
  ['a hint', 'sep=;\nItem;Cost\nDesk, oak;1,5'],
  ['UTF-16 and tabs', Buffer.from('\ufeffItem\tCost\rDesk, oak\t1,5', 'utf16le')],
  ['an empty column', ',Item,Cost\n\n,"Desk,\noak","1,5"'],
])('a table with %s', async (_, content) => {
  expect((await docOf('a.csv', content)).text).toBe(TABLE);
});

test('a title above a table is not its header', async () => {
  expect((await docOf('a.csv', 'Costs;\n\nItem;Cost\nDesk, oak;1,5')).text).toBe(`Costs\n\n${TABLE}`);
});

test('a row that groups the columns is not the header', async () => {
  const { text } = await docOf('a.csv', 'What,,Money,\nItem,Owner,Cost,Tax\nDesk,Office,1,2');
  expect(text).toContain('What Money\n\n| Item | Owner | Cost | Tax |\n| ---');
});

test('long runs of white space are read at once', async () => {
  const { docs } = await readFiles({
    'a.md': `---\n${' '.repeat(900_000)}\nx`,
    'b.csv': `\`\`\`${'\n'.repeat(300_000)}a,b`,
  });
  expect(docs).toHaveLength(2);
});

test('a long table comes in parts, each with the header', async () => {
  const { docs } = await readFiles({ 'a.csv': `Item,Cost\n${`${'desk '.repeat(20)},1\n`.repeat(12_000)}` });
  expect(docs.map(({ key, names }) => [key, names])).toEqual([
    ['', ['a']],
    ['#2', ['a part 2']],
  ]);
  expect(docs[1].text).toMatch(/^\| Item \| Cost \|\n\| --- \| --- \|\n\| desk/);
});

test('what is not read is named with its reason', async () => {
  const { reasons } = await readFiles({
    'a.md': ' \n',
    'b.doc': 'x',
    'c.txt': Buffer.from('café', 'latin1'),
    'd.txt': 'a\0b',
    'e.csv': 'a,b\n1,2\n"3,4',
  });
  expect(reasons).toEqual({
    'a.md': 'empty',
    'b.doc': 'unknown-kind',
    'c.txt': 'encoding',
    'd.txt': 'damaged',
    'e.csv': 'damaged',
  });
});
