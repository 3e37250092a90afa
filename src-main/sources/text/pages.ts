import type { Draft, PageStart } from '../shapes.ts';

/** `joiner` is what separates it from the piece before, if that is not an empty line. */
export type Piece = { page: number; text: string; joiner?: string };

export function paged(pieces: Piece[]): Draft {
  let text = '';
  const pages: PageStart[] = [];
  for (const piece of pieces) {
    if (!piece.text) continue;
    if (text) text += piece.joiner ?? '\n\n';
    if (pages.at(-1)?.page !== piece.page) pages.push({ page: piece.page, start: text.length });
    text += piece.text;
  }
  return { text, pages };
}
