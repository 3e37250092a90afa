import { sql } from 'kysely';
import type { IndexEntry, KeywordIndex, TermQuery } from './database.ts';

// Each token carries its space, so a small domain is searched apart from a large one, at no cost.
const token = (space: number, term: string): string => `${space}·${term}`;

export const tokensOf = ({ space, terms }: IndexEntry): string =>
  token(space, terms.replaceAll(' ', ` ${token(space, '')}`));

const asJson = (entries: IndexEntry[]): string => JSON.stringify(entries.map((entry) => [entry.id, tokensOf(entry)]));

/** Terms hold only letters, digits and marks, so quoting them is enough to keep them text. */
const expression = ({ spaces, terms }: TermQuery): string =>
  spaces.map((space) => `(${terms.map((term) => `"${token(space, term)}"`).join(' AND ')})`).join(' OR ');

export const sqliteKeywords: KeywordIndex = {
  async add(db, entries) {
    await sql`insert into chunk_index (rowid, terms)
      select value ->> 0, value ->> 1 from json_each(${asJson(entries)})`.execute(db);
  },

  async remove(db, entries) {
    await sql`insert into chunk_index (chunk_index, rowid, terms)
      select 'delete', value ->> 0, value ->> 1 from json_each(${asJson(entries)})`.execute(db);
  },

  async find(db, queries, limit, only) {
    const { rows } = await sql<{ ids: string }>`select (
        select json_group_array(id) from (
          select chunk_index.rowid as id from chunk_index
          ${only ? sql`cross join chunks on chunks.id = chunk_index.rowid and ${only}` : sql``}
          where chunk_index match wanted.value order by chunk_index.rowid desc limit ${limit}
        )
      ) as ids from json_each(${JSON.stringify(queries.map(expression))}) as wanted`.execute(db);
    return rows.map(({ ids }) => JSON.parse(ids));
  },
};
