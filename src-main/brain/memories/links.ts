import { type RawBuilder, sql } from 'kysely';
import { AppError } from '../../base/errors.ts';
import { refreshPairs } from '../review/pairs.ts';
import { inBatches, type NewRow, type Store } from '../store/store.ts';
import type { Relation } from '../store/tables.ts';
import { findMemory } from './memory.ts';

export type Link = { from_id: string; to_id: string; relation: Relation; created_by?: string | null };

export async function insertLink(store: Store, link: NewRow<'links'>): Promise<boolean> {
  const added = await store
    .insert('links', [link])
    .onConflict((conflict) => conflict.doNothing())
    .returning('to_seq')
    .execute();
  if (link.relation === 'supersedes') await refreshSuperseded(store, [link.to_seq]);
  else await refreshPairs(store, [link.to_seq]);
  return added.length > 0;
}

/** The flag repeats what the links and `retired_at` say, so that searches need no join. */
export async function refreshSuperseded(store: Store, seqs: number[]): Promise<void> {
  const superseded = sql<number>`case when retired_at is not null or exists (
    select 1 from links where to_seq = memories.seq and relation = 'supersedes') then 1 else 0 end`;
  for (const batch of inBatches(seqs))
    await store.update('memories').set({ superseded }).where('seq', 'in', batch).execute();
  await refreshPairs(store, seqs);
}

/** The corrections of a memory, direct or not. */
export const laterVersions = (seq: number): RawBuilder<number> => sql`(with recursive later (seq) as (
    select from_seq from links where to_seq = ${seq} and relation = 'supersedes'
    union select from_seq from links join later on to_seq = later.seq where relation = 'supersedes'
  ) select seq from later)`;

export async function supersedesAlready(store: Store, newer: number, older: number): Promise<boolean> {
  const { rows } = await sql`select 1 from ${laterVersions(older)} as versions where seq = ${newer}`.execute(store.db);
  return rows.length > 0;
}

/** The open side would lose its note, or be told what the restricted side says. */
export function refuseAcrossRestriction({ member }: Store, newer: string, older: string): void {
  const restricted = newer !== older && [newer, older].find((domain) => member?.restricted.includes(domain));
  if (!restricted) return;
  throw new AppError(
    'link.across-restriction',
    `The domain ${restricted} is restricted, so a memory in ${newer} cannot supersede one in ${older}. Nothing was changed.`,
    `Store the correction with domain "${older}", if all who read that may know it. Otherwise leave out supersedes.`,
  );
}

/** Call it in a transaction. False if the link was there already. */
export async function addLink(store: Store, { from_id, to_id, relation, created_by }: Link): Promise<boolean> {
  const [from, to] = [await findMemory(store, from_id), await findMemory(store, to_id)];
  if (from.seq === to.seq)
    throw new AppError('link.self', 'A memory cannot be linked to itself.', 'Name two memories.');
  if (relation === 'supersedes') refuseAcrossRestriction(store, from.domain, to.domain);
  if (relation === 'supersedes' && (await supersedesAlready(store, to.seq, from.seq))) {
    throw new AppError(
      'link.cycle',
      `${to_id} already supersedes ${from_id}, so neither would be current.`,
      'To bring the older one back, remember its text again with `supersedes` set to the newer id.',
    );
  }
  return insertLink(store, { from_seq: from.seq, to_seq: to.seq, relation, created_by });
}
