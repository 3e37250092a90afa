// A PDF holds only placed letters. They have become lines by now; here lines become paragraphs, paragraphs that stand
// side by side become rows, and rows become Markdown. Tags, where the file has them, take the place of each guess.
import type { Piece } from '../text/pages.ts';
import { heading, paragraph, tableRow, tableRule } from '../text/write.ts';
import { markHeadings } from './headings.ts';
import { paragraphsOf, SENTENCE_END } from './paragraphs.ts';
import { withoutRunningLines } from './running.ts';
import { type Bookmark, BULLET, type Line, NUMBER, type Paragraph } from './shapes.ts';

type Row = [Paragraph, ...Paragraph[]];

function bodySizeOf(lines: Line[]): number {
  const letters = new Map<number, number>();
  for (const { size, text } of lines) letters.set(size, (letters.get(size) ?? 0) + text.length);
  return [...letters].sort(([, a], [, b]) => b - a)[0]?.[0] ?? 0;
}

function isBeside(last: Paragraph, next: Paragraph): boolean {
  if (last.page !== next.page) return false;
  if (last.tag || next.tag) return last.tag?.row !== undefined && last.tag.row === next.tag?.row;
  return next.left >= last.right && next.y > last.bottom - next.size / 2 && next.bottom < last.y + next.size / 2;
}

/** Rows of cells that follow each other are one table, across pages too. Any other paragraph is a group of its own. */
function groupsOf(paragraphs: Paragraph[]): Row[][] {
  const rows: Row[] = [];
  for (const [at, next] of paragraphs.entries()) {
    const last = paragraphs[at - 1];
    if (last && isBeside(last, next)) rows.at(-1)?.push(next);
    else rows.push([next]);
  }
  const hasCells = (row?: Row): boolean => Boolean(row && (row.length > 1 || row[0].tag?.row));
  const groups: Row[][] = [];
  for (const [at, row] of rows.entries()) {
    if (hasCells(row) && hasCells(rows[at - 1])) groups.at(-1)?.push(row);
    else groups.push([row]);
  }
  return groups;
}

const isTable = (rows: Row[]): boolean => rows.length > 1 && rows.some((row) => row.length > 1);

function tableOf(rows: Row[]): Piece[] {
  const fullest = rows.reduce((most, row) => (row.length > most.length ? row : most));
  const overlap = (a: Paragraph, b: Paragraph): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const columnOf = (cell: Paragraph): number =>
    cell.tag?.column ??
    fullest.indexOf(fullest.reduce((best, other) => (overlap(other, cell) > overlap(best, cell) ? other : best)));
  const placed = rows.map((row) => {
    const cells: string[] = [];
    for (const [at, cell] of row.entries()) {
      const column = row.length === fullest.length && !cell.tag ? at : columnOf(cell);
      cells[column] = `${cells[column] ?? ''} ${cell.text}`;
    }
    return cells;
  });
  const width = placed.reduce((most, { length }) => Math.max(most, length), 0);
  const lines = placed.map((cells) => tableRow(Array.from({ length: width }, (_, at) => cells[at] ?? '')));
  return rows.flatMap(([{ page }], at) => {
    const text = lines[at] as string;
    if (at === 0) return { page, text: `${text}\n${tableRule(width)}` };
    // The header again, on a new page.
    return text === lines[0] ? [] : { page, text, joiner: '\n' };
  });
}

const isMarked = (text: string): boolean => BULLET.test(text) || NUMBER.test(text);

/** Some programs draw bullets as shapes, and then only the tags tell. */
const isItem = (block?: Paragraph): boolean =>
  Boolean(block && !block.level && (block.tag?.inList || isMarked(block.text)));

/** `indents` holds the left edges of the list items that are open. */
function pieceOf(block: Paragraph, last: Paragraph | undefined, indents: number[]): Piece {
  const { page, text, level, left, size } = block;
  // A sentence that the end of a page or a column cut in two.
  const isCut = last && !last.level && (last.page < page || last.bottom < block.y) && !SENTENCE_END.test(last.text);
  if (isCut && !level && !isMarked(text) && last.size === size && (/^\p{Ll}/u.test(text) || last.text.length > 70)) {
    return { page, text: paragraph(text), joiner: /\p{L}-$/u.test(last.text) ? '' : ' ' };
  }
  if (isItem(block)) {
    while ((indents.at(-1) ?? -Infinity) > left - size) indents.pop();
    const marked = /^\d+[.)] /.test(text) ? paragraph(text) : `- ${paragraph(text.replace(BULLET, ''))}`;
    return { page, text: '    '.repeat(indents.push(left) - 1) + marked, joiner: isItem(last) ? '\n' : undefined };
  }
  indents.length = 0;
  return { page, text: level ? heading(level, text) : paragraph(text) };
}

export function piecesOf(pages: Line[][], outline: Bookmark[]): Piece[] {
  const bodySize = bodySizeOf(pages.flat());
  const groups = groupsOf(paragraphsOf(withoutRunningLines(pages, bodySize)));
  const blocks = groups.flatMap((rows): (Paragraph | Row[])[] =>
    isTable(rows) ? [rows] : rows.map((row) => ({ ...row[0], text: row.map(({ text }) => text).join(' ') })),
  );
  markHeadings(
    blocks.flatMap((block) => (Array.isArray(block) ? [] : block)),
    outline,
    bodySize,
  );
  const indents: number[] = [];
  return blocks.flatMap((block, at) => {
    const last = blocks[at - 1];
    if (!Array.isArray(block)) return pieceOf(block, Array.isArray(last) ? undefined : last, indents);
    indents.length = 0;
    return tableOf(block);
  });
}
