import { parse } from 'postcss';
import { parseColour } from '../tokens/colour.ts';
import { CssTokens } from '../tokens/css.ts';
import { BASE_THEME } from '../tokens/token.ts';

const NAMES = ['ink', 'muted', 'accent', 'tint', 'surface', 'line'] as const;

export type Palette = Record<(typeof NAMES)[number], string>;

/** The colours that a document's CSS ends up with, for drawings, which cannot read CSS. */
export function paletteOf(css: string): Palette {
  const tokens = new CssTokens(parse(css));
  const hexOf = (name: string): string =>
    parseColour(tokens.get(`--${name}`, BASE_THEME)?.resolved ?? '')?.hex ?? '#808080';
  return Object.fromEntries(NAMES.map((name) => [name, hexOf(name)])) as Palette;
}
