import { readFile } from 'node:fs/promises';
import { cachedByFiles } from '../file-cache.ts';
import type { Face } from './materials.ts';

/** `isForOtherScripts` marks a font that a team would add for Arabic or Chinese, say, and not as its own. */
export type FontFile = {
  path: string;
  family: string;
  weights: [least: number, most: number];
  style: string;
  isNarrow: boolean;
  isForOtherScripts: boolean;
};

const OTHER_SCRIPTS = [...'اאकก中あ한😀'];
/** The layout's bold is 600, and most families have 700. */
const WEIGHTS_USED = [400, 640];

/** Undefined for a file that holds no font. */
export async function readFontFile(path: string): Promise<FontFile | undefined> {
  const [{ create }, bytes] = await Promise.all([import('fontkit'), readFile(path)]);
  try {
    const opened = create(bytes);
    const font = 'fonts' in opened ? opened.fonts[0] : opened;
    if (!font) return undefined;
    const has = (character: string): boolean => font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0);
    const { usWeightClass, usWidthClass, fsSelection } = font['OS/2'];
    const { min = usWeightClass, max = usWeightClass } = font.variationAxes.wght ?? {};
    return {
      path,
      // The name goes into CSS.
      family: (font.getName('preferredFamily', 'en') ?? font.familyName).replace(/[^\p{L}\p{N} ._-]/gu, ''),
      weights: [min, max],
      style: fsSelection.italic || font.italicAngle !== 0 ? 'italic' : 'normal',
      isNarrow: usWidthClass < 5,
      isForOtherScripts: !has('a') || OTHER_SCRIPTS.some(has),
    };
  } catch {
    return undefined;
  }
}

export const readFontFiles = cachedByFiles(async (...paths: string[]): Promise<FontFile[]> => {
  const fonts: (FontFile | undefined)[] = [];
  for (const path of paths) fonts.push(await readFontFile(path));
  return fonts.filter((font) => font !== undefined);
});

export const isSameFamily = (a = '', b = ''): boolean => a.toLowerCase() === b.toLowerCase();

/** Of a family's files, those that documents use: regular and bold, upright and italic. */
export function facesOf(family: string, fonts: FontFile[]): Face[] {
  const chosen = ['normal', 'italic'].flatMap((style) =>
    WEIGHTS_USED.flatMap((wanted) => {
      const misfit = ({ weights: [least, most], isNarrow }: FontFile): number =>
        Math.max(least - wanted, wanted - most, 0) + (isNarrow ? 1_000 : 0) + (least === most ? 0 : 70);
      const files = fonts.filter((font) => isSameFamily(font.family, family) && font.style === style);
      return files.sort((a, b) => misfit(a) - misfit(b)).slice(0, 1);
    }),
  );
  return [...new Set(chosen)].map(({ path, weights, style }) => ({
    path,
    family,
    weight: [...new Set(weights)].join(' '),
    style,
  }));
}
