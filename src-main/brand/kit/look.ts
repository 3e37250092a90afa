import { parse } from 'postcss';
import { expectedError } from '../../base/errors.ts';
import { readTextFile } from '../../base/files.ts';
import type { Warning } from '../document/draft.ts';
import { MAX_KIT_FILE_BYTES } from '../kit.ts';
import { CssTokens } from '../tokens/css.ts';
import { guideTokens } from '../tokens/guide.ts';
import { coloursOf } from './colours.ts';
import { fontsOf } from './fonts.ts';
import type { Face, Given, Guide, Materials } from './materials.ts';

type KitFiles = Omit<Materials, 'sheets' | 'guide'> & {
  sheets: { path: string; css: string; isApplied: boolean }[];
  guide?: string;
};

/** `given` is keyed by the layout's variables, without their dashes. */
type Look = { css: string; faces: Face[]; given: Record<string, Given>; warnings: Warning[] };

/** For a role whose font has no file. */
const STAND_INS: Record<string, string> = {
  'font-body': '"Inter"',
  'font-heading': 'var(--font-body)',
  'font-code': '"JetBrains Mono"',
};

const NO_COLOUR = {
  code: 'kit.no-colour',
  message:
    'The kit gives no main colour, so documents use the built-in blue. Name one in the guide, as in "Primary: #0a7d55".',
};

export async function readGuide(path: string): Promise<Guide> {
  const text = await readTextFile(path, MAX_KIT_FILE_BYTES);
  return { path, text, tokens: (await guideTokens(text, path)).tokens };
}

/** Documents can do without the guide. */
async function guideIfSound(path?: string): Promise<{ guide?: Guide; unread?: Warning }> {
  try {
    return path ? { guide: await readGuide(path) } : {};
  } catch (error) {
    const known = expectedError(error);
    if (!known) throw error;
    return { unread: { code: 'kit.left-out', message: `The guide was not read. ${known.message} ${known.fix}` } };
  }
}

/** The team's CSS that applies, and then the variables that give our layout its colours and fonts, whatever it calls them. */
export async function lookOf(files: KitFiles): Promise<Look> {
  const sheets = files.sheets.map(({ css, ...sheet }) => {
    const root = parse(css);
    return { ...sheet, root, tokens: new CssTokens(root) };
  });
  const { guide, unread } = await guideIfSound(files.guide);
  const materials = { ...files, sheets, guide };
  const colours = await coloursOf(materials);
  const { fonts, faces, warnings } = await fontsOf(materials);
  const accent = colours.get('accent');
  if (unread && !sheets.some(({ path }) => path === accent?.file)) warnings.push(unread);
  if (!accent && (files.logo || guide)) warnings.push(NO_COLOUR);

  const given = [...colours, ...fonts];
  const applied = sheets.toReversed().flatMap(({ root, isApplied }) => (isApplied ? root.toString() : []));
  const variables = given.map(([role, { value }]) => `--${role}:${value || STAND_INS[role]};`).join('');
  return {
    css: [...applied, `:root{${variables}}`].join('\n'),
    faces,
    given: Object.fromEntries(given.filter(([, { value }]) => value)),
    warnings,
  };
}
