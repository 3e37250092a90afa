import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { bundledFile } from '../../src-main/brand/kit.ts';
import { checkTokens } from '../../src-main/brand/tokens/check.ts';
import { compareColours, parseColour } from '../../src-main/brand/tokens/colour.ts';
import { test } from '../support/fixtures.ts';
import { write } from './support.ts';

async function statuses(folder: string, guide: string, css: string, name = 'BRAND.md') {
  const { tokens } = await checkTokens(write(folder, name, guide), write(folder, 'brand.css', css));
  return tokens.map(({ status, theme }) => (theme === 'default' ? status : `${theme}:${status}`)).join(' ');
}

const section = (body: string) => `# Brand\n\n## 1. Palette\n\n${body}\n\n## 2. Type\n\n- Old ink: #abcdef\n`;
const ink = (value: string) => section(`| Name | Hex |\n|---|---|\n| Ink | ${value} |`);

test('the bundled kit is in sync', async ({ call }) => {
  const brand_md_path = bundledFile('BRAND.md');
  expect(await call('frame_brand_tokens_check', { brand_md_path })).toMatchObject({
    in_sync: true,
    counts: { match: 8 },
  });
});

test('each token gets a status, with both values and both positions', async ({ call, folder }) => {
  const rows = ['Ink | #111', 'Night | #020818', 'Accent | #1f4fd8', 'Gold | #c90', 'Sky | TBD'];
  write(folder, 'B.md', `## § 1 Colours\n\nName | Hex\n--|--\n${rows.join('\n')}\n`);
  write(
    folder,
    'b.css',
    ':root {\n  --ink: #111111;\n  --night: 222.2 84% 4.9%;\n  --accent: #1f4fd9;\n  --extra: teal;\n  --gap: 8px;\n}',
  );

  const { in_sync, tokens } = await call('frame_brand_tokens_check', { brand_md_path: 'B.md', css_path: 'b.css' });

  expect(in_sync).toBe(false);
  expect(tokens.map(({ name, status }: any) => `${name} ${status}`)).toEqual([
    'Accent drift',
    'Gold missing',
    'Sky unresolved',
    '--extra undocumented',
    'Night rounding',
    'Ink match',
  ]);
  expect(tokens[0]).toMatchObject({
    brand_value: '#1f4fd8',
    css_value: '#1f4fd9',
    brand_position: { line: 7, column: 10 },
    css_position: { line: 4, column: 3 },
  });
});

describe('forms of a guide', () => {
  test.for([
    [
      'a table with variables',
      section('| Role | Token | Value | Use |\n|-|-|-|-|\n| Text | `--color-ink` | `#111` | On #fff |'),
    ],
    ['a table with hex first', section('| Hex | Name |\n|-|-|\n| #111111 | **Ink** |')],
    ['a table with an RGB column', section('| Name | RGB | HEX |\n|-|-|-|\n| Ink | rgb(17, 17, 17) | 111111 |')],
    ['bold bullets', section('- **Ink** (#111) for text\n\nNever use #ff0000 on a dark page.')],
    ['plain bullets', section('* Ink: `RGB(17, 17, 17)`')],
    ['bullets with the value first', section('- `#111` — Ink')],
    ['fenced CSS', section('```css\n:root { --color-ink: #111; --gap: 4px }\n```')],
    ['fenced declarations', section('```\n--color-ink: #111;\n```')],
    [
      'front matter',
      '---\nname: Acme\ncolors:\n  ink: "#111"\ncomponents:\n  button:\n    textColor: "{colors.ink}"\n---\n# Brand',
    ],
    ['front matter without quotes', '---\ncolors:\n  ink: #111\n---\n'],
    ['fenced DTCG', section('```json\n{"color": {"ink": {"$type": "color", "$value": "#111"}}}\n```')],
    ['a colour section without a number', '# Brand\n\n## Colours\n\n- Ink: #111\n\n## Logo\n\n- Old: #123456'],
    ['a file saved on Windows', `\ufeff${ink('#111').replaceAll('\n', '\r\n')}`],
  ])('%s', async ([, guide], { folder }) => {
    expect(await statuses(folder, guide!, ':root { --color-ink: #111 }')).toBe('match');
    expect(await statuses(folder, guide!, ':root { --color-ink: #222 }')).toBe('drift');
  });

  test('references and DTCG objects are followed', async ({ folder }) => {
    const colors = {
      $type: 'color',
      red: { $value: { colorSpace: 'srgb', components: [1, 0, 0], hex: '#ff0000' } },
      alert: { $value: '{colors.red}' },
      lost: { $value: '{colors.gone}' },
    };
    const css = ':root { --red: red; --alert: #f00 }';
    expect(await statuses(folder, JSON.stringify({ colors }, null, '\t'), css, 'tokens.json')).toBe(
      'unresolved match match',
    );
    expect(await statuses(folder, '---\ncolors:\n  red: "#f00"\n  alert: "{colors.red}"\n---', css)).toBe(
      'match match',
    );
  });

  test('a colour with a poetic name is found by its value, but swapped names drift', async ({ folder }) => {
    expect(await statuses(folder, section('- Midnight Blue: #003'), ':root { --primary: #003 }')).toBe('match');
    expect(
      await statuses(folder, section('- Ink: #111\n- Paper: #fff'), ':root { --frame-ink: #fff; --frame-paper: #111 }'),
    ).toBe('drift drift');
  });
});

