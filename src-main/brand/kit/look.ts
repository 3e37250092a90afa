import { parse } from 'postcss';
import { expectedError } from '../../base/errors.ts';
import { readTextFile } from '../../base/files.ts';
import type { Warning } from '../document/draft.ts';
import { MAX_KIT_FILE_BYTES } from '../kit.ts';
import { CssTokens } from '../tokens/css.ts';
import { coloursOf } from './colours.ts';
import { isApplied } from './discovery.ts';
import { fontsOf } from './fonts.ts';
import type { Face, Given, Materials } from './materials.ts';

/** A path is empty where the kit has no such file. */
type KitFiles = { stylesheet: string; css: string; guide: string; logo: string; fontFiles: string[]; faces: Face[] };

/** `given` is keyed by the layout's variables, without their dashes. */
export type Look = { css: string; faces: Face[]; given: Record<string, Given>; warnings: Warning[] };

/** For a role whose font has no file. */
const STAND_INS: Record<string, string> = {
  'font-body': '"Inter"',
  'font-heading': 'var(--font-body)',
  'font-code': '"JetBrains Mono"',
};

/** The CSS that gives our layout a team's colours and fonts, whatever its files call them. */
export async function lookOf(files: KitFiles): Promise<Look> {
  const root = parse(files.css);
  const materials: Materials = { ...files, stylesheet: undefined, guide: undefined };
  if (files.stylesheet)
    materials.stylesheet = {
      path: files.stylesheet,
      root,
      tokens: new CssTokens(root),
      isApplied: isApplied(files.stylesheet),
    };
  const warnings: Warning[] = [];
  const colours = await (async () => {
    if (files.guide) materials.guide = { path: files.guide, text: await readTextFile(files.guide, MAX_KIT_FILE_BYTES) };
    return coloursOf(materials);
  })().catch((error: unknown) => {
    // Documents can do without the guide.
    const { message, fix } = expectedError(error) ?? {};
    if (!message) throw error;
    warnings.push({ code: 'kit.left-out', message: `The guide was not read. ${message} ${fix}` });
    return coloursOf({ ...materials, guide: undefined });
  });
  if (!colours.has('accent') && files.logo) {
    const message =
      'The kit gives no main colour, so documents use the built-in blue. Name one in the guide, as in "Primary: #0a7d55".';
    warnings.push({ code: 'kit.no-colour', message });
  }
  const { fonts, faces, warnings: fontWarnings } = await fontsOf(materials);
  const given = [...colours, ...fonts];
  const variables = given.map(([role, { value }]) => `--${role}:${value || STAND_INS[role]};`).join('');
  return {
    css: `${materials.stylesheet?.isApplied ? root.toString() : ''}\n:root{${variables}}`,
    faces,
    given: Object.fromEntries(given.filter(([, { value }]) => value)),
    warnings: [...warnings, ...fontWarnings],
  };
}
