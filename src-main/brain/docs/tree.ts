import { counted } from '../../base/counted.ts';
import { AppError } from '../../base/errors.ts';
import { eraseChunks } from '../store/chunks.ts';
import type { Erasure } from '../store/database.ts';
import { setAsideWarning } from '../store/set-aside.ts';
import type { Store } from '../store/store.ts';
import { refuseCredentials } from '../text/credentials.ts';
import { type DocRow, docAt, docNotFound, docsIn } from './find.ts';
import { type DocPath, inSubtree, parsePath } from './path.ts';
import { changeDoc, clearMove } from './write.ts';

async function subtree(store: Store, domain: string, path: DocPath): Promise<DocRow[]> {
  const docs = await docsIn(store, domain).selectAll().where(inSubtree(path)).orderBy('path_key').execute();
  return docs.length > 0 ? docs : docNotFound(store, domain, path);
}

/** Moves one doc to a free path. Call it in a transaction. */
export async function moveDoc(store: Store, doc: DocRow, target: DocPath): Promise<DocRow> {
  await store.insert('doc_moves', [{ domain: doc.domain, path_key: doc.path_key, doc_seq: doc.seq }]).execute();
  await clearMove(store, doc.domain, target.key);
  return changeDoc(store, doc, { path: target.text, path_key: target.key });
}

/** Moves a doc and all below it, or nothing. Links and revisions follow, since they name docs by number. */
export function moveDocs(
  store: Store,
  domain: string,
  from: DocPath,
  to: DocPath,
): Promise<{ from: string; to: string; moved: number }> {
  if (to.key.startsWith(`${from.key}.`)) {
    throw new AppError('doc.move-into-itself', `${to.text} is inside ${from.text}.`, 'Choose a path outside it.');
  }
  refuseCredentials(to.text);
  const depth = from.key.split('.').length;
  return store.write(
    async (store) => {
      const docs = await subtree(store, domain, from);
      // Shallow docs first: when a subtree moves up, they leave the paths that deeper ones take.
      for (const doc of docs.toSorted((a, b) => a.path_key.length - b.path_key.length)) {
        const target = parsePath([to.text, ...doc.path.split('.').slice(depth)].join('.'));
        const taken = await docAt(store, domain, target);
        if (taken && taken.seq !== doc.seq) {
          throw new AppError(
            'doc.exists',
            `There is already a doc at ${taken.path}. Nothing was moved.`,
            'Choose another path, or move or delete that doc first.',
          );
        }
        await moveDoc(store, doc, target);
      }
      return { from: from.text, to: to.text, moved: docs.length };
    },
    { long: true },
  );
}

/** Call it in `Store.erase`. It returns how many there were. */
export async function eraseDocs(store: Store, seqs: number[]): Promise<number> {
  const deleted: Pick<DocRow, 'seq' | 'domain' | 'retired_at'>[] = [];
  // One by one: asked for several, SQLite would read the company's whole index of paths.
  const docs = store.delete('docs').returning(['seq', 'domain', 'retired_at']);
  for (const seq of seqs) deleted.push(...(await docs.where('seq', '=', seq).execute()));
  await eraseChunks(
    store,
    'doc',
    deleted.filter(({ retired_at }) => !retired_at),
  );
  return deleted.length;
}

/** Erases docs with their revisions and links. */
export async function deleteDocs(
  store: Store,
  domain: string,
  path: DocPath,
  recursive: boolean,
): Promise<{ deleted: number; erasure: Erasure; warning?: string }> {
  const plan = async (store: Store) => ({ docs: await deletable(store, domain, path, recursive) });
  const { value, erasure } = await store.erase(plan, (store, { docs }) => eraseDocs(store, docs));
  return { deleted: value, erasure, ...setAsideWarning(store.database) };
}

async function deletable(store: Store, domain: string, path: DocPath, recursive: boolean): Promise<number[]> {
  const docs = await subtree(store, domain, path);
  const below = docs.filter(({ path_key }) => path_key !== path.key).length;
  if (below > 0 && !recursive) {
    throw new AppError(
      'doc.has-children',
      `${path.text} has ${counted(below, 'doc')} below it. Nothing was deleted.`,
      'Pass recursive: true to delete them too, or move them first.',
    );
  }
  return docs.map(({ seq }) => seq);
}