describe('forms of CSS', () => {
  test.for([
    ['@layer base { :root { --ink: #111 } }', 'match'],
    ['@theme { --color-ink: #111 }', 'match'],
    [':root { --ink: #222; --ink: #111 }', 'match'],
    [':root { --ink: #111 !important } :root { --ink: #222 }', 'match'],
    [':root { --ink: #111 } @layer late { :root { --ink: #222 } }', 'match'],
    [':root { --ink: #111 } html { --ink: #222 }', 'match'],
    [':root { --ink: #111 } .button { --ink: #222 } @media print { :root { --ink: #000 } }', 'match'],
    [':root { --ink: var(--gone, var(--lost, #111)) }', 'match'],
    [':root { --ink:  RGB(17 17 17) ; --link: var(--ink); --weight: 700; --word: bad; --shadow: 0 1px #000 }', 'match'],
    [':root { --ink: #111; --font-sans: var(--font-geist) }', 'match'],
    [':root { --ink: #11111180 }', 'drift'],
    [':root { --ink: #111112 }', 'drift'],
    [':root { --ink: hsl(0 0% 7%) }', 'rounding'],
    [':root { --ink: var(--gone) }', 'unresolved'],
    [':root { --ink: var(--b); --b: var(--ink, #111) }', 'unresolved unresolved'],
    [':root { --ink: color-mix(in srgb, #111, #111) }', 'unresolved'],
    [':root { --ink: #111 } .dark { --ink: #eee }', 'dark:undocumented match'],
  ])('%s gives %s', async ([css, expected], { folder }) => {
    expect(await statuses(folder, ink('#111'), css!)).toBe(expected);
  });

  test.for([
    ':root { --ink: #111 } .dark { --ink: DARK }',
    ':root, [data-theme="light"] { --ink: #111 } html[data-theme=dark] { --ink: DARK }',
    ':root { --ink: #111 } @media (prefers-color-scheme: dark) { :root:not(.light) { --ink: DARK } }',
    ':root { --ink: light-dark(#111, DARK) }',
  ])('themes in %s', async (css, { folder }) => {
    for (const guide of [
      '| Name | Light | Dark |\n|-|-|-|\n| Ink | #111 | #eee |',
      '- Ink: #111\n\n### Dark mode\n\n- Ink: #eee',
    ]) {
      expect(await statuses(folder, section(guide), css.replace('DARK', '#eee'))).toBe('match dark:match');
      expect(await statuses(folder, section(guide), css.replace('DARK', '#ddd'))).toBe('dark:drift match');
    }
  });

  test("shadcn's bare HSL is a colour", async ({ folder }) => {
    expect(await statuses(folder, ink('#020817'), ':root { --ink: 222.2 84% 4.9%; --text: hsl(var(--ink)) }')).toBe(
      'match',
    );
  });

  test('references that double at each step end quickly', async ({ folder }) => {
    const steps = Array.from({ length: 40 }, (_, step) => `--v${step + 1}: var(--v${step}) var(--v${step});`);
    expect(await statuses(folder, ink('#111'), `:root { --v0: a; ${steps.join('')} --ink: var(--v40) }`)).toContain(
      'unresolved',
    );
  });
});

