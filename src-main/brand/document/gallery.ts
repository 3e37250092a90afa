import type { Data } from 'mdast';
import { escapeHtml } from './html.ts';
import { imageHtml, loadPicture, localPathsOf, type Picture } from './images.ts';
import type { BodyOptions } from './writer.ts';

const MAX_PICTURE_CHARACTERS = 80_000_000;
const PIXELS: Record<string, number> = { in: 96, cm: 37.8, mm: 3.78, pt: 4 / 3 };

function pixelsOf(length: string | undefined, whole: number): number | undefined {
  const [, number, unit = ''] = /^([\d.]+)(%|\w*)$/.exec(length ?? '') ?? [];
  return Number(number) * (unit === '%' ? whole / 100 : (PIXELS[unit] ?? 1)) || undefined;
}

/** A document's pictures, each read once. */
export class Gallery {
  readonly #pictures = new Map<string, Picture>();
  #shownCharacters = 0;

  constructor(private readonly options: Pick<BodyOptions, 'folder' | 'undrawable'>) {}

  async load(urls: string[]): Promise<void> {
    let loaded = 0;
    for (const url of new Set(urls)) {
      if (loaded > MAX_PICTURE_CHARACTERS) break;
      const picture = await loadPicture(url, this.options.folder);
      loaded += 'uri' in picture ? picture.uri.length : 0;
      this.#pictures.set(url, picture);
    }
  }

  get files(): string[] {
    return [...this.#pictures.values()].flatMap((picture) => ('uri' in picture && picture.path) || []);
  }

  get referredTo(): string[] {
    return [...this.#pictures.keys()].flatMap((url) => localPathsOf(url, this.options.folder));
  }

  show(
    url: string,
    alt: string,
    room: number,
    { width, height }: Data = {},
  ): { html: string; name?: string; problem?: string } {
    const picture = this.#pictures.get(url);
    let problem = 'the images together are over the limit of 60 MB';
    if (picture && 'problem' in picture) problem = picture.problem;
    else if (picture && this.options.undrawable.has(picture.uri))
      problem = 'the file is damaged or too large to decode';
    else if (picture && this.#shownCharacters + picture.uri.length <= MAX_PICTURE_CHARACTERS) {
      this.#shownCharacters += picture.uri.length;
      return { html: imageHtml(picture, alt, room, { width: pixelsOf(width, room), height: pixelsOf(height, 720) }) };
    }
    const name = url.slice(0, url.startsWith('data:') ? 30 : 200);
    return {
      html: `<span class="missing">[Image not drawn: ${escapeHtml(alt ? `${alt}, ${name}` : name)}]</span>`,
      name,
      problem,
    };
  }
}
