import { realpath, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { sql } from 'kysely';
import { AppError, systemCode } from '../../base/errors.ts';
import { notRegularError, writeFileAtomic } from '../../base/files.ts';
import type { Progress } from '../../base/tool.ts';
import type { Brain } from '../brain.ts';
import { exportedFields } from '../docs/file-fields.ts';
import { revisionsOf } from '../docs/find.ts';
import { withoutNulls } from '../fields.ts';
import { selectFacts, toFact } from '../graph/read.ts';
import { toMemory } from '../memories/memory.ts';
import { selectRulings } from '../rulings/rulings.ts';
import { ALL_DOMAINS, spacesOf } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { EXPORT_HEADER, type ExportRecord } from './own-format.ts';

// A page of the longest memories must still fit in one string.
const PAGE_SIZE = 80;
const DATABASE_FILE = /\.db(-wal|-shm)?$/i;

/** `restricted` are a company's restricted domains, which no import may open by accident. */
type ExportOptions = { overwrite?: boolean; progress?: Progress; restricted?: string[] };

export type ExportReport = { path: string; memories: number; links: number; facts: number; docs: number };

async function* pages<Row extends { seq: number }>(after: (seq: number) => Promise<Row[]>): AsyncGenerator<Row[]> {
  for (let rows = await after(0); rows.length > 0; rows = await after(rows.at(-1)?.seq ?? 0)) yield rows;
}

/** The links that these memories have with themselves and with earlier ones, so that both ends precede each link. */
async function linksUpTo(store: Store, first: number, last: number): Promise<ExportRecord[]> {
  const links = await store
    .select('links')
    .innerJoin('memories as origin', 'origin.seq', 'from_seq')
    .innerJoin('memories as target', 'target.seq', 'to_seq')
    .select(['origin.id as from_id', 'target.id as to_id', 'relation', 'links.created_by'])
    .where(
      sql<boolean>`((from_seq between ${first} and ${last} and to_seq < from_seq) or (to_seq between ${first} and ${last} and from_seq < to_seq))`,
    )
    .orderBy('from_seq')
    .orderBy('to_seq')
    .orderBy('relation')
    .execute();
  return links.map((link) => ({ record: 'link', ...withoutNulls(link) }));
}

async function* memoryRecords(store: Store): AsyncGenerator<ExportRecord[]> {
  const memories = store.select('memories').selectAll().orderBy('seq').limit(PAGE_SIZE);
  for await (const rows of pages((seq) => memories.where('seq', '>', seq).execute())) {
    yield rows.map((row) => {
      const { superseded: _, ...memory } = toMemory(row);
      return { record: 'memory', ...memory, retired_at: row.retired_at ?? undefined };
    });
    yield await linksUpTo(store, rows[0]?.seq ?? 0, rows.at(-1)?.seq ?? 0);
  }
  const rulings = selectRulings(store).orderBy('seq').limit(PAGE_SIZE);
  for await (const rows of pages((seq) => rulings.where('seq', '>', seq).execute())) {
    yield rows.map(({ id, task, task_key, details }) => ({
      record: 'ruling',
      id,
      task,
      task_key,
      ...JSON.parse(details),
    }));
  }
  const facts = selectFacts(store)
    .select(['replaces_from', 'ended_by', 'valid_to_before'])
    .orderBy('facts.seq')
    .limit(PAGE_SIZE);
  for await (const rows of pages((seq) => facts.where('facts.seq', '>', seq).execute())) {
    yield rows.map(toFact).map(({ current: _, ...fact }) => ({ record: 'fact', ...fact }));
  }
}

async function* docRecords(store: Store): AsyncGenerator<ExportRecord[]> {
  for (const doc of await store.select('docs').selectAll().orderBy('seq').execute()) {
    const revisions = revisionsOf(store, doc).select([
      'revision',
      'title',
      'content',
      'created_at',
      'created_by',
      'client',
      'from_file',
    ]);
    for (let number = 1; number <= doc.revision; number++) {
      const rows = await revisions.where('revision', '=', number).execute();
      yield rows.map(({ from_file, ...row }) => ({
        record: 'doc',
        domain: doc.domain,
        path: doc.path,
        ...withoutNulls(row),
        ...(from_file && { from_file: true }),
        ...(number === doc.revision && exportedFields(doc)),
      }));
    }
  }
  const links = await store
    .select('doc_links')
    .innerJoin('docs as origin', 'origin.seq', 'from_seq')
    .innerJoin('docs as target', 'target.seq', 'to_seq')
    .select(['origin.domain', 'origin.path as from', 'target.path as to', 'type', 'created_by'])
    .orderBy('from_seq')
    .orderBy('to_seq')
    .execute();
  yield links.map((link) => ({ record: 'doc_link', ...withoutNulls(link) }));
  const moves = await store
    .select('doc_moves')
    .innerJoin('docs', 'docs.seq', 'doc_seq')
    .select(['docs.domain', 'doc_moves.path_key as from', 'docs.path as to'])
    .orderBy('doc_moves.path_key')
    .execute();
  yield moves.map((move) => ({ record: 'doc_move', ...move }));
}

async function refuseToReplace(store: Store, path: string, overwrite: boolean): Promise<void> {
  const found = await stat(path).catch((error: unknown) =>
    systemCode(error) === 'ENOENT' ? undefined : Promise.reject(error),
  );
  if (!found) return;
  // A pipe or a device would be replaced by a file.
  if (!found.isFile()) throw notRegularError(path);
  const [target, brainFile] = [await realpath(path), store.database.path];
  if (brainFile && dirname(target) === dirname(await realpath(brainFile)) && DATABASE_FILE.test(target))
    throw new AppError('export.onto-database', `${path} is one of the app's own databases.`, 'Choose another name.');
  if (found.size > 0 && !overwrite)
    throw new AppError(
      'file.exists',
      `${path} exists, and was left as it is.`,
      'Choose another name, or replace it with --overwrite.',
    );
}

/** Writes every domain, with ids, links, facts and revisions, as JSON Lines that `importPath` reads. */
export async function exportBrain(
  { store }: Brain,
  path: string,
  { overwrite = false, progress, restricted = [] }: ExportOptions = {},
): Promise<ExportReport> {
  await refuseToReplace(store, path, overwrite);
  const total = (await spacesOf(store, ALL_DOMAINS)).reduce((sum, { items }) => sum + items, 0);
  const report: ExportReport = { path, memories: 0, links: 0, facts: 0, docs: 0 };

  async function* lines(): AsyncGenerator<string> {
    yield `${JSON.stringify({ ...EXPORT_HEADER, ...(restricted.length > 0 && { restricted }) })}\n`;
    for (const source of [memoryRecords(store.inBulk()), docRecords(store.inBulk())]) {
      for await (const records of source) {
        for (const entry of records) {
          if (entry.record === 'memory') report.memories++;
          if (entry.record === 'fact') report.facts++;
          if (entry.record === 'link' || entry.record === 'doc_link') report.links++;
          if (entry.record === 'doc' && entry.revision === 1) report.docs++;
        }
        yield records.map((entry) => `${JSON.stringify(entry)}\n`).join('');
        progress?.(report.memories + report.facts + report.docs, total);
      }
    }
  }
  await writeFileAtomic(path, lines());
  return report;
}
