import { type RawBuilder, sql } from 'kysely';

/** A correction counts from its own date. One that is about a coming event counts from when it was stored. */
export const correctedAt = (memory: string): RawBuilder<string> =>
  sql.raw(
    `case when ${memory}.occurred_at < ${memory}.created_at then ${memory}.occurred_at else ${memory}.created_at end`,
  );

/**
 * A fact holds from `valid_from` up to, and not at, `valid_to`. When a correction replaces the memory that stated it,
 * it ends, and the correction's own undated facts begin. `table` is what the query calls the fact.
 */
export function holdsAt(time: string, table = 'facts'): RawBuilder<boolean> {
  const fact = sql.raw(table);
  return sql`(
    coalesce(${fact}.valid_from, '') <= ${time} and (${fact}.valid_to is null or ${fact}.valid_to > ${time})
    and not exists (
      select 1 from links join memories as newer on newer.seq = links.from_seq
      where links.to_seq = ${fact}.memory_seq and links.relation = 'supersedes' and ${correctedAt('newer')} <= ${time})
    and not exists (
      select 1 from memories as own where own.seq = ${fact}.memory_seq and own.superseded = 1 and own.retired_at <= ${time})
    and not exists (
      select 1 from links join memories as own on own.seq = links.from_seq
      where links.from_seq = ${fact}.memory_seq and links.relation = 'supersedes'
        and ${fact}.valid_from is null and ${fact}.valid_to is null and ${correctedAt('own')} > ${time}))`;
}

/**
 * Each memory that states a fact has a row of its own, so that it can be corrected or forgotten alone. Rows with one
 * triple and one end are twins, and callers see them as one fact. This reads those of `facts`, itself included.
 */
export const fromTwins = sql`from facts as twin where twin.triple_key = facts.triple_key and twin.company = facts.company
  and coalesce(twin.valid_to, '') = coalesce(facts.valid_to, '')`;
