// Two notes that may conflict or repeat are a pair. A pair is settled by a link between its notes, whether a model or
// the user makes it. So a decision travels with an export, and finding the pair again does not bring it back.
import { sql } from 'kysely';
import type { Resembling } from '../search/resemblance.ts';
import { ALL_DOMAINS } from '../store/chunks.ts';
import { inBatches, type Store } from '../store/store.ts';

/** A person's time costs more than a model's, so a pair must be this much more alike than `similar` asks. */
const MARGIN = 0.1;
const MAX_PAIRS_OF_A_NOTE = 2;

export type Pair = { domain: string; older_seq: number; newer_seq: number };

export const pairsIn = (store: Store, domain: string) =>
  store.select('review_pairs').$if(domain !== ALL_DOMAINS, (query) => query.where('review_pairs.domain', '=', domain));

export const isWaiting = sql<boolean>`waiting = 1`;

/** `alike` are the notes most like this one, best first, and `enough` is how alike a similar note must be. */
export function pairsWith(domain: string, seq: number, alike: Resembling[], enough: number): Pair[] {
  return alike
    .slice(0, MAX_PAIRS_OF_A_NOTE)
    .filter(({ resemblance }) => resemblance >= enough + MARGIN)
    .map(({ candidate: { item } }) => ({ domain, older_seq: Math.min(seq, item), newer_seq: Math.max(seq, item) }));
}

/** The flag repeats what the notes and their links say, so that counting needs no join. Call it when either changes. */
export async function refreshPairs(store: Store, seqs: number[]): Promise<void> {
  const ends = sql`(older_seq, newer_seq)`;
  const waiting = sql<number>`case when exists (select 1 from memories where seq in ${ends} and superseded = 1)
    or exists (select 1 from links where from_seq in ${ends} and to_seq in ${ends} and relation <> 'contradicts')
    or exists (select 1 from rulings where memory_seq in ${ends}) then 0 else 1 end`;
  for (const batch of inBatches(seqs))
    for (const end of ['older_seq', 'newer_seq'] as const)
      await store.update('review_pairs').set({ waiting }).where(end, 'in', batch).execute();
}

/** Call it in a transaction. A note may have been forgotten since it was compared. */
export async function addPairs(store: Store, pairs: Pair[]): Promise<void> {
  if (pairs.length === 0) return;
  const ends = pairs.flatMap(({ older_seq, newer_seq }) => [older_seq, newer_seq]);
  const stored = (await store.select('memories').select('seq').where('seq', 'in', ends).execute()).map(
    ({ seq }) => seq,
  );
  const whole = pairs.filter(({ older_seq, newer_seq }) => stored.includes(older_seq) && stored.includes(newer_seq));
  if (whole.length === 0) return;
  await store
    .insert('review_pairs', whole)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await refreshPairs(
    store,
    whole.map(({ newer_seq }) => newer_seq),
  );
}

export async function countWaiting(store: Store, domain: string): Promise<number> {
  const counting = pairsIn(store, domain).select(sql<number>`count(*)`.as('count'));
  return Number((await counting.where(isWaiting).executeTakeFirstOrThrow()).count);
}
