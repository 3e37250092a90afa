import { sql } from 'kysely';
import { AppError } from '../../base/errors.ts';
import type { Outage, Whereabouts } from '../fields.ts';
import { addLink, refreshSuperseded } from '../memories/links.ts';
import { findMemory, type Memory, shortColumns, toShortMemory } from '../memories/memory.ts';
import { ALL_DOMAINS } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import type { Decision } from './choices.ts';
import { countWaiting, isWaiting, pairsIn, refreshPairs } from './pairs.ts';

const PAGE_SIZE = 5;
const CONTENT_BUDGET = 3_000;

/** `unchecked` counts imported and earlier notes that have yet to be compared. */
export type Review = Outage & {
  pairs: (Whereabouts & { older: Memory; newer: Memory })[];
  total: number;
  unchecked: number;
};

const dateOf = ({ occurred_at, created_at }: Memory): string => occurred_at ?? created_at;

/** The latest pairs that wait. */
export async function toReview(store: Store, domain: string): Promise<Review> {
  const waiting = await pairsIn(store, domain)
    .select(['older_seq', 'newer_seq'])
    .where(isWaiting)
    .orderBy('newer_seq', 'desc')
    .orderBy('older_seq', 'desc')
    .limit(PAGE_SIZE)
    .execute();
  const pairs: Review['pairs'] = [];
  for (const { older_seq, newer_seq } of waiting) {
    const notes = store.select('memories').select(shortColumns(CONTENT_BUDGET));
    const rows = await notes.where('seq', 'in', [older_seq, newer_seq]).orderBy('seq').execute();
    const [first, second] = rows.map((row) => toShortMemory(row, CONTENT_BUDGET));
    if (!first || !second) continue;
    // An import may store an old note after a new one.
    pairs.push(dateOf(first) <= dateOf(second) ? { older: first, newer: second } : { older: second, newer: first });
  }
  const { count } = await store
    .select('memories_to_compare')
    .select(sql<number>`count(*)`.as('count'))
    .$if(domain !== ALL_DOMAINS, (query) => query.where('domain', '=', domain))
    .executeTakeFirstOrThrow();
  return { pairs, total: await countWaiting(store, domain), unchecked: Number(count) };
}

/** Makes the link that a decision stands for, or with `undo` takes it away. Nothing is erased either way. */
export function settle(store: Store, decision: Decision, undo: boolean, created_by?: string): Promise<Decision> {
  const { older_id, newer_id, keep } = decision;
  const [from_id, to_id] = keep === 'older' ? [older_id, newer_id] : [newer_id, older_id];
  const relation = keep === 'both' ? 'related' : 'supersedes';
  return store.write(async (store) => {
    const seqs = [(await findMemory(store, from_id)).seq, (await findMemory(store, to_id)).seq] as const;
    const pair = await pairsIn(store, ALL_DOMAINS)
      .select('waiting')
      .where('older_seq', '=', Math.min(...seqs))
      .where('newer_seq', '=', Math.max(...seqs))
      .executeTakeFirst();
    if (!pair || !(undo || pair.waiting)) {
      const message = 'These notes no longer wait for review, so nothing was changed.';
      throw new AppError('review.settled', message, 'Go on to the next pair.');
    }
    if (undo) {
      const link = store.delete('links').where('from_seq', '=', seqs[0]).where('to_seq', '=', seqs[1]);
      await link.where('relation', '=', relation).execute();
      await (relation === 'supersedes' ? refreshSuperseded : refreshPairs)(store, [seqs[1]]);
    } else await addLink(store, { from_id, to_id, relation, created_by });
    return decision;
  });
}
