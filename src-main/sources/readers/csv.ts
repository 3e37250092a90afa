import { parse } from 'csv-parse/sync';
import { Unread } from '../problems.ts';
import type { Draft } from '../shapes.ts';
import { textOf } from '../text/decode.ts';
import { sheet } from '../text/write.ts';
import type { Input } from '../tree.ts';

/** In the order that settles a tie: commas are common inside cells, and tabs are not. */
const DELIMITERS = ['\t', ';', ',', '|'];
const NONE = '\0';

const rowsOf = (text: string, delimiter: string, more: object = {}): string[][] =>
  parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    ltrim: true,
    ...more,
  });

/** How many of the first rows it cuts into the same number of cells, and how many quotes it leaves out of place. */
function trial(start: string, delimiter: string): { delimiter: string; rows: number; strays: number } {
  const lenient = { to: 50, skip_records_with_error: true };
  const sample = rowsOf(start, delimiter, lenient);
  const widths = sample.map(({ length }) => length).filter((width) => width > 1);
  const rows = Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  let strays = 0;
  rowsOf(start, delimiter, { ...lenient, relax_quotes: false, on_skip: () => void strays++ });
  // One row with a comma, in a single column of sentences, makes no table.
  return { delimiter, rows: rows >= Math.min(2, sample.length) ? rows : 0, strays };
}

function delimiterOf(text: string): string {
  const start = text.slice(0, 100_000);
  const trials = DELIMITERS.filter((delimiter) => start.includes(delimiter)).map((delimiter) =>
    trial(start, delimiter),
  );
  const [best] = trials
    .filter(({ rows }) => rows > 0)
    .sort((a, b) => Math.sign(a.strays) - Math.sign(b.strays) || b.rows - a.rows);
  return best?.delimiter ?? NONE;
}

export async function* readCsv({ tree, file }: Input): AsyncGenerator<Draft> {
  const whole = (await textOf(tree, file.path)).replace(/^\s*```\w*[\r\n](.*)```\s*$/s, '$1');
  const [hint = '', stated] = /^"?sep=(.)"?[\r\n]+/i.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  try {
    yield { text: sheet(rowsOf(text, stated ?? delimiterOf(text))) };
  } catch (error) {
    const { code, records } = error as { code?: string; records: number };
    if (code !== 'CSV_QUOTE_NOT_CLOSED') throw error;
    throw new Unread('damaged', `A quote opens in row ${records + 1} and never closes.`, 'Close or remove that quote.');
  }
}
