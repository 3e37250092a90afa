// Which doc a file is, when the file has not been seen under this name before, and where a new doc goes.

import { posix } from 'node:path';
import { type DocRow, docAt, movedDoc, revisionsOf } from '../find.ts';
import { type DocPath, pathOfNames } from '../path.ts';
import { type IncomingDoc, type Shelf, type Tie, tiesOf } from './shapes.ts';

/** The share of the shorter text's word pairs that an edited file still has in common with its earlier self. */
const SAME_FILE = 0.3;

function wordPairs(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.slice(1).map((word, at) => `${words[at]} ${word}`));
}

function resemble(a: string, b: string): boolean {
  const [ours, theirs] = [wordPairs(a), wordPairs(b)];
  const shared = [...ours].filter((pair) => theirs.has(pair)).length;
  return a.trim() === b.trim() || (shared > 0 && shared >= SAME_FILE * Math.min(ours.size, theirs.size));
}

/** The doc of a file that has vanished: one with the same text was renamed, and one at this path was replaced. */
export async function leftBehind(shelf: Shelf, hash: string, there: DocRow | undefined): Promise<Tie | undefined> {
  const orphans = tiesOf(shelf).selectAll().where('state', 'in', ['gone', 'retired']).orderBy('id').limit(1);
  return (
    (await orphans.where('hash', '=', hash).executeTakeFirst()) ??
    (there && (await orphans.where('doc_seq', '=', there.seq).executeTakeFirst()))
  );
}

/**
 * A doc that belongs to no source, but came from this file: by 0.2.0, through an export, or from a source that was
 * removed. Its name alone proves nothing, since every folder has a README. A colleague's must have the same origin too.
 */
export async function adoptable(
  shelf: Shelf,
  path: DocPath,
  { text, origin }: IncomingDoc,
  there?: DocRow,
): Promise<DocRow | undefined> {
  const { store, domain, provenance } = shelf;
  const doc = there ?? (await movedDoc(store, domain, path));
  if (!doc || (await store.select('source_docs').select('id').where('doc_seq', '=', doc.seq).executeTakeFirst()))
    return;
  const revisions = await revisionsOf(store, doc).select(['content', 'from_file', 'created_by']).execute();
  const isOurs = revisions.some(
    ({ content, from_file, created_by }) =>
      (!created_by || created_by === provenance.created_by || (from_file && doc.origin === origin)) &&
      (from_file ? resemble(content, text) : content === text),
  );
  return isOurs ? doc : undefined;
}

/** The file's own path, or else one that tells it apart: by its source's name, by its kind, or by a number. */
export function* pathsFor(
  { names, origin = '' }: IncomingDoc,
  sourceName: string,
  isTwin: boolean,
): Generator<DocPath> {
  const named = (ending: string | number, length = 150): DocPath =>
    pathOfNames(names.with(-1, `${names.at(-1)?.slice(0, length)} ${ending}`));
  yield pathOfNames(names);
  yield isTwin ? named(posix.extname(origin)) : pathOfNames([sourceName, ...names]);
  for (let number = 2; number < 10; number++) yield named(number);
  // Hundreds of chats may have one title, and counting up to each would take quadratic time.
  for (;;) yield named(crypto.randomUUID().slice(0, 6), 30);
}

export const isTied = async (shelf: Shelf, doc?: DocRow): Promise<boolean> =>
  Boolean(doc && (await tiesOf(shelf).select('id').where('doc_seq', '=', doc.seq).executeTakeFirst()));

/** The first of a file's paths that is free, or that `own` is at already. */
export async function freePath(shelf: Shelf, paths: Iterable<DocPath>, own?: DocRow): Promise<DocPath> {
  for (const path of paths) {
    const there = await docAt(shelf.store, shelf.domain, path);
    if (!there || there.seq === own?.seq) return path;
  }
  throw new Error('The paths for a file never end.');
}
