import { type RawBuilder, sql } from 'kysely';
import { AppError } from '../../base/errors.ts';
import type { Store } from '../store/store.ts';
import { couldMean } from '../text/fold.ts';
import { factsIn, findEntity } from './entities.ts';
import { entityKey, type Names } from './keys.ts';

const DATE_LENGTH = 'YYYY-MM-DD'.length;
const MAX_LISTED_IDS = 100;

type Relation = { domain: string; subject_key: string; predicate_key: string };

export const inRelation = ({ domain, subject_key, predicate_key }: Relation): RawBuilder<boolean> =>
  sql`(subject_key = ${subject_key} and predicate_key = ${predicate_key} and domain = ${domain})`;

export const endsBeforeStart = (start: string, end: string): AppError =>
  new AppError('fact.dates-reversed', `The fact would end (${end}) before it starts (${start}).`, 'Check both dates.');

/** As many ids as a reply can hold, under `name`, and a count of the rest. */
export function listedIds<Name extends string>(name: Name, ids: string[]): Record<Name, string[]> {
  const omitted = ids.length - MAX_LISTED_IDS;
  const rest = omitted > 0 && { [`${name}_omitted`]: omitted, note: 'brain_kg_timeline lists all that ended.' };
  return { [name]: ids.slice(0, MAX_LISTED_IDS), ...rest } as Record<Name, string[]>;
}

/** A date without a time is stored as its first instant, yet "today" also covers a fact that started this morning. */
const lastStartCoveredBy = (time: string): string =>
  time.endsWith('T00:00:00.000Z') ? `${time.slice(0, DATE_LENGTH)}T23:59:59.999Z` : time;

const endAt = (time: string): RawBuilder<string> =>
  sql`case when valid_from > ${time} then valid_from else ${time} end`;

/** For a fact that has started by `time` and outlasts it. */
export const outlasts = (time: string): RawBuilder<boolean> => sql`(
  (coalesce(valid_from, '') <= ${time} or (coalesce(valid_from, '') = created_at and valid_from <= ${lastStartCoveredBy(time)}))
  and (valid_to is null or valid_to > ${endAt(time)}))`;

/**
 * Ends those of the named facts that outlast `time`, and returns their ids. `by` is the fact that takes their place.
 * They keep the end that they had before, to get it back if that fact is forgotten.
 */
export async function endFacts(store: Store, named: RawBuilder<boolean>, time: string, by?: string): Promise<string[]> {
  const ended = await store
    .update('facts')
    .set({
      valid_to: endAt(time),
      ended_by: by ?? null,
      valid_to_before: by ? sql`case when ended_by is null then valid_to else valid_to_before end` : null,
      place: sql`case when valid_from is null and place > ${time} then '' else place end`,
    })
    .where(named)
    .where(outlasts(time))
    .returning('id')
    .execute();
  return ended.map(({ id }) => id);
}

/** The first of the named facts that is yet to begin at `time`. */
export function nextToStart(store: Store, named: RawBuilder<boolean>, time: string) {
  return store
    .select('facts')
    .select(['id', 'valid_from'])
    .where(named)
    .where('valid_from', '>', time)
    .where(sql<boolean>`(valid_to is null or valid_to > valid_from)`)
    .orderBy('valid_from')
    .limit(1)
    .executeTakeFirst();
}

export const factNotFound = (fix = 'Look it up with brain_kg_query.'): AppError =>
  new AppError('fact.not-found', 'No such fact is stored.', fix);

/** In an amount, a code or an address, case and signs are part of the value. */
const isWordsOnly = (value: string): boolean => !/[\p{N}@/]/u.test(value);

/** The triple with this value as written, or else the only one whose value it could mean. */
async function tripleNamed(store: Store, domain: string, { subject, predicate, object }: Names): Promise<string> {
  const { entity } = await findEntity(store, domain, subject);
  const stated = await factsIn(store, domain)
    .select(['triple_key', 'predicate', 'object'])
    .distinct()
    .where('subject_key', '=', entity?.key ?? entityKey(subject))
    .execute();
  const own = stated.filter((row) => entityKey(row.predicate) === entityKey(predicate));
  const values = own.length > 0 ? own : stated.filter((row) => couldMean(predicate, row.predicate));
  const exact = values.filter((row) => row.object.normalize() === object.normalize());
  const alike = values.filter((row) => couldMean(object, row.object));
  const meant = exact.length === 0 && isWordsOnly(object) ? alike : exact;
  const [triple, ...others] = new Set(meant.map((row) => row.triple_key));
  if (triple && others.length === 0) return triple;
  throw factNotFound(alike[0] && `Write the value as it is stored, such as "${alike[0].object}".`);
}

/** Ends a fact, named by its id or by its three parts, whoever stated it. It stays in the timeline. */
export function invalidateFact(
  store: Store,
  domain: string,
  which: { id: string } | Names,
  ended_at: string,
): Promise<{ invalidated: string[]; ended_at: string }> {
  return store.write(async (store) => {
    const named =
      'id' in which
        ? await twinsOf(store, which.id)
        : sql<boolean>`triple_key = ${await tripleNamed(store, domain, which)}`;
    if (!named) throw factNotFound();
    const invalidated = await endFacts(store, named, ended_at);
    const later = invalidated.length === 0 ? await nextToStart(store, named, ended_at) : undefined;
    if (later?.valid_from) throw endsBeforeStart(later.valid_from, ended_at);
    return { ...listedIds('invalidated', invalidated), ended_at };
  });
}

/** A condition for the fact with this id and its twins, or undefined if there is no such fact. */
export async function twinsOf(store: Store, id: string): Promise<RawBuilder<boolean> | undefined> {
  const fact = await store.select('facts').select(['triple_key', 'valid_to']).where('id', '=', id).executeTakeFirst();
  return fact && sql`(triple_key = ${fact.triple_key} and coalesce(valid_to, '') = ${fact.valid_to ?? ''})`;
}
