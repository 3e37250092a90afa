import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { expect } from 'vitest';
import { TEMPLATES } from '../../src-main/brand/document/choices.ts';
import { bundledFile } from '../../src-main/brand/kit.ts';
import { test } from '../support/fixtures.ts';
import { describeWith } from '../support/parts.ts';
import { fence, printer } from './printing.ts';
import { pagesOf, pdftotext, poppler, write } from './support.ts';

const { studio, render, preview } = printer();
const filler = (sentences: number) => 'The team reviews each invoice before noon. '.repeat(sentences);
const linesOf = (page: string) =>
  page
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

/** Each word with its page and its box, in points. */
const boxesOf = (pdf: Uint8Array) =>
  poppler('pdftotext', ['-bbox', '-', '-'], pdf)
    .split('<page ')
    .flatMap((text, page) =>
      [...text.matchAll(/xMin="(\S+)" yMin="(\S+)".*?>(.*?)</g)].map(([, x, y, word]) => ({
        page,
        word: word!,
        x: Number(x),
        y: Number(y),
      })),
    );

describeWith('poppler', pdftotext, 'pages', () => {
  test('every visible word of any document is in the PDF, and in the preview', { timeout: 180_000 }, async () => {
    const phrase = fc
      .array(
        fc.constantFrom(
          'W',
          'W W W W W W',
          '**W**',
          '*W*',
          '`W`',
          '[W](https://x.test)',
          '<b>W</b>',
          '<sup>W</sup>',
          '<kbd>W</kbd>',
          '<W>',
          '$5 W $10',
          'W<br>W',
          'W[^N]',
          '~~W~~',
        ),
        { minLength: 1, maxLength: 8 },
      )
      .map((parts) => parts.join(' '));
    const shapes = [
      'P',
      'P\nP',
      '## P',
      '### P',
      '- P\n  - P\n- [x] P',
      '1. P\n   1. P\n      (a) P\n      (i) P',
      'W:\n• P\n• P',
      '> P',
      '> [!NOTE]\n> P',
      '> [!CTA] W\n> P',
      '| W | W |\n|-|-:|\n| P | P |\n\nTable: P',
      `| W | W |\n|-|-|\n${'| W | W |\n'.repeat(25)}`,
      '<table><tr><th colspan="2">W<tr><td>W<td><ul><li>W</ul></table>',
      '<details><summary>W</summary>\n\nP\n\n</details>',
      fence('', 'W', 'W'),
      fence('stats', '4 | W | W', 'W: 5'),
      fence('chart', 'title: W', 'Item | Cost', 'W | 1', 'W | 2'),
      fence('chart', 'W'),
      fence('mermaid', 'graph LR', 'a[W] -->|W| b[W]'),
      '\\newpage',
      '[TOC]',
      'W '.repeat(150),
    ];
    const block = fc
      .tuple(fc.constantFrom(...shapes), phrase)
      .map(([shape, text]) => shape.replace(/\bP\b/g, () => text));
    await fc.assert(
      fc.asyncProperty(
        fc.array(block, { minLength: 4, maxLength: 16, size: 'max' }),
        fc.constantFrom(...TEMPLATES),
        async (blocks, template) => {
          let [words, notes] = [0, ''];
          const body = blocks.join('\n\n').replace(/\^N/g, (_, at: number) => {
            notes += `\n\n[^${at}]: W W`;
            return `^${at}`;
          });
          const markdown = (body + notes).replace(/\bW\b/g, () => `w${words++}z`);
          const all = Array.from({ length: words }, (_, at) => `w${at}z`);

          // In the order of drawing, where a word that was broken at the end of a line is still in one piece.
          const printed = poppler(
            'pdftotext',
            ['-raw', '-', '-'],
            (await render(markdown, { template })).bytes,
          ).replace(/\s/g, '');
          const shown = (await preview(markdown, { template })).text;

          expect(all.filter((word) => !printed.includes(word) || !shown.includes(word))).toEqual([]);
        },
      ),
      { seed: 19, numRuns: 20, endOnFailure: true },
    );
  });

  test.for(['letter', 'a4'])(
    'on %s, the contents are true and each footnote is at the foot of the page with its mark',
    async (paper) => {
      const sections = Array.from({ length: 24 }, (_, at) => {
        const marked = [`${filler(at % 7)}Mark${at}x[^${at}]`, `- ${filler(2)}\n- Mark${at}x[^${at}]\n- ${filler(3)}`][
          at % 2
        ];
        const ending = at % 9 === 4 ? '\\newpage' : '';
        return `## Part${at}x\n\n${filler(3 + ((at * at) % 23))}\n\n${marked}\n\n${ending}\n\n[^${at}]: Note${at}x ${filler(at % 4)}\n\n`;
      });
      const { bytes } = await render(`[TOC]\n\n${sections.join('')}\\newpage`, { paper });

      const [pages, boxes] = [pagesOf(bytes), boxesOf(bytes)];
      const placeOf = (word: string) => boxes.findLast((box) => box.word.startsWith(word))!;
      for (const at of sections.keys()) {
        expect(pages[0]).toMatch(new RegExp(`Part${at}x +${placeOf(`Part${at}x`).page}\\n`));
        expect(placeOf(`Note${at}x`).page).toBe(placeOf(`Mark${at}x`).page);
        expect(placeOf(`Note${at}x`).y).toBeGreaterThan(600);
      }
      expect(pages.filter((page) => !/invoice|Mark/.test(page))).toEqual([]);
    },
  );

  test.for([40, 150])('a table of %i rows after a footnote starts on its page, and loses no row', async (count) => {
    const rows = Array.from({ length: count }, (_, at) => `Row${at}x`);
    const table = `| Depot | Runs |\n|-|-|\n${rows.map((row) => `| ${row} | 5 |`).join('\n')}`;
    const pages = pagesOf((await render(`Sales[^a]\n\n## Depots\n\nTable: All\n\n${table}\n\n[^a]: Unaudited.`)).bytes);
    expect(pages[0]).toMatch(/Row12x[\s\S]*Unaudited/);
    expect(pages[1]).toMatch(/^\s*Depot +Runs/);
    expect(pages.join('').match(/Row\d+x/g)).toEqual(rows);
  });

  test('a footnote mark is in brackets, and a note longer than a page runs on', async () => {
    const pages = pagesOf((await render(`File by March 31[^a]\n\nAfter.\n\n[^a]: ${filler(250)}Last.`)).bytes);
    expect(pages[0]).toMatch(/March 31\u2060?\[1\]/);
    expect(pages.join('')).toMatch(/Last\.[\s\S]*After\./);
  });

  test('breaks in a row, or at the end, leave no empty page', async () => {
    const { bytes } = await render(
      'One\n\\newpage\n\n<div style="page-break-before: always"></div>\n\nTwo\n\n\\newpage',
    );
    expect(pagesOf(bytes)).toEqual([expect.stringContaining('One'), expect.stringContaining('Two')]);
  });

  test('a short block of code stays whole, and with the line that leads in to it', async () => {
    const steps = Array.from({ length: 45 }, (_, at) => `${filler(at % 4)}Step ${at}:\n\n${fence('', `run ${at}`)}`);
    const { bytes } = await render(steps.join('\n\n'));

    for (const page of pagesOf(bytes)) expect(linesOf(page).at(-2)).toMatch(/^run/);
    for (const { png } of (await studio.pictures(bytes, { scale: 0.75 })).slice(0, -1)) {
      const { data, width } = PNG.sync.read(Buffer.from(png));
      const shades = Array.from({ length: 540 }, (_, y) =>
        data[((y + 30) * width + 400) * 4]! < 250 ? 'x' : ' ',
      ).join('');
      expect(shades.match(/x{4,}/g)?.filter(({ length }) => length > 8 && length < 19)).toEqual([]);
    }
  });

  test('a long table has every row, in line under a header on each page', async () => {
    const rows = Array.from({ length: 330 }, (_, at) => `| R${at} | ${at % 50 ? 'x' : filler(3)} | A${at} |`);
    const { bytes, pages } = await render(`| Id | Note | Amount |\n|-|-|-|\n${rows.join('\n')}`);

    const column = boxesOf(bytes).filter(({ word }) => /^A(?:\d|mount)/.test(word));
    expect(column).toHaveLength(rows.length + pages);
    expect(new Set(column.map(({ x }) => Math.round(x))).size).toBe(1);
  });

  test('a table in a right-to-left script is mirrored', async () => {
    const boxes = boxesOf((await render('| סעיף | סכום |\n|-|-|\n| 111 | 222 |')).bytes);
    const [first, second] = ['111', '222'].map((word) => boxes.find((box) => box.word.includes(word))!.x);
    expect(first).toBeGreaterThan(second!);
  });

  test('with a font that has no italic, emphasis leans forwards', async ({ folder }) => {
    write(folder, 'fonts/a.ttf', readFileSync(bundledFile('fonts/Inter-Regular.ttf')));
    write(folder, 'brand.css', ':root{--font-body:"Own"} @font-face{font-family:"Own";src:url(fonts/a.ttf)}');
    write(folder, 'templates/memo.html', '{{body}}');
    const { bytes } = await render('*l*', {}, folder, { FRAME_BRAND_DIR: folder });

    const { data, width } = PNG.sync.read(Buffer.from((await studio.pictures(bytes, { scale: 3 }))[0]!.png));
    const lefts = Array.from(
      { length: 400 },
      (_, y) => [...Array(400).keys()].find((x) => data[(y * width + x) * 4]! < 128) ?? [],
    ).flat();
    expect(lefts[0]! - lefts.at(-1)!).toBeGreaterThan(2);
  });

  test('a one-pager has large figures, sections side by side and a call to action', async () => {
    const markdown = `${fence('stats', 'Saved: 40%')}\n\n## Left\n\nA\n\n## Right\n\nB\n\n> [!CTA] Call\n> Today`;
    const placesOf = async (text: string) => {
      const boxes = boxesOf((await render(text, { template: 'one-pager' })).bytes);
      return Object.fromEntries(boxes.map(({ word, ...box }) => [word, box]));
    };
    const [two, one] = [await placesOf(markdown), await placesOf(`---\ncolumns: 1\n---\n${markdown}`)];

    expect(two.Right).toMatchObject({ y: two.Left!.y, x: expect.toSatisfy((x: number) => x > 300) });
    expect(two['40%']!.y).toBeLessThan(two.Saved!.y);
    expect(two.Call!.x).toBeLessThan(100);
    expect(one.Right!.x).toBe(one.Left!.x);
  });

  test('front matter names the kind of document, and its paper unless the call does', async () => {
    const markdown = '---\nlabel: Proposal\npaper: A4\n---\nText';
    const { bytes, warnings } = await render(markdown, { template: 'brief' });
    expect([pagesOf(bytes)[0]?.match(/Proposal|Brief/g), warnings]).toEqual([['Proposal'], []]);
    expect(poppler('pdfinfo', ['-'], bytes)).toContain('(A4)');
    expect(poppler('pdfinfo', ['-'], (await render(markdown, { paper: 'letter' })).bytes)).toContain('(letter)');
    expect((await preview(markdown, { template: 'one-pager' })).warnings).toMatchObject([
      { code: 'template.no-place' },
    ]);
  });

  test('amounts line up on the right, and other numbers and aligned columns stay as they are', async () => {
    const rows = [
      'Fund|Value|Year|Fee|Note',
      '-|-|-|:-|-',
      'A|**$1,200.50**|2026|1%|$5',
      'B|($80)|2027|2%|Free',
      'C|—|2028|3%|',
    ];
    const { body } = await preview(rows.map((row) => `|${row}|`).join('\n'));
    const heads = [...body.matchAll(/<th(?: style="text-align:(\w+)")?>/g)].map(([, align]) => align);
    expect(heads).toEqual([undefined, 'end', undefined, 'left', undefined]);
  });

  test('a brief may have a cover, and its labels follow its language', async () => {
    const markdown = '---\ncover: true\nlang: fr\nsubtitle: Bilan\nauthor: Finances\n---\n[TOC]\n\n## Texte';
    const [cover, next] = pagesOf((await render(markdown, { template: 'brief' })).bytes);

    expect(cover).toMatch(/Note d’information[\s\S]*Test\s+Bilan\s+Préparé par[\s\S]*Finances +\d+ \p{Ll}+ \d{4}\s*$/u);
    expect(next).toMatch(/Table des matières\s+Texte +2/);
    expect((await render(markdown)).warnings).toMatchObject([{ code: 'template.no-place' }]);
  });
});

test('the model sees the pages that it asks for, and the first heading is title enough', async ({ client, fail }) => {
  const input = { template: 'memo', markdown: '# Parking\n\nOne\n\n\\newpage\n\nTwo', output_path: './' };

  const reply = await client.callTool({ name: 'frame_pdf_generate', arguments: { ...input, show_pages: [2, 9] } });

  const [text, ...images] = reply.content as { text: string; data: string }[];
  expect(reply.structuredContent).toBeUndefined();
  expect(JSON.parse(text!.text)).toMatchObject({
    path: expect.stringMatching(/parking\.pdf$/),
    shown_pages: [2],
    not_shown: 'The last page is 2.',
  });
  expect(images.map(({ data }) => PNG.sync.read(Buffer.from(data, 'base64')).width)).toEqual([765]);
  expect((await fail('frame_pdf_generate', { ...input, markdown: 'Text' })).fix).toContain('# Title');
});
