import { type RawBuilder, sql } from 'kysely';
import type { Db, IndexEntry, KeywordIndex } from './database.ts';

// A row of `postings` says with one bit each which of 512 consecutive chunks hold a term. PostgreSQL's own full-text
// index cannot return the latest matches first, and would visit every row that holds a common word.
const BLOCK = 512;
const block = sql.lit(BLOCK);
const noBits = sql`0::bit(${block})`;

/** A block as `find` receives it: its number, the bit string's length, then the bits. */
const HEADER_BYTES = 8;
const RECORD_BYTES = HEADER_BYTES + BLOCK / 8;

function postingsOf(entries: IndexEntry[]): RawBuilder<unknown> {
  return sql`select space, term, id / ${block} as block, bit_or(set_bit(${noBits}, (id % ${block})::int, 1)) as bits
    from json_to_recordset(${JSON.stringify(entries)}) as entry (id bigint, space bigint, terms text),
      unnest(string_to_array(terms collate "C", ' ')) as term
    group by 1, 2, 3`;
}

/** The blocks of `one.space`, latest first, with the chunks that hold all `wanted.terms`. Only the first term's blocks are visited. */
const matchingBlocks = sql`select block, case when cardinality(wanted.terms) = 1 then bits else (
    select bit_and(bits) from postings as every
    where every.space = one.space and every.term = any(wanted.terms) and every.block = first.block
    having count(*) = cardinality(wanted.terms)
  ) end as bits
  from postings as first where space = one.space and term = wanted.terms[1] order by block desc`;

/** As many of those as hold `limit` chunks. A materialized query runs only as far as it is read, so the rest is never visited. */
const enoughBlocks = (limit: number | null): RawBuilder<unknown> => sql`with counted as materialized (
    select block, bits, row_number() over so_far as blocks, sum(bit_count(bits)::int) over so_far as chunks
    from (${matchingBlocks}) as matching window so_far as (order by block desc rows unbounded preceding)
  ) select block, bits from counted limit (select blocks from counted where chunks >= ${limit} limit 1)`;

/** Highest first. */
function idsIn(records: Buffer | null): number[] {
  const ids: number[] = [];
  for (let start = 0; records && start < records.length; start += RECORD_BYTES) {
    const first = records.readInt32BE(start) * BLOCK;
    for (let offset = BLOCK - 32; offset >= 0; offset -= 32) {
      for (let word = records.readInt32BE(start + HEADER_BYTES + offset / 8); word !== 0; word &= word - 1) {
        ids.push(first + offset + Math.clz32(word & -word));
      }
    }
  }
  return ids.sort((a, b) => b - a);
}

/** The leading ids of each list that meet a condition. Lists are read further only while they come up short. */
async function meeting(db: Db, lists: number[][], limit: number, only: RawBuilder<boolean>): Promise<number[][]> {
  let found: number[][] = lists.map(() => []);
  for (let from = 0, to = 2 * limit; ; from = to, to *= 8) {
    const pages = lists.map((ids, at) => ((found[at]?.length ?? 0) < limit ? ids.slice(from, to) : []));
    const asked = new Set(pages.flat());
    if (asked.size === 0) return found;
    // The number of ids is hidden from the planner, which would otherwise read every memory to test the condition.
    const { rows } = await sql<{ ids: number[] | null }>`select json_agg(chunks.id) as ids from chunks
      where chunks.id = any(array(select unnest(${`{${[...asked]}}`}::bigint[]))) and ${only}`.execute(db);
    const met = new Set(rows[0]?.ids);
    found = found.map((ids, at) => ids.concat(pages[at]?.filter((id) => met.has(id)) ?? []).slice(0, limit));
  }
}

export const postgresKeywords: KeywordIndex = {
  async add(db, entries) {
    await sql`insert into postings (space, term, block, bits) ${postingsOf(entries)}
      on conflict (space, term, block) do update set bits = postings.bits | excluded.bits`.execute(db);
  },

  async remove(db, entries) {
    await sql`merge into postings using (${postingsOf(entries)}) as gone
        on (postings.space, postings.term, postings.block) = (gone.space, gone.term, gone.block)
      when matched and postings.bits & ~gone.bits = ${noBits} then delete
      when matched then update set bits = postings.bits & ~gone.bits`.execute(db);
  },

  async find(db, queries, limit, only) {
    const { rows } = await sql<{ records: Buffer | null }>`select (
        select string_agg(int4send(block) || bit_send(bits), '')
        from unnest(wanted.spaces) as one (space), lateral (${enoughBlocks(only ? null : limit)}) as enough
      ) as records
      from json_to_recordset(${JSON.stringify(queries)}) as wanted (spaces bigint[], terms text[])`.execute(db);
    const lists = rows.map(({ records }) => idsIn(records));
    return only ? meeting(db, lists, limit, only) : lists.map((ids) => ids.slice(0, limit));
  },
};
