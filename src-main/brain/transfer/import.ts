import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { counted } from '../../base/counted.ts';
import { AppError } from '../../base/errors.ts';
import { letOthersRun } from '../../base/pace.ts';
import type { Progress } from '../../base/tool.ts';
import type { Brain } from '../brain.ts';
import { readCsv } from './csv-file.ts';
import { Importer, type ImportReport } from './importer.ts';
import { readJsonLines, readJsonList } from './json-file.ts';
import { MARKDOWN_FILE, markdownFiles, readMarkdown } from './markdown-folder.ts';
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
  /** Counts bytes of a file, or files of a folder. */
  progress?: Progress;
};

const OTHER_FORMAT = /\.(docx?|xlsx?|pptx?|od[tsp]|pages|numbers|pdf|rtf|html?|png|jpe?g|zip|gz|db|sqlite)$/i;

async function startOf(path: string): Promise<string> {
  for await (const piece of textPieces(path, () => {})) return piece;
  return '';
}

async function openSource(
  path: string,
  context: ImportContext,
): Promise<{ entries: AsyncIterable<Entry>; size: number }> {
  const found = await stat(path);
  if (found.isDirectory()) {
    const files = await markdownFiles(path);
    if (files.length === 0)
      throw new AppError(
        'import.empty',
        `${path} holds no Markdown files.`,
        'Name a folder of .md files, or one file.',
      );
    return { entries: readMarkdown(path, files, context), size: files.length };
  }
  if (!found.isFile())
    throw new AppError('file.not-regular', `${path} is not an ordinary file.`, 'Save it to a file first.');
  if (MARKDOWN_FILE.test(path)) return { entries: readMarkdown(dirname(path), [basename(path)], context), size: 1 };
  if (OTHER_FORMAT.test(path)) {
    const message = `${path} is in a format that cannot be imported.`;
    throw new AppError('import.unsupported', message, 'Save it as Markdown, or as CSV if it is a table.');
  }

  const start = await startOf(path);
  if (!start.trim()) throw new AppError('import.empty', `${path} is empty.`, 'Check that this is the right file.');
  const isCsv = /\.[ct]sv$/i.test(path) || !(/\.(jsonl?|ndjson)$/i.test(path) || /^\s*[[{]/.test(start));
  if (isCsv) return { entries: readCsv(path, start, context), size: found.size };
  return {
    entries: /^\s*\[\s*[{\]]/.test(start) ? readJsonList(path, context) : readJsonLines(path, context),
    size: found.size,
  };
}

const addedSoFar = ({ added }: ImportReport): string =>
  `Added ${counted(added.memories, 'memory', 'memories')} and ${counted(added.docs, 'doc')}.`;

/** Takes in a file or a folder. Bad rows are reported and the rest go in; importing again adds nothing. */
export async function importPath(
  { store }: Brain,
  { path, domain, client, columns = {}, progress }: ImportRequest,
): Promise<ImportReport> {
  const unknown = Object.keys(columns).find((field) => !ROW_FIELDS.includes(field));
  if (unknown)
    throw new AppError(
      'import.unknown-field',
      `A memory has no field "${unknown}".`,
      `Use one of ${ROW_FIELDS.join(', ')}.`,
    );

  let read = 0;
  const context: ImportContext = {
    domain,
    columns,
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
    importer.take(entry);
    if (!importer.full) continue;
    await importer.flush();
    progress?.(Math.min(read, size - 1), size, addedSoFar(importer.report()));
  }
  await importer.flush();
  progress?.(size, size);
  return importer.report();
}
