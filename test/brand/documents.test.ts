import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { afterAll, describe, expect, onTestFinished } from 'vitest';
import { TEMPLATES } from '../../src-main/brand/document/choices.ts';
import { Studio } from '../../src-main/brand/studio.ts';
import { test } from '../support/fixtures.ts';
import { describeWith } from '../support/parts.ts';
import { FIELDS, SAMPLE } from './sample.ts';
import { pagesOf, pdftotext, png, poppler, wordsOf, write } from './support.ts';

// One engine for the file: starting one is most of a short document's time.
const studio = new Studio('unused');
afterAll(() => studio.close());

const MEMO = { template: 'memo', title: 'Test', markdown: 'Hello.' } as const;
const render = (markdown: string, cwd = '.', more: object = {}, settings = {}) =>
  studio.pdf({ ...MEMO, markdown, ...more }, { cwd, settings });
const absent = (words: string[], pdf: Uint8Array) => {
  const found = new Set(wordsOf(pagesOf(pdf).join(' ')));
  return words.filter((word) => !found.has(word));
};
const codes = ({ warnings }: { warnings: { code: string }[] }) => warnings.map(({ code }) => code);

describeWith('poppler', pdftotext, 'PDFs', () => {
  test.for(TEMPLATES)('the %s holds every word of its input', async (template) => {
    const { bytes, pages, findings, warnings } = await render(SAMPLE, '.', { template, ...FIELDS });
    const printed = SAMPLE.replace(/\]\(.*?\)|\[\^cutoff\]|\[x\]/g, ' ');

    expect(absent(wordsOf(`${Object.values(FIELDS).join(' ')} ${printed}`), bytes)).toEqual([]);
    expect(pagesOf(bytes)).toHaveLength(pages);
    expect(pagesOf(bytes).at(-1)).toMatch(new RegExp(`${pages} ?/ ?${pages}`));
    expect([...findings, ...warnings]).toEqual([]);
  });

  test('clause numbers, tildes and bracketed labels are printed as written', async () => {
    const markdown = '4. Fees\n7. Term\n\nCO~2~\n\n1. One\n1. Two\n\n[Deadline]: Friday\n\n[//]: # (Hidden)';
    const [page] = pagesOf((await render(markdown)).bytes);

    expect(page).toMatch(/4\. +Fees\s+7\. +Term\s+CO~2~\s+1\. +One\s+2\. +Two\s+\[Deadline\]: Friday/);
    expect(page).not.toContain('Hidden');
  });

  test('a list is read out in order, and an empty item keeps its line', async () => {
    const { bytes } = await render('1. Fees\n2.\n3. Term\n\n- Notice');

    expect(poppler('pdftotext', ['-raw', '-', '-'], bytes)).toMatch(/1\. Fees\n2\..*\n3\. Term\n• Notice/);
  });

  test('a picture in an SVG that would not be drawn is reported', async ({ folder }) => {
    write(folder, 'a.svg', '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="b.png"/></svg>');

    expect((await render('![](a.svg)', folder)).warnings[0]?.message).toContain('b.png');
    write(folder, 'a.svg', '<svg width="9" height="9"><image href="data:image/jpeg;base64,/9j/"/></svg>');
    expect((await render('![](a.svg)', folder)).warnings[0]?.message).toContain('holds a JPEG');
  });

  test('a glyph in an SVG that no font has is named', async ({ folder }) => {
    const label = '<text y="20">Sales <tspan>&#x10FFFD;</tspan></text>';
    write(folder, 'a.svg', `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30">${label}</svg>`);

    expect((await render('![](a.svg)', folder)).warnings[0]?.message).toContain('U+10FFFD');
  });

  test('paper, fonts, links and bookmarks are what a reader expects', async () => {
    const [letter, a4] = [await render(SAMPLE), await render(SAMPLE, '.', { paper: 'a4' })];

    expect(poppler('pdfinfo', ['-'], letter.bytes)).toMatch(/Title: +Test[\s\S]*Tagged: +yes[\s\S]*\(letter\)/);
    expect(poppler('pdfinfo', ['-'], a4.bytes)).toContain('(A4)');
    expect(poppler('pdfinfo', ['-url', '-'], a4.bytes)).toContain(
      'https://status.example.com/payments?view=all&days=30',
    );
    expect(poppler('pdffonts', ['-'], a4.bytes)).toMatch(/Inter-Regular.* yes yes yes/);
    expect(poppler('pdftohtml', ['-xml', '-i', '-stdout', '-', 'unused'], a4.bytes)).toMatch(
      /<item page="1">What it costs/,
    );
  });

  test('no heading ends a page, whatever follows it', async ({ folder }) => {
    write(folder, 'chart.png', png(300, 260));
    const table = (rows: number) => `| Item | Amount |\n|-|-|\n${'| row | 1 |\n'.repeat(rows)}`;
    const blocks = [
      'Some text. '.repeat(30),
      table(6),
      '![chart](chart.png)',
      '- item\n'.repeat(5),
      table(14),
      '### Heading below\n\nText.',
      '```\na\nb\n```',
    ];
    const sections = Array.from(
      { length: 56 },
      (_, at) => `## Heading ${at}\n\n${blocks[at % 7]}\n\n${'Line.\n\n'.repeat(1 + ((at * at) % 5))}`,
    );

    const pages = pagesOf((await render(sections.join(''), folder)).bytes);

    const lastLines = pages.map((page) =>
      page
        .split('\n')
        .filter((line) => line.trim())
        .at(-2),
    );
    expect(pages.length).toBeGreaterThan(12);
    expect(lastLines.filter((line) => /Heading|Amount/.test(line ?? ''))).toEqual([]);
  });

  test('a one-pager that overflows says so and cuts nothing', async () => {
    const words = Array.from({ length: 60 }, (_, index) => `line${index}`);
    const pdf = await render(words.join('\n\n'), '.', { template: 'one-pager' });

    expect(pdf.warnings).toEqual([
      { code: 'one-pager.overflow', message: expect.stringContaining(`${pdf.pages} pages`) },
    ]);
    expect(absent(words, pdf.bytes)).toEqual([]);
  });

  test('wide tables, long words and deep lists stay on the page', async () => {
    const amounts = Array.from({ length: 11 }, (_, index) => `$1,234,5${index + 10}.00`);
    const row = (cells: string[]) => `| ${cells.join(' | ')} |\n`;
    const markdown = [
      row(amounts.map(() => 'Month')) + row(amounts.map(() => '-')) + row(amounts),
      `| a | b |\n|-|-|\n| ${'x'.repeat(200)} | beside | surplus |`,
      `\`\`\`\n${'y'.repeat(200)} coded\n\`\`\``,
      Array.from({ length: 35 }, (_, depth) => `${'  '.repeat(depth)}- level${depth}`).join('\n'),
    ].join('\n\n');

    const text = pagesOf((await render(markdown)).bytes).join('');

    for (const expected of [...amounts, 'beside', 'surplus', 'coded', 'level34']) expect(text).toContain(expected);
    expect(text.match(/x/g)).toHaveLength(200);
  });

  test.for(['', '`'])('a paragraph of many pages, between %j, keeps its last words', async (mark) => {
    const words = Array.from({ length: 4_000 }, (_, index) => `переводы${index}`);

    expect(absent(words, (await render(mark + words.join(' ') + mark)).bytes)).toEqual([]);
  });

  test('scripts and script links stay text', async () => {
    const markdown =
      '<script>alert(1)</script>\n\nA <b>bold</b> [click](javascript:alert(2)) {{title}} $& [ok](https://x.test/a\\\\)';
    const more = { title: '<img src=x> {{body}}', author: '"><i>' };
    const { bytes } = await render(markdown, '.', more);
    const { html } = await studio.preview({ ...MEMO, markdown, ...more }, { cwd: '.', settings: {} });

    for (const text of [
      '<script>alert(1)</script>',
      'A bold click (javascript:alert(2)) {{title}} $& ok',
      more.title,
      more.author,
    ]) {
      expect(pagesOf(bytes)[0]).toContain(text);
    }
    expect(poppler('pdfinfo', ['-url', '-'], bytes)).not.toContain('javascript');
    expect(html).not.toMatch(/<script|<b>|<i>|<img src=x|href="javascript/);
  });

  test('local images are drawn; any other is named, and nothing is fetched', async ({ folder }) => {
    let requests = 0;
    const server = createServer((_, response) => response.end(String(requests++))).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await new Promise((resolve) => server.once('listening', resolve));
    const remote = `http://127.0.0.1:${(server.address() as AddressInfo).port}/a.png`;
    write(folder, 'my chart.png', png(40, 30));
    write(folder, 'cut.png', png(40, 30).subarray(0, 45));
    write(folder, 'notes.txt', 'private words');
    write(folder, 'notes.png', 'private words');
    const names = [remote, 'gone.png', 'cut.png', 'notes.txt', 'notes.png', 'cut.svg'];
    write(folder, 'cut.svg', '<svg xmlns="http://www.w3.org/2000/svg" width="50" height="50"><rect ');

    const { bytes, warnings } = await render(
      ['my%20chart.png', ...names].map((name) => `![a](${name})`).join('\n\n'),
      folder,
    );

    expect(poppler('pdfimages', ['-list', '-'], bytes)).toMatch(/image +40 +30/);
    expect(warnings.map(({ message }) => message.split(' ')[2])).toEqual(names);
    for (const name of names) expect(pagesOf(bytes)[0]).toContain(name);
    expect(pagesOf(bytes)[0]).not.toContain('private');
    expect(requests).toBe(0);
  });

  test('a large image is scaled to the page, in its own proportions', async ({ folder }) => {
    write(folder, 'wide.png', png(1344, 100));
    write(folder, 'tall.png', png(100, 1440));

    const { bytes, pages } = await render('![a](wide.png)\n\n![b](tall.png)', folder);

    // Half size is twice the 96 pixels to the inch, both ways.
    expect(poppler('pdfimages', ['-list', '-'], bytes).match(/ image .* 192 +192 /g)).toHaveLength(2);
    expect(pages).toBe(2);
  });

  test('other scripts use system fonts, and a glyph that none has is named', async () => {
    const pdf = await render('Привет Ελλάδα 你好 こんにちは\n\nمرحبا\n\nनमस्ते 🚀 \u{10fffd}');

    for (const word of ['Привет', 'Ελλάδα', '你好', 'こんにちは']) expect(pagesOf(pdf.bytes)[0]).toContain(word);
    expect(pdf.warnings).toEqual([
      { code: 'glyph.not-drawn', message: expect.stringContaining('draw \u{10fffd} (U+10FFFD);') },
    ]);
  });

  test('front matter fills fields, and a repeated title is printed once', async () => {
    const pdf = await render(
      '---\nauthor: Finance\ntags: [a]\n---\n# Test\n\nBody.[^a]\n\n[^b]: Unmentioned\n[^a]: First',
    );

    expect(pagesOf(pdf.bytes)[0]).toMatch(
      /From +Finance[\s\S]*Subject +Test\s+Body[\s\S]*\[1\] +First\s+\[2\] +Unmentioned/,
    );
    expect(codes(pdf)).toEqual(['front-matter.not-printed']);
  });

  test("a team's kit replaces only the files that it has", async ({ folder }) => {
    const css = write(
      folder,
      'kit/brand.css',
      `@import url(https://fonts.example/a.css);
      :root { --accent: #00ff00 }
      @media (prefers-color-scheme: dark) { :root { --accent: red } }
      a:hover { transition: all 1s; unknown: 1 }`,
    );
    const logo = write(folder, 'kit/Logo.PNG', png(50, 20));
    const memo = write(folder, 'kit/templates/memo.html', '<h1>ACME {{title}}</h1>\n<div class="body">{{body}}</div>');
    const settings = { FRAME_BRAND_DIR: join(folder, 'kit') };

    const onePager = await render('Hello.', folder, { template: 'one-pager' }, settings);
    const own = await render('Hello.', folder, { author: 'Finance' }, settings);

    const [picture] = await studio.pictures(onePager.bytes, { scale: 0.75 });
    const { data, width } = PNG.sync.read(Buffer.from(picture!.png));
    const pixel = (x: number, y: number) => [...data.subarray((y * width + x) * 4).subarray(0, 3)];
    expect([pixel(380, 80), pixel(50, 42)]).toEqual([
      [0, 255, 0],
      [220, 40, 40],
    ]);
    expect(onePager.files).toEqual(expect.arrayContaining([css, logo]));
    expect(pagesOf(own.bytes)[0]).toContain('ACME Test');
    expect(own.files).toContain(memo);
    expect(codes(own)).toEqual(['kit.left-out', 'template.no-place']);
  });
});

