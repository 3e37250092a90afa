import fc from 'fast-check';
import { expect } from 'vitest';
import { passagesOf } from '../../src-main/brain/docs/passages.ts';
import { test } from '../support/brain.ts';

const cities = Array.from({ length: 60 }, (_, n) => `| Town${n} | ${100 + n} | ${30 + n} |`);
const HANDBOOK = `---
title: Time away
owner: quartermaster
---
# Time away

<!-- ask the solicitor first -->

## Sabbatical

After **five years** you get [eight weeks](https://intranet.example/wiki/longleave) off.

## Travel

### Daily rates

| City | Hotel | Meals |
| --- | --- | --- |
${cities.join('\n')}

Sick days
---------

Tell your lead by ten.
`;

const search = async (call, query: string) => (await call('brain_doc_search', { query })).results;

test.for([
  ['as written', HANDBOOK],
  ['with a BOM and CRLF', `\ufeff${HANDBOOK.replaceAll('\n', '\r\n')}`],
  ['with CR alone', HANDBOOK.replaceAll('\n', '\r')],
])('a doc %s is found by section, and quoted exactly', async ([, content], { call }) => {
  await call('brain_doc_write', { path: 'people.leave', title: 'Time away', content });
  expect((await call('brain_ask', { question: 'How long is the sabbatical?' })).citations).toMatchObject([
    {
      heading: 'Time away > Sabbatical',
      quote: 'After **five years** you get [eight weeks](https://intranet.example/wiki/longleave) off.',
    },
  ]);
  expect(await search(call, 'sick')).toMatchObject([
    { heading: 'Time away > Sick days', passage: 'Tell your lead by ten.' },
  ]);
  for (const markup of ['quartermaster', 'solicitor', 'longleave']) expect(await search(call, markup)).toEqual([]);
});

test('rows far down a table come with its header, and several passages of a doc can answer', async ({ call }) => {
  await call('brain_doc_write', { path: 'leave', content: HANDBOOK });
  const [first, second] = await search(call, 'hotel in Town55 or Town20');
  expect([first, second]).toMatchObject(Array(2).fill({ table_header: '| City | Hotel | Meals |', path: 'leave' }));
  expect(first.passage + second.passage).toMatch(/(?=.*\| Town55 \| 155)(?=.*\| Town20 \| 120)/s);
});

test('recall shows the passages worth reading, unless a filter asks for certain memories', async ({ call }) => {
  await call('brain_doc_write', { path: 'leave', content: HANDBOOK });
  expect(await call('brain_recall', { query: 'sabbatical' })).toMatchObject({ results: [], docs: [{ path: 'leave' }] });
  expect(await call('brain_recall', { query: 'glaciers' })).toEqual({ results: [] });
  expect(await call('brain_recall', { query: 'sabbatical', tier: 1 })).toEqual({ results: [] });
});

test('passages are exact, in order, within one section, and lose no word', async () => {
  const shapes = [
    'W',
    'W W. '.repeat(150),
    '## W',
    '# W',
    '- W\n  - W\n- W',
    '> W',
    '```\n# W\n```',
    '| W | W |\n|-|-|\n| W | W |',
    '<p>W</p>',
    '| W |\n|-|',
  ];
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...shapes), { maxLength: 12 }), async (blocks) => {
      let words = 0;
      const source = blocks.join('\n\n').replaceAll('W', () => `w${words++}x`);
      const passages = await passagesOf(source, 'Title');
      let from = 0;
      for (const { text } of passages) {
        expect(source.indexOf(text, from)).toBeGreaterThanOrEqual(0);
        from = source.indexOf(text, from) + text.length;
        expect(text.length).toBeLessThanOrEqual(1_000);
        expect(text).not.toMatch(/\n\n#/);
      }
      expect(new Set(passages.flatMap(({ plain }) => plain.match(/w\d+x/g) ?? [])).size).toBe(words);
    }),
    { seed: 14, numRuns: 100 },
  );
});

const FILLER = 'Nothing much is said here. '.repeat(12);

test.for([
  ['code in a line', 'Write `<!-- seen -->`, `{% seen %}` or `<script>seen</script>`.'],
  ['long code', `~~~\n${'<seen id="1"> <!-- seen -->\n'.repeat(60)}~~~`],
  ['placeholders', 'Write <b>Dear <seen name></b> and <span class="hidden">List<seen></span>.'],
  ['a comment in a long paragraph', `${FILLER}seen <!-- ${'It is hidden. '.repeat(40)}--> seen ${FILLER}`],
  ['links in a long paragraph', 'See [seen, too](https://a.example/hidden,hidden:x "A. hidden") '.repeat(30)],
  ["an image's data", `seen ![seen](data:image/png;base64,${'hidden/'.repeat(2_000)}) seen`],
  ['a paragraph above a rule', `${FILLER}seen\n---\nMore.`],
  ['prose between two rules', '---\nNote: seen\n\nThis is seen.\n\n---\n\nseen'],
  ['front matter after an empty line', '\n---\n# One\n# Two\ntags:\n- hidden\n---\nseen'],
  ['a cell with a bar in it', '| Run | For |\n|-|-|\n| `ls|wc` | seen |'],
  ['HTML', '<div title="hidden">&#115;een <!-- <h2>hidden</h2> --></div>'],
])('%s: the words are indexed, and the markup is not', async ([, source]) => {
  const passages = await passagesOf(source, 'Title');
  const indexed = passages.map(({ plain }) => plain.slice(plain.indexOf('\n'))).join();
  expect(indexed.match(/seen|hidden/g)).toEqual(source.match(/een/g)?.map(() => 'seen'));
  for (const { text } of passages) expect(source).toContain(text);
});

test('headings in HTML begin sections too', async () => {
  const source = '<h1>Leave</h1>\r\n<p>Ask first.</p>\r\n<H2 id="s">Sick <i>days</i></H2>\r\n<p>Call by ten.</p>';
  expect(await passagesOf(source, 'Title')).toMatchObject([
    { heading: 'Leave', text: '<p>Ask first.</p>' },
    { heading: 'Leave > Sick days', text: '<p>Call by ten.</p>' },
  ]);
});

test.for(['*a_ ', '<!--', '{% ', '[a](', '> ', '<a ', '|a', '`', '](a'])(
  'a megabyte of "%s" is cut like any other',
  async (piece) => {
    const passages = await passagesOf(`word ${piece.repeat(1_000_000 / piece.length)}`, 'Title');
    expect(passages[0].text).toMatch(/^word/);
  },
);
