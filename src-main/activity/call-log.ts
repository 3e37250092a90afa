import { type Generated, type Kysely, sql } from 'kysely';
import type { CallRecord } from './call-record.ts';

export type CallTables = {
  calls: Omit<CallRecord, 'memories'> & { seq: Generated<number>; company: string; memories: string };
};

export type ToolStats = {
  tool: string;
  calls: number;
  errors: number;
  p50_ms: number;
  p95_ms: number;
  estimated_tokens: number;
};

/** `text` is looked for in a call's tool and outcome. A call by one of `orClients` passes without it. */
export type CallFilter = {
  text?: string;
  orClients?: string[];
  failed?: boolean;
  seq?: number;
  /** Only calls of these tools, and only those that succeeded. */
  answeredBy?: string[];
  before?: { at: string; seq: number };
};

/** A cursor is the time and `seq` of the last call shown, with a space between. */
export function placeOf(cursor = ''): CallFilter['before'] {
  const [at, seq] = cursor.split(' ');
  return at ? { at, seq: Number(seq) } : undefined;
}

export type Tally = { at: string; calls: number; errors: number };

const KEEP_MS = 30 * 86_400_000;
const MAX_KEPT = 200_000;
const ROWS_PER_INSERT = 500;

/** One company's calls, in the local log's own file or in the shared server's database. */
export class CallLog {
  constructor(
    private readonly db: Kysely<CallTables>,
    private readonly company: string,
    /** For reads that go through every call, where `db` would run them on the calling thread. */
    private readonly longDb = db,
  ) {}

  async append(records: CallRecord[]): Promise<void> {
    const rows = records.map((record) => ({ ...record, company: this.company, memories: record.memories.join(' ') }));
    await this.db.transaction().execute(async (transaction) => {
      for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
        await transaction
          .insertInto('calls')
          .values(rows.slice(start, start + ROWS_PER_INSERT))
          .execute();
      }
    });
  }

  async prune(): Promise<void> {
    const oldestKept = await this.#calls()
      .select('at')
      .orderBy('at', 'desc')
      .limit(1)
      .offset(MAX_KEPT)
      .executeTakeFirst();
    const expiry = new Date(Date.now() - KEEP_MS).toISOString();
    const before = oldestKept && oldestKept.at > expiry ? oldestKept.at : expiry;
    await this.db.deleteFrom('calls').where('company', '=', this.company).where('at', '<', before).execute();
  }

  /** Newest first. */
  async recent(limit: number, filter: CallFilter = {}): Promise<(CallRecord & { seq: number })[]> {
    const rows = await this.#matching(filter, filter.text ? this.longDb : this.db)
      .selectAll()
      .orderBy('at', 'desc')
      .orderBy('seq', 'desc')
      .limit(limit)
      .execute();
    return rows.map(({ company: _, memories, ...row }) => ({ ...row, memories: memories ? memories.split(' ') : [] }));
  }

  async count(filter: CallFilter = {}): Promise<number> {
    const row = await this.#matching(filter, this.longDb).select(sql<number>`count(*)`.as('calls')).executeTakeFirst();
    return Number(row?.calls);
  }

  async clients(): Promise<string[]> {
    return (await this.#calls(this.longDb).select('client').distinct().execute()).map(({ client }) => client);
  }

  /** Every minute that had a call. */
  async byMinute(): Promise<Tally[]> {
    const rows = await this.#calls(this.longDb)
      .select([
        sql<string>`min(at)`.as('at'),
        sql<number>`count(*)`.as('calls'),
        sql<number>`count(*) filter (where outcome <> 'ok')`.as('errors'),
      ])
      .groupBy(sql`substr(at, 1, 16)`)
      .execute();
    return rows.map(({ at, calls, errors }) => ({ at, calls: Number(calls), errors: Number(errors) }));
  }

  async stats(since: Date): Promise<ToolStats[]> {
    const ranked = this.#calls()
      .where('at', '>=', since.toISOString())
      .select([
        'tool',
        'ms',
        'outcome',
        'tokens',
        sql<number>`cume_dist() over (partition by tool order by ms)`.as('share'),
      ]);
    const rows = await this.longDb
      .selectFrom(ranked.as('ranked'))
      .select([
        'tool',
        sql<number>`count(*)`.as('calls'),
        sql<number>`count(*) filter (where outcome <> 'ok')`.as('errors'),
        sql<number>`min(ms) filter (where share >= 0.5)`.as('p50'),
        sql<number>`min(ms) filter (where share >= 0.95)`.as('p95'),
        sql<number>`sum(tokens)`.as('tokens'),
      ])
      .groupBy('tool')
      .orderBy('tool')
      .execute();
    return rows.map(({ tool, calls, errors, p50, p95, tokens }) => ({
      tool,
      calls: Number(calls),
      errors: Number(errors),
      p50_ms: Number(p50.toFixed(2)),
      p95_ms: Number(p95.toFixed(2)),
      estimated_tokens: Number(tokens),
    }));
  }

  #matching({ text, orClients = [], failed, seq, answeredBy, before }: CallFilter, db: Kysely<CallTables>) {
    let calls = this.#calls(db);
    if (failed) calls = calls.where('outcome', '<>', 'ok');
    if (seq !== undefined) calls = calls.where('seq', '=', seq);
    if (answeredBy) calls = calls.where('outcome', '=', 'ok').where('tool', 'in', answeredBy);
    if (before) calls = calls.where(sql<boolean>`(at, seq) < (${before.at}, ${before.seq})`);
    if (!text) return calls;
    const pattern = `%${text.replace(/[!%_]/g, '!$&')}%`;
    const holdsText = sql<boolean>`tool || ' ' || outcome like ${pattern} escape '!'`;
    return calls.where((where) => where.or([holdsText, ...orClients.map((client) => where('client', '=', client))]));
  }

  #calls(db = this.db) {
    return db.selectFrom('calls').where('company', '=', this.company);
  }
}
