import { setTimeout as sleep } from 'node:timers/promises';
import type { BrainDatabase } from '../store/database.ts';
import type { Store } from '../store/store.ts';
import { reindex } from './write.ts';

const DOCS_PER_STEP = 4;

/** The companies of each database whose docs this process has cut anew, or is cutting. */
const started = new WeakMap<BrainDatabase, Set<string>>();

const waiting = (store: Store) =>
  store.select('docs_to_recut').innerJoin('docs', 'seq', 'doc_seq').limit(DOCS_PER_STEP);

async function recutSome(store: Store): Promise<void> {
  for (const doc of await waiting(store).selectAll('docs').execute()) {
    await reindex(store, doc, doc);
    await store.delete('docs_to_recut').where('doc_seq', '=', doc.seq).execute();
  }
}

async function recutAll(store: Store, embedded: () => Promise<void>): Promise<void> {
  // The pause lets calls in, and lets a one-off command end.
  const pause = (): Promise<void> => sleep(1, undefined, { ref: false });
  for (await pause(); await waiting(store).select('seq').executeTakeFirst(); await pause()) {
    await store.inBulk().write(recutSome);
    await embedded();
  }
}

/**
 * Gives the docs that a migration has marked today's passages, in the background. A few go at a time and are embedded
 * before the next, so that the rest keep their old passages and vectors, and are still found.
 */
export function recutDocsSoon(store: Store, embedded: () => Promise<void>): void {
  const companies = started.get(store.database) ?? new Set();
  if (companies.has(store.company)) return;
  started.set(store.database, companies.add(store.company));
  // The database is closed or in trouble, which calls report. The next call starts again.
  recutAll(store, embedded).catch(() => companies.delete(store.company));
}
