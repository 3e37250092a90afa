import { readFile, stat } from 'node:fs/promises';
import { unescape as percentDecode } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { imageMeta } from 'image-meta';
import { systemCode } from '../../base/errors.ts';
import { resolveUserPath } from '../../base/paths.ts';
import { attribute } from './html.ts';
import { withoutMetadata } from './metadata.ts';

const MAX_IMAGE_BYTES = 20_000_000;
const MAX_PIXELS = 100_000_000;

/** A data URI with its stored size and EXIF orientation, or the reason why there is none. */
export type Picture = Drawable | { problem: string };
type Drawable = { uri: string; width: number; height: number; orientation: number; path?: string };

const MEDIA_TYPES: Record<string, string> = { png: 'png', jpg: 'jpeg', webp: 'webp', svg: 'svg+xml' };
const LINKED_PICTURE = /<image\b[^<>]*?href\s*=\s*["'](?!\s*data:|#)([^"']{1,200})/;
const EMBEDDED_JPEG = /href\s*=\s*["']data:image\/jpe?g/i;

/** Two leading slashes name a network share on Windows. */
export const isRemote = (reference: string): boolean => /^(?:[a-z][\w+.-]+:|[/\\]{2})/i.test(reference);

const NOT_AN_IMAGE = { problem: 'it is not a PNG, JPEG, WebP or SVG image' };

function pictureOf(file: Buffer, path?: string): Picture {
  try {
    const { type = '', width, height } = imageMeta(file);
    if (!MEDIA_TYPES[type] || !width || !height) return NOT_AN_IMAGE;
    if (type !== 'svg' && width * height > MAX_PIXELS) return { problem: 'it is over the limit of 100 megapixels' };
    const { bytes, orientation } = withoutMetadata(file);
    const linked = type === 'svg' && LINKED_PICTURE.exec(bytes.toString())?.[1];
    if (linked) return { problem: `it links to the picture ${linked}; embed that in the SVG` };
    // The PDF engine would leave it out in silence.
    if (type === 'svg' && EMBEDDED_JPEG.test(bytes.toString()))
      return { problem: 'it holds a JPEG; embed that as a PNG' };
    return {
      uri: `data:image/${MEDIA_TYPES[type]};base64,${bytes.toString('base64')}`,
      width,
      height,
      orientation,
      path,
    };
  } catch {
    return NOT_AN_IMAGE;
  }
}

export async function readPicture(path: string): Promise<Picture> {
  // Checked first, so that a document cannot have any other kind of file opened.
  if (!/\.(?:png|jpe?g|webp|svg)$/i.test(path)) return NOT_AN_IMAGE;
  try {
    const file = await stat(path);
    if (!file.isFile()) return NOT_AN_IMAGE;
    if (file.size > MAX_IMAGE_BYTES) return { problem: 'it is over the limit of 20 MB' };
    return pictureOf(await readFile(path), path);
  } catch (error) {
    return { problem: systemCode(error) === 'ENOENT' ? `there is no file at ${path}` : `${path} cannot be read` };
  }
}

/** The files that a reference may mean, the likelier first. */
export function localPathsOf(reference: string, folder: string): string[] {
  const isFileUrl = /^file:\/\/\/(?![/\\])/i.test(reference) && !/%2f|%5c/i.test(reference);
  const paths = isFileUrl
    ? [fileURLToPath(percentDecode(reference).replaceAll('%', '%25'))]
    : [reference, percentDecode(reference)];
  return paths.some(isRemote) ? [] : [...new Set(paths)].map((path) => resolveUserPath(path, folder));
}

/** An image as a document or stylesheet refers to it. Nothing is ever fetched. */
export async function loadPicture(reference: string, folder: string): Promise<Picture> {
  const [header, base64] = /^data:[^,]*?(;base64)?,/i.exec(reference) ?? [];
  if (header) return pictureOf(Buffer.from(percentDecode(reference.slice(header.length)), base64 ? 'base64' : 'utf8'));
  const paths = localPathsOf(reference, folder);
  if (paths.length === 0) return { problem: 'remote images are never fetched; save it as a local file' };
  let picture: Picture = NOT_AN_IMAGE;
  for (const path of paths) {
    picture = await readPicture(path);
    if ('uri' in picture) break;
  }
  return picture;
}

const MAX_SHOWN_HEIGHT = 720;
const TURNS: Record<number, string> = {
  2: 'scaleX(-1)',
  3: 'rotate(180deg)',
  4: 'scaleY(-1)',
  5: 'scaleX(-1) rotate(90deg)',
  6: 'rotate(90deg)',
  7: 'scaleY(-1) rotate(90deg)',
  8: 'rotate(270deg)',
};

/** Sized and turned upright here, because the engine heeds neither max-width within text nor a camera's orientation. */
export function imageHtml(
  picture: Drawable,
  alt: string,
  room: number,
  wanted: Partial<Record<'width' | 'height', number>> = {},
): string {
  const upright = <Side>(a: Side, b: Side): [Side, Side] => (picture.orientation >= 5 ? [b, a] : [a, b]);
  const [across, down] = upright(picture.width, picture.height);
  const asked = Math.min((wanted.width ?? Infinity) / across, (wanted.height ?? Infinity) / down);
  const scale = Math.min(asked === Infinity ? 1 : asked, room / across, MAX_SHOWN_HEIGHT / down);
  const scaled = (side: number): number => Math.max(1, Math.floor(side * scale));
  const [width, height] = [scaled(picture.width), scaled(picture.height)];
  const image = (style = ''): string =>
    `<img src="${picture.uri}" alt="${attribute(alt)}" style="width:${width}px;height:${height}px;${style}">`;
  const turn = TURNS[picture.orientation];
  if (!turn) return image();
  const [boxWidth, boxHeight] = upright(width, height);
  const centred = `position:absolute;left:${(boxWidth - width) / 2}px;top:${(boxHeight - height) / 2}px`;
  const box = `display:block;position:relative;break-inside:avoid;width:${boxWidth}px;height:${boxHeight}px`;
  return `<span style="${box}">${image(`${centred};transform:${turn}`)}</span>`;
}

const LOGO_TAG = /<img\b[^<>]*\{\{\s*logo\s*\}\}[^<>]*>/g;
const LOGO_HEIGHT = 26;

/** A template's own tag cannot turn a logo that was photographed on its side. */
export const withUprightLogo = (template: string, logo: Picture): string =>
  'uri' in logo && TURNS[logo.orientation]
    ? template.replace(LOGO_TAG, imageHtml(logo, 'Logo', Infinity, { height: LOGO_HEIGHT }))
    : template;
