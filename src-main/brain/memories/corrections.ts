import { sql } from 'kysely';
import { textWithinBudget } from '../../base/budget.ts';
import { AppError } from '../../base/errors.ts';
import { correctedAt } from '../graph/holding.ts';
import { inBatches, type Store } from '../store/store.ts';
import { addLink, insertLink, type Link, laterVersions, refreshSuperseded, supersedesAlready } from './links.ts';
import { findMemory, shortColumns } from './memory.ts';

const QUOTED_CONTENT_BUDGET = 500;

/** Keeps memories superseded with no correction to show for it, from the time given. With null, it lets them go. */
export async function retire(store: Store, seqs: number[], retired_at: string | null): Promise<void> {
  for (const batch of inBatches(seqs))
    await store.update('memories').set({ retired_at }).where('seq', 'in', batch).execute();
  await refreshSuperseded(store, seqs);
}

/**
 * Takes a memory out of its chain of corrections, so that what it replaced stays replaced by what followed it. If
 * nothing followed, what it replaced is retired, or with `restore` is current again.
 */
export async function leaveChain(store: Store, seq: number, { restore = false } = {}): Promise<void> {
  const links = await store
    .delete('links')
    .where('relation', '=', 'supersedes')
    .where((where) => where.or([where('from_seq', '=', seq), where('to_seq', '=', seq)]))
    .returning(['from_seq', 'to_seq', 'relation', 'created_by'])
    .execute();
  if (links.length === 0) return;
  const older = links.filter(({ from_seq }) => from_seq === seq).map(({ to_seq }) => to_seq);
  const newer = links.filter(({ to_seq }) => to_seq === seq);
  for (const link of newer) for (const to_seq of older) await insertLink(store, { ...link, to_seq });
  if (newer.length > 0) return refreshSuperseded(store, [seq]);
  const own = store.select('memories').select(correctedAt('memories').as('time')).where('seq', '=', seq);
  await retire(store, older, restore ? null : (await own.executeTakeFirstOrThrow()).time);
}

/** What these memories corrected, directly or not, newest first and without themselves. */
export async function earlierVersions(store: Store, seqs: number[]): Promise<number[]> {
  if (seqs.length === 0) return [];
  const { rows } = await sql<{ seq: number }>`with recursive earlier (seq) as (
      select to_seq from links where from_seq in (${sql.join(seqs)}) and relation = 'supersedes'
      union select to_seq from links join earlier on from_seq = earlier.seq where relation = 'supersedes'
    ) select seq from earlier order by seq desc`.execute(store.db);
  return rows.map(({ seq }) => seq).filter((seq) => !seqs.includes(seq));
}

export async function isSuperseded(store: Store, seq: number): Promise<boolean> {
  const row = await store.select('memories').select('superseded').where('seq', '=', seq).executeTakeFirst();
  return row?.superseded === 1;
}

/** The current version of `older`, unless `newer` is already among its versions. */
async function rivalCorrection(store: Store, newer: number, older: number) {
  if (newer === older || (await supersedesAlready(store, newer, older))) return undefined;
  return store
    .select('memories')
    .select(shortColumns(QUOTED_CONTENT_BUDGET))
    .where('seq', 'in', laterVersions(older))
    .where('superseded', '=', 0)
    .orderBy('seq', 'desc')
    .limit(1)
    .executeTakeFirst();
}

/** One note may be split in two by links, so a second one is allowed, and its maker is told of the first. */
export async function linkMemories(
  store: Store,
  link: Link,
): Promise<{ created: boolean; also_current?: string; note?: string }> {
  const [from, to] = [await findMemory(store, link.from_id), await findMemory(store, link.to_id)];
  const rival = link.relation === 'supersedes' && (await rivalCorrection(store, from.seq, to.seq));
  const note = 'Another memory had superseded it already. If they disagree, supersede that one too.';
  return { created: await addLink(store, link), ...(rival && { also_current: rival.id, note }) };
}

/** Whoever corrects a note that has been corrected since they read it would make two values current. */
export async function refuseIfCorrected(store: Store, newer: number, older: number): Promise<void> {
  const current = await rivalCorrection(store, newer, older);
  if (!current) return;
  const { id, content, created_by, client, created_at } = current;
  throw new AppError(
    'memory.already-corrected',
    `That memory was already corrected by ${created_by ?? client} on ${created_at.slice(0, 10)}, so nothing was stored. ` +
      `It now says: ${JSON.stringify(textWithinBudget(content, QUOTED_CONTENT_BUDGET))}`,
    `If that is wrong too, correct it instead: its id is ${id}.`,
  );
}

/** For a correction. An old value that is said again, to replace another, is current once more. */
export async function supersede(store: Store, newer: number, older: number, created_by: string | null): Promise<void> {
  // A retry of an earlier correction must not undo those that followed it.
  if (newer === older || (await supersedesAlready(store, newer, older))) return;
  if (await isSuperseded(store, newer)) await leaveChain(store, newer);
  await insertLink(store, { from_seq: newer, to_seq: older, relation: 'supersedes', created_by });
}
