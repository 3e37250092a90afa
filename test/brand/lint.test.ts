import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { withoutComments } from '../../src-main/brand/comments.ts';
import { Kit } from '../../src-main/brand/kit.ts';
import { lintMarkdown, lintProse } from '../../src-main/brand/lint/lint.ts';
import { proseOfTree } from '../../src-main/brand/lint/prose.ts';
import { loadRules } from '../../src-main/brand/lint/rules.ts';
import { asPrinted } from '../../src-main/brand/markdown/read.ts';
import { parseInParts, parseMarkdown, portableParser, startOf, walk } from '../../src-main/brand/markdown.ts';
import { sourceOf } from '../../src-main/brand/positions.ts';
import { test } from '../support/fixtures.ts';
import { SAMPLE } from './sample.ts';
import { write } from './support.ts';

const TERMS = `defaults: false
terms: [seamless, best in class, "we're thrilled", bank, etc., écosystème, sécurité, cutting-edge]`;

const places = (findings: any[]) => findings.map(({ line, column }) => `${line}:${column}`).join(' ');
const lint = async (text: string, mode: 'default' | 'strict' = 'default', path?: string) =>
  lintMarkdown(text, await loadRules(new Kit({}), mode, path));

describe('positions', () => {
  test.for([
    ['`seamless` and seamless', '1:16'],
    ['best in `x` class', ''],
    ['[docs](https://x.test/seamless[]) is seamless', '1:38'],
    ['<https://x.test/seamless> ok', ''],
    ['See https://x.test/seamless now', ''],
    ['---\ntitle: seamless\ntags: [seamless]\n---\n\nseamless', '2:8 6:1'],
    ['---\r\ntags: [a]\r\ntitle: "seamless"\r\n---\r\n\r\nseamless', '3:9 6:1'],
    ['---\rtitle: seamless\r---\r\rseamless', '2:8 5:1'],
    ['> seamless\n> seamless\n> seamless', '1:3 2:3 3:3'],
    ['It is best in\nclass here', '1:7'],
    ['> best in\n> class', '1:3'],
    ['best in\n\nclass', ''],
    ['| a | b |\n|---|---|\n| best in | class |', ''],
    ['A best **in** class tool', '1:3'],
    ['A seam**less** tool', '1:3'],
    ['We’re thrilled', '1:1'],
    ['Un écosystème de sécurité', '1:4 1:18'],
    ['bankée and Burbank', ''],
    ['Fees, etc. Next', '1:7'],
    ['\ufeff# Seamless\r\n\r\nA seamless day\r\n', '1:3 3:3'],
    ['la se\u0301curite\u0301 ici', '1:4'],
    ['best&nbsp;in\u00a0class', '1:1'],
    ['A cutting\u2011edge tool', '1:3'],
    ['A seam\u00adless tool', '1:3'],
    ['🚀 seamless', '1:4'],
    ['````\n```\nseamless\n```\n````\nseamless', '6:1'],
    ['A best-in-class \\* &amp; seamless', '1:3 1:26'],
    ['<p class="seamless">A <b>seam</b>less <code>bank</code></p>', '1:26'],
    ['![A seamless chart](seamless.png) for seamless@x.test', '1:5'],
    ['[x www.x.test/seamless seamless\nseamless', '1:24 2:1'],
    ['İİİ seamless', '1:5'],
  ])('%j is flagged at "%s" by both parsers', async ([text, expected], { folder }) => {
    const rules = await loadRules(new Kit({}), 'default', write(folder, 'rules.yaml', TERMS));
    const source = sourceOf(text!);

    expect(places(await lintMarkdown(text!, rules))).toBe(expected);
    const prose = proseOfTree(await withoutComments(source), await asPrinted(source, (await portableParser())(source)));
    expect(places(await lintProse(source, prose, rules))).toBe(expected);
  });

  test('a phrase over two lines ends on the second', async () => {
    expect(await lint('It is best in\nclass here')).toMatchObject([
      { line: 1, column: 7, end_line: 2, end_column: 6, match: 'best in\nclass' },
    ]);
  });

  test('whatever comes before a term, its range holds exactly the term', async () => {
    const noise = fc.constantFrom(
      ...'🚀|é|e\u0301|&amp;|&#x1F680;|\\*|`c`|**b**|[l](u)|\u00ad|  |\n|\r\n|\n\n> |\n\n- |İ|&x;|\\|<i>'.split('|'),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(noise, { maxLength: 12 }), async (parts) => {
        const text = `a ${parts.join('x ')}x seamless.`;
        const [finding, ...others] = await lint(text);
        const line = text.split(/\r?\n/)[finding!.line - 1]!;
        expect([line.slice(finding!.column - 1, finding!.end_column - 1), others]).toEqual(['seamless', []]);
      }),
      { seed: 7, numRuns: 300 },
    );
  });

  test('a text read in parts has the nodes of the whole, in the same places', async () => {
    const lines = [
      '',
      '',
      'a',
      '# h',
      '#x',
      '---',
      '+++',
      '===',
      '```',
      '- b',
      '  c',
      '    d',
      '> e',
      '1. f',
      '| a | b |',
      '|-|-|',
      '<pre>',
      '</pre>',
      '<p>',
      '*a',
      'b*',
      '[r]',
      '\r',
    ];
    const nodesOf = ({ tree, offset }: { tree: any; offset: number }) => {
      const nodes: string[] = [];
      for (const block of tree.children)
        walk(block, (node: any) => nodes.push(`${node.type} ${offset + startOf(node)} ${node.value}`));
      return nodes;
    };
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.constantFrom(...lines), { maxLength: 30, size: 'max' }),
        fc.constantFrom('', '', '\n\n[r]: u'),
        async (chosen, end) => {
          const source = `Title\n${chosen.join('\n')}${end}`;
          const parts: string[] = [];
          for await (const part of parseInParts(source, 8)) parts.push(...nodesOf(part));
          expect(parts).toEqual(nodesOf({ tree: await parseMarkdown(source), offset: 0 }));
        },
      ),
      { seed: 7, numRuns: 500 },
    );
  });

  test('findings far into a long text keep their places, and titles their outline', async () => {
    const text = `# One\n\n${'Plain words &amp; more.\n\n'.repeat(2_000)}# Two\n\n[x www.x.test/a &amp; b\n\nA &amp; seamless`;
    expect(places(await lint(text))).toBe('4003:3 4007:9');
  });

  test('front matter that is longer than a part is still not prose', async () => {
    expect(places(await lint(`---\n${'layout: seamless\n\n'.repeat(2_000)}---\nA seamless day`))).toBe('4003:3');
  });

  test('a fix keeps the letter case, and is not offered across markup', async () => {
    const findings = await lint('Utilize it, uti**lize** it.');
    expect(findings.map(({ suggestion, replacement }) => [suggestion, replacement])).toEqual([
      ['Use', 'Use'],
      ['use', undefined],
    ]);
  });
});

