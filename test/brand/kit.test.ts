import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect } from 'vitest';
import { brandChecks } from '../../src-main/brand/checks.ts';
import { logoAmong } from '../../src-main/brand/kit/discovery.ts';
import { withNewKit } from '../../src-main/brand/kit/setup.ts';
import { bundledFile } from '../../src-main/brand/kit.ts';
import { Studio } from '../../src-main/brand/studio.ts';
import { test } from '../support/fixtures.ts';
import { FAMILY, LOGO, ownFont } from './kit-support.ts';
import { png, write } from './support.ts';

const studio = new Studio('unused');
afterAll(() => studio.close());

const MEMO = { template: 'memo', title: 'Check', markdown: 'Some text.' } as const;
const callerOf = (folder: string) => ({ client: 'test', cwd: folder, settings: { FRAME_BRAND_DIR: folder } });

async function lookOf(folder: string, files: Record<string, string | Uint8Array> = {}) {
  for (const [name, contents] of Object.entries(files)) write(folder, name, contents);
  const preview = await studio.preview(MEMO, callerOf(folder));
  const last = (name: string) => [...preview.html.matchAll(new RegExp(`--${name}: ?([^;}]+)`, 'g'))].at(-1)?.[1];
  return { ...preview, last, codes: preview.warnings.map(({ code }) => code) };
}

