import { AppError, messageOf } from '../../base/errors.ts';
import { readTextFile } from '../../base/files.ts';
import { ownFormatReader } from './own-format.ts';
import { memoryRow } from './rows.ts';
import { serverMemoryRow } from './server-memory.ts';
import { badEntry, badRow, type Entry, type ImportContext, type Step } from './steps.ts';
import { isFiller, linesOf, MAX_ROW_LENGTH, textPieces } from './text-stream.ts';

const MAX_LIST_BYTES = 200_000_000;

const isRow = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function foreignRow(row: unknown, context: ImportContext): Step[] {
  if (!isRow(row)) throw badRow('It is not a JSON object.');
  return serverMemoryRow(row, context) ?? memoryRow(Object.entries(row), context);
}

/** One JSON list of rows, as database consoles export a table. `line` counts its rows. */
export async function* readJsonList(path: string, context: ImportContext): AsyncGenerator<Entry> {
  const text = await readTextFile(path, MAX_LIST_BYTES);
  let rows: unknown[];
  try {
    rows = JSON.parse(text);
  } catch (error) {
    throw new AppError('import.not-json', `${path} is not valid JSON: ${messageOf(error)}.`, 'Export it again.');
  }
  context.onRead(Buffer.byteLength(text));
  for (const [at, row] of rows.entries()) yield { line: at + 1, steps: () => foreignRow(row, context) };
}

export async function* readJsonLines(path: string, context: ImportContext): AsyncGenerator<Entry> {
  let readRow = (row: unknown): Step[] => foreignRow(row, context);
  let line = 0;
  for await (const lines of linesOf(textPieces(path, context.onRead))) {
    for (const text of lines) {
      line++;
      if (text !== undefined && isFiller(text)) continue;
      let row: unknown;
      try {
        row = JSON.parse(text ?? '');
      } catch {
        const cause =
          text === undefined
            ? `is over ${MAX_ROW_LENGTH.toLocaleString('en')} characters`
            : 'is not JSON, or is cut off';
        yield badEntry({ line }, badRow(`The line ${cause}.`));
        continue;
      }
      const ownReader = isRow(row) ? ownFormatReader(row, context) : undefined;
      if (ownReader) readRow = ownReader;
      else yield { line, steps: () => readRow(row) };
    }
  }
}