describe('default rules', () => {
  const flagged = {
    'tone-smell': [
      "We're thrilled to say so",
      'You simply sign',
      'Let us delve',
      "It is not just an app, it's a plan",
      'Now!!',
    ],
    posturing: ['A world-class team', 'Best in class', 'A revolutionary card', 'Seamless setup', 'Le chef de file'],
    'negative-zero': [
      'With zero friction',
      'And no hassle',
      'No fees. No waiting. No catch.',
      'Balance: -$0.00',
      'Up −0.0%',
    ],
    'title-shape': [
      '# Getting Started With Your Account',
      '# QUARTERLY BUSINESS REVIEW',
      `# ${'word '.repeat(15)}`,
      '# We are open.',
      '# We are open!',
      '# Launch day 🚀',
      "# You won't believe our fees",
      '# One\n\n# Two',
      '# One\n\n### Three',
    ],
  };
  test.for(Object.entries(flagged).flatMap(([rule, texts]) => texts.map((text) => [text, rule])))(
    '%j is one %s',
    async ([text, rule]) => {
      expect(await lint(text!)).toMatchObject([{ rule, severity: 'warning', suggestion: expect.any(String) }]);
    },
  );

  test.for([
    'There were zero incidents in Q3.',
    'Funds are not insured by CDIC.',
    'We are a bank.',
    'It fell by -0.05%, and version 1-0.0 followed.',
    '# Working with Google Cloud Platform',
    '# Notes for Jane Smith and the Bank of Canada',
    '# The Retail Payment Activities Act',
    '# Q3 results: API and SDK',
    '## 2. Payment terms',
    '# Visiting New York',
    '# Terms for Example Inc.',
    '# Release Notes\n\nRead the Release Notes first.',
    SAMPLE,
  ])('%j is left alone', async (text) => {
    expect(await lint(text)).toEqual([]);
  });
});

