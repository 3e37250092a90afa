// Each doc of a source is tied to its file by a row of `source_docs`, written in the same transaction as the doc. So a
// sync that is stopped anywhere can be run again, and adds nothing twice.

import { createHash } from 'node:crypto';
import { letOthersRun } from '../../../base/pace.ts';
import { refuseCredentials } from '../../text/credentials.ts';
import { asColumn, type FileColumns, fileColumns } from '../file-fields.ts';
import { type DocRow, docAt, docsIn, revisionsOf } from '../find.ts';
import { type DocPath, parsePath, pathOfNames } from '../path.ts';
import { moveDoc } from '../tree.ts';
import { addDocs, addRevision, changeDoc, type DocDraft } from '../write.ts';
import { adoptable, freePath, isTied, leftBehind, pathsFor } from './match.ts';
import { changeTies, type IncomingDoc, type Shelf, type Tie, tiesOf } from './shapes.ts';

export type Counts = Record<'added' | 'updated' | 'moved', number>;

/** `revive` brings back docs that were deleted here, and `overwrite` puts a file's text over an edit made here. */
export type Choices = { name: string; revive: boolean; overwrite: boolean };

type Incoming = IncomingDoc & { hash: string; path: DocPath };
type Run = Shelf & Choices & { counts: Counts };

const columnsOf = (doc: Incoming, otherwise = doc.modified): FileColumns => ({
  ...fileColumns({ ...doc, date: doc.date ?? otherwise }),
  mentions: asColumn(doc.links),
});

const draftOf = ({ provenance }: Shelf, doc: Incoming, path: DocPath): DocDraft => ({
  ...provenance,
  path,
  content: doc.text,
  title: doc.title,
  file: columnsOf(doc),
});

const tieOf = ({ file, key, stamp, hash }: Incoming, doc?: DocRow) => ({
  file,
  key,
  stamp,
  hash,
  state: 'synced' as Tie['state'],
  ...(doc && { doc_seq: doc.seq, placed: doc.path_key }),
});

/** Gives a doc its file's text and fields, unless someone has edited it here. */
async function refresh(run: Run, doc: DocRow, incoming: Incoming): Promise<Tie['state']> {
  const { store, counts } = run;
  const newest = revisionsOf(store, doc).select(['content', 'from_file']).orderBy('revision', 'desc').limit(1);
  const current = await newest.executeTakeFirstOrThrow();
  const isSame = current.content === incoming.text;
  const lastRead = current.from_file ? current : await newest.where('from_file', '=', 1).executeTakeFirst();
  const hasChanged = lastRead?.content !== incoming.text;
  const isKept = !current.from_file && !isSame && !(run.overwrite && hasChanged);
  // An edit that has since been made in the file too is the file's text again, so that the file's next change follows.
  if (!isKept && !(isSame && current.from_file)) {
    await addRevision(store, run.domain, doc, draftOf(run, incoming, parsePath(doc.path)));
    counts[doc.retired_at ? 'added' : 'updated']++;
    return 'synced';
  }
  const fields = {
    ...columnsOf(incoming, doc.date ?? incoming.modified),
    ...(isKept ? { date: doc.date, pages: doc.pages } : { title: incoming.title }),
    retired_at: null,
  };
  if (Object.entries(fields).some(([name, value]) => doc[name as keyof DocRow] !== value))
    await changeDoc(store, doc, fields);
  if (doc.retired_at) counts.added++;
  return isKept && hasChanged ? 'edited' : 'synced';
}

const docOf = async ({ store }: Shelf, { doc_seq }: Tie): Promise<DocRow | undefined> =>
  doc_seq ? store.select('docs').selectAll().where('seq', '=', doc_seq).executeTakeFirst() : undefined;

async function pathsOf(run: Run, incoming: Incoming): Promise<Iterable<DocPath>> {
  return pathsFor(incoming, run.name, await isTied(run, await docAt(run.store, run.domain, incoming.path)));
}

/** The doc that this file was imported as before there were ties, or a new one. */
async function adoptOrAdd(run: Run, incoming: Incoming): Promise<ReturnType<typeof tieOf>> {
  for (const path of await pathsOf(run, incoming)) {
    const there = await docAt(run.store, run.domain, path);
    const doc = await adoptable(run, path, incoming, there);
    if (doc) return { ...tieOf(incoming, doc), placed: path.key, state: await refresh(run, doc, incoming) };
    if (there) continue;
    run.counts.added++;
    return tieOf(incoming, await addRevision(run.store, run.domain, undefined, draftOf(run, incoming, path)));
  }
  throw new Error('The paths for a file never end.');
}

