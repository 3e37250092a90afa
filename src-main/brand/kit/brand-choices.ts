// What a person says about their brand, checked and completed, before any file is written.
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { AppError } from '../../base/errors.ts';
import { readPicture } from '../document/images.ts';
import { parseColour } from '../tokens/colour.ts';
import { firstVivid, isPale, type Named, paperColours, rolesIn, tintOf } from '../tokens/roles.ts';
import { FONT_FILE, GUIDE_FILE } from './discovery.ts';
import { type FontFile, facesOf, readFontFiles } from './font-files.ts';
import { namedInGuide } from './fonts.ts';
import { logoColours } from './logo-colours.ts';
import { readGuide } from './look.ts';
import type { Face, Guide } from './materials.ts';

const MAX_FONT_FILES = 200;
const MAX_COPIED_BYTES = 50_000_000;
const MAX_FURTHER_COLOURS = 40;
/** For a brand that has given no colour. Ours would pass for a choice. */
const NEUTRAL = '#2b3440';

/** Paths are absolute. */
export type Answers = {
  name: string;
  accent?: string;
  logo_path?: string;
  font_paths?: string[];
  guide_path?: string;
  avoid?: string[];
};

export type Brand = {
  name: string;
  /** By the layout's variables, without their dashes. */
  colours: { accent: string; tint: string } & Record<string, string>;
  /** The rest of the company's palette. */
  furtherColours: Named[];
  logo?: string;
  /** Colours of the logo and the guide that could be the accent. */
  offered: string[];
  /** The first is for text, and the second, if there is one, for headings. */
  families: string[];
  /** Every file given, by its family. */
  fontFiles: { family: string; paths: string[] }[];
  faces: Face[];
  guide?: string;
  avoid: string[];
  notes: string[];
};

function accentOf(written: string): string {
  const colour = parseColour(written.trim().replace(/^(?=[\da-f]{6}$)/i, '#'));
  if (colour) return colour.hex.slice(0, 7);
  throw new AppError('brand.colour-invalid', `"${written}" is not a colour.`, 'Write it as hex, such as #0a7d55.');
}

async function requireCopyable(path: string): Promise<void> {
  const file = await stat(path);
  if (file.isFile() && file.size <= MAX_COPIED_BYTES) return;
  throw new AppError('file.not-regular', `${path} is not a file of at most 50 MB.`, 'Choose another.');
}

async function coloursOfLogo(path: string): Promise<string[]> {
  const picture = await readPicture(path);
  if ('uri' in picture) return logoColours(path);
  throw new AppError(
    'brand.logo-invalid',
    `${basename(path)} cannot be the logo: ${picture.problem}.`,
    'Choose an SVG, PNG, JPEG or WebP file.',
  );
}

/** A guide of any other kind, such as a PDF, is only kept. */
async function guideAt(path: string): Promise<Guide | undefined> {
  await requireCopyable(path);
  return GUIDE_FILE.test(path) ? readGuide(path) : undefined;
}

/** A folder stands for the fonts in it. */
async function fontsAt(paths: string[]): Promise<FontFile[]> {
  const fonts: FontFile[] = [];
  for (const path of paths) {
    const inside = (await stat(path)).isDirectory() ? await readdir(path, { recursive: true }) : undefined;
    const files = (inside?.sort().map((name) => join(path, name)) ?? [path]).filter((file) => FONT_FILE.test(file));
    if (files.length > MAX_FONT_FILES)
      throw new AppError('brand.font-invalid', `${path} holds over ${MAX_FONT_FILES} fonts.`, "Name your brand's own.");
    await Promise.all(files.map(requireCopyable));
    const found = await readFontFiles(...files);
    if (found.length === 0) {
      const fix = 'Choose TTF, OTF, WOFF or WOFF2 files. Unzip a download first.';
      throw new AppError('brand.font-invalid', `${basename(path)} holds no font that can be read.`, fix);
    }
    fonts.push(...found);
  }
  return fonts;
}

export async function brandOf({
  name,
  accent: written,
  logo_path,
  font_paths = [],
  guide_path,
  avoid = [],
}: Answers): Promise<Brand> {
  const chosen = written ? accentOf(written) : undefined;
  const fromLogo = logo_path ? await coloursOfLogo(logo_path) : [];
  const guide = guide_path ? await guideAt(guide_path) : undefined;
  const tokens = guide?.tokens ?? [];
  const fonts = await fontsAt(font_paths);

  const { accent: fromGuide = firstVivid(tokens), tint: _, ...roles } = rolesIn(tokens);
  const offered = [...new Set([...(fromGuide ? [fromGuide.hex] : []), ...fromLogo])];
  const accent = chosen ?? offered[0] ?? NEUTRAL;
  const colours = {
    accent,
    tint: tintOf(accent),
    ...Object.fromEntries(Object.entries(roles).map(([role, { hex }]) => [role, hex])),
  };
  const allFamilies = [...new Set(fonts.map(({ family }) => family))];
  const families = allFamilies.slice(0, 2);
  const faces = families.flatMap((family) => facesOf(family, fonts));
  const hasBold = fonts.some(({ family, weights }) => family === families[0] && weights[1] >= 600);
  const namedFonts = (guide ? namedInGuide(guide, fonts) : []).map(([, { value }]) => value);
  const lacking = [...new Set(namedFonts)].filter((family) => ![...families, 'Inter'].includes(family));
  const hasLiveText = logo_path?.toLowerCase().endsWith('.svg') && /<text\b/.test(await readFile(logo_path, 'utf8'));

  const notes = [
    lacking.length > 0 && `The guide names fonts whose files were not given: ${lacking.join(', ')}.`,
    !chosen && offered.length === 0 && 'No colour was given or found, so documents are in dark grey.',
    isPale(accent) &&
      `${accent} is too pale to read as text, so it colours rules and banners, and links are in the text colour.`,
    !logo_path && 'There is no logo, so documents show the name in its place.',
    logo_path && fromLogo.length === 0 && 'No colour could be read from the logo. Check that it shows on a white page.',
    hasLiveText &&
      "The logo's lettering is text, which a PDF may draw in another font. Export it with the text as outlines, or as a PNG.",
    guide_path &&
      tokens.length === 0 &&
      `No colours were read from ${basename(guide_path)}. They are read from Markdown, plain text or JSON.`,
    families[0] && !hasBold && `${families[0]} has no bold file here. Add one for headings and bold text.`,
    allFamilies.length > 2 &&
      `Documents use two fonts at most, so these were left out: ${allFamilies.slice(2).join(', ')}.`,
  ];
  return {
    name: name.replace(/\s+/g, ' ').trim(),
    colours,
    furtherColours: paperColours(tokens)
      .filter(({ hex }) => !Object.values(colours).includes(hex))
      .slice(0, MAX_FURTHER_COLOURS),
    logo: logo_path || undefined,
    offered,
    families,
    fontFiles: allFamilies.map((family) => ({
      family,
      paths: [...new Set(fonts.flatMap((font) => (font.family === family ? font.path : [])))],
    })),
    faces,
    guide: guide_path || undefined,
    avoid: [...new Set(avoid.map((words) => words.replace(/\s+/g, ' ').trim()).filter(Boolean))],
    notes: notes.flatMap((note) => note || []),
  };
}