describe('a folder as a company keeps it', () => {
  test('gives its logo and colour, and doctor says which file gave what', async ({ folder }) => {
    const look = await lookOf(folder, {
      'acme-logo.svg': LOGO,
      'acme-logo-white.svg': LOGO.replace(/#\w{6}/g, '#ffffff'),
      'Brand Guidelines.md': '# Acme\n\n## Colours\n\n- Primary: #7a1f5c',
      'site.css': ':root { --color-primary: #7a1f5c } h1 { font-size: 90px }',
      'deck.pptx': 'slides',
    });

    expect([look.last('accent'), look.codes]).toEqual(['#7a1f5c', []]);
    expect(look.files).toContain(join(folder, 'acme-logo.svg'));
    expect(look.html).not.toContain('90px');
    const checks = await brandChecks(studio, callerOf(folder));
    expect(checks.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok']);
    expect(checks[1]!.detail).toMatch(
      /acme-logo\.svg: logo\..*site\.css: main colour \(#7a1f5c\).*Not used: acme-logo-white\.svg, deck\.pptx/,
    );
  });

  test.for([
    ['brand.css', ':root { --primary: #7a1f5c }'],
    ['brand.css', '@layer base { :root { --primary: 122 31 92; --primary-foreground: #fff; --accent: 210 40% 96% } }'],
    ['brand.css', ':root { --accent: #7a1f5c; --primary: #003366 }'],
    [
      'css/tokens.css',
      '@theme { --color-primary-100: #f0d0e6; --color-primary-600: #7a1f5c; --color-accent: #ff8800 }',
    ],
    ['theme.css', ':root { --text-primary: #111; --danger: #d00; --bs-primary: #7a1f5c } .dark { --bs-primary: #f9c }'],
    ['style.css', ':root { --danger: #d00; --plum: #7a1f5c }'],
    [
      'guide.md',
      '\ufeff# Us\r\n\r\n| Name | Hex | Role |\r\n|-|-|-|\r\n| Sky | #3399ff | Secondary |\r\n| Plum | #7A1F5C | Primary |',
    ],
    ['README.md', '## Couleurs\n\n- Charbon : #222222\n- Prune : #7a1f5c'],
    ['brand colours.txt', 'Primary text: #101820\nPrimary: #7a1f5c'],
    ['Acme.svg', LOGO.replace('#0a7d55', '#7a1f5c')],
  ])('%s gives the main colour: %s', async ([name, contents], { folder }) => {
    const { last, codes } = await lookOf(folder, { [name!]: contents! });

    expect([last('accent'), last('tint'), codes]).toEqual(['#7a1f5c', '#f4edf2', []]);
  });

  test('never has our logo, and says when it took none of its own', async ({ folder }) => {
    const named = await lookOf(folder, { 'rules.yaml': 'brand: "A&B {{body}}"' });
    expect(named.html).not.toContain('<img');
    expect(named.html).toContain('>A&amp;B &#123;&#123;body}}<');
    expect(named.files).not.toContain(bundledFile('logo.svg'));

    const unsure = await lookOf(folder, { 'a.png': png(4, 4), 'team.png': png(4, 4), 'logo.eps': '%!PS' });
    expect(unsure.html).not.toContain('<img');
    expect(unsure.warnings).toEqual([
      { code: 'kit.no-logo', message: expect.stringContaining('logo.eps, a.png, team.png') },
    ]);
  });

  test.for([
    [['Acme.png', 'Acme.svg', 'Acme-white.svg'], 'Acme.svg'],
    [['logos/white.svg', 'logos/colour.png', 'office.jpg'], 'logos/colour.png'],
    [['logo-icon.svg', 'Acme_Logo_RGB.png'], 'Acme_Logo_RGB.png'],
    [['watermark.png'], undefined],
  ] as const)('the logo among %s is %s', ([paths, logo]) => {
    expect(logoAmong([...paths])).toBe(logo);
  });

  test("a kit's own layout keeps its colour, and is held to the same fonts", async ({ folder }) => {
    const { last, codes, html } = await lookOf(folder, {
      'logo.svg': LOGO,
      'templates/layout.css': ':root { --accent: #7a1f5c } .document { font-family: Georgia }',
    });

    expect([last('accent'), codes]).toEqual(['#7a1f5c', ['kit.font-missing']]);
    expect(html).not.toContain('Georgia');
  });

  test('a guide with no colour does not leave our blue in silence', async ({ folder }) => {
    expect((await lookOf(folder, { 'guide.md': 'Our colour is Pantone 186.' })).codes).toEqual(['kit.no-colour']);
  });

  test('a guide that cannot be read stops no document', async ({ folder }) => {
    const { codes, last } = await lookOf(folder, { 'BRAND.md': Buffer.from('Café', 'latin1'), 'logo.svg': LOGO });

    expect([codes, last('accent')]).toEqual([['kit.left-out'], '#0a7d55']);
  });

  test('a font with no file is the same in the preview and the PDF, with a notice', async ({ folder }) => {
    const { html, warnings, last } = await lookOf(folder, {
      'brand.css': ':root { --font-body: Georgia, serif; --title: Didot } h2 { font-family: var(--title), serif }',
    });

    expect(last('font-body')).toBe('"Inter"');
    expect(html).toContain('h2 { font-family: "Inter", "Inter Extended" }');
    expect(warnings.map(({ message }) => /the font (\w+)/.exec(message)?.[1])).toEqual(['Georgia', 'Didot']);
  });

  test.for([
    ['brand.css', `:root { --font-heading: "${FAMILY}", serif }`, 'font-heading'],
    ['guide.md', `Primary: #7a1f5c\n\nHeadlines are set in ${FAMILY}.`, 'font-heading'],
    ['notes.doc', '', 'font-body'],
  ])('a font file needs no @font-face beside %s', async ([name, contents, role], { folder }) => {
    const { html, last, codes } = await lookOf(folder, { [name!]: contents!, 'Fonts/static/h.ttf': ownFont() });

    expect([last(role!), codes]).toEqual([`"${FAMILY}"`, []]);
    expect(html).toContain(`@font-face{font-family:"${FAMILY}"`);
    expect(Buffer.from((await studio.pdf(MEMO, callerOf(folder))).bytes).includes('HarbourlyText')).toBe(true);
  });
});

describe('frame_brand_setup', () => {
  test('writes a kit that agrees with itself, and puts it to use', async ({ call, client, folder }) => {
    write(folder, 'Our mark.svg', LOGO);
    write(folder, 'type/h.ttf', ownFont());

    const made = await call('frame_brand_setup', {
      name: 'Acme Inc.',
      logo_path: 'Our mark.svg',
      font_paths: ['type'],
      avoid: ['no', 'going forward'],
    });

    expect(made).toMatchObject({
      in_use: true,
      accent: '#0a7d55',
      other_colours: ['#e8590c', '#222222'],
      text_font: FAMILY,
    });
    expect(await call('frame_brand_tokens_check')).toMatchObject({
      in_sync: true,
      css_path: join(made.folder, 'brand.css'),
    });
    const { findings } = await call('frame_brand_lint', { text: 'Going forward, use Acme Trust.', mode: 'strict' });
    expect(findings.map(({ rule }: { rule: string }) => rule)).toEqual(['words-to-avoid', 'restricted-name']);
    const preview = await call('frame_pdf_preview_html', MEMO);
    expect([preview.warnings, preview.files]).toEqual([[], expect.arrayContaining([join(made.folder, 'logo.svg')])]);
    const listed = (await client.listTools()).tools.find(({ name }) => name === 'frame_brand_setup');
    expect(JSON.stringify(listed).length).toBeLessThanOrEqual(700);
  });

  test('keeps the earlier kit, and its other choices and rules if the company is the same', async ({
    call,
    folder,
  }) => {
    write(folder, 'logo.svg', LOGO);
    const first = await call('frame_brand_setup', { name: 'Acme', logo_path: 'logo.svg', avoid: ['synergize'] });
    write(first.folder, 'rules-strict.yaml', 'terms: [guaranteed]');
    const css = readFileSync(join(first.folder, 'brand.css'), 'utf8');

    const second = await call('frame_brand_setup', { name: 'Acme', accent: 'AA0000' });
    expect(second).toMatchObject({
      accent: '#aa0000',
      has_logo: true,
      avoid: ['synergize'],
      earlier_kit: first.folder,
    });
    expect(readdirSync(second.folder)).toContain('rules-strict.yaml');
    expect(readFileSync(join(first.folder, 'brand.css'), 'utf8')).toBe(css);

    const other = await call('frame_brand_setup', { name: 'Borealis' });
    expect(other).toMatchObject({
      has_logo: false,
      avoid: [],
      notes: expect.arrayContaining([expect.stringContaining('do not carry over')]),
    });
  });

  test("says when the client's own setting overrides it", async ({ connect, folder }) => {
    const own = await connect({ FRAME_BRAND_DIR: join(folder, 'gone') });

    const made = await own.call('frame_brand_setup', { name: 'Acme', accent: 'teal' });

    expect([made.in_use, made.notes[0]]).toEqual([false, expect.stringContaining('sets FRAME_BRAND_DIR itself')]);
    expect(own.host.savedSettings.read().FRAME_BRAND_DIR).toBe(made.folder);
  });

  test('bad input changes nothing', async ({ fail, folder, host }) => {
    write(folder, 'font.zip', 'PK');
    write(folder, 'logo.png', 'not a picture');
    for (const [input, code] of [
      [{ accent: 'Pantone 186' }, 'brand.colour-invalid'],
      [{ logo_path: 'logo.png' }, 'brand.logo-invalid'],
      [{ font_paths: ['font.zip'] }, 'brand.font-invalid'],
      [{ guide_path: 'gone.md' }, 'file.missing'],
      [{ name: ' ' }, 'arguments.invalid'],
    ] as const) {
      expect((await fail('frame_brand_setup', { name: 'Acme', ...input })).code).toBe(code);
    }
    expect(host.savedSettings.read()).toEqual({});
  });

  test('any name, colour, words and guide give a kit that passes doctor', async ({ folder }) => {
    const guide_path = write(
      folder,
      'g.md',
      '## Colours\n\n- Text: #101820\n- Dark Rosé: #aa3355\n- Sand (light): #f2e8d5',
    );
    const words = fc
      .oneof(
        fc.constantFrom('#ff0000', '- a: b', '*x', 'null', '"', '| a |'),
        fc.string({ unit: 'grapheme', minLength: 1 }),
      )
      .filter((text) => /\S/.test(text));
    const accents = fc.nat(0xffffff).map((value) => `#${value.toString(16).padStart(6, '0')}`);
    await fc.assert(
      fc.asyncProperty(words, accents, fc.array(words, { maxLength: 3 }), (name, accent, avoid) =>
        withNewKit({ name, accent, avoid, guide_path }, folder, {}, async (kit) => {
          const checks = await brandChecks(studio, callerOf(kit));
          expect(checks.filter(({ status, detail }) => status !== 'ok' || detail.includes('Not used'))).toEqual([]);
          expect(checks).toHaveLength(3);
        }),
      ),
      { seed: 7, numRuns: 15 },
    );
  });
});

test('setup says when a logo has lettering that a PDF would set in another font', async ({ call, folder }) => {
  const logo_path = write(
    folder,
    'logo.svg',
    LOGO.replace('</svg>', '<text y="20" font-family="Georgia">Acme</text></svg>'),
  );
  expect((await call('frame_brand_setup', { name: 'Acme', logo_path })).notes).toEqual([
    expect.stringContaining('as outlines'),
  ]);
});
