import { stat } from 'node:fs/promises';
import { counted } from '../../base/counted.ts';
import { AppError } from '../../base/errors.ts';
import { letOthersRun } from '../../base/pace.ts';
import type { Progress } from '../../base/tool.ts';
import type { Brain } from '../brain.ts';
import { headerIn, readCsv } from './csv-file.ts';
import type { DateOrder, OrdersSeen } from './date-order.ts';
import { Importer, type ImportReport } from './importer.ts';
import { readJsonLines, readJsonList } from './json-file.ts';
import { ROW_FIELDS } from './rows.ts';
import type { Entry, ImportContext } from './steps.ts';
import { textPieces } from './text-stream.ts';

export type { ImportReport };

type ImportRequest = {
  path: string;
  /** For rows that name no domain of their own. */
  domain: string;
  client: string;
  /** Our field's name, and the file's own name for that column. */
  columns?: Record<string, string>;
  dateOrder?: DateOrder;
  restricted?: ImportContext['restricted'];
  /** Counts bytes. */
  progress?: Progress;
};

const DOCUMENT =
  /\.(md|markdown|mdx|docx?|xlsx?|pptx?|od[tsp]|pages|numbers|pdf|rtf|html?|png|jpe?g|zip|gz|db|sqlite)$|(^|[/\\])conversations[^/\\]*\.json$/i;

async function startOf(path: string): Promise<string> {
  for await (const piece of textPieces(path, () => {})) return piece;
  return '';
}

/** True for a file whose rows become memories. Anything else is a source of docs. */
export async function holdsRows(path: string, columns?: Record<string, string>): Promise<boolean> {
  if (DOCUMENT.test(path) || (await stat(path)).isDirectory()) return false;
  if (columns || !/\.te?xt$/i.test(path)) return true;
  // Spreadsheets save tables under this ending too.
  const start = await startOf(path).catch(() => '');
  return /^\s*(\[\s*)?\{\s*"/.test(start) || headerIn(start, { columns: {} }) !== undefined;
}

async function openSource(
  path: string,
  context: ImportContext,
): Promise<{ entries: AsyncIterable<Entry>; size: number }> {
  const found = await stat(path);
  if (!found.isFile())
    throw new AppError('file.not-regular', `${path} is not an ordinary file.`, 'Save it to a file first.');
  const start = await startOf(path);
  if (!start.trim()) throw new AppError('import.empty', `${path} is empty.`, 'Check that this is the right file.');
  const isCsv = /\.[ct]sv$/i.test(path) || !(/\.(jsonl?|ndjson)$/i.test(path) || /^\s*[[{]/.test(start));
  if (isCsv) return { entries: readCsv(path, start, context), size: found.size };
  return {
    entries: /^\s*\[\s*[{\]]/.test(start) ? readJsonList(path, context) : readJsonLines(path, context),
    size: found.size,
  };
}

/** Reads the whole file for its dates alone. */
async function ordersIn(path: string, context: ImportContext): Promise<OrdersSeen> {
  const noting: OrdersSeen = new Map();
  const { entries } = await openSource(path, { ...context, noting, onRead() {} });
  for await (const entry of entries) {
    await letOthersRun();
    try {
      entry.steps();
    } catch {
      // The import itself reports a bad row.
    }
  }
  return noting;
}

const addedSoFar = ({ added }: ImportReport): string =>
  `Added ${counted(added.memories, 'memory', 'memories')} and ${counted(added.docs, 'doc')}.`;

/** Takes in a file of rows. Bad rows are reported and the rest go in; importing again adds nothing. */
export async function importPath(
  { store }: Brain,
  { path, domain, client, columns = {}, dateOrder, restricted, progress }: ImportRequest,
): Promise<ImportReport> {
  const unknown = Object.keys(columns).find((field) => !ROW_FIELDS.includes(field));
  if (unknown)
    throw new AppError(
      'import.unknown-field',
      `A memory has no field "${unknown}".`,
      `Use one of ${ROW_FIELDS.join(', ')}.`,
    );

  if (!(await holdsRows(path, columns)))
    throw new AppError('import.unsupported', `${path} holds documents, not rows.`, 'Add it on the Sources page.');

  let read = 0;
  const context: ImportContext = {
    domain,
    columns,
    dateOrder,
    restricted,
    provenance: { created_at: new Date().toISOString(), created_by: null, client },
    ignoredColumns: new Set(),
    renamed: new Map(),
    onRead(count) {
      read += count;
    },
  };
  const { entries, size } = await openSource(path, context);
  const importer = new Importer(store.inBulk(), context);
  for await (const entry of entries) {
    await letOthersRun();
    // Few files have such a date, so only those are read twice.
    if (!importer.take(entry)) {
      context.ordersSeen = await ordersIn(path, context);
      importer.take(entry);
    }
    if (!importer.full) continue;
    await importer.flush();
    progress?.(Math.min(read, size - 1), size, addedSoFar(importer.report()));
  }
  await importer.flush();
  progress?.(size, size);
  return importer.report();
}