test('a colour equals itself in any notation, and never a neighbour in hex', () => {
  const byte = fc.integer({ min: 0, max: 254 });
  const hex = (...bytes: number[]) => parseColour(`#${Buffer.from(bytes).toString('hex')}`)!;
  fc.assert(
    fc.property(byte, byte, byte, (r, g, b) => {
      expect(compareColours(hex(r, g, b), parseColour(` RGB(${r}, ${g}, ${b}) `)!)).toBe('match');
      expect(compareColours(hex(r, g, b), hex(r, g, b + 1))).toBe('drift');
    }),
    { seed: 7 },
  );
});

test('finding no tokens, a broken file or a missing one is an error', async ({ fail, folder }) => {
  const codeFor = async (input: object) => (await fail('frame_brand_tokens_check', input)).code;
  expect(await codeFor({ brand_md_path: write(folder, 'a.md', section('To come.')) })).toBe('brand.no-tokens');
  expect(await codeFor({ css_path: write(folder, 'a.css', 'p { color: red }') })).toBe('brand.no-tokens');
  expect(await codeFor({ css_path: write(folder, 'b.css', ':root { --a: red') })).toBe('brand.css-invalid');
  expect(await codeFor({ brand_md_path: 'gone.md' })).toBe('file.missing');
});

describe('every colour that a guide names is checked', () => {
  const css = ':root { --ink: #111; --accent: #05f }';
  test.for([
    '- Ink: #111, Accent: #05a',
    '**Ink** (#111) and **Accent** (#05a)',
    '**Ink** #111  \n**Accent** #05a',
    '**Ink** #111\n**Accent** #05a',
    'Our links are **Accent** (#05a). Text is **Ink** (#111).',
    '### Ink\n- Hex: #111\n- Use: text\n### Accent\n- Hex: #05a',
    '- **Ink**\n  - Hex: `#111`\n- **Accent**\n  - Hex: `#05a`',
    '- **Ink** #111, RGB: rgb(17, 17, 17)\n- **Accent** #05a\n\n**Note:** never use #000',
    '```\nInk     #111\nAccent  #05a\n```',
    '| Swatch | Role | Hex |\n|-|-|-|\n| ⬛ | Ink | #111 |\n| 🟦 | Accent | #05a |',
    '| Group | Name | Hex |\n|-|-|-|\n| Core | Ink | #111 |\n| Core | Accent | #05a |',
    '- Ink: #111\n- Accent: #05a\n\n| Pair | Ratio |\n|-|-|\n| #111 on #fff | 18:1 |',
  ])('%j', async (body, { folder }) => {
    expect(await statuses(folder, section(body), css)).toBe('drift match');
  });

  test('"Dark" is a name, and "Dark mode" a theme', async ({ folder }) => {
    const guide = section('**Main colours:**\n\n- Ink: #111\n  - Dark mode: #eee\n- Dark: #000');

    expect(await statuses(folder, guide, ':root { --ink: #111; --dark: #000 } .dark { --ink: #eee }')).toBe(
      'match dark:match match',
    );
  });

  test('in a second column, or in one cell for both themes', async ({ folder }) => {
    const hover = section('| Name | Hex | Hover hex |\n|-|-|-|\n| Ink | #111 | #222 |');
    const both = section('| Name | Light / dark |\n|-|-|\n| Ink | #111 / #eee |');

    expect(await statuses(folder, hover, ':root { --ink: #111; --ink-hover: #333 }')).toBe('drift match');
    expect(await statuses(folder, both, ':root { --ink: 17 17 17 } .dark { --ink: #ddd }')).toBe('dark:drift match');
  });
});

