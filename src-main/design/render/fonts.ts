import { readFileSync } from 'node:fs';
import { packagePath } from '../../base/paths.ts';

export const FONT_FAMILY = 'Inter';

/** The upright faces that ship with us, which measure every text and draw it in a PNG. */
export const readFontFiles = (): Buffer[] =>
  ['Regular', 'SemiBold'].map((face) =>
    readFileSync(packagePath('assets', 'brand', 'fonts', `InterExtended-${face}.ttf`)),
  );

/** A family of the brand kit. A variable font's file has a range of weights. */
export type Typeface = { family: string; files: { path: string; weights: [least: number, most: number] }[] };

export type BrandFonts = { text?: Typeface; heading?: Typeface };

/** resvg reads no WOFF file, and draws a variable font at one weight, which may be its thinnest. */
export const isDrawable = ({ family, files }: Typeface): boolean =>
  family !== FONT_FAMILY &&
  files.length > 0 &&
  files.every(({ path, weights: [least, most] }) => least === most && !/\.woff$/i.test(path));
