import { AppError } from '../../base/errors.ts';
import { IdleWorker } from '../../base/worker.ts';
import type { Provenance } from '../fields.ts';
import { addChunks, type Indexable, type Passage, replaceChunks } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { refuseCredentials } from '../text/credentials.ts';
import { nameKey } from '../text/fold.ts';
import { currentText, type DocRow, docAt, refuseIfMoved } from './find.ts';
import { passagesOf } from './passages.ts';
import type { PassageJobs } from './passages.worker.ts';
import type { DocPath } from './path.ts';

type DocDraft = Provenance & { path: DocPath; content: string; title?: string; expected_revision?: number };
type DocWritten = { path: string; revision: number; changed: boolean };

/** The Markdown parser cannot pause, so a longer doc is cut on another thread. */
const MAX_LENGTH_CUT_HERE = 30_000;
const cutter = new IdleWorker<PassageJobs>('passages', 5_000);

const cut = (source: string, title: string): Promise<Passage[]> =>
  source.length > MAX_LENGTH_CUT_HERE ? cutter.run('cut', { source, title }) : passagesOf(source, title);

/** A doc is found by its path and title as well as its text. */
export async function indexableDoc({ seq, path, title }: DocRow, content: string): Promise<Indexable> {
  const names = path.split('.');
  const name = names.pop() ?? '';
  const text = await cut(content, title ?? name);
  return {
    item: seq,
    text,
    labels: title && nameKey(title) !== nameKey(name) ? name : '',
    firstLabels: names.join(' '),
  };
}

export const clearMove = (store: Store, domain: string, key: string): Promise<unknown> =>
  store.delete('doc_moves').where('domain', '=', domain).where('path_key', '=', key).execute();

/** Adds a revision, whatever is there. Call it in a transaction. */
export async function addRevision(
  store: Store,
  domain: string,
  existing: DocRow | undefined,
  draft: DocDraft,
): Promise<DocRow> {
  const { path, content, title = null, created_at, created_by, client } = draft;
  const head = { title, revision: (existing?.revision ?? 0) + 1, updated_at: created_at };
  if (!existing) await clearMove(store, domain, path.key);
  const doc = await store
    .insert('docs', [{ domain, path: path.text, path_key: path.key, ...head }])
    .onConflict((conflict) => conflict.columns(['company', 'domain', 'path_key']).doUpdateSet(head))
    .returningAll()
    .executeTakeFirstOrThrow();
  const revision = { doc_seq: doc.seq, revision: doc.revision, title, content, created_at, created_by, client };
  await store.insert('doc_revisions', [revision]).execute();
  if (existing) await replaceChunks(store, domain, 'doc', await indexableDoc(doc, content));
  else await addChunks(store, domain, 'doc', [await indexableDoc(doc, content)]);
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
  if (existing && (title ?? null) === existing.title && content === (await currentText(store, existing))) {
    return { path: existing.path, revision: existing.revision, changed: false };
  }
  const doc = await addRevision(store, domain, existing, { ...draft, title });
  return { path: doc.path, revision: doc.revision, changed: true };
}
