import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { fence, printer } from './printing.ts';
import { png, write } from './support.ts';

const { studio, preview } = printer();
const textOf = async (markdown: string, more = {}) => (await preview(markdown, more)).text;
const lint = async (text: string) => (await studio.lint({ text, mode: 'strict' }, { cwd: '.', settings: {} })).findings;

describe('lines', () => {
  test.for([
    ['Ann Lee\n12 King St\nToronto', 'Ann Lee\n12 King St\nToronto'],
    ['Agenda:\n• Budget\n• Hiring\nThanks', 'Agenda:\n• Budget\n• Hiring\nThanks'],
    ['**To:** Board\r\n**From:** Finance', 'To: Board\nFrom: Finance'],
    ['3. Third\n2. Second\n1. First', '3. Third\n2. Second\n1. First'],
    ['1) One\n2) Two', '1) One\n2) Two'],
    ['It is 2*3*4 metres', 'It is 2*3*4 metres'],
  ])('%j keeps its lines and marks', async ([markdown, printed]) => {
    const { body, text } = await preview(markdown!);
    expect(text).toBe(printed);
    expect(body).not.toMatch(/\w\n\w/);
  });

  test('text that was wrapped to a width flows', async () => {
    const wrapped =
      'The payment team reviews each invoice before noon and sends it on to\n' +
      'Finance, who check it against the ledger and pay it on the same day.\nIt is then filed.';
    expect((await preview(wrapped)).body).not.toContain('<br>');
  });

  test('(a) and (i) nest, and (i) after (h) is a letter', async () => {
    const depths = async (markdown: string) => (await preview(markdown)).body.match(/<ol/g)?.length;
    expect(await depths('(a) one\n(i) inner\n(ii) inner\n(b) two')).toBe(2);
    expect(await depths('(g) one\n\n(h) two\n\n(i) three')).toBe(1);
  });
});

describe('legal numbering', () => {
  const clauses =
    '1. Terms\n2. Fees\n   1. Rate\n   1. Invoices\n      1. monthly\n         1. by mail\n         2. online';
  const markers = async (markdown: string, template: string) =>
    [...(await preview(markdown, { template })).body.matchAll(/class="marker"[^>]*>([^<]*)/g)]
      .map(([, marker]) => marker)
      .join(' ');

  test("is an addendum's default, and front matter decides otherwise", async () => {
    expect(await markers(clauses, 'addendum')).toBe('1. 2. 2.1 2.2 (a) (i) (ii)');
    expect(await markers(`---\nnumbering: legal\n---\n${clauses}`, 'memo')).toBe('1. 2. 2.1 2.2 (a) (i) (ii)');
    expect(await markers(`---\nnumbering: plain\n---\n${clauses}`, 'addendum')).toBe('1. 2. 1. 2. 1. 1. 2.');
  });

  test('items that are indented by two spaces nest', async () => {
    expect(await markers('1. Term\n  1. Start\n  1. End\n1. Fees\n  - Rate\n1. Law', 'addendum')).toBe(
      '1. 1.1 1.2 2. ◦ 3.',
    );
    expect(await markers(' 9. Term\n10. Fees', 'addendum')).toBe('9. 10.');
  });

  test('letters with a dot are items, from "a." on', async () => {
    expect(await markers('1. Except\n   a. fraud\n   i. by staff\n   ii. by agents\n   b. injury', 'memo')).toBe(
      '1. a. i. ii. b.',
    );
    expect(await markers('a. fraud\n\nb. injury\n\nSee Roe\nv. Wade', 'memo')).toBe('a. b.');
  });

  test("goes on from a heading's number, but not from a year or an amount", async () => {
    expect(
      await markers(
        '## 4. Fees\n\n1. Rate\n   1. monthly\n\n## 2027 prices\n\n1. Rate\n\n## 30 days to pay\n\n1. Rate',
        'addendum',
      ),
    ).toBe('4.1 (a) 1. 1.');
  });
});

