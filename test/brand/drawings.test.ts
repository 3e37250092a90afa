import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { amountOf } from '../../src-main/brand/drawing/chart-data.ts';
import { Easel } from '../../src-main/brand/drawing/easel.ts';
import { test } from '../support/fixtures.ts';
import { fence, printer } from './printing.ts';
import { write } from './support.ts';

const { preview } = printer();
const TABLE = ['| Quarter | Volume |', '|---|--:|', '| Q1 | $18.0M |', '| Q2 | $900K |'];
const svgOf = (body: string) => Buffer.from(/svg\+xml;base64,([^"]+)/.exec(body)![1]!, 'base64').toString();

describe('amounts', () => {
  test.for([
    ['$1,234.50', 'en', 1234.5],
    ['($411,000)', 'en', -411_000],
    ['-$2.1M', 'en', -2_100_000],
    ['−3%', 'en', -3],
    ['1,234', 'en', 1234],
    ['1,234', 'fr', 1.234],
    ['0.125', 'de', 0.125],
    ['1 234,5 k$', 'fr', 1_234_500],
    ['1.234.567', 'en', 1_234_567],
    ['12 Mbps', 'en', 12],
    ['n/a', 'en', undefined],
  ] as const)('%j in %s is %d', ([written, lang, value]) => expect(amountOf(written, lang)?.value).toBe(value));

  test.for(['10-20', '1.2.3', 'Q1', 'about', '2027-01-02'])('%j is refused', (written) =>
    expect(() => amountOf(written, 'en')).toThrow(written),
  );

  test('any amount reads back as its language writes it', () => {
    const lang = fc.constantFrom('en', 'fr', 'de', 'es', 'de-CH');
    fc.assert(
      fc.property(fc.integer({ min: -1e11, max: 1e11 }), lang, fc.boolean(), (cents, lang, isMoney) => {
        const written = (cents / 100).toLocaleString(lang, isMoney ? { style: 'currency', currency: 'CAD' } : {});
        expect(amountOf(written, lang)?.value).toBe(cents / 100);
      }),
      { seed: 19 },
    );
  });
});

describe('charts', () => {
  test('take lines of a label and an amount, and end a stack of shares at 100', async () => {
    const pie = await preview(fence('chart', 'type: pie', 'Canada: 45%', 'United States: 55%'));
    expect([pie.warnings, pie.text]).toEqual([[], expect.stringMatching(/Canada\s*45%/)]);
    const { text } = await preview(fence('chart', 'type: stacked', 'unit: %', 'Quarter,Equity,Bonds', 'Q1,62,38'));
    expect([text.includes('100'), text.includes('120')]).toEqual([true, false]);
  });

  test.for(['bar', 'stacked', 'line', 'pie'])(
    "a %s is shapes in the kit's accent, with its words as text",
    async (type, { folder }) => {
      write(folder, 'brand.css', ':root { --accent: #006644 }');
      const { body, text, warnings } = await preview(
        fence('chart', `type: ${type}`, 'title: Payouts <b>', ...TABLE),
        {},
        folder,
        { FRAME_BRAND_DIR: folder },
      );

      expect(svgOf(body)).toContain('#006644');
      expect(svgOf(body)).not.toContain('<text');
      expect(text.split('\n')).toEqual(expect.arrayContaining(['Payouts <b>', 'Q1', 'Q2', '$18.0M']));
      expect(warnings).toEqual([]);
    },
  );

  test('shares of a whole end at 100%, and settings may be in quotes', async () => {
    const { text } = await preview(fence('chart', 'type: "stacked"', 'title: "Mix"', 'Year,A,B', '2026,40%,60%'));
    expect(text.split('\n')).toEqual(expect.arrayContaining(['Mix', '100%']));
    expect(text).not.toContain('120%');
  });

  test('bars are as long as their amounts', async () => {
    const { body } = await preview(fence('chart', 'Item,Cost', 'A,$1M', 'B,"$250,000"'));
    const heights = [...svgOf(body).matchAll(/d="M[\d. ]+l[\d.]+ 0l0 -([\d.]+)/g)].map(([, height]) => Number(height));
    expect(heights[0]! / heights[1]!).toBeCloseTo(4, 1);
  });

  test.for(['bar', 'pie'])('no name or number of a crowded %s is cut or left out', async (type) => {
    const rows = Array.from({ length: 12 }, (_, at) => [
      `Newfoundland${at} and Labrador`,
      `$${(1000 + 9 ** (12 - at)).toLocaleString('en')}`,
    ]);
    const { text } = await preview(
      fence('chart', `type: ${type}`, 'Region | Sales', ...rows.map((row) => row.join(' | '))),
    );
    expect(text.split(/\s/)).toEqual(expect.arrayContaining(rows.flat().join(' ').split(' ')));
  });
});

describe('diagrams', () => {
  test.for([
    [['graph TD;', 'A-->B;B-- late -->Réserve;'], 'late A B Réserve'],
    [
      [
        'flowchart LR',
        'a["Pay (net)"] -->|yes| b{Ok?}',
        'subgraph s["Back office"]',
        'c[(Ledger)]',
        'end',
        'b -.-> c',
        'style a fill:#fff',
      ],
      'Pay (net) yes Ok? Back office Ledger',
    ],
    [
      ['sequenceDiagram', 'participant A as Ann', 'A->>Bob: Pay', 'loop Daily', 'Bob-->>A: Paid', 'end'],
      'Ann Bob Pay Paid',
    ],
    [['stateDiagram-v2', '[*] --> Draft', 'Draft --> Sent: approve'], 'Draft Sent approve'],
    [['erDiagram', 'SELLER ||--o{ PAYOUT : gets'], 'SELLER PAYOUT gets'],
    [['pie title Share', '"Ann" : 60', '"Bob" : 40'], 'Share Ann 60 Bob 40'],
  ] as const)('%j has all its words, and needs no stylesheet or network', async ([lines, words]) => {
    const { body, text, warnings } = await preview(fence('mermaid', ...lines));
    expect(warnings).toEqual([]);
    expect(text.split(/\s/)).toEqual(expect.arrayContaining(words.split(' ')));
    expect(svgOf(body)).not.toMatch(/@import|="var\(/);
  });
});

test.for([
  [fence('chart', 'type: radar', ...TABLE), 'radar'],
  [fence('chart', 'colour: red', ...TABLE), 'colour: red'],
  [fence('chart', 'x: Month', 'Month | Burn', 'May | 5'), 'x: Month'],
  [fence('chart', 'x: Month', 'Month,Burn', 'May,5'), 'x: Month'],
  [fence('chart', ...TABLE, '| Q3 | soon |'), '"soon" is not a number'],
  [fence('chart', ...TABLE, '| Q3 | 5% |'), 'per cent'],
  [fence('chart', 'x: 2023, 2024', 'y: 100, 200'), '"2023, 2024" is not a number'],
  [fence('chart', 'Item,Cost', 'A,1,000'), 'more cells'],
  [fence('chart', ...TABLE, ...Array(50).fill('| Q | 1 |')), 'at most 40 rows'],
  [fence('mermaid', 'gantt', 'title Plan'), 'gantt'],
  [fence('mermaid', 'graph TD', 'A ~~~ Hidden'), 'Hidden'],
  [fence('mermaid', 'sequenceDiagram', 'A->>B: Pay', 'B => A: Refund'), 'Refund'],
  ['$\\nosuch{x}$', 'Undefined control sequence'],
  ['$\\href{a.html}{x}$', 'Undefined control sequence'],
])('%j is printed as written, and its warning has the cause and the line', async ([markdown, cause]) => {
  const { text, warnings } = await preview(`Intro.\n\n${markdown}`);
  expect(text).toBe(`Intro.\n${markdown!.replace(/```\w*\n|\n```/g, '')}`);
  expect(warnings).toEqual([{ code: 'text.as-written', line: 3, message: expect.stringContaining(cause!) }]);
});

test("LaTeX's brackets hold formulas, and brackets that an editor escaped stay text", async () => {
  const drawn = await preview('At \\( r \\) and \\(x^2\\):\n\n\\[ V = \\sum_t \\frac{C_t}{r} \\]\n\n\\[\nE = mc\n\\]');
  expect(drawn.body.match(/<img/g)).toHaveLength(4);
  expect(drawn.warnings).toEqual([]);
  const { text } = await preview('See \\[1\\], \\(a\\), \\[Client\\_name\\] and \\[total = sum of fees\\].');
  expect(text).toBe('See [1], (a), [Client_name] and [total = sum of fees].');
});

test('a runaway diagram is stopped, and the next is still drawn', async () => {
  const palette = { ink: '#000', muted: '#555', accent: '#00f', tint: '#eef', surface: '#eee', line: '#ddd' };
  const order = { width: 600, lang: 'en', palette };
  const edges = Array.from(
    { length: 1_400 },
    (_, at) => `n${at % 97} --> n${(at * at + 7 * Math.floor(at / 97)) % 89}`,
  );

  const drawn = await new Easel({ drawing: 2_000, document: 600_000 }).drawAll([
    { ...order, kind: 'mermaid', source: `graph TD\n${edges.join('\n')}` },
    { ...order, kind: 'formula', source: 'x' },
  ]);

  expect(drawn).toMatchObject([
    { problem: expect.stringContaining('stopped') },
    { svg: expect.stringContaining('<path') },
  ]);
});
