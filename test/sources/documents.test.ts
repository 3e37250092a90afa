// Chromium printed columns.pdf, and LibreOffice saved the other fixtures. The handbook has three pages, with a running header and footer.
import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { docOf, readFiles, zipOf } from './support.ts';

const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const read = (name: string) => docOf(name, fixture(name));

function edited(name: string, part: string, edit: (xml: string) => string) {
  const parts = unzipSync(fixture(name));
  return zipOf({ ...parts, [part]: edit(Buffer.from(parts[part]!).toString()) });
}

test.each(['handbook.docx', 'tagged.pdf', 'outlined.pdf', 'plain.pdf'])(
  '%s keeps its headings, lists and table',
  async (name) => {
    const { text, title, tags } = await read(name);
    expect([title, tags]).toEqual(['Studio handbook', ['policy']]);
    const headings = text.match(/^#+ .*/gm).slice(1);
    const top = name === 'plain.pdf' ? '##' : '#';
    expect(headings).toEqual(
      [' Travel', '# What to pack', '# Rates', ' Leave', ' Equipment'].map((rest) => top + rest),
    );
    expect(text).toMatch(/\nBook trains .* who made them\. Write to travel@example\.com\.\n/);
    expect(text).toMatch(/- A laptop\n {2,4}- Its charger\n- The door card/);
    expect(text).toContain('| Lisbon | 120 | Breakfast is included on weekdays but not at weekends |');
    expect(text).toMatch(/\| Zürich \| +\| Ask first \|/);
    expect(text).not.toMatch(/Internal use|Page \d/);
  },
);

test("a PDF's text knows its pages", async () => {
  const { text, pages, date } = await read('tagged.pdf');
  expect(pages.map(({ page, start }) => [page, text.slice(start).split('\n')[0]])).toEqual([
    [1, '# Studio handbook'],
    [2, '# Leave'],
    [3, '# Equipment'],
  ]);
  expect(date).toMatch(/^\d{4}-\d\d-\d\d$/);
});

test('a Word file has its own date, bold lines as headings, and no deleted words', async () => {
  const body = `<w:body><w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Parking</w:t></w:r></w:p>
    <w:p><w:del><w:r><w:delText>Free</w:delText></w:r></w:del><w:ins><w:r><w:t>Paid</w:t></w:r></w:ins></w:p></w:body>`;
  const doc = await docOf(
    'a.docx',
    edited('handbook.docx', 'word/document.xml', (xml) => xml.replace(/<w:body>.*<\/w:body>/s, body)),
  );
  expect(doc).toMatchObject({ text: '## Parking\n\nPaid\n', date: '2024-03-05T10:00:00.000Z' });
});

test('a workbook shows figures as the sheet does, and names the hidden sheet that it leaves out', async () => {
  expect(await read('budget.xlsx')).toMatchObject({
    text:
      '## Costs\n\nFit-out budget\n\n| Item | Due | Discount | Cost |\n| --- | --- | --- | --- |\n' +
      '| Desks \\| oak | 2025-04-02 | 15% | 1200.5 |\n| Chairs |  | 5% | 2401 |',
    warnings: [expect.stringContaining('Salaries')],
  });
});

test('a workbook from an old Mac counts days from 1904', async () => {
  const book = edited('budget.xlsx', 'xl/workbook.xml', (xml) => xml.replace('<workbookPr', '$& date1904="1"'));
  expect((await docOf('a.xlsx', book)).text).toContain('2029-04-03');
});

test("the day in a file's name comes before its last save, and after a date that it states", async () => {
  expect((await docOf('Minutes 9 March 2021 FINAL.docx', fixture('handbook.docx'))).date).toBe('2021-03-09');
  expect((await docOf('minutes_09.03.2021.pdf', fixture('tagged.pdf'))).date).toBe('2021-03-09');
  expect((await docOf('Minutes 2021-03-09.md', '---\ndate: 2021-03-10\n---\nText')).date).toBe('2021-03-10');
  expect((await docOf('Plan March 2021.md', 'Text')).date).toBeUndefined();
});

test("a template's date is not the document's", async () => {
  const dated = (xml) => xml.replace(/\d{4}-[\d-]+T[\d:]+Z/g, '2013-12-23T23:15:00Z');
  expect((await docOf('a.docx', edited('handbook.docx', 'docProps/core.xml', dated))).date).toBeUndefined();
});

test("a slide's chart gives its figures, and a hidden slide is named", async () => {
  const points = (...values) => values.map((value, at) => `<c:pt idx="${at}"><c:v>${value}</c:v></c:pt>`).join('');
  const deck = zipOf({
    ...unzipSync(edited('launch.pptx', 'ppt/slides/slide2.xml', (xml) => xml.replace('<p:sld ', '$&show="0" '))),
    'ppt/slides/_rels/slide1.xml.rels':
      '<Relationships><Relationship Id="c" Type="x/chart" Target="../chart.xml"/></Relationships>',
    'ppt/chart.xml': `<c:ser><c:tx>${points('North')}</c:tx><c:cat>${points('Q1', 'Q2')}</c:cat><c:val>${points(3, 4)}</c:val></c:ser>`,
  });
  const { text, warnings } = await docOf('a.pptx', deck);
  expect(text).toContain('|  | North |\n| --- | --- |\n| Q1 | 3 |\n| Q2 | 4 |\n\n## Prices');
  expect(warnings).toEqual(['Left out: 1 hidden slide.']);
});

test("a PDF from a browser keeps its ligatures, its columns' order and its drawn bullets", async () => {
  const { text } = await read('columns.pdf');
  expect(text).toMatch(/ in the office\.\n\nA second paragraph .* or so we hope\.\n/);
  expect(text).toContain('2. Switch on\n    - Lights\n    - Heating');
});

test('a long string that every cell shares is refused', async () => {
  const parts = unzipSync(fixture('budget.xlsx'));
  const book = zipOf({
    ...parts,
    'xl/sharedStrings.xml': `<sst><si><t>${'a'.repeat(30_000)}</t></si></sst>`,
    'xl/worksheets/sheet1.xml': `<worksheet>${'<row><c t="s"><v>0</v></c></row>'.repeat(5_000)}</worksheet>`,
  });
  expect((await readFiles({ 'a.xlsx': book })).reasons).toEqual({ 'a.xlsx': 'too-large' });
});

test('slides keep their titles, lists, notes, tables and numbers', async () => {
  const { text, title, pages } = await read('launch.pptx');
  expect(title).toBe('Spring launch');
  expect(text).toContain(
    '## Goals\n\n- Open the shop\n  - By April\n- Hire two\n\n### Speaker notes\n\nMention the lease.',
  );
  expect(text.slice(pages[2].start)).toBe('## Prices\n\n| Plan | Price |\n| --- | --- |\n| Basic | 9 |');
});

test('a web page gives its content, in the encoding that it declares', async () => {
  const page = `<meta charset="windows-1252"><title>Caf\xe9</title><meta name="date" content="2024-01-02"><nav>Home</nav><script>track()</script>
    <table><tr><td><h2>Prices \x80</h2><p>See <a href="../Old%20menu.html#top">the menu</a><img src="data:image/png;base64,AAAA">
    <table><tr><td>Item<td>Cost<tr><td><p>Tea</p><p>Green</p><td>3</table></table>`;
  expect(await docOf('site/a.html', Buffer.from(page, 'latin1'))).toMatchObject({
    title: 'Café',
    date: '2024-01-02',
    links: [{ path: 'Old menu.html' }],
    text: '## Prices €\n\nSee [the menu](../Old%20menu.html#top)\n\n| Item | Cost |\n| - | - |\n| Tea Green | 3 |\n',
  });
});

test('locked, scanned, damaged and swollen files are named, and the rest go in', async () => {
  const swollen = fixture('handbook.docx');
  swollen.writeUInt32LE(2_000_000_000, swollen.indexOf('PK\x01\x02') + 24);
  const { docs, reasons } = await readFiles({
    'locked.pdf': fixture('locked.pdf'),
    'scan.pdf': fixture('scan.pdf'),
    'cut.pdf': fixture('plain.pdf').subarray(0, 2_000),
    'cut.xlsx': fixture('budget.xlsx').subarray(0, 2_000),
    'locked.docx': Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.from('EncryptedPackage', 'utf16le')]),
    'other.pptx': zipOf({ 'a.txt': 'a' }),
    'renamed.xlsx': fixture('handbook.docx'),
    'swollen.docx': swollen,
    'whole.pdf': fixture('plain.pdf'),
  });
  expect(docs).toMatchObject([{ origin: 'whole.pdf' }]);
  expect(reasons).toEqual({
    'locked.pdf': 'encrypted',
    'scan.pdf': 'scan',
    'cut.pdf': 'damaged',
    'cut.xlsx': 'damaged',
    'locked.docx': 'encrypted',
    'other.pptx': 'damaged',
    'renamed.xlsx': 'damaged',
    'swollen.docx': 'unsafe-zip',
  });
});
