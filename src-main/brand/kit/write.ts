// A brand as an ordinary kit, which its owners may go on to edit by hand.
import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import type { Kit } from '../kit.ts';
import { slugOf } from '../markdown.ts';
import { REFERENCE_FOLDER } from './account.ts';
import type { Brand } from './brand-choices.ts';
import type { Face } from './materials.ts';
import { withBrandRules } from './own-rules.ts';

const USES: Record<string, string> = {
  accent: 'Banners, rules, links and charts',
  tint: 'Behind a call-out',
  ink: 'Text and headings',
  muted: 'Labels, notes and footers',
  surface: 'Behind code and table headings',
  line: 'Table rules and dividers',
  danger: 'Something that needs fixing',
};

type Row = { label: string; variable: string; hex: string; use: string };

const plain = (text: string): string => text.replace(/[\\`*_[\]<>|#&~$]/g, '\\$&');

/** The guide and the stylesheet are both written from this, which is why they agree. */
function paletteOf({ colours, furtherColours }: Brand): Row[] {
  const rows = [
    ...Object.entries(colours).map(([role, hex]) => ({
      label: role.replace(/^./, (first) => first.toUpperCase()),
      variable: `--${role}`,
      hex,
      use: USES[role] ?? '',
    })),
    ...furtherColours.map(({ name, hex }) => {
      const slug = slugOf(name.normalize('NFD').replace(/\p{M}/gu, '')).replace(/[^\w-]/g, '');
      return {
        label: slug || hex.slice(1),
        variable: `--palette-${slug || hex.slice(1)}`,
        hex,
        use: 'From your own guide',
      };
    }),
  ];
  return [...new Map(rows.map((row) => [row.variable, row])).values()];
}

const fontFileOf = ({ path, family = '', weight = '', style }: Face): string =>
  `fonts/${slugOf(`${family} ${weight} ${style === 'italic' ? style : ''}`)}${extname(path).toLowerCase()}`;

function stylesheetOf(brand: Brand): string {
  const fonts = brand.families.map((family, index) => `  --font-${index === 0 ? 'body' : 'heading'}: "${family}";`);
  const faces = brand.faces.map(
    (face) =>
      `@font-face { font-family: "${face.family}"; font-weight: ${face.weight}; font-style: ${face.style}; src: url("${fontFileOf(face)}"); }`,
  );
  const colours = paletteOf(brand).map(({ variable, hex }) => `  ${variable}: ${hex};`);
  return [
    '/* BRAND.md § 1 lists the same colours. Change both together. */',
    ':root {',
    ...colours,
    ...fonts,
    '}',
    ...faces,
    '',
  ].join('\n');
}

function guideOf(brand: Brand): string {
  const [text = 'Inter', headings = text] = brand.families;
  const rows = paletteOf(brand).map(
    ({ label, variable, hex, use }) => `| ${plain(label)} | \`${variable}\` | \`${hex}\` | ${use} |`,
  );
  const sections = [
    `# ${plain(brand.name)} brand guide`,
    brand.guide && `The full guide is in the \`${REFERENCE_FOLDER}\` folder.`,
    ['## 1. Palette\n', '| Colour | Variable | Hex | Use |', '| --- | --- | --- | --- |', ...rows].join('\n'),
    `## 2. Type\n\nText is ${plain(text)}. Headings are ${plain(headings)}.`,
    brand.avoid.length > 0 &&
      `## 3. Words to avoid\n\n\`rules.yaml\` has the list that is checked.\n\n${brand.avoid.map((words) => `- Avoid "${plain(words)}".`).join('\n')}`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

/** Fills an empty folder. The rules and templates of `earlier`, a kit of the same company, come along. */
export async function writeKit(brand: Brand, folder: string, earlier?: Kit): Promise<void> {
  async function put(name: string, contents: string | Buffer): Promise<void> {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), contents);
  }
  await put('BRAND.md', guideOf(brand));
  await put('brand.css', stylesheetOf(brand));
  await put('rules.yaml', await withBrandRules(brand, earlier));
  if (brand.logo) await put(`logo${extname(brand.logo).toLowerCase()}`, await readFile(brand.logo));
  if (brand.guide) await put(join(REFERENCE_FOLDER, basename(brand.guide)), await readFile(brand.guide));
  for (const face of brand.faces) await put(fontFileOf(face), await readFile(face.path));
  for (const path of ['rules-strict.yaml', 'rules-strict.yml', 'templates'].flatMap(
    (name) => earlier?.own(name) ?? [],
  )) {
    await cp(path, join(folder, basename(path)), { recursive: true, dereference: true });
  }
}
