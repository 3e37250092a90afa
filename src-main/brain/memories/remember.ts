import { hash } from 'node:crypto';
import { sql } from 'kysely';
import { AppError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { MAX_TAGS, type MemoryInput, type Provenance, type Whereabouts } from '../fields.ts';
import { factsOfMemory } from '../graph/read.ts';
import { addFact, carryFacts, checkTriple } from '../graph/write.ts';
import { addChunks, type Indexable, replaceChunks } from '../store/chunks.ts';
import type { NewRow, Store } from '../store/store.ts';
import { refuseCredentials } from '../text/credentials.ts';
import { nameKey } from '../text/fold.ts';
import { isSuperseded, leaveChain, refuseIfCorrected, retire, supersede } from './corrections.ts';
import { accentedLabels, distinctTags, tagKeys } from './labels.ts';
import { refuseAcrossRestriction } from './links.ts';
import { findMemory, type MemoryRow } from './memory.ts';

const DEFAULT_TIER = 2;

/** `retired_at` and `done_at` are given only by an import, and `id` also by a delivery. */
export type NewMemory = MemoryInput & Provenance & { id?: string; retired_at?: string; done_at?: string };

export type Remembered = Whereabouts & {
  id: string;
  created: boolean;
  superseded?: true;
  facts_ended?: number;
  /** The deadline that a repeat moved, or that a correction closed. */
  was_due?: string;
  note?: string;
};

/** `differs` when the given id belongs to a memory with other text. */
export type Stored = { seq: number; id: string; created: boolean; differs?: boolean };

const labelColumns = (author: string | null, tags: string[]) => ({
  tags: JSON.stringify(tags),
  tag_keys: tagKeys(tags),
  accented: accentedLabels(author, tags),
});

/** Within a domain, a note with the same hash is a repeat. */
export const hashOf = ({ content, author, source, occurred_at }: MemoryInput): string =>
  hash('sha256', JSON.stringify([content, author, source, occurred_at]), 'base64url').slice(0, 27);

function toRow(domain: string, memory: NewMemory): NewRow<'memories'> {
  const { content, author = null, source = null, occurred_at = null, created_at, created_by, client } = memory;
  const tags = distinctTags(memory.tags ?? []);
  return {
    id: memory.id ?? newId(),
    domain,
    content,
    author,
    source,
    occurred_at,
    created_at,
    created_by,
    client,
    hash: hashOf(memory),
    tier: memory.tier ?? DEFAULT_TIER,
    superseded: memory.retired_at ? 1 : 0,
    retired_at: memory.retired_at ?? null,
    due: memory.due ?? null,
    owner: memory.owner ?? null,
    done_at: memory.done_at ?? null,
    author_key: author && nameKey(author),
    ...labelColumns(author, tags),
    metadata: memory.metadata ? JSON.stringify(memory.metadata) : null,
  };
}

const indexable = (item: number, { content, author, owner, source, tag_keys }: NewRow<'memories'>): Indexable => ({
  item,
  text: content,
  labels: `${author ?? ''} ${owner ?? ''}${tag_keys}`,
  source,
});

/** Refuses what must not be stored, before any transaction begins. */
export function checkMemory({ content, author, owner, source, tags = [], metadata, triples = [] }: MemoryInput): void {
  refuseCredentials(content, author, owner, source, ...tags, metadata && JSON.stringify(metadata));
  triples.forEach(checkTriple);
}

/** Stores the memories that are new, at most 500, and says for each input which row holds it. */
export async function insertMemories(store: Store, domain: string, memories: NewMemory[]): Promise<Stored[]> {
  const rows = memories.map((memory) => toRow(domain, memory));
  const inserted = await store
    .insert('memories', rows)
    .onConflict((conflict) => conflict.doNothing())
    .returning(['seq', 'id', 'hash'])
    .execute();
  const fresh = new Map(inserted.map(({ seq, id, hash }) => [`${id} ${hash}`, seq]));
  const stored: Stored[] = [];
  const toIndex: Indexable[] = [];
  for (const row of rows) {
    const key = `${row.id} ${row.hash}`;
    const seq = fresh.get(key);
    fresh.delete(key);
    if (seq !== undefined) toIndex.push(indexable(seq, row));
    stored.push(seq === undefined ? await earlierCopy(store, row) : { seq, id: row.id, created: true });
  }
  await addChunks(store, domain, 'memory', toIndex);
  const uncompared = store.isBulk ? toIndex.map(({ item }) => ({ domain, memory_seq: item })) : [];
  if (uncompared.length > 0) await store.insert('memories_to_compare', uncompared).execute();
  return stored;
}

async function earlierCopy(store: Store, { id, hash, domain }: NewRow<'memories'>): Promise<Stored> {
  const earlier = await store
    .select('memories')
    .select(['seq', 'id', 'hash'])
    .where(sql<boolean>`(id = ${id} or (hash = ${hash} and domain = ${domain}))`)
    .executeTakeFirstOrThrow();
  return { ...earlier, created: false, differs: earlier.hash !== hash };
}

/** A repeat may bring new tags, metadata, a tier, a deadline or an owner, which the caller expects to be kept. Returns the deadline that it moved. */
async function mergeRepeat(store: Store, id: string, repeat: MemoryInput): Promise<string | null> {
  const { tags = [], tier, metadata, due, owner } = repeat;
  const row = await findMemory(store, id);
  // Its correction was forgotten, so saying it again is the way to bring it back.
  if (row.retired_at) await retire(store, [row.seq], null);
  if (tags.length === 0 && tier === undefined && !metadata && !due && !owner) return null;
  // The same chore with a new date is owed again, however the last one was closed.
  const isOwedAnew = due !== undefined && due !== row.due;
  if (isOwedAnew && row.due && row.superseded) await leaveChain(store, row.seq);
  const allTags = distinctTags([...JSON.parse(row.tags), ...tags]);
  if (allTags.length > MAX_TAGS) {
    const message = `This memory is stored already, and the new tags would give it over ${MAX_TAGS}. Nothing was changed.`;
    throw new AppError('memory.too-many-tags', message, 'Name fewer tags.');
  }
  const changes = {
    tier: tier ?? row.tier,
    owner: owner ?? row.owner,
    ...(isOwedAnew && { due, done_at: null }),
    ...labelColumns(row.author, allTags),
    metadata: metadata ? JSON.stringify(metadata) : row.metadata,
  };
  await store.update('memories').set(changes).where('seq', '=', row.seq).execute();
  if (changes.tag_keys !== row.tag_keys || changes.owner !== row.owner)
    await replaceChunks(store, row.domain, 'memory', indexable(row.seq, { ...row, ...changes }));
  return isOwedAnew ? row.due : null;
}

/** Records what a stored memory corrects and the facts that it states. Returns how many of its triples were new. */
export async function attachToMemory(store: Store, domain: string, seq: number, memory: NewMemory): Promise<number> {
  const { supersedes, keep_facts, triples = [], created_at, created_by, client, occurred_at: stated_at } = memory;
  const corrected = supersedes ? await findMemory(store, supersedes) : undefined;
  if (corrected) await supersede(store, seq, corrected.seq, created_by);
  // First, so that a triple of its own can replace or end one that it keeps.
  if (corrected && keep_facts) await carryFacts(store, corrected.seq, seq);
  let added = 0;
  for (const triple of triples) {
    const fact = { ...triple, created_at, created_by, client, memory_seq: seq, stated_at };
    if ((await addFact(store, domain, fact)).created) added++;
  }
  return added;
}

/** A correction that gives no facts of its own may only have mended a typo, so the caller hears what it cost. */
async function factsAtStake(
  store: Store,
  corrected: MemoryRow | undefined,
  { keep_facts, triples }: NewMemory,
): Promise<number> {
  if (!corrected || keep_facts !== undefined || triples) return 0;
  return (await factsOfMemory(store, corrected.seq)).filter(({ current }) => current).length;
}

/** `alongside` runs in the same transaction, for what must be stored with the note or not at all. */
export function remember(
  store: Store,
  domain: string,
  memory: NewMemory,
  alongside?: (store: Store, id: string) => Promise<unknown>,
): Promise<Remembered & { seq: number }> {
  checkMemory(memory);
  return store.write(async (store) => {
    const corrected = memory.supersedes ? await findMemory(store, memory.supersedes) : undefined;
    const tier = memory.tier ?? corrected?.tier;
    const [{ seq, id, created }] = (await insertMemories(store, domain, [{ ...memory, tier }])) as [Stored];
    if (corrected) refuseAcrossRestriction(store, domain, corrected.domain);
    if (corrected) await refuseIfCorrected(store, seq, corrected.seq);
    const moved = created ? null : await mergeRepeat(store, id, memory);
    const closed = corrected && corrected.seq !== seq && !corrected.done_at && !memory.due ? corrected.due : null;
    const ended = corrected?.seq === seq ? 0 : await factsAtStake(store, corrected, memory);
    await attachToMemory(store, domain, seq, memory);
    await alongside?.(store, id);
    const was_due = moved ?? closed;
    const note = [
      ended > 0 && 'If the old facts still hold, repeat this call with keep_facts: true.',
      closed && 'This closed a commitment. If it is still owed, repeat this call with due and owner.',
    ]
      .filter(Boolean)
      .join(' ');
    return {
      seq,
      id,
      created,
      ...(!created && (await isSuperseded(store, seq)) && { superseded: true }),
      ...(ended > 0 && { facts_ended: ended }),
      ...(was_due && { was_due }),
      ...(note && { note }),
    };
  });
}

export function pin(store: Store, id: string, tier: number): Promise<{ id: string; tier: number }> {
  return store.write(async (store) => {
    const { seq } = await findMemory(store, id);
    await store.update('memories').set({ tier }).where('seq', '=', seq).execute();
    return { id, tier };
  });
}
