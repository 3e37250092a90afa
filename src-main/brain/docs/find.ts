import type { Selectable } from 'kysely';
import { AppError } from '../../base/errors.ts';
import { ALL_DOMAINS } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import type { BrainTables } from '../store/tables.ts';
import { couldMean, fold } from '../text/fold.ts';
import { type DocPath, foldedPath, inSubtree, parsePath } from './path.ts';

const MAX_NAMED = 10;

export type DocRow = Selectable<BrainTables['docs']>;

export const docsIn = (store: Store, domain: string) => store.select('docs').where('docs.domain', '=', domain);

export const docAt = (store: Store, domain: string, { key }: DocPath): Promise<DocRow | undefined> =>
  docsIn(store, domain).selectAll().where('path_key', '=', key).executeTakeFirst();

/**
 * For reading: the path itself if any doc is at or below it, or else the only stored spelling that it could mean.
 * Whatever changes a doc takes the path as it is written.
 */
export async function spelledAsStored(store: Store, domain: string, path: DocPath): Promise<DocPath> {
  const docs = store
    .select('docs')
    .select('path')
    .$if(domain !== ALL_DOMAINS, (query) => query.where('domain', '=', domain));
  if (await docs.where(inSubtree(path)).limit(1).executeTakeFirst()) return path;
  const asked = path.text.split('.');
  const fitting = (await docs.execute())
    .map((doc) => doc.path.split('.').slice(0, asked.length))
    .filter((names) => asked.every((name, at) => couldMean(name, names[at] ?? '')))
    .map((names) => parsePath(names.join('.')));
  const [first] = fitting;
  return first && fitting.every(({ key }) => key === first.key) ? first : path;
}

/** The doc that was once at this path. Schema 1 recorded moves without their accents. */
export const movedDoc = (store: Store, domain: string, { key, text }: DocPath): Promise<DocRow | undefined> =>
  store
    .select('doc_moves')
    .innerJoin('docs', 'docs.seq', 'doc_seq')
    .selectAll('docs')
    .where('doc_moves.domain', '=', domain)
    .where('doc_moves.path_key', 'in', [key, foldedPath(text)])
    .orderBy((order) => order('doc_moves.path_key', '=', key), 'desc')
    .executeTakeFirst();

/** Someone who still uses a doc's old path is told where it went, and so makes no twin. */
export async function refuseIfMoved(store: Store, domain: string, path: DocPath): Promise<void> {
  const moved = await movedDoc(store, domain, path);
  if (!moved) return;
  throw new AppError(
    'doc.moved',
    `${path.text} was moved to ${moved.path}.`,
    `Use ${moved.path}. To start a different doc at the old path, write it with expected_revision 0.`,
  );
}

export async function docNotFound(store: Store, domain: string, path: DocPath): Promise<never> {
  await refuseIfMoved(store, domain, path);
  throw new AppError(
    'doc.not-found',
    `There is no doc at ${path.text} in the domain ${domain}.`,
    'Find it with brain_doc_list or brain_doc_search.',
  );
}

export const findDoc = async (store: Store, domain: string, path: DocPath): Promise<DocRow> =>
  (await docAt(store, domain, path)) ??
  (await docAt(store, domain, await spelledAsStored(store, domain, path))) ??
  docNotFound(store, domain, path);

/** For reading. People know a doc by its file, so the `origin` that a citation gives, or the end of it, does as well as its path. */
export async function findDocOrFile(store: Store, domain: string, written: string): Promise<DocRow> {
  try {
    return await findDoc(store, domain, parsePath(written));
  } catch (error) {
    const ending = fold(`/${written}`);
    const docs = await docsIn(store, domain).select(['path', 'origin']).where('origin', 'is not', null).execute();
    const paths = docs.flatMap(({ path, origin }) => (fold(`/${origin}`).endsWith(ending) ? path : []));
    if (!paths[0]) throw error;
    if (paths.length === 1) return findDoc(store, domain, parsePath(paths[0]));
    const some = JSON.stringify(paths.sort().slice(0, MAX_NAMED));
    throw new AppError(
      'doc.ambiguous',
      `${paths.length} docs came from a file of that name.`,
      `Read one by its path, such as ${some}.`,
    );
  }
}

export const revisionsOf = (store: Store, { seq }: Pick<DocRow, 'seq'>) =>
  store.select('doc_revisions').where('doc_seq', '=', seq);

export async function currentText(store: Store, doc: DocRow): Promise<string> {
  const current = revisionsOf(store, doc).select('content').where('revision', '=', doc.revision);
  return (await current.executeTakeFirstOrThrow()).content;
}
