// Which of a folder's files is the logo, the guide and the stylesheet, going by their names alone.
import { parse } from 'node:path';

export const FONT_FILE = /\.(?:ttf|otf|ttc|woff2?)$/i;
export const PICTURE_FILE = /\.(?:svg|png|jpe?g|webp)$/i;
export const GUIDE_FILE = /\.(?:md|markdown|txt|json|tokens)$/i;
export const LICENCE_FILE = /licen[cs]e|\bofl\b|copyright/i;
export const LOGO_NAME = /logo|wordmark|lockup/i;
export const GUIDE_NAME = /brand|guide|style|design|identit|charte|palette|colou?r|couleur|token/i;
/** Only these are looked into, so that a folder of other work is never searched. */
export const KIT_FOLDER = /logo|image|img|asset|font|police|typeface|css|style|template|guide/i;

const DECORATION = /background|\bbg\b|watermark|photo|pattern|texture|screenshot|banner|cover|signature|favicon/i;
/** Versions for a dark page or a small square. */
const LESSER_LOGO = [
  /white|blanc|revers|invers|negativ|knockout|dark|\bold\b/i,
  /mono|black|noir|gr[ae]y|icon|symbol|stacked|vertical/i,
];
const PICTURE_TYPES = ['.svg', '.png', '.jpg', '.jpeg', '.webp'];

const stemOf = (path: string): string => parse(path).name.toLowerCase().replaceAll('_', '-');

/** The path with the lowest marks, of which the first counts most. Then the nearest, shortest name wins. */
function best(paths: string[], marksOf: (stem: string, type: string) => (number | boolean)[]): string | undefined {
  const marked = paths.toSorted().map((path) => {
    const marks = [...marksOf(stemOf(path), parse(path).ext.toLowerCase()), path.length];
    return { path, marks: marks.map(Number) };
  });
  return marked.sort((a, b) => a.marks.map((mark, at) => mark - (b.marks[at] ?? 0)).find(Boolean) ?? 0)[0]?.path;
}

export const possibleLogos = (paths: string[]): string[] =>
  paths.filter((path) => PICTURE_FILE.test(path) && !DECORATION.test(stemOf(path)));

/** Paths are relative to the kit. Among unrelated pictures, none of which says that it is the logo, none is guessed. */
export function logoAmong(paths: string[]): string | undefined {
  const pictures = possibleLogos(paths);
  const named = pictures.filter((path) => LOGO_NAME.test(path));
  const marksOf = (stem: string, type: string): (number | boolean)[] => [
    stem !== 'logo',
    ...LESSER_LOGO.map((pattern) => pattern.test(stem)),
    PICTURE_TYPES.indexOf(type),
  ];
  if (named.length > 0) return best(named, marksOf);
  const likeliest = best(pictures, marksOf);
  return likeliest && pictures.every((path) => stemOf(path).startsWith(stemOf(likeliest))) ? likeliest : undefined;
}

export function guideAmong(paths: string[]): string | undefined {
  const texts = paths.filter((path) => GUIDE_FILE.test(path) && !LICENCE_FILE.test(stemOf(path)));
  const named = texts.filter((path) => GUIDE_NAME.test(stemOf(path)));
  const [only, ...others] = texts.filter((path) => !parse(path).dir && /\.md$/i.test(path));
  return best(named, (stem, type) => [type !== '.md', stem !== 'brand']) ?? (others.length === 0 ? only : undefined);
}

export const stylesheetAmong = (paths: string[]): string | undefined =>
  best(
    paths.filter((path) => /\.css$/i.test(path) && !/^(?:templates|fonts)[/\\]/i.test(path)),
    (stem) => [stem !== 'brand', !/brand|token|variable|theme|palette|colou?r/.test(stem)],
  );

/** Any other stylesheet was made for a website, and gives only its colours and fonts. */
export const isApplied = (stylesheet: string): boolean => /(?:[/\\]brand|templates[/\\]layout)\.css$/i.test(stylesheet);
