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

/** The one that cuts the most rows into the same number of cells. */
function delimiterOf(text: string): string {
  let best = { delimiter: NONE, rows: 0 };
  for (const delimiter of DELIMITERS) {
    const sample = rowsOf(text.slice(0, 100_000), delimiter, { to: 50, skip_records_with_error: true });
    const widths = sample.map(({ length }) => length).filter((width) => width > 1);
    const rows = Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
    // One row with a comma, in a single column of sentences, makes no table.
    if (rows > best.rows && rows >= Math.min(2, sample.length)) best = { delimiter, rows };
  }
  return best.delimiter;
}

export async function* readCsv({ tree, file }: Input): AsyncGenerator<Draft> {
  const whole = (await textOf(tree, file.path)).replace(/^\s*```\w*[\r\n]+(.*)```\s*$/s, '$1');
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
