import { type Selectable, sql } from 'kysely';
import { eraseChunks } from '../store/chunks.ts';
import { inBatches, type Store } from '../store/store.ts';
import type { BrainTables } from '../store/tables.ts';
import { endFacts, inRelation } from './end.ts';

type FactRow = Selectable<BrainTables['facts']>;

/** Undoes what a deleted fact ended, then lets the replacements that followed it end those facts instead. */
async function release(store: Store, deleted: FactRow): Promise<number> {
  const waiting = sql<boolean>`ended_by = ${deleted.id}`;
  await store.update('facts').set({ valid_to: sql`valid_to_before` }).where(waiting).execute();
  const later = store
    .select('facts')
    .select(['id', 'triple_key', 'replaces_from'])
    .where(inRelation(deleted))
    .where('replaces_from', '>=', deleted.replaces_from ?? deleted.valid_from ?? '')
    .orderBy('replaces_from')
    .orderBy('seq')
    .limit(1);
  // The first ends every value but its own, and the first with another value ends that one.
  const first = await later.executeTakeFirst();
  const second = first && (await later.where('triple_key', '<>', first.triple_key).executeTakeFirst());
  for (const next of [first, second]) {
    if (next?.replaces_from)
      await endFacts(store, sql`(${waiting} and triple_key <> ${next.triple_key})`, next.replaces_from, next.id);
  }
  const released = await store
    .update('facts')
    .set({ ended_by: null, valid_to_before: null })
    .where(waiting)
    .returning('triple_key')
    .execute();
  return new Set(released.map(({ triple_key }) => triple_key)).size;
}

/** Deletes facts, and returns how many others hold again because these had ended them. Call it in `Store.erase`. */
export async function eraseFacts(store: Store, seqs: number[]): Promise<number> {
  const deleted: FactRow[] = [];
  for (const batch of inBatches(seqs))
    deleted.push(...(await store.delete('facts').where('seq', 'in', batch).returningAll().execute()));
  await eraseChunks(store, 'fact', deleted);
  let restored = 0;
  for (const batch of inBatches(deleted)) {
    const ids = batch.map(({ id }) => id);
    const enders = await store.select('facts').select('ended_by').distinct().where('ended_by', 'in', ids).execute();
    for (const fact of batch)
      if (enders.some(({ ended_by }) => ended_by === fact.id)) restored += await release(store, fact);
  }
  return restored;
}
