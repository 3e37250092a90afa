import type { Studio } from './studio.ts';

/** Bytes. Clients refuse a result of over 1 MB, and base64 adds a third. */
const IMAGE_BUDGET = 700_000;
const PAGE_SCALES = [1.25, 0.9, 0.5];

/** As many of the pages as a reply holds. One with a photograph is drawn smaller until it fits. */
export async function pageImages(
  studio: Studio,
  pdf: Uint8Array,
  pages: number[],
  signal?: AbortSignal,
): Promise<Uint8Array[]> {
  const images: Uint8Array[] = [];
  let room = IMAGE_BUDGET;
  for (const page of pages) {
    let png: Uint8Array | undefined;
    for (const scale of PAGE_SCALES) {
      if (!png || png.length > room)
        png = (await studio.pictures(pdf, { first: page, count: 1, scale }, signal))[0]?.png;
    }
    if (!png || png.length > room) break;
    room -= png.length;
    images.push(png);
  }
  return images;
}
