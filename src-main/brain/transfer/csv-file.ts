import { pipeline, Readable } from 'node:stream';
import { parse } from 'csv-parse';
import { AppError } from '../../base/errors.ts';
import { fieldOf, memoryRow } from './rows.ts';
import { badEntry, badRow, type Entry, type ImportContext, type Step } from './steps.ts';
import { isFiller, MAX_ROW_LENGTH, textPieces } from './text-stream.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const MAX_TITLE_LINES = 20;

type Header = { line: number; delimiter: string };

/** The first line that names the content column. Any lines above it are a title. */
export function headerIn(start: string, context: Pick<ImportContext, 'columns'>): Header | undefined {
  for (const [at, text] of start.split(/\r\n|\r|\n/, MAX_TITLE_LINES).entries()) {
    const cellsBy = (delimiter: string): string[] => text.split(delimiter).map((cell) => cell.replaceAll('"', ''));
    const delimiter = DELIMITERS.find((candidate) =>
      cellsBy(candidate).some((cell) => fieldOf(cell, context) === 'content'),
    );
    // With one column there is no delimiter, and a comma is part of the text.
    if (delimiter) return { line: at + 1, delimiter: text.includes(delimiter) ? delimiter : '\0' };
  }
  return undefined;
}

function findHeader(path: string, start: string, context: ImportContext): Header {
  const header = headerIn(start, context);
  if (header) return header;
  throw new AppError(
    'import.no-content-column',
    `${path} has no column named "${context.columns.content ?? 'content'}". It begins: ${/\S.{0,199}/.exec(start)?.[0] ?? ''}`,
    'Choose the column that holds the text (--column content=NAME in a terminal). To search the table as a doc, import its folder.',
  );
}

const lineBreaksIn = (text: string): number => text.match(/\r\n|\r|\n/g)?.length ?? 0;

const TOTAL = /^(?:grand |sub-?)?(?:totals?|sum):?$/i;

/** The last line of a spreadsheet: the word "Total", and otherwise only figures. A figure in the text's column is a note. */
function isTotal(cells: string[], content = ''): boolean {
  const [first = '', ...others] = cells.map((cell) => cell.trim()).filter(Boolean);
  return TOTAL.test(first) && [first, ''].includes(content.trim()) && others.every((cell) => !/\p{L}/u.test(cell));
}

/** Filler, or the header again where two files were joined. */
const holdsNoRow = (cells: string[], columns: string[]): boolean =>
  cells.every(isFiller) || cells.every((cell, at) => cell === columns[at]);

function stepsOf(cells: string[], columns: string[], { delimiter }: Header, context: ImportContext): Step[] {
  const content = cells[columns.findIndex((name) => fieldOf(name, context) === 'content')];
  if (isTotal(cells, content))
    throw badRow("It looks like a spreadsheet's total, so it was left out. Delete that row.");
  if (cells.slice(columns.length).some((cell) => cell.trim())) {
    const advice = `Put quotes around text that holds "${delimiter}".`;
    throw badRow(`It has ${cells.length} cells for ${columns.length} columns. ${advice}`);
  }
  const named = columns.map((name, at): [string, unknown] => [name, cells[at]]);
  return memoryRow(named, context);
}

export async function* readCsv(path: string, start: string, context: ImportContext): AsyncGenerator<Entry> {
  const header = findHeader(path, start, context);
  let broken = false;
  const parser = parse({
    delimiter: header.delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    from_line: header.line,
    relax_column_count: true,
    relax_quotes: true,
    max_record_size: MAX_ROW_LENGTH,
    skip_records_with_error: true,
    on_skip() {
      broken = true;
      return undefined;
    },
  });
  const rows: AsyncIterable<string[]> = pipeline(Readable.from(textPieces(path, context.onRead)), parser, () => {});
  let columns: string[] | undefined;
  let line = header.line;
  for await (const cells of rows) {
    columns ??= cells;
    const names = columns;
    if (!holdsNoRow(cells, names)) yield { line, steps: () => stepsOf(cells, names, header, context) };
    line += 1 + lineBreaksIn(cells.join(' '));
  }
  if (broken)
    yield badEntry({ line }, badRow('A quote opens here and never closes, so the rest of the file was not read.'));
}
