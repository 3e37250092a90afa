import type { Table, TableCell, TableRow } from 'mdast';
import { textOf } from '../markdown.ts';
import { direction, GOOD_START } from './html.ts';
import { emsOf } from './text-width.ts';
import type { Writer } from './writer.ts';

/** Longer than any amount or ordinary word: an address or an id, which may be broken. */
const LONG_WORD = 28;
const TEXT_SIZE = 12.5;
const SMALLEST_SIZE = 7;
const CELL_PADDING_EMS = 1.3;
const SHORT_TABLE_ROWS = 8;
/** The engine's time for one table grows with the square of its rows. */
const ROWS_AT_ONCE = 100;

const AMOUNT = /^[(+\-−–~]{0,2}(?:[A-Z]{0,3}\p{Sc}\s?)?[-−]?\d[\d\s,.']{0,24}[kKMB]?\s?[%\p{Sc}]?\)?\*{0,3}$/u;
/** A year, an account number or a telephone number has none of these. */
const QUANTITY = /[%\p{Sc}]|\d,\d{3}/u;
const NO_AMOUNT = /^(?:[-–—]?|n\/?a)$/i;

/** In ems, generously: the engine cuts off a table that is wider than the page, and cannot say so. */
type Column = { least: number; most: number };

// Chinese and Japanese break anywhere, so their runs are not words.
const wordsOf = (cell: TableCell): string[] => textOf(cell).split(/[ \t\n\u3000-\u9fff]+/);
const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

function columnsOf(table: Table): Column[] {
  const columns: Column[] = [];
  for (const row of table.children) {
    let at = 0;
    for (const cell of row.children) {
      const span = cell.data?.html?.columns ?? 1;
      const least = wordsOf(cell).reduce(
        (widest, word) => Math.max(widest, emsOf(word.length > LONG_WORD ? word.slice(0, 12) : word)),
        1,
      );
      const most = Math.max(least, Math.min(40, emsOf(textOf(cell))));
      for (const end = at + span; at < end; at++) {
        const column = columns[at] ?? { least: 0, most: 0 };
        columns[at] = {
          least: Math.max(column.least, least / span + CELL_PADDING_EMS),
          most: Math.max(column.most, most / span + CELL_PADDING_EMS),
        };
      }
    }
  }
  return columns;
}

/** Amounts line up by their last digit, unless the writer has aligned the column. The first column names the rows. */
function alignmentOf(table: Table, at: number, rows: TableRow[]): string | undefined {
  const written = table.align?.[at];
  if (written || at === 0) return written ?? undefined;
  let hasQuantity = false;
  for (const { children } of rows) {
    const text = children[at] ? textOf(children[at]).trim() : '';
    if (!AMOUNT.test(text) && !NO_AMOUNT.test(text)) return undefined;
    hasQuantity ||= QUANTITY.test(text);
  }
  return hasQuantity ? 'end' : undefined;
}

/** In pixels. Each column has room for its longest word, and what is left goes to those with more to say. */
function widthsOf(columns: Column[], room: number, size: number): number[] {
  const [least, most] = [sum(columns.map((column) => column.least)), sum(columns.map((column) => column.most))];
  const share = Math.min(1, Math.max(0, (room / size - least) / (most - least || 1)));
  const ems = columns.map((column) => column.least + (column.most - column.least) * share);
  return ems.map((width) => Math.floor((width / sum(ems)) * room));
}

export function tableHtml(writer: Writer, table: Table): string {
  const { room } = writer;
  const columns = columnsOf(table);
  const fittingSize = room / sum(columns.map(({ least }) => least));
  const size = Math.min(TEXT_SIZE, Math.max(SMALLEST_SIZE, Math.floor(fittingSize * 10) / 10));
  const hasSpans = table.children.some((row) =>
    row.children.some(({ data }) => (data?.html?.columns ?? 1) * (data?.html?.rows ?? 1) > 1),
  );
  const [top] = table.children;
  const hasHead =
    !table.data?.html || (top?.children.every(({ data }) => data?.html?.heads && data.html.rows === 1) ?? false);
  const widths = table.children.length > 2 * ROWS_AT_ONCE && !hasSpans ? widthsOf(columns, room, size) : undefined;
  const alignments = columns.map((_, at) =>
    alignmentOf(table, at, hasSpans ? [] : table.children.slice(Number(hasHead))),
  );

  const rows = table.children.map((row, index) => {
    const statesWidths = index === 0 || (index - Number(hasHead)) % ROWS_AT_ONCE === 0;
    const cells = Array.from({ length: hasSpans ? row.children.length : columns.length }, (_, at) => {
      const cell = row.children[at] ?? { type: 'tableCell', children: [] };
      const {
        align = alignments[at],
        heads = index === 0 && hasHead,
        columns: across = 1,
        rows: down = 1,
      } = cell.data?.html ?? {};
      const style = [align && `text-align:${align}`, statesWidths && widths && `width:${widths[at]}px`]
        .filter(Boolean)
        .join(';');
      const attributes = [
        wordsOf(cell).some((word) => word.length > LONG_WORD) ? ' class="long"' : '',
        style && ` style="${style}"`,
        across * down > 1 ? ` colspan="${across}" rowspan="${down}"` : '',
        direction(textOf(cell)),
      ];
      const tag = heads ? 'th' : 'td';
      return `<${tag}${attributes.join('')}>${writer.inColumn(room / (columns.length + 1), () => writer.run(cell.children))}</${tag}>`;
    });
    return `<tr>${cells.join('')}</tr>`;
  });

  const head = hasHead ? rows.shift() : '';
  // Markdown has no table without a header, so people leave it empty.
  const header = head && top?.children.some((cell) => cell.children.length > 0) ? `<thead>${head}</thead>` : '';
  const isShort = rows.length <= SHORT_TABLE_ROWS && textOf(table).length < 1_200;
  const classes = [isShort && 'short', widths && 'ledger', fittingSize < SMALLEST_SIZE && 'crowded']
    .filter(Boolean)
    .join(' ');
  const dir = direction(table.children.slice(0, 2).map(textOf).join(''));
  const tableOf = (inner: string, style = ''): string => {
    const styles =
      (size < TEXT_SIZE ? `font-size:${size}px;` : '') +
      (widths ? `table-layout:fixed;width:${sum(widths)}px;` : '') +
      style;
    return `<table class="${classes}"${styles && ` style="${styles}"`}${dir}>${inner}</table>`;
  };
  // A long table is one header, which the engine repeats on each page, over rows that each hold a shorter table.
  const body = widths
    ? Array.from({ length: Math.ceil(rows.length / ROWS_AT_ONCE) }, (_, part) => {
        const inner = tableOf(
          `<tbody>${rows.slice(part * ROWS_AT_ONCE, (part + 1) * ROWS_AT_ONCE).join('')}</tbody>`,
          'margin:0',
        );
        const style = `width:${sum(widths)}px;padding:0;border:0;break-inside:auto`;
        return `<tr style="break-inside:auto"><td colspan="${columns.length}" style="${style}">${inner}</td></tr>`;
      })
    : rows;
  const caption = table.data?.caption
    ? `<p class="lead-in table-caption"${dir}>${writer.run(table.data.caption)}</p>`
    : '';
  return `${caption}${isShort ? '' : GOOD_START}${tableOf(`${header}<tbody>${body.join('')}</tbody>`)}`;
}