test("a kit's folders are found in any letter case", async ({ folder }) => {
  write(folder, 'Templates/Memo.html', '<h1>ACME {{title}}</h1>{{body}}');

  expect((await studio.preview(MEMO, { cwd: folder, settings: { FRAME_BRAND_DIR: folder } })).html).toContain('ACME');
});

test('a file that brand.css names is picked up when it is added or changed', async ({ folder }) => {
  write(folder, 'brand.css', '.kind { background: url(mark.png) }');
  const preview = () => studio.preview(MEMO, { cwd: folder, settings: { FRAME_BRAND_DIR: folder } });

  expect(codes(await preview())).toEqual(['kit.left-out']);
  for (const picture of [png(2, 2), png(30, 30)]) {
    write(folder, 'mark.png', picture);
    expect((await preview()).html).toContain(picture.toString('base64'));
  }
});

test('a stylesheet that brand.css imports is used, with its own pictures, and read again when it changes', async ({
  folder,
}) => {
  write(folder, 'brand.css', '@import "parts/look.css";');
  write(folder, 'parts/mark.png', png(2, 2));
  for (const accent of ['#006600', '#600']) {
    write(folder, 'parts/look.css', `:root { --accent: ${accent} } .kind { background: url(mark.png) }`);
    const { html, warnings } = await studio.preview(MEMO, { cwd: folder, settings: { FRAME_BRAND_DIR: folder } });
    expect([html.includes(`--accent: ${accent}`), warnings]).toEqual([true, []]);
  }
});

