// The engine says nothing of its layout, but writes these parts of a PDF uncompressed.
const POINTS_PER_PIXEL = 0.75;

const bufferOf = (pdf: Uint8Array): Buffer => Buffer.from(pdf.buffer, pdf.byteOffset, pdf.length);

export function pageCount(pdf: Uint8Array): number {
  const marker = 'obj\n<</Type/Pages/Count ';
  const at = bufferOf(pdf).indexOf(marker) + marker.length;
  return Number.parseInt(bufferOf(pdf).toString('latin1', at, at + 8), 10);
}

/** Where each link within the document leads, in order: a page from 0, and pixels up from its lower edge. */
export function linkTargets(pdf: Uint8Array): { page: number; up: number }[] {
  const text = bufferOf(pdf).toString('latin1');
  const pages = /\/Type\/Pages\/Count \d+\/Kids\[(.*?)\]/.exec(text)?.[1]?.match(/\d+(?= 0 R)/g) ?? [];
  const targets = new Map(
    [...text.matchAll(/(\d+) 0 obj\n\[(\d+) 0 R\/XYZ \S+ (\S+)/g)].map(([, id, page = '', y]) => [
      id,
      { page: pages.indexOf(page as never), up: Number(y) / POINTS_PER_PIXEL },
    ]),
  );
  return [...text.matchAll(/\/Subtype\/Link\/[^\n]*?\/Dest (\d+) 0 R/g)].flatMap(([, id]) => targets.get(id) ?? []);
}
