import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import type { Provenance, Triple } from '../fields.ts';
import { addChunks } from '../store/chunks.ts';
import type { NewRow, Store } from '../store/store.ts';
import { refuseCredentials } from '../text/credentials.ts';
import { endFacts, endsBeforeStart, inRelation, nextToStart, outlasts } from './end.ts';
import { keysOf, timelinePlace } from './keys.ts';

/** `stated_at` is the date of the memory that gave the fact. An import gives `once` if its file has no ids. */
type NewFact = Triple & Provenance & { once?: boolean; memory_seq?: number; stated_at?: string };

type FactRow = Omit<NewRow<'facts'>, keyof ReturnType<typeof keysOf> | 'place'>;

/** `valid_to` tells the caller that a later value was already known, so that this one is history. */
type AddedFact = { id: string; created: boolean; ended: string[]; valid_to?: string };

export function checkTriple({ subject, predicate, object, valid_from, valid_to }: Triple): void {
  refuseCredentials(subject, predicate, object);
  if (valid_from && valid_to && valid_to < valid_from) throw endsBeforeStart(valid_from, valid_to);
}

/** Stores a row as it is, and ends nothing. False if its id was there already. */
export async function insertFact(store: Store, fact: FactRow, stated_at?: string | null): Promise<boolean> {
  const { domain, subject, predicate, object, valid_from = null, valid_to = null, created_at } = fact;
  const place = timelinePlace(valid_from, valid_to, stated_at ?? created_at);
  const added = await store
    .insert('facts', [{ ...fact, ...keysOf(domain, fact), place }])
    .onConflict((conflict) => conflict.doNothing())
    .returning('seq')
    .executeTakeFirst();
  const text = `${subject} ${predicate.replaceAll('_', ' ')} ${object}`;
  if (added) await addChunks(store, domain, 'fact', [{ item: added.seq, text, labels: '' }]);
  return added !== undefined;
}

/** What the same source has said of this triple, with the same start. */
async function saidBefore(store: Store, triple: string, { memory_seq, valid_from }: NewFact, time: string) {
  const source = memory_seq ? sql<boolean>`memory_seq = ${memory_seq}` : sql<boolean>`triple_key = ${triple}`;
  const rows = await store
    .select('facts')
    .select(['id', 'triple_key', 'memory_seq', 'valid_from', 'valid_to'])
    .where(source)
    .execute();
  return rows
    .filter((row) => row.triple_key === triple && row.memory_seq === (memory_seq ?? null))
    .filter((row) => (valid_from ? row.valid_from === valid_from : (row.valid_from ?? '') <= time));
}

/** Call it in a transaction, after `checkTriple`. Saying again what already holds adds nothing. */
export async function addFact(store: Store, domain: string, fact: NewFact): Promise<AddedFact> {
  const { subject, predicate, object, replaces, created_at, created_by, client, memory_seq = null } = fact;
  const time = fact.valid_from ?? fact.stated_at ?? created_at;
  if (replaces && fact.valid_to && fact.valid_to < time) throw endsBeforeStart(time, fact.valid_to);
  const keys = keysOf(domain, fact);
  const anyFact = store.select('facts').select('id').limit(1);
  const others = sql<boolean>`(${inRelation({ domain, ...keys })} and triple_key <> ${keys.triple_key})`;
  const displaces = replaces && (await anyFact.where(others).where(outlasts(time)).executeTakeFirst());
  const staying = sql<boolean>`(${others} and not ${outlasts(time)})`;
  const successor = replaces && !fact.valid_to ? await nextToStart(store, staying, time) : undefined;
  const valid_to = fact.valid_to ?? successor?.valid_from ?? null;

  const earlier = await saidBefore(store, keys.triple_key, fact, time);
  // A memory or a file that comes again must not revive what has ended since, unless it has just displaced a value.
  const isReplay = (fact.once || memory_seq !== null) && !fact.valid_to && !displaces;
  const same = earlier.find((row) => row.valid_to === valid_to || isReplay);
  // An end date for a fact that is still open belongs to that fact, which would otherwise stay current.
  const open = valid_to && earlier.find((row) => row.valid_to === null && (row.valid_from ?? '') <= valid_to);
  const known = same ?? (open || undefined);
  const id = known?.id ?? randomUUID();

  if (!known) {
    // A fact that starts again did not hold in between.
    const hasEnded = anyFact
      .where('triple_key', '=', keys.triple_key)
      .where(sql<boolean>`coalesce(valid_to, '') between '0' and ${time}`);
    const startsNow = replaces || (!valid_to && (await hasEnded.executeTakeFirst()));
    const dates = { valid_from: fact.valid_from ?? (startsNow ? time : null), valid_to };
    const history = { ended_by: successor?.id, replaces_from: replaces ? time : null };
    const row = { id, domain, subject, predicate, object, memory_seq, created_at, created_by, client };
    await insertFact(store, { ...row, ...dates, ...history }, fact.stated_at);
  } else {
    if (!same && valid_to) await endFacts(store, sql`id = ${id}`, valid_to, successor?.id);
    if (displaces) await store.update('facts').set({ replaces_from: time }).where('id', '=', id).execute();
  }
  const ended = displaces ? await endFacts(store, others, time, id) : [];
  return { id, created: !known, ended, ...(valid_to && { valid_to }) };
}

/** Gives a correction its own copies of a memory's facts, with their dates. Those that it states itself are left out. */
export async function carryFacts(store: Store, from: number, to: number): Promise<void> {
  const memories = store.select('memories').select(['domain', 'occurred_at']);
  const [old, correction] = [
    await memories.where('seq', '=', from).executeTakeFirstOrThrow(),
    await memories.where('seq', '=', to).executeTakeFirstOrThrow(),
  ];
  const factsOf = (seq: number) =>
    store.select('facts').selectAll().where('memory_seq', '=', seq).orderBy('seq').execute();
  const stated = new Set((await factsOf(to)).map(({ triple_key }) => triple_key));
  for (const { seq: _, ...fact } of await factsOf(from)) {
    if (stated.has(keysOf(correction.domain, fact).triple_key)) continue;
    await insertFact(store, { ...fact, id: randomUUID(), domain: correction.domain, memory_seq: to }, old.occurred_at);
  }
}
