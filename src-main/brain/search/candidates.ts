import { type RawBuilder, sql } from 'kysely';
import { holdsAt } from '../graph/holding.ts';
import { memoryDate } from '../memories/filter.ts';
import type { Store } from '../store/store.ts';
import type { Kind } from '../store/tables.ts';
import type { Scope } from './seeds.ts';

const NEIGHBOUR_REACH = 4;

/** A chunk, with what the ranker needs to know of it. The last five are null unless it is of a memory. */
export type Candidate = {
  id: number;
  space: number;
  kind: Kind;
  item: number;
  thread: string | null;
  position: number;
  terms: string;
  text: string;
  heading: string | null;
  table_header: string | null;
  page: number | null;
  /** The same for facts that say the same thing, whichever memories stated them. Null for other kinds. */
  statement: string | null;
  /** Null unless it is of a doc. */
  doc_path: string | null;
  doc_origin: string | null;
  doc_date: string | null;
  memory_id: string | null;
  author_key: string | null;
  date: string | null;
  tier: number | null;
  superseded: number | null;
};

/** Passes the ids as one JSON parameter. With a parameter for each, every search would prepare a new statement. */
function oneOf({ database }: Store, ids: number[]): RawBuilder<number> {
  const list = JSON.stringify(ids);
  return database.backend === 'sqlite'
    ? sql`(select value from json_each(${list}))`
    : sql`(select value::bigint from json_array_elements_text(${list}))`;
}

function statementIn(spaces: Scope['spaces']): RawBuilder<string | null> {
  const factSpaces = spaces.filter(({ kind }) => kind === 'fact').map(({ id }) => id);
  if (factSpaces.length === 0) return sql`null`;
  const state = sql`case when ${holdsAt(new Date().toISOString())} then ' holds ' else ' ended ' end`;
  return sql`case when chunks.space in (${sql.join(factSpaces)}) then (
    select triple_key || ${state} || coalesce(valid_to, '') from facts where facts.seq = chunks.item) end`;
}

async function read(store: Store, { spaces, only }: Scope, ids: RawBuilder<number>): Promise<Candidate[]> {
  const spacesOf = (wanted: Kind): number[] => [0, ...spaces.flatMap(({ id, kind }) => (kind === wanted ? id : []))];
  // With `in`, PostgreSQL may run the subquery once for each chunk of a company that its statistics have not met yet.
  const wanted = sql<boolean>`chunks.id ${store.database.backend === 'sqlite' ? sql`in ${ids}` : sql`= any(array${ids})`}`;
  const query = store
    .select('chunks')
    .leftJoin('memories', (join) =>
      join.onRef('memories.seq', '=', 'chunks.item').on('chunks.space', 'in', spacesOf('memory')),
    )
    .leftJoin('docs', (join) => join.onRef('docs.seq', '=', 'chunks.item').on('chunks.space', 'in', spacesOf('doc')))
    .select(['docs.path as doc_path', 'docs.origin as doc_origin'])
    .select(sql<string | null>`coalesce(docs.date, docs.updated_at)`.as('doc_date'))
    .select(['chunks.id', 'space', 'item', 'thread', 'position', 'terms', 'text', 'heading', 'table_header', 'page'])
    .select(['memories.id as memory_id', 'author_key', 'tier', 'superseded'])
    .select([memoryDate.as('date'), statementIn(spaces).as('statement')])
    .where(wanted);
  const kindOf = new Map(spaces.map(({ id, kind }) => [id, kind]));
  const rows = await (only ? query.where(only) : query).execute();
  return rows.map((row) => Object.assign(row, { kind: kindOf.get(row.space) as Kind }));
}

export async function readCandidates(store: Store, scope: Scope, ids: number[]): Promise<Candidate[]> {
  return ids.length === 0 ? [] : read(store, scope, oneOf(store, ids));
}

/** The chunks just before and after these in their threads, less those that are `known`. */
export async function readNeighbours(store: Store, scope: Scope, ids: number[], known: number[]): Promise<Candidate[]> {
  if (ids.length === 0) return [];
  const reach = sql.lit(NEIGHBOUR_REACH);
  const neighbours = sql<number>`(
    select near.id from chunks as seed join chunks as near on near.space = seed.space and near.thread = seed.thread
      and near.position between seed.position - ${reach} and seed.position + ${reach}
    where seed.id in ${oneOf(store, ids)} and near.id not in ${oneOf(store, known)})`;
  return read(store, scope, neighbours);
}
