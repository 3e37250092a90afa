import { setImmediate as nextTurn } from 'node:timers/promises';
import { type RawBuilder, sql } from 'kysely';
import { VectorIndex } from '../semantic/vector-index.ts';
import { quantize } from '../semantic/vector-math.ts';
import type { Db, VectorQuery, VectorSearch } from './database.ts';
import { sqliteKeywords } from './sqlite-keywords.ts';

const ROWS_PER_PAGE = 2_000;

/** One company's vectors of one model and lane, up to chunk `last`. */
type Copy = { index: VectorIndex; last: number };

async function existing(db: Db, where: RawBuilder<boolean>, only?: RawBuilder<boolean>): Promise<number[]> {
  const { rows } = await sql<{ ids: string }>`select json_group_array(id) as ids from chunks
    where ${where} and ${only ?? sql`true`}`.execute(db);
  return JSON.parse(rows[0]?.ids ?? '[]');
}

const oneOf = (column: string, values: number[]): RawBuilder<boolean> =>
  sql`${sql.ref(column)} in (select value from json_each(${JSON.stringify(values)}))`;

/** The file keeps the vectors, and each process searches its own copy of them in memory. */
export function sqliteVectors(): VectorSearch {
  const copies = new Map<string, Copy>();

  /** A lane is embedded in the order of its ids, so whatever any process has added is at its end. */
  async function upToDate(db: Db, { company, model, vector }: VectorQuery): Promise<VectorIndex[]> {
    const { rows: lanes } = await sql<{ lane: number; chunk: number }>`
      select lane, chunk from index_progress where company = ${company} and model = ${model}`.execute(db);
    const indexes: VectorIndex[] = [];
    for (const { lane, chunk: reached } of lanes) {
      const key = `${model} ${lane} ${company}`;
      const copy = copies.get(key) ?? { index: new VectorIndex(vector.length), last: 0 };
      copies.set(key, copy);
      indexes.push(copy.index);
      while (copy.last < reached) {
        const { rows } = await sql<{ chunk: number; space: number; vector: Uint8Array }>`
          select chunk, vectors.space, vector from chunks cross join vectors on chunk = id and model = ${model}
          where chunks.company = ${company} and lane = ${lane} and id > ${copy.last} and id <= ${reached}
          order by id limit ${ROWS_PER_PAGE}`.execute(db);
        for (const { chunk, space, vector: bytes } of rows) {
          // Another search may have read the same page meanwhile.
          if (chunk <= copy.last) continue;
          copy.index.add(chunk, space, new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length));
          copy.last = chunk;
        }
        if (rows.length < ROWS_PER_PAGE) copy.last = Math.max(copy.last, reached);
        else await nextTurn();
      }
    }
    return indexes;
  }

  return {
    async add(db, company, model, entries) {
      const rows = entries.map(({ vector, ...row }) => ({
        ...row,
        company,
        model,
        vector: new Uint8Array(quantize(vector).buffer),
      }));
      await db
        .insertInto('vectors')
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    },

    async nearest(db, query, { spaces, limit, only, holding = [] }) {
      const indexes = await upToDate(db, query);
      const wanted: boolean[] = [];
      for (const space of spaces) wanted[space] = true;
      let among: number[] | undefined;
      for (let size = only ? 8 * limit : limit; ; size *= 2) {
        const found = indexes
          .flatMap((index) => index.nearest(query.vector, size, wanted, among))
          .sort((a, b) => b.similarity - a.similarity)
          .slice(0, size);
        const ids = found.map(({ id }) => id);
        const kept = new Set(await existing(db, oneOf('id', ids), only));
        if (kept.size >= limit || found.length < size || among) {
          return found.filter(({ id }) => kept.has(id)).slice(0, limit);
        }
        // A filter that few chunks pass is applied first. With no filter, the missing chunks were deleted.
        if (holding.length > 0)
          [among] = await sqliteKeywords.find(db, [{ spaces, terms: holding }], Number.MAX_SAFE_INTEGER, only);
        else if (only) among = await existing(db, oneOf('space', spaces), only);
        else for (const id of ids.filter((id) => !kept.has(id))) for (const index of indexes) index.remove(id);
      }
    },

    async similarities(db, query, ids) {
      const indexes = await upToDate(db, query);
      return indexes.flatMap((index) =>
        ids.flatMap((id) => {
          const similarity = index.similarity(query.vector, id);
          return similarity === undefined ? [] : [{ id, similarity }];
        }),
      );
    },
  };
}
