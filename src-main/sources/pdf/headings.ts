import { type Bookmark, BULLET, type Paragraph } from './shapes.ts';

const MAX_LENGTH = 200;

/** Without numbering, which an outline often leaves out. */
const keyOf = (page: number, text: string): string =>
  `${page} ${text.toLowerCase().replace(/^[\d. ]+(?=\p{L})|[^\p{L}\p{N}]/gu, '')}`;

/** Sets `level`: from the tag tree if that has headings, or else from the outline and then the size and weight of type. */
export function markHeadings(paragraphs: Paragraph[], outline: Bookmark[], bodySize: number): void {
  if (paragraphs.some(({ tag }) => tag?.heading)) {
    for (const paragraph of paragraphs) paragraph.level = paragraph.tag?.heading;
    // Word processors tag a document's title as a plain paragraph.
    const [top] = paragraphs;
    if (top && top.size >= bodySize * 1.5 && top.text.length <= MAX_LENGTH) top.level ??= 1;
    return;
  }
  const short = paragraphs.filter(({ text }) => text.length <= MAX_LENGTH && /\p{L}/u.test(text) && !BULLET.test(text));
  const listed = new Map(outline.map(({ page, title, level }) => [keyOf(page, title), level]));
  const levelOfSize = new Map<number, number>();
  for (const paragraph of short) {
    const key = keyOf(paragraph.page, paragraph.text);
    paragraph.level = listed.get(key);
    listed.delete(key);
    if (paragraph.level && !levelOfSize.has(paragraph.size)) levelOfSize.set(paragraph.size, paragraph.level);
  }
  const standsOut = ({ size, bold, text }: Paragraph): boolean =>
    size >= bodySize * 1.14 || (bold && size >= bodySize && text.length <= 80 && !/[.,;:]$/.test(text));
  const prominent = short.filter(standsOut);
  let level = 0;
  for (const size of [...new Set(prominent.map(({ size }) => size))].sort((a, b) => b - a)) {
    level = levelOfSize.get(size) ?? level + 1;
    levelOfSize.set(size, level);
  }
  for (const paragraph of prominent) paragraph.level ??= levelOfSize.get(paragraph.size);
}