describe('strict mode', () => {
  const worst = async (text: string, path?: string) => {
    const findings = await lint(text, 'strict', path);
    expect(findings.every(({ source }) => source)).toBe(true);
    return findings.map(({ severity }) => severity).join(' ') || 'allowed';
  };
  const levels = {
    error: `We are a bank|Bank with us|Try our banking app|Frame Bank|A neobank|Une banque en ligne|Nos services bancaires|A member of CDIC|Membre de la SADC|
      Licensed by FINTRAC|Approved by the Bank of Canada|Endorsed by FINTRAC|Certified by the Bank of Canada|Our MSB licence|Agréé par le CANAFE|
      OSFI-regulated|OSFI-approved|Approuvé par le BSIF|Government-guaranteed|Frame Trust|Frame Loan|Frame Insurance|Frame Fiducie|
      Open a Frame bank account|We are not just a bank|We are your bank|Not only approved by FINTRAC`,
    warning: `CDIC-insured|Insured deposits|Dépôts assurés|A savings account|A chequing account|Un compte d’épargne|Our partner bank|
      Notre banque partenaire|Backed by Example Bank|Backed by RBC|Bank-grade security|Modern banking|Risk-free|Guaranteed returns|Sans risque|Banc One|
      Approved by the OSC|CIRO-endorsed|Approuvé par l’AMF|You can’t lose with our fund|You will never lose money`,
    allowed: `The Bank of Canada|La Banque du Canada|The Bank Act|Ask your bank|Your bank account|A linked bank account|A bank transfer|A bank statement|
      A bank holiday|Un virement bancaire|The food bank|Held in trust|En fiducie|Direct deposit|Registered with FINTRAC|Frame is not a bank|
      Frame n’est pas une banque|Not insured by CDIC|We are not a member of CDIC|We aren't licensed or endorsed by FINTRAC|
      We are registered with the Bank of Canada|Customers trust us with a loan and insurance|People at Frame trust each other|
      The Guaranteed Income Supplement|The risk-free rate is 3%|A CIRO Approved Person|Not approved by the OSC|Never lose sight of your goal`,
  };
  test.for(Object.entries(levels).flatMap(([level, texts]) => texts.split('|').map((text) => [text.trim(), level])))(
    '%j is %s',
    async ([text, level]) => {
      expect(await worst(text!)).toBe(level);
    },
  );

  test("a team's own name and its bank's name are taken from its rules", async ({ folder }) => {
    const path = write(folder, 'rules.yaml', 'brand: Acme Pay\nbanks: [Example Bank]');
    expect(await worst('Acme Pay Bank', path)).toBe('error');
    expect(await worst('Funds sit at Example Bank', path)).toBe('allowed');
    expect(await worst('Backed by Example Bank', path)).toBe('warning');
  });

  test('a real bank may use bank words, but not promise the impossible', async ({ folder }) => {
    const path = write(folder, 'rules.yaml', 'entity: bank');
    expect(await worst('We are a bank and a member of CDIC. Open a savings account.', path)).toBe('allowed');
    expect(await worst('Risk-free', path)).toBe('warning');
  });

  test('a clean result does not claim compliance', async ({ call }) => {
    expect(await call('frame_brand_lint', { text: 'Hello.', mode: 'strict' })).toMatchObject({
      findings: [],
      notice: expect.stringContaining('does not show compliance'),
    });
  });
});

