import * as z from 'zod';
import { AppError } from '../../base/errors.ts';
import { fileColumns, fileFields } from '../docs/file-fields.ts';
import { docAt, findDoc, movedDoc, refuseIfMoved, revisionsOf } from '../docs/find.ts';
import { linkDocs } from '../docs/links.ts';
import { parsePath } from '../docs/path.ts';
import { addRevision, changeDoc } from '../docs/write.ts';
import { label, memoryFields, memoryId, optionalDate, optionalLabel, tripleFields, verbatim } from '../fields.ts';
import { checkTriple, insertFact } from '../graph/write.ts';
import { addLink, type Link } from '../memories/links.ts';
import { findMemory } from '../memories/memory.ts';
import { rulingFields } from '../rulings/fields.ts';
import { insertRuling } from '../rulings/rulings.ts';
import { ALL_DOMAINS } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { RELATIONS } from '../store/tables.ts';
import { refuseCredentials } from '../text/credentials.ts';
import { badRow, type ImportContext, parseRow, type Step } from './steps.ts';

export const EXPORT_HEADER = { format: 'frame-brain', version: 1 };

const domain = label(100)
  .toLowerCase()
  .normalize()
  .refine((name) => name !== ALL_DOMAINS, '* is only for searches');
const path = label(1_000);
const created_by = label(400).nullable().default(null);
const provenance = {
  created_at: optionalDate().pipe(z.string()),
  created_by,
  client: z.string().max(200),
};

const docRevision = z.object({
  record: z.literal('doc'),
  domain,
  path,
  revision: z.int().min(1),
  title: optionalLabel(),
  content: verbatim,
  from_file: z.boolean().optional(),
  ...fileFields,
  retired_at: optionalDate(),
  ...provenance,
});

const recordSchema = z.discriminatedUnion('record', [
  z.object({
    record: z.literal('memory'),
    id: memoryId,
    domain,
    ...memoryFields,
    retired_at: optionalDate(),
    done_at: optionalDate(),
    ...provenance,
  }),
  z.object({ record: z.literal('ruling'), id: memoryId, task: verbatim, task_key: label(100), ...rulingFields }),
  z.object({ record: z.literal('link'), from_id: memoryId, to_id: memoryId, relation: z.enum(RELATIONS), created_by }),
  z.object({
    record: z.literal('fact'),
    id: memoryId,
    domain,
    ...tripleFields,
    replaces_from: optionalDate(),
    ended_by: memoryId.optional(),
    valid_to_before: optionalDate(),
    memory_id: memoryId.optional(),
    ...provenance,
  }),
  docRevision,
  z.object({ record: z.literal('doc_link'), domain, from: path, to: path, type: label(100), created_by }),
  z.object({ record: z.literal('doc_move'), domain, from: path, to: path }),
]);

export type ExportRecord = z.input<typeof recordSchema>;

/** A revision goes in only on top of the ones before it, so an import never writes over a different doc. */
async function importRevision(
  store: Store,
  record: z.output<typeof docRevision>,
  clashes: Set<string>,
): Promise<boolean> {
  const path = parsePath(record.path);
  const doc = await docAt(store, record.domain, path);
  const known = doc ?? (await movedDoc(store, record.domain, path));
  const held =
    known &&
    (await revisionsOf(store, known).select('content').where('revision', '=', record.revision).executeTakeFirst());
  const place = `${record.domain}\n${path.key}`;
  if (held?.content === record.content) return false;
  if (!doc) await refuseIfMoved(store, record.domain, path);
  if (held || clashes.has(place) || record.revision !== (doc?.revision ?? 0) + 1) {
    clashes.add(place);
    throw badRow(
      `Revision ${record.revision} of ${record.path} does not follow from the doc that is here. Move that doc aside.`,
    );
  }
  // An export of 0.2.0 tells a file's text only by its client.
  const file = (record.from_file ?? record.client === 'import') ? {} : undefined;
  const added = await addRevision(store, record.domain, doc, { ...record, path, file });
  if (record.origin) await changeDoc(store, added, { ...fileColumns(record), retired_at: record.retired_at ?? null });
  return true;
}

async function importMove(store: Store, domain: string, from: string, to: string): Promise<boolean> {
  const [oldPath, doc] = [parsePath(from), await findDoc(store, domain, parsePath(to))];
  if (await docAt(store, domain, oldPath)) return false;
  const added = await store
    .insert('doc_moves', [{ domain, path_key: oldPath.key, doc_seq: doc.seq }])
    .onConflict((conflict) => conflict.doNothing())
    .returning('doc_seq')
    .execute();
  return added.length > 0;
}

function refuseToOpen(restrictedThere: unknown, { restricted }: ImportContext): void {
  const open =
    restricted && Array.isArray(restrictedThere) ? restrictedThere.filter((name) => !restricted.includes(name)) : [];
  if (open.length === 0) return;
  throw new AppError(
    'import.restricted',
    `This export has restricted domains that every member could read here: ${open.join(', ')}. Nothing was imported.`,
    'Run `frame-mcp domains restrict DOMAIN --company ID --to ACCOUNT...` for each, and import again. You can open them afterwards.',
  );
}

/** The reader for the lines that follow our header, or undefined if this row is no such header. */
export function ownFormatReader(
  header: Record<string, unknown>,
  context: ImportContext,
): ((row: unknown) => Step[]) | undefined {
  if (header.format !== EXPORT_HEADER.format) return undefined;
  if (header.version !== EXPORT_HEADER.version) {
    throw new AppError(
      'import.newer',
      'This export was written by a newer Frame Companion.',
      'Update, then import it again.',
    );
  }
  refuseToOpen(header.restricted, context);
  const clashes = new Set<string>();
  const idHere = (id: string): string => context.renamed.get(id) ?? id;

  return (row) => {
    const record = parseRow(recordSchema, row);
    switch (record.record) {
      case 'memory':
        return [{ domain: record.domain, memory: record }];
      case 'ruling': {
        const { record: _, id, task, task_key, ...details } = record;
        refuseCredentials(task, JSON.stringify(details));
        return [{ counts: undefined, apply: (store) => insertRuling(store, idHere(id), { task, task_key, details }) }];
      }
      case 'link': {
        const ends = (): Pick<Link, 'from_id' | 'to_id'> => ({
          from_id: idHere(record.from_id),
          to_id: idHere(record.to_id),
        });
        return [{ counts: 'links', apply: (store) => addLink(store, { ...record, ...ends() }) }];
      }
      case 'fact': {
        checkTriple(record);
        const apply = async (store: Store): Promise<boolean> => {
          const { record: _kind, replaces: _replaces, memory_id, ...fact } = record;
          const memory = memory_id ? await findMemory(store, idHere(memory_id)) : undefined;
          return insertFact(store, { ...fact, memory_seq: memory?.seq }, memory?.occurred_at);
        };
        return [{ counts: 'facts', apply }];
      }
      case 'doc':
        refuseCredentials(record.content, record.title);
        return [
          {
            counts: 'docs',
            partOf: `${record.domain}\n${record.path}`,
            size: record.content.length,
            apply: (store) => importRevision(store, record, clashes),
          },
        ];
      case 'doc_link':
        return [{ counts: 'links', apply: (store) => linkDocs(store, record.domain, record) }];
      case 'doc_move':
        return [{ counts: undefined, apply: (store) => importMove(store, record.domain, record.from, record.to) }];
    }
  };
}
