import { Unread } from '../problems.ts';

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** Only what would be taken for markup, since a quote should read as it was written. */
const escapedInline = (text: string): string =>
  text.replace(
    /[`*]|\\(?=[!-/:-@[-`{-~]|$)|<(?=[a-z/!?])|\](?=[(:])|(?<![\p{L}\p{N}])_|&(?=#?\w+;)|(?<=\{)%/giu,
    '\\$&',
  );

/** Plain words as one paragraph of Markdown. */
export const paragraph = (text: string): string => escapedInline(oneLine(text)).replace(/^(?:[#>]|~~~|[-=]+$)/, '\\$&');

export const heading = (level: number, text: string): string =>
  `${'#'.repeat(Math.min(level, 6))} ${escapedInline(oneLine(text)).replace(/ (#+)$/, ' \\$1')}`;

const MAX_CELLS = 10_000_000;

/** Empty cells count: a few values far apart make a vast table. */
export function checkTableSize(rows: number, columns: number): void {
  if (rows * columns <= MAX_CELLS) return;
  throw new Unread('too-large', `A table has over ${MAX_CELLS.toLocaleString('en')} cells.`, 'Split it.');
}

const filled = (row: string[]): number => row.filter(Boolean).length;

export const tableRow = (cells: string[]): string =>
  `| ${cells.map((cell) => escapedInline(oneLine(cell)).replaceAll('|', '\\|')).join(' | ')} |`;

export const tableRule = (columns: number): string => `|${' --- |'.repeat(columns)}`;

/** The first row is the header. Empty rows and columns are dropped. */
export function table(cells: string[][]): string {
  const rows = cells.map((row) => Array.from(row, (cell = '') => cell.trim())).filter(filled);
  const used = new Set<number>();
  for (const row of rows) for (const [at, cell] of row.entries()) if (cell) used.add(at);
  const columns = [...used].sort((a, b) => a - b);
  checkTableSize(rows.length, columns.length);
  const [header, ...body] = rows.map((row) => tableRow(columns.map((at) => row[at] ?? '')));
  return header ? [header, tableRule(columns.length), ...body].join('\n') : '';
}

const MAX_TITLE_ROWS = 10;

/** A sheet as people lay it out: any rows above the first that is about as full as the rest are its title. */
export function sheet(cells: string[][]): string {
  const rows = cells.map((row) => Array.from(row, (cell = '') => cell.trim())).filter(filled);
  const widest = Math.max(...rows.slice(0, 50).map(filled));
  const at = rows.slice(0, MAX_TITLE_ROWS).findIndex((row) => filled(row) > widest / 2 || (widest === 2 && row[1]));
  const titles = rows.slice(0, Math.max(at, 0)).map((row) => paragraph(row.join(' ')));
  return [...titles, table(rows.slice(titles.length))].join('\n\n');
}