describe("a team's rules", () => {
  test('the kit and a named file add to ours, and the result names each file', async ({ connect, folder }) => {
    const kit = write(
      folder,
      'kit/rules.yaml',
      'terms:\n  - {match: Github, suggest: GitHub, severity: Error, message: Spell it so.}\n  - log-in\nallow: [seamless steel pipe, world-class]',
    );
    const named = write(folder, 'more.yaml', '\ufeffterms:\r\n  - no\r\n  - 401(k)\r\n  - 银行\r\n');
    const { call } = await connect({ FRAME_BRAND_DIR: 'kit' });

    const text = 'Github, GitHub, log in, log-in, world-class, seamless, no, 401(k), 我们是银行吗';
    const { findings, files } = await call('frame_brand_lint', { text, rules_path: 'more.yaml' });

    expect(findings.map(({ match }: any) => match)).toEqual(['Github', 'log-in', 'seamless', 'no', '401(k)', '银行']);
    expect(findings[0]).toMatchObject({ severity: 'error', message: 'Spell it so.', replacement: 'GitHub' });
    expect(files.slice(1)).toEqual([kit, named]);
  });

  test('an edit to the rules applies at the next call', async ({ call, folder }) => {
    const input = { text: 'alpha gamma', rules_path: write(folder, 'r.yaml', 'terms: [alpha]') };
    expect(places((await call('frame_brand_lint', input)).findings)).toBe('1:1');
    write(folder, 'r.yaml', 'terms: [beta, gamma]');
    expect(places((await call('frame_brand_lint', input)).findings)).toBe('1:7');
  });

  test('rules pasted from a chat are read, with their fence and no-break spaces', async ({ call, folder }) => {
    const rules_path = write(folder, 'r.yaml', '```yaml\nterms:\n\u00a0\u00a0-\u00a0match:\u00a0alpha\n```\n');
    expect(places((await call('frame_brand_lint', { text: 'an alpha', rules_path })).findings)).toBe('1:4');
  });

  test('a rule can be switched off', async ({ folder }) => {
    expect(
      await lint('# A seamless day!', 'default', write(folder, 'r.yaml', 'disable: [posturing, title-shape]')),
    ).toEqual([]);
  });

  test.for([
    ['brand: A\nterm: [a]', 'line 2 has a key'],
    ['terms: [a', 'line 1'],
    ['terms:\n  - a\n  - {match: b, severity: fatal}', 'item 2, severity'],
    ['terms: [{pattern: "(a"}]', 'the pattern (a'],
  ])('%j is refused with its cause', async ([yaml, cause], { fail, folder }) => {
    const failure = await fail('frame_brand_lint', { text: 'a', rules_path: write(folder, 'r.yaml', yaml!) });
    expect(failure).toMatchObject({ code: 'brand.rules-invalid', message: expect.stringContaining(cause!) });
  });

  test('a path that the user named never falls back to ours', async ({ connect, fail }) => {
    expect((await fail('frame_brand_lint', { text: 'a', rules_path: 'gone.yaml' })).code).toBe('file.missing');
    const lost = await connect({ FRAME_BRAND_DIR: 'gone' });
    expect((await lost.fail('frame_brand_lint', { text: 'a' })).code).toBe('brand.kit-missing');
  });
});

describe('input', () => {
  test('indented lines of a .txt file are prose', async ({ call, folder }) => {
    write(folder, 'note.txt', 'Hello\n\n    A seamless day, best in\n\nclass https://x.test/seamless');
    expect(places((await call('frame_brand_lint', { path: 'note.txt' })).findings)).toBe('3:7');
  });

  test('many findings come in pages that add up', async ({ call }) => {
    const text = 'seamless\n\n'.repeat(300);
    const lines: number[] = [];
    for (let offset = 0; offset !== undefined; ) {
      const page = await call('frame_brand_lint', { text, offset });
      expect(JSON.stringify(page).length).toBeLessThan(40_000);
      lines.push(...page.findings.map(({ line }: any) => line));
      offset = page.next_offset;
    }
    expect(lines).toEqual(Array.from({ length: 300 }, (_, index) => index * 2 + 1));
  });

  test('unclear or unreasonable input is refused', async ({ fail }) => {
    expect((await fail('frame_brand_lint', {})).code).toBe('arguments.invalid');
    expect((await fail('frame_brand_lint', { text: 'a', path: 'b.md' })).code).toBe('arguments.invalid');
    expect((await fail('frame_brand_lint', { text: '> '.repeat(5_000) })).code).toBe('markdown.too-deep');
    expect((await fail('frame_brand_lint', { text: `${'*a '.repeat(300)}${'b* '.repeat(300)}` })).code).toBe(
      'markdown.too-deep',
    );
  });
});

