// A browser can draw any font that is installed, and the PDF engine only those that it is given. So that the two
// agree, the CSS of a document names no font without a file.
import { list } from 'postcss';
import type { Warning } from '../document/draft.ts';
import { BASE_THEME } from '../tokens/token.ts';
import { type FontFile, facesOf, isSameFamily, readFontFiles } from './font-files.ts';
import type { Face, Given, Guide, Materials, Sheet } from './materials.ts';

const VARIABLES = {
  'font-body':
    /^--(?:\w+-)?(?:font(?:-family)?(?:-(?:body|sans|base|primary|text|brand))?|(?:body|text|base|primary|brand)-font(?:-family)?)$/,
  'font-heading':
    /^--(?:\w+-)?(?:font(?:-family)?-(?:headings?|display|title)|(?:headings?|display|title)-font(?:-family)?)$/,
  'font-code': /^--font-code$/,
};
/** These ask for no font in particular. */
const ANY_FONT = /^(?:sans-serif|monospace|system-ui|ui-[\w-]+|-apple-system|inherit|initial|unset)$/i;
const HEADINGS = /heading|headline|title|display|titre/i;
const FONT_LINE =
  /^.{0,30}\b(?:[Ff]ont|[Tt]ypeface|[Pp]olice)s?\W{0,3}:[\s*_`"]*(\p{Lu}[\p{L}\d]*(?: [\p{Lu}\d][\p{L}\d]*){0,3})/gmu;

type Fonts = { fonts: Map<string, Given>; faces: Face[]; warnings: Warning[] };

const familiesIn = (stack: string): string[] => list.comma(stack).map((name) => name.replace(/["']/g, ''));

function namedInStylesheet({ path: file, root, tokens, isApplied }: Sheet): [string, Given][] {
  const named: [string, Given][] = [];
  const variables = tokens
    .all()
    .filter(({ theme, resolved = '' }) => theme === BASE_THEME && /^["'\p{L}-]/u.test(resolved));
  for (const [role, pattern] of Object.entries(VARIABLES)) {
    const token =
      variables.find(({ name }) => name === `--${role}`) ?? variables.find(({ name }) => pattern.test(name));
    if (token?.resolved) named.push([role, { value: token.resolved, file, as: token.name }]);
  }
  // Where the sheet is applied, a rule for h1 is meant for that heading alone.
  root.walkRules(isApplied ? /^(?:html|body)\s*(?:,|$)/ : /^(?:html|body|h1)\s*(?:,|$)/, ({ selector, nodes }) => {
    const role = selector.startsWith('h1') ? 'font-heading' : 'font-body';
    for (const node of nodes) {
      if (node.type === 'decl' && node.prop === 'font-family')
        named.push([role, { value: tokens.fill(node.value), file, as: selector }]);
    }
  });
  return named;
}

/** A family that has files counts wherever the guide mentions it. Any other must follow a label such as "Font:". */
export function namedInGuide({ path: file, text }: Guide, files: FontFile[]): [string, Given][] {
  const roleIn = (words: string): string => (HEADINGS.test(words) ? 'font-heading' : 'font-body');
  const families = [...new Set(files.map(({ family }) => family))].sort((a, b) => b.length - a.length);
  const mentioned = text.split(/\n|[.;,] | and /).flatMap((clause): [string, Given][] => {
    const value = families.find((family) => clause.includes(family));
    return value ? [[roleIn(clause.replace(value, '')), { value, file }]] : [];
  });
  const labelled = [...text.matchAll(FONT_LINE)];
  return [
    ...mentioned,
    ...labelled.map(([line, value = '']): [string, Given] => [roleIn(line.replace(value, '')), { value, file }]),
  ];
}

/** The layout's fonts by role, and the faces that they need. It also rewrites each `font-family` of an applied stylesheet. */
export async function fontsOf({ sheets, guide, fontFiles, faces: declared }: Materials): Promise<Fonts> {
  const files = await readFontFiles(...fontFiles.filter((path) => !declared.some((face) => face.path === path)));
  const faces: Face[] = [];
  const missing = new Map<string, string>();
  function withFiles(stack: string, file: string): string[] {
    const families = familiesIn(stack);
    const kept = families.filter((family) => {
      const isKnown = (): boolean => [...declared, ...faces].some((face) => isSameFamily(face.family, family));
      if (!isKnown()) faces.push(...facesOf(family, files));
      return isKnown();
    });
    const [first] = families;
    if (first && first !== kept[0] && !ANY_FONT.test(first)) missing.set(first, file);
    return kept.map((family) => `"${family}"`);
  }

  let named = sheets.flatMap(namedInStylesheet).filter(([, { value }]) => value);
  if (named.length === 0 && guide) named = namedInGuide(guide, files);
  const lone = files.filter(({ isForOtherScripts }) => !isForOtherScripts);
  if (
    named.length === 0 &&
    !sheets.some(({ isApplied }) => isApplied) &&
    lone[0] &&
    lone.every(({ family }) => family === lone[0]?.family)
  )
    named = [['font-body', { value: lone[0].family, file: lone[0].path }]];

  const fonts = new Map<string, Given>();
  for (const [role, given] of named) {
    if (!fonts.has(role)) fonts.set(role, { ...given, value: withFiles(given.value, given.file).join(', ') });
  }
  for (const stylesheet of sheets.filter(({ isApplied }) => isApplied)) {
    stylesheet.root.walkDecls('font-family', (declaration) => {
      const stack = stylesheet.tokens.fill(declaration.value);
      if (!stack || /^inherit$/i.test(stack)) return;
      const ours = /monospace/i.test(stack) ? '"JetBrains Mono"' : '"Inter", "Inter Extended"';
      declaration.value = [...withFiles(stack, stylesheet.path), ours].join(', ');
    });
  }
  const warnings = [...missing].map(([family, file]) => ({
    code: 'kit.font-missing',
    message: `${file} names the font ${family.slice(0, 100)}, but the kit has no file for it, so another stands in. Add its files to the kit's fonts folder.`,
  }));
  return { fonts, faces, warnings };
}
