/** A text up to this long is one note, and is found and shown whole. */
export const MAX_CHUNK_LENGTH = 1_000;

/** A longer one is cut finer, because one vector of much text loses the single facts in it. */
const PASSAGE_LENGTH = 600;

// The best place to cut comes first.
const BREAKS = [/\n\s*\n/g, /[.!?]["')\]]?\s|[。！？؟।]|\n/g, /[,;:、，]\s?/g, /\s/g];

function cutPoint(window: string, earliest: number): number {
  for (const pattern of BREAKS) {
    const last = [...window.slice(earliest).matchAll(pattern)].at(-1);
    if (last) return earliest + last.index + last[0].length;
  }
  return /[\ud800-\udbff]$/.test(window) ? window.length - 1 : window.length;
}

/** Exact pieces of the text, in order, cut between paragraphs or sentences where there are any. Never none. */
export const splitIntoChunks = (text: string): string[] =>
  text.length <= MAX_CHUNK_LENGTH ? [text] : cutIntoPieces(text, PASSAGE_LENGTH);

export function cutIntoPieces(text: string, longest: number): string[] {
  const chunks: string[] = [];
  let start = 0;
  while (text.length - start > longest) {
    // Even sizes, so that the last piece is not a few words without their context.
    const size = Math.min(longest, Math.ceil((text.length - start) * 0.65));
    const end = start + cutPoint(text.slice(start, start + size), size >> 1);
    chunks.push(text.slice(start, end));
    start = end;
  }
  const filled = [...chunks, text.slice(start)].map((chunk) => chunk.trim()).filter(Boolean);
  return filled.length > 0 ? filled : [''];
}