describe("a team's pattern", () => {
  test.for([
    ['we.*guarantee', 'We guarantee it.\n\nNo guarantee.', '1:1'],
    ['^Dear', 'Hello.\n\nDear all, oh dear', '3:1'],
    ['\\bécole\\b', 'Une école', '1:5'],
    ['we’ll', "We'll and we’ll", '1:1 1:11'],
  ] as const)('%s finds what its author meant', async ([pattern, text, expected], { folder }) => {
    const rules = write(folder, 'rules.yaml', `terms:\n  - pattern: '${pattern}'`);
    expect(places(await lint(text, 'default', rules))).toBe(expected);
  });

  test('is stopped and named when it would run for hours, while other work goes on', async ({ folder }) => {
    const rules = write(folder, 'rules.yaml', "terms:\n  - pattern: '(\\w+ ?)+ guaranteed'");
    const text = 'The payment team reviews each invoice before noon and sends a summary to every supplier.';

    let turns = 0;
    const timer = setInterval(() => turns++, 10);

    await expect(lint(text, 'default', rules).finally(() => clearInterval(timer))).rejects.toMatchObject({
      code: 'brand.rule-too-slow',
      message: expect.stringContaining('+ guaranteed'),
    });
    expect(turns).toBeGreaterThan(20);
  });

  test('that is slow but finishes gives its findings', async ({ folder }) => {
    const rules = write(folder, 'rules.yaml', "terms:\n  - pattern: [early, '(a+)+b', late]");
    const slowBlocks = `${'a'.repeat(16)}\n\n`.repeat(100);
    expect(places(await lint(`early\n\n${slowBlocks}aab late`, 'default', rules))).toBe('1:1 203:1 203:5');
  });
});

test('an address without a scheme is left alone', async () => {
  expect(places(await lint('See example.com/seamless for seamless pay'))).toBe('1:30');
});

test('"your bank" is no exception when it means us', async () => {
  expect(await lint('Make Frame your bank', 'strict')).toMatchObject([{ severity: 'error' }]);
});

describe('strict mode needs no brand name', () => {
  test('but a restricted word in the name that is set is an error', async () => {
    expect(await lint('Welcome to Frame Trust.', 'strict')).toMatchObject([{ severity: 'error' }]);
  });

  test.for([
    'Acme is your bank.',
    'Let Acme be your bank',
    'Make Acme Pay your bank.',
    'Think of Acme as your bank.',
    'Acme, your bank for life',
    'Acme est votre banque.',
    'Welcome to Acme Trust.',
    'We’re Acme Pay Loans.',
    'At Acme Insurance, we listen.',
    'Bienvenue chez Fiducie Acme.',
    'Earn a guaranteed 5% return.',
    'A guaranteed annual return of 4.5%',
    'We guarantee a 5% yield.',
    'Returns of 5% a year, guaranteed.',
    'Earn 5% guaranteed',
    'Un rendement de 5 % garanti',
  ])('%j has a finding', async (text) => expect(await lint(text, 'strict')).toHaveLength(1));

  test.for([
    'What is your bank?',
    'Funds are held at Northern Trust.',
    'We are clients of Northern Trust.',
    'Is your bank open today?',
    'This is your bank account.',
    'Make sure your bank knows.',
    'As soon as your bank confirms, we pay.',
    'Returns are not guaranteed.',
    'There is no guaranteed return.',
    'We do not guarantee a 5% return.',
    'A guaranteed 30-day return policy applies.',
    'Delivery is guaranteed by Friday.',
  ])('%j has none', async (text) => expect(await lint(text, 'strict')).toEqual([]));
});

test('a fix is offered only where the result is grammatical', async ({ folder }) => {
  const rules = write(folder, 'rules.yaml', 'terms:\n  - swap: { client: account holder, e-mail: email }');
  const text =
    'A plethora of evidence, a myriad of advice, the leverage our fund has, a client, the client, an e-mail.';

  const findings = await lint(text, 'default', rules);

  expect(findings.map(({ replacement }) => replacement)).toEqual([
    ...Array(4).fill(undefined),
    'account holder',
    'email',
  ]);
});

test.for(['Addendum No. 1', 'Amendment No. 2 to Schedule B', 'Changes to Section 4.2', 'Invoice Number 12'])(
  'the title %j is not Title Case',
  async (title) => expect(await lint(`# ${title}`)).toEqual([]),
);
