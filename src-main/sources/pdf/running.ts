import type { Line } from './shapes.ts';

const MAX_ROWS = 3;

/** The few rows at a page's top (1) or bottom (-1) that stand apart from the rest. */
function edgeOf(lines: Line[], side: 1 | -1): Line[] {
  const inward = lines.toSorted((a, b) => side * (b.y - a.y));
  let [rows, edge] = [1, 0];
  for (const [at, line] of inward.entries()) {
    const gap = Math.abs(line.y - (inward[at + 1]?.y ?? Infinity));
    if (gap > line.size * 1.7) edge = at + 1;
    if (edge || (gap > line.size / 2 && ++rows > MAX_ROWS)) break;
  }
  return inward.slice(0, edge);
}

/** Two lines are the same header if they share a key: the same place and words, but for a number that counts pages. */
function keysOf({ text, y, page }: Line): string[] {
  const counting = Array.from(text.slice(0, 200).matchAll(/\d+/g), ({ 0: digits, index }) =>
    [text.slice(0, index), Number(digits) - page, text.slice(index + digits.length)].join('\0'),
  );
  return [text, ...counting].map((words) => `${Math.round(y / 4)} ${words}`);
}

/** Without running headers, footers and page numbers. Large type is kept: slides repeat their titles. */
export function withoutRunningLines(pages: Line[][], bodySize: number): Line[][] {
  const edges = pages.flatMap((lines) => [...new Set([...edgeOf(lines, 1), ...edgeOf(lines, -1)])]);
  const candidates = edges.filter(({ size, tag }) => size <= bodySize * 1.1 + 1 && !tag?.heading && !tag?.row);
  const pagesWith = new Map<string, Set<number>>();
  for (const line of candidates)
    for (const key of keysOf(line)) pagesWith.set(key, (pagesWith.get(key) ?? new Set()).add(line.page));
  const enough = pages.length > 4 ? 3 : 2;
  const running = new Set(
    candidates.filter((line) => keysOf(line).some((key) => (pagesWith.get(key)?.size ?? 0) >= enough)),
  );
  // A short chapter's header is too rare to be known by its words, but it shares a row with the page number.
  const rowOf = ({ page, y }: Line): string => `${page} ${Math.round(y)}`;
  const rows = new Set([...running].map(rowOf));
  for (const line of candidates) if (rows.has(rowOf(line))) running.add(line);
  const kept = pages.map((lines) => lines.filter((line) => !running.has(line)));
  return kept.some((lines) => lines.length > 0) ? kept : pages;
}
