import { list } from 'postcss';
import type { SettingValues } from '../base/environment.ts';
import { expectedError } from '../base/errors.ts';
import { loadStyles } from './document/styles.ts';
import { stampOf } from './file-cache.ts';
import { type FontFile, facesOf, isSameFamily, readFontFiles } from './kit/font-files.ts';
import { Kit } from './kit.ts';

/** A family under the name that its files give it, with its upright files. */
type Typeface = { family: string; files: FontFile[] };

/** A font that the kit does not set, or has no file for, is missing. */
type Typefaces = { text?: Typeface; heading?: Typeface };

async function typefacesIn(kit: Kit): Promise<Typefaces> {
  const { given, faces } = await loadStyles(kit);
  async function typefaceFor(role: string): Promise<Typeface | undefined> {
    const [name] = list.comma(given[role]?.value.replaceAll('"', '') ?? '');
    const declared = await readFontFiles(
      ...faces.flatMap(({ family, path }) => (family && isSameFamily(family, name) ? path : [])),
    );
    const family = declared[0]?.family;
    if (!family) return undefined;
    const used = facesOf(family, declared).flatMap(({ path, style }) => (style === 'normal' ? path : []));
    return { family, files: declared.filter(({ path }) => used.includes(path)) };
  }
  const text = await typefaceFor('font-body');
  return { text, heading: (await typefaceFor('font-heading')) ?? text };
}

/** The kit's fonts, for designs. A kit that cannot be read has none, so that a design can still be drawn. */
export async function typefacesOf(settings: SettingValues): Promise<Typefaces & { stamp: string }> {
  try {
    const fonts = await typefacesIn(new Kit(settings));
    const paths = [fonts.text, fonts.heading].flatMap((font) => font?.files.map(({ path }) => path) ?? ['']);
    return { ...fonts, stamp: stampOf(paths) };
  } catch (error) {
    if (!expectedError(error)) throw error;
    return { stamp: '' };
  }
}