describe('"in sync" means that every colour was compared with its own variable', () => {
  const table = (...rows: string[]) => `| Name | Value |\n|-|-|\n${rows.map((row) => `| ${row} |`).join('\n')}\n\n`;

  test.for(['**Dark theme** (optional)', 'Dark mode:', '**Dark**', '### Dark mode\n\n#### Text'])(
    '%j begins the dark theme',
    async (label, { folder }) => {
      const guide = section(
        `**Core**\n\n${table('Ink | #111')}${label}\n\n${table('Ink | #eee')}### Status\n\n- Info: #25c`,
      );
      expect(await statuses(folder, guide, ':root { --ink: #111; --info: #25c } .dark { --ink: #eee }')).toBe(
        'match dark:match match',
      );
    },
  );

  test('a colour in another section, or with no name that can be read, is compared too', async ({ folder }) => {
    const guide = `### Colour\n\n${table('Ink | #111')}**Tags**\n\`#c33\` red · \`#ea3\` amber\n\n### Alerts\n\n${table('Info | #25c')}See ticket #123.`;

    expect(await statuses(folder, guide, ':root { --ink: #111 }')).toBe('missing missing missing match');
    expect(await statuses(folder, guide, ':root { --ink: #111; --red: #c33; --amber: #ea3; --info: #25d }')).toBe(
      'drift match match match',
    );
  });

  test('an equal value under another role is no match', async ({ folder }) => {
    const guide = section(table('Danger | #f00', 'Success | #0f0'));
    expect(await statuses(folder, guide, ':root { --error: #f00; --ok: #0f0 }')).toBe('match match');
    expect(await statuses(folder, guide, ':root { --error: #0f0; --ok: #f00 }')).not.toContain('match');

    const roles = section('| Name | Role | Hex |\n|-|-|-|\n| Night | Primary | #003 |\n| Sun | Secondary | #fc0 |');
    expect(await statuses(folder, roles, ':root { --primary: #fc0; --secondary: #003 }')).toBe('drift drift');
  });

  test('a variable is the same with or without color-', async ({ folder }) => {
    expect(await statuses(folder, section(table('`--primary` | #003')), ':root { --color-primary: #003 }')).toBe(
      'match',
    );
    expect(await statuses(folder, section(table('`--color-primary` | #003')), ':root { --primary: #004 }')).toBe(
      'drift',
    );
  });

  test('shadows and gradients are left out', async ({ folder }) => {
    const effects = [
      'Card | 0 1px 2px rgba(0, 0, 0, 0.2), 0 0 0 1px #0002',
      'Hero | linear-gradient(90deg, #123456, rgb(1 2 3))',
      'Sky | #abc → #def',
    ];
    const guide = section(
      `${table('Ink | #111', ...effects)}- Lift: rgba(0,0,0,.3) 0px 4px 8px\n\n\`\`\`css\n--glow: 0 0 4px #f0f;\n\`\`\``,
    );

    expect(await statuses(folder, guide, ':root { --ink: #111; --card: 0 1px 2px rgba(0, 0, 0, 0.2) }')).toBe('match');
  });
});

test('a local @import is followed, even round a circle', async ({ folder }) => {
  write(folder, 'parts/colours.css', '@import "../brand.css"; :root { --ink: #111 }');
  write(folder, 'parts/print.css', ':root { --ink: #000 }');
  const css = '@import url("parts/colours.css") layer(base); @import "parts/print.css" print;';

  expect(await statuses(folder, ink('#111'), css)).toBe('match');
});