test("a website's pale palette leaves no text unreadable", async ({ folder }) => {
  write(folder, 'brand.css', ':root { --accent: 60 100% 50%; --muted: 210 40% 96% }');

  const { html } = await studio.preview(MEMO, { cwd: folder, settings: { FRAME_BRAND_DIR: folder } });

  expect(html).toMatch(/--muted:var\(--ink\);--accent:#ffff00;.*--on-accent:var\(--ink\)/);
});

describe('the tools', () => {
  test('a PDF replaces a file only when asked, and comes with its findings', async ({ call, fail, folder }) => {
    const path = write(folder, 'out/a.pdf', 'mine');
    const input = { ...MEMO, title: 'Hello!', markdown: 'A\n\nseamless day', output_path: 'out/a.pdf' };

    expect((await fail('frame_pdf_generate', input)).code).toBe('pdf.exists');
    expect(readFileSync(path, 'utf8')).toBe('mine');
    expect(await call('frame_pdf_generate', { ...input, overwrite: true })).toMatchObject({
      path,
      pages: 1,
      findings: [
        { field: 'title', rule: 'title-shape' },
        { line: 3, rule: 'posturing' },
      ],
    });
    expect(readFileSync(path, 'latin1')).toMatch(/^%PDF/);

    await Promise.all([1, 2].map(() => call('frame_pdf_generate', { ...input, title: '../Hi', output_path: 'out' })));
    expect(readdirSync(join(folder, 'out')).sort()).toEqual(['a.pdf', 'hi-2.pdf', 'hi.pdf']);
  });

  test('a failed upload leaves the file and the reason, and none is tried unasked', async ({ connect }) => {
    const { call } = await connect({ BRAIN_URL: 'not a url', BRAIN_API_KEY: 'key' });
    const input = { ...MEMO, output_path: './' };

    const failed = await call('frame_pdf_generate', { ...input, share: true });
    expect(failed.share_error).toMatchObject({ message: expect.any(String), fix: expect.any(String) });
    expect(readFileSync(failed.path, 'latin1')).toMatch(/^%PDF/);
    expect(await call('frame_pdf_generate', input)).not.toHaveProperty('share_error');
  });

  test('a preview needs no other file, and another process can pick up its input', async ({
    call,
    connect,
    folder,
  }) => {
    write(folder, 'a.png', png(4, 4));
    const draft = { ...MEMO, markdown: 'We are a bank. ![a](a.png)', mode: 'strict' };
    const other = (await (await connect()).host.group('brand')).studio;
    expect(await other.previews.list()).toEqual([]);

    const { path, findings, notice } = await call('frame_pdf_preview_html', draft);

    const html = readFileSync(path, 'utf8');
    expect(html).toMatch(/@font-face[\s\S]*data:image\/png/);
    expect(html).not.toMatch(/(?:src="|url\("?)(?!data:|"data:)/);
    expect([findings[0].severity, notice]).toEqual(['error', expect.stringContaining('not legal advice')]);
    expect(await other.previews.list()).toMatchObject([{ draft, cwd: folder, client: 'test-client' }]);
  });
});

test.for(['@layer base { :root { VALUE } }', '@theme { VALUE }', 'html { VALUE }'])(
  "a team's colour in %s wins over ours",
  async (css, { folder }) => {
    write(folder, 'brand.css', css.replace('VALUE', '--accent: 120 100% 20%'));
    const { html } = await studio.preview(MEMO, { cwd: folder, settings: { FRAME_BRAND_DIR: folder } });

    expect(html.match(/--accent: ?[^;}]+/g)?.at(-1)).toBe('--accent:#006600');
  },
);