async function follow(run: Run, tie: Tie, incoming: Incoming): Promise<ReturnType<typeof tieOf>> {
  let doc = await docOf(run, tie);
  if (!doc) return tie.hash === incoming.hash && !run.revive ? tieOf(incoming) : adoptOrAdd(run, incoming);
  let { placed } = tie;
  // A doc that someone has moved here stays where they put it.
  if ((tie.file !== incoming.file || tie.key !== incoming.key) && doc.path_key === placed) {
    const path = await freePath(run, await pathsOf(run, incoming), doc);
    if (path.text !== doc.path) {
      doc = await moveDoc(run.store, doc, path);
      run.counts.moved++;
    }
    placed = path.key;
  }
  return {
    ...tieOf(incoming),
    doc_seq: doc.seq,
    placed: placed ?? doc.path_key,
    state: await refresh(run, doc, incoming),
  };
}

async function putOne(run: Run, incoming: Incoming): Promise<void> {
  const { store, source, domain } = run;
  const tie =
    (await tiesOf(run)
      .selectAll()
      .where('file', '=', incoming.file)
      .where('key', '=', incoming.key)
      .executeTakeFirst()) ?? (await leftBehind(run, incoming.hash, await docAt(store, domain, incoming.path)));
  if (tie)
    await changeTies(run)
      .set(await follow(run, tie, incoming))
      .where('id', '=', tie.id)
      .execute();
  else await store.insert('source_docs', [{ domain, source, ...(await adoptOrAdd(run, incoming)) }]).execute();
}

/** Those that have nothing to do with any doc here. They are most of a first import, and go in together. */
async function strangers(run: Run, all: Incoming[]): Promise<Incoming[]> {
  const { store, domain } = run;
  const each = (field: 'file' | 'key' | 'hash'): string[] => [...new Set(all.map((doc) => doc[field]))];
  const keys = all.map(({ path }) => path.key);
  const tied = await tiesOf(run)
    .select(['file', 'key'])
    .where('file', 'in', each('file'))
    .where('key', 'in', each('key'))
    .execute();
  const orphans = await tiesOf(run)
    .select('hash')
    .where('state', 'in', ['gone', 'retired'])
    .where('hash', 'in', each('hash'))
    .execute();
  const moves = store.select('doc_moves').select('path_key').where('domain', '=', domain).where('path_key', 'in', keys);
  const taken = await docsIn(store, domain).select('path_key').where('path_key', 'in', keys).unionAll(moves).execute();
  const used = new Set(taken.map(({ path_key }) => path_key));
  return all.filter(({ file, key, hash, path }) => {
    const isKnown =
      tied.some((tie) => tie.file === file && tie.key === key) || orphans.some((tie) => tie.hash === hash);
    return !isKnown && !used.has(path.key) && used.add(path.key);
  });
}

/** Call it in a transaction. */
export async function putDocs(shelf: Shelf, docs: IncomingDoc[], choices: Choices): Promise<Counts> {
  const run: Run = { ...shelf, ...choices, counts: { added: 0, updated: 0, moved: 0 } };
  const { store, domain, source, counts } = run;
  if (docs.length === 0) return counts;
  for (const { text, title, origin, names, tags = [], aliases = [] } of docs)
    refuseCredentials(text, title, origin, ...names, ...tags, ...aliases);
  const all = docs.map((doc) => ({
    ...doc,
    hash: createHash('sha256').update(doc.text).digest('base64url'),
    path: pathOfNames(doc.names),
  }));
  const fresh = await strangers(run, all);
  const added = await addDocs(
    store,
    domain,
    fresh.map((doc) => draftOf(run, doc, doc.path)),
  );
  const ties = fresh.map((doc, at) => ({ domain, source, ...tieOf(doc, added[at]) }));
  if (ties.length > 0) await store.insert('source_docs', ties).execute();
  counts.added = added.length;
  for (const doc of all.filter((doc) => !fresh.includes(doc))) {
    await letOthersRun();
    await putOne(run, doc);
  }
  return counts;
}
