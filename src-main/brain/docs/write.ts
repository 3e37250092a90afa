import { AppError } from '../../base/errors.ts';
import { letOthersRun } from '../../base/pace.ts';
import { IdleWorker } from '../../base/worker.ts';
import type { Provenance } from '../fields.ts';
import { addChunks, eraseChunks, type Indexable, type Passage, replaceChunks } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { refuseCredentials } from '../text/credentials.ts';
import { nameKey } from '../text/fold.ts';
import { type FileColumns, fieldsOf, listIn } from './file-fields.ts';
import { currentText, type DocRow, docAt, refuseIfMoved } from './find.ts';
import { type PageStart, passagesOf } from './passages.ts';
import type { PassageJobs } from './passages.worker.ts';
import type { DocPath } from './path.ts';

export type DocDraft = Provenance & {
  path: DocPath;
  content: string;
  title?: string;
  expected_revision?: number;
  /** Given when the text is a file's. */
  file?: Partial<FileColumns>;
};
type DocWritten = { path: string; revision: number; changed: boolean };

/** The Markdown parser cannot pause, so a longer doc is cut on another thread. */
const MAX_LENGTH_CUT_HERE = 30_000;
const cutter = new IdleWorker<PassageJobs>('passages', 5_000);

const cut = (...input: Parameters<typeof passagesOf>): Promise<Passage[]> =>
  input[0].length > MAX_LENGTH_CUT_HERE ? cutter.run('cut', input) : passagesOf(...input);

/** A doc is found by its path, title, tags and aliases as well as its text. */
export async function indexableDoc(doc: DocRow, content: string): Promise<Indexable> {
  const { seq, path, title } = doc;
  const { tags = [], aliases = [] } = fieldsOf(doc);
  const names = path.split('.');
  const name = names.pop() ?? '';
  return {
    item: seq,
    text: await cut(content, title ?? name, listIn<PageStart>(doc.pages)),
    labels: title && nameKey(title) !== nameKey(name) ? name : '',
    firstLabels: [...names, ...tags, ...aliases].join(' '),
  };
}

/** Brings the search index from one state of a doc to the next. A retired doc is not in it. */
export async function reindex(store: Store, before: DocRow | undefined, doc: DocRow, content?: string): Promise<void> {
  const wasIndexed = before && !before.retired_at;
  if (doc.retired_at) return wasIndexed ? eraseChunks(store, 'doc', [doc]) : undefined;
  const indexable = await indexableDoc(doc, content ?? (await currentText(store, doc)));
  await (wasIndexed
    ? replaceChunks(store, doc.domain, 'doc', indexable)
    : addChunks(store, doc.domain, 'doc', [indexable]));
}

export async function changeDoc(store: Store, doc: DocRow, change: Partial<DocRow>): Promise<DocRow> {
  await store.update('docs').set(change).where('seq', '=', doc.seq).execute();
  await reindex(store, doc, { ...doc, ...change });
  return { ...doc, ...change };
}

export const clearMove = (store: Store, domain: string, key: string): Promise<unknown> =>
  store.delete('doc_moves').where('domain', '=', domain).where('path_key', '=', key).execute();

/** Text that was written here has its own day for a date, and none of the file's pages. */
const headOf = ({ title, created_at, file }: DocDraft, revision: number) => ({
  title: title ?? null,
  revision,
  updated_at: created_at,
  date: null,
  pages: null,
  retired_at: null,
  ...file,
});

const revisionOf = ({ seq, revision, title }: DocRow, { content, created_at, created_by, client, file }: DocDraft) => ({
  doc_seq: seq,
  revision,
  title,
  content,
  created_at,
  created_by,
  client,
  from_file: file ? 1 : 0,
});

/** Adds docs at paths that are free and never had one, and returns them in order. Call it in a transaction. */
export async function addDocs(store: Store, domain: string, drafts: DocDraft[]): Promise<DocRow[]> {
  if (drafts.length === 0) return [];
  const rows = drafts.map((draft) => ({
    domain,
    path: draft.path.text,
    path_key: draft.path.key,
    ...headOf(draft, 1),
  }));
  const byKey = new Map((await store.insert('docs', rows).returningAll().execute()).map((doc) => [doc.path_key, doc]));
  const added = drafts.map((draft) => [byKey.get(draft.path.key) as DocRow, draft] as const);
  await store
    .insert(
      'doc_revisions',
      added.map((pair) => revisionOf(...pair)),
    )
    .execute();
  const indexables: Indexable[] = [];
  for (const [doc, { content }] of added) {
    await letOthersRun();
    indexables.push(await indexableDoc(doc, content));
  }
  await addChunks(store, domain, 'doc', indexables);
  return added.map(([doc]) => doc);
}

/** Adds a revision, whatever is there. Call it in a transaction. */
export async function addRevision(
  store: Store,
  domain: string,
  existing: DocRow | undefined,
  draft: DocDraft,
): Promise<DocRow> {
  if (!existing) {
    await clearMove(store, domain, draft.path.key);
    return (await addDocs(store, domain, [draft]))[0] as DocRow;
  }
  const head = headOf(draft, existing.revision + 1);
  const doc = { ...existing, ...head };
  await store.update('docs').set(head).where('seq', '=', doc.seq).execute();
  await store.insert('doc_revisions', [revisionOf(doc, draft)]).execute();
  await reindex(store, existing, doc, draft.content);
  return doc;
}

/** Call it in a transaction. */
export async function writeDoc(store: Store, domain: string, draft: DocDraft): Promise<DocWritten> {
  const { path, content, expected_revision } = draft;
  refuseCredentials(content, draft.title, path.text);
  const existing = await docAt(store, domain, path);
  if (!existing && expected_revision !== 0) await refuseIfMoved(store, domain, path);
  if (expected_revision !== undefined && expected_revision !== (existing?.revision ?? 0)) {
    const state = existing ? `is at revision ${existing.revision}` : 'does not exist';
    throw new AppError(
      'doc.revision-conflict',
      `${path.text} ${state}, and you expected revision ${expected_revision}. Nothing was written.`,
      'Read it again, merge your change into that text, and write with its revision (0 for a new doc).',
    );
  }
  const title = draft.title ?? existing?.title ?? undefined;
  // Writing to a retired doc brings it back, so that is a change even with the same text.
  const mayBeSame = existing && !existing.retired_at && (title ?? null) === existing.title;
  if (mayBeSame && content === (await currentText(store, existing))) {
    return { path: existing.path, revision: existing.revision, changed: false };
  }
  const doc = await addRevision(store, domain, existing, { ...draft, title });
  return { path: doc.path, revision: doc.revision, changed: true };
}
