import { sql } from 'kysely';
import type { Erasure } from '../../store/database.ts';
import type { Store } from '../../store/store.ts';
import { eraseDocs } from '../tree.ts';
import { changeDoc } from '../write.ts';
import { deletedIn, notesOf } from './files.ts';
import { changeTies, type Note, type Shelf, tiesOf } from './shapes.ts';

const RETIRED_AT_ONCE = 200;

/** Takes the docs whose files are gone out of search, and counts them. They can still be listed and read. */
export async function retireGone(shelf: Shelf): Promise<number> {
  for (let retired = 0; ; ) {
    const ties = await shelf.store.write(async (store) => {
      const ties = await tiesOf({ ...shelf, store })
        .select(['id', 'doc_seq'])
        .where('state', '=', 'gone')
        .limit(RETIRED_AT_ONCE)
        .execute();
      for (const { id, doc_seq } of ties) {
        const doc = await store
          .select('docs')
          .selectAll()
          .where('seq', '=', doc_seq ?? 0)
          .executeTakeFirst();
        if (doc) await changeDoc(store, doc, { retired_at: shelf.provenance.created_at });
        await changeTies({ ...shelf, store })
          .set({ state: 'retired' })
          .where('id', '=', id)
          .execute();
      }
      return ties;
    });
    retired += ties.filter(({ doc_seq }) => doc_seq).length;
    if (ties.length < RETIRED_AT_ONCE) return retired;
  }
}

type Summary = { docs: number; retired: string[]; notes: Note[] };

/** How a source stands, with all that is to be said of its files. */
export async function summaryOf(shelf: Shelf): Promise<Summary> {
  const inState = (state: 'edited' | 'retired') =>
    tiesOf(shelf)
      .innerJoin('docs', 'docs.seq', 'doc_seq')
      .select(['file', 'path', 'retired_at'])
      .where('state', '=', state)
      .execute();
  const { live } = await tiesOf(shelf)
    .select(sql<number>`count(*)`.as('live'))
    .where('state', 'in', ['synced', 'edited'])
    .executeTakeFirstOrThrow();
  const deleted = await deletedIn(shelf);
  const skipped = (file: string, reason: string, message: string): Note => ({ list: 'skipped', file, reason, message });
  return {
    docs: live - deleted.length,
    retired: (await inState('retired')).flatMap(({ path, retired_at }) => (retired_at ? path : [])),
    notes: [
      ...(await inState('edited')).map(({ file, path }) =>
        skipped(file, 'edited', `The file has changed, but so has the doc ${path}, whose edit was kept.`),
      ),
      ...[...new Set(deleted.map(({ file }) => file))].map((file) =>
        skipped(file, 'deleted', 'A doc of it was deleted in the brain. Import the source again to bring that back.'),
      ),
      ...(await notesOf(shelf)).flatMap(({ notes }) => notes),
    ],
  };
}

/** Erases a source's docs. One that holds a revision from anywhere else is not the files' alone, and is `kept`. */
export async function removeSource(
  shelf: Shelf,
  keepDocs: boolean,
): Promise<{ deleted: number; kept: number; erasure?: Erasure }> {
  const { store, source, provenance } = shelf;
  const foreign = sql<number>`(select count(*) from doc_revisions where doc_revisions.doc_seq = docs.seq
    and (from_file = 0 or coalesce(created_by, '') <> ${provenance.created_by ?? ''}))`;
  const docsOf = (store: Store) =>
    tiesOf({ ...shelf, store })
      .innerJoin('docs', 'docs.seq', 'doc_seq')
      .select(['seq', foreign.as('edits')])
      .execute();
  async function untie(store: Store): Promise<void> {
    for (const table of ['source_docs', 'source_files'] as const)
      await store.delete(table).where('source', '=', source).execute();
  }
  const total = (await docsOf(store)).length;
  if (keepDocs) return store.write(untie).then(() => ({ deleted: 0, kept: total }));
  const plan = async (store: Store) => ({
    docs: (await docsOf(store)).flatMap(({ seq, edits }) => (edits > 0 ? [] : seq)),
  });
  const { value: deleted, erasure } = await store.erase(plan, (store, { docs }) =>
    untie(store).then(() => eraseDocs(store, docs)),
  );
  return { deleted, kept: total - deleted, erasure };
}