describe('HTML', () => {
  test.for([
    ['a<br>b m<sup>2</sup> H<SUB>2</SUB>O <kbd>K</kbd>', 'a<br>b m<sup>2</sup> H<sub>2</sub>O <kbd>K</kbd>'],
    ['<b onclick="x()" style="color:red">a</b>', '<p><strong>a</strong></p>'],
    [
      '<details><summary>S</summary>\n\n**B**\n\n</details>',
      '<div class="disclosure"><div class="summary"><p>S</p></div><p><strong>B</strong></p></div>',
    ],
    [
      '<table><tr><td colspan=2>a<tr><td>b<td align=right>c &amp; d</table>',
      '<td colspan="2" rowspan="1">a</td></tr><tr><td>b</td><td style="text-align:right">c &amp; d</td>',
    ],
    ['<p align="center">a</p>', 'style="text-align:center"><p>a</p>'],
    ['<ol type="a" start="2"><li>x<li>y</ol>', '(c)</span><span class="line">y'],
    ['<div style="page-break-after: always;"></div>', 'break-before:page'],
  ])('%j is drawn', async ([markdown, html]) => {
    const { body, warnings } = await preview(markdown!);
    expect(body).toContain(html);
    expect(warnings).toEqual([]);
  });

  test.for([
    'Dear <Client name>,',
    'Use the <table> tag',
    'Use the <p> tag',
    'A </b> b',
    '<iframe src="a.html"></iframe>',
    '<style>p{color:red}</style>',
    'A <script>x()</script> b',
  ])('%j is printed as written, with a warning that has its line', async (markdown) => {
    const { text, warnings } = await preview(`<!-- a\nb -->\n\n${markdown}`);
    expect(text).toBe(markdown);
    expect(warnings[0]).toMatchObject({ code: 'text.as-written', line: 4, message: expect.stringContaining('line 4') });
  });

  test.for([
    '<we are a bank>',
    '<div>we are a b&#97;nk</div>',
    '> <p>Fine.\n> <i>we</i> are a ba<span>nk</span></p>',
    '<div><code>\n\nwe are a bank',
    '<img alt="we are a bank" src="a.png">',
    '![a](a.png "we are a bank")',
    fence('stats', '1 | we are a bank'),
    fence('chart', 'title: we are a bank'),
    fence('mermaid', 'graph TD', 'A[we are<br>a bank]'),
    '$\\text{we are a bank}$',
  ])('lint reads what %j prints', async (markdown) => {
    const [finding] = await lint(markdown);
    expect(finding).toMatchObject({ rule: 'bank-words', severity: 'error', match: expect.stringMatching(/nk$/) });
  });

  test('lint leaves alone what is not printed', async () => {
    expect(
      await lint(
        `<p title="seamless">a</p>\n\n![a](seamless plan.png)\n\n${fence('mermaid', 'graph TD', 'Bank[Payer] --> B', 'B --> Bank')}`,
      ),
    ).toEqual([]);
  });

  test('no soup of tags loses a word, or gets a tag or attribute of its own onto the page', async () => {
    const tags =
      'b a p div table tr td th ul ol li details summary pre code script svg h2 caption colgroup dl sup'.split(' ');
    const piece = fc.oneof(
      fc.constantFrom(
        ...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`, `<${tag} onload="x()" href="javascript:x()">`]),
      ),
      fc.constantFrom(
        'WORD',
        'WORD',
        ' ',
        '\n',
        '\n\n',
        '\n> ',
        '\n- ',
        '<',
        '>',
        '"',
        '<br>',
        '$',
        '|',
        '*',
        '<?x ',
        '<![CDATA[',
      ),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 16 }), async (pieces) => {
        const markdown = pieces
          .map((text, at) => text.replace('WORD', ` =word${at}= `))
          .join('')
          .replaceAll('$', '$ ');
        const { body } = await preview(markdown);
        // A word inside a tag's own brackets is an attribute.
        for (const word of markdown.replace(/<[a-z][^<>]*>/g, '').match(/word\d+/g) ?? []) expect(body).toContain(word);
        expect(body).not.toMatch(/<(?:script|svg|\?|!\[)|<[^<>]*(?:onload=|javascript:)/);
      }),
      { seed: 19, numRuns: 400 },
    );
  });
});

describe('dollars', () => {
  test.for([
    'From $5 to $10 a month',
    '$5-$10, or $5/$.50',
    '**$5**–**$10**',
    'US$5 or CA$7',
    'De 5 $ à 10 $, soit 5$ ou 10$',
    'Revenue ($M) and cost (US$)',
    'Rated $$ or $$$',
    'Between $5 and 10$',
    '$[amount]–$[amount]',
    'Pay $_____ ($_____)',
    '\\$x\\$ and `$x$`',
    '| a | b |\n|-|-|\n|$5|6$|',
    'Set $HOME/$USER and https://x.test/$a$',
    'Total = $5 + tax = 6$',
  ])('%j has no formula', async (markdown) => {
    const { body, text, warnings } = await preview(markdown);
    expect(body).not.toContain('<img');
    expect([text.split('$').length, warnings]).toEqual([markdown.split('$').length, []]);
  });

  test.for([
    ['At $5, $x$ is $10', 'x'],
    ['$a*b*c_1 + d_2$', 'a*b*c_1 + d_2'],
    ['$2x + 1$', '2x + 1'],
    ['> $$\n> a \\,\n> - b\n> $$', 'a &#92;,\n- b'],
    ['| a |\n|-|\n| $r^2$ |', 'r^2'],
    [fence('math', 'e = mc^2'), 'e = mc^2'],
  ])('%j has one', async ([markdown, tex]) => {
    const { body, warnings } = await preview(markdown!);
    expect([[...body.matchAll(/alt="([^"]*)"/g)].map(([, alt]) => alt), warnings]).toEqual([[tex], []]);
  });
});

describe('blocks', () => {
  test('a callout has its name in the language of the document, or its own title', async () => {
    expect(await textOf('---\nlang: fr-CA\n---\n> [!WARNING]\n> Texte.\n\n> [!tip] Mine\n> Text.')).toBe(
      'Avertissement\nTexte.\nMine\nText.',
    );
    expect(await preview('\n> [!BUG]\n> Text.')).toMatchObject({ text: '[!BUG]\nText.', warnings: [{ line: 2 }] });
  });

  test.for(['Table: Fees\n\nTABLE', 'TABLE\n\nTable: Fees', 'TABLE\nTable: Fees'])(
    '%j is a caption',
    async (markdown) => {
      expect(await textOf(markdown.replace('TABLE', '| a | b |\n|-|-|\n| 1 | 2 |'))).toBe('Fees\na\nb\n1\n2');
    },
  );

  test('contents are listed once, under their own heading if they have one', async () => {
    expect(await preview('## Index\n\n[TOC]\n\n## Fees\n\n[TOC]')).toMatchObject({
      text: 'Index\nFees\nFees\n[TOC]',
      warnings: [{ line: 7 }],
    });
  });

  test('contents with nothing to list are named', async () => {
    expect(await preview('[TOC]\n\n**Fees**')).toMatchObject({
      text: '[TOC]\nFees',
      warnings: [{ line: 1, message: expect.stringContaining('no headings') }],
    });
  });

  test('a picture may have spaces in its name, a size and a caption', async ({ folder }) => {
    write(folder, 'site plan.png', png(100, 50));
    const markdown =
      '![Plan](site plan.png){width=50%}\n\n![[site plan.png|200]]\n\n<img src="site plan.png" height="20">';
    const { body, text, warnings } = await preview(markdown, {}, folder);
    expect(body.match(/width:\d+px;height:\d+px/g)).toEqual([
      'width:336px;height:168px',
      'width:200px;height:100px',
      'width:40px;height:20px',
    ]);
    expect([text, warnings]).toEqual(['Plan', []]);
  });

  test.for(['Re: parking permits', '[Draft] Plan', 'Addendum #2', '"Big" news'])(
    'the title %j need not be good YAML',
    async (title) => {
      const draft = {
        template: 'memo',
        title: '',
        markdown: `---\r\ntitle: ${title}\r\nauthor: Facilities\r\n---\r\nText.`,
      } as const;
      const { html, warnings } = await studio.preview(draft, { cwd: '.', settings: {} });
      expect(html).toContain(`<title>${title.replaceAll('"', '&quot;')}</title>`);
      expect([html.includes('author:'), warnings]).toEqual([false, []]);
    },
  );
});
