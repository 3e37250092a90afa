import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { enoughAmong, notesLike } from '../memories/similar.ts';
import type { BrainDatabase } from '../store/database.ts';
import type { Store } from '../store/store.ts';
import { addPairs, type Pair, pairsWith } from './pairs.ts';

const NOTES_PER_STEP = 50;

/** It rests this many times as long as it has worked, so that calls hardly notice. */
const REST = 3;

/** The companies of each database whose notes this process is comparing. */
const running = new WeakMap<BrainDatabase, Set<string>>();

const unchecked = (store: Store) =>
  store
    .select('memories_to_compare')
    .innerJoin('memories', 'seq', 'memory_seq')
    .select(['seq', 'memories.domain', 'superseded', sql<string>`substr(content, 1, 1000)`.as('text')])
    .orderBy('memory_seq', 'desc')
    .limit(NOTES_PER_STEP)
    .execute();

async function compareAll(store: Store): Promise<void> {
  // A pause must not keep a one-off command from ending.
  const pause = (ms: number): Promise<void> => sleep(ms, undefined, { ref: false });
  await pause(1);
  for (let notes = await unchecked(store); notes.length > 0; notes = await unchecked(store)) {
    const pairs: Pair[] = [];
    for (const { seq, domain, text } of notes.filter(({ superseded }) => !superseded)) {
      const start = performance.now();
      const alike = await notesLike(store, domain, { text, isOwn: ({ item }) => item === seq });
      pairs.push(...pairsWith(domain, seq, alike, enoughAmong(alike)));
      await pause(REST * (performance.now() - start));
    }
    const seqs = notes.map(({ seq }) => seq);
    await store.write(async (store) => {
      await addPairs(store, pairs);
      await store.delete('memories_to_compare').where('memory_seq', 'in', seqs).execute();
    });
  }
}

/**
 * Finds pairs among the notes that were not compared as they were stored: imported ones, and those of earlier versions.
 * It goes by words alone. A look-up of words reads a bounded part of the index, while one by meaning reads every vector,
 * which for each note in turn would grow with the square of the brain.
 */
export function compareSoon(store: Store): void {
  const companies = running.get(store.database) ?? new Set();
  if (companies.has(store.company)) return;
  running.set(store.database, companies.add(store.company));
  compareAll(store.forUpkeep())
    // The database is closed or in trouble, which calls report. The next call starts again.
    .catch(() => {})
    .finally(() => companies.delete(store.company));
}
