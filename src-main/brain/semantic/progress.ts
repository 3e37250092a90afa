import { sql } from 'kysely';
import type { Store } from '../store/store.ts';
import { LANES } from '../store/tables.ts';

/** A company's writes never overlap, so its chunks appear in the order of their ids, and one id marks a lane's progress. */
export function unembedded(store: Store, model: string, lane: number) {
  const reached = store.select('index_progress').select('chunk').where('model', '=', model).where('lane', '=', lane);
  return store.select('chunks').where('lane', '=', lane).where('id', '>', sql<number>`coalesce(${reached}, 0)`);
}

export async function advance(store: Store, model: string, lane: number, chunk: number): Promise<void> {
  await store
    .insert('index_progress', [{ model, lane, chunk }])
    .onConflict((conflict) =>
      conflict.columns(['company', 'model', 'lane']).doUpdateSet({ chunk }).where('index_progress.chunk', '<', chunk),
    )
    .execute();
}

/** A doc that waits to be cut anew counts as one chunk. */
export async function countUnembedded(store: Store, model: string): Promise<number> {
  const count = sql<number>`count(*)`.as('count');
  const counts = Object.values(LANES).map((lane) => unembedded(store, model, lane).select(count));
  const all = sql.join([...counts, store.select('docs_to_recut').select(count)], sql` + `);
  const { rows } = await sql<{ count: number }>`select ${all} as count`.execute(store.db);
  return Number(rows[0]?.count);
}
