import { Kysely, PostgresDialect, type PostgresPoolClient, sql } from 'kysely';
import pg from 'pg';
import { AppError, messageOf, systemCode } from '../../base/errors.ts';
import { isLoopback } from '../../base/network.ts';

const MAX_CONNECTIONS = 10;
const CONNECT_LIMIT_MS = 10_000;
// After a failover the old host may just fall silent, and the system would wait a quarter of an hour for it.
const QUERY_LIMIT_MS = 120_000;

// Our own schema, because hosts such as Supabase publish `public` through a web API. They keep pgvector in `extensions`.
// A replica that freezes inside a transaction must not hold its company's write lock for ever.
const SESSION = `set search_path = frame, public, extensions; set idle_in_transaction_session_timeout = '60s';
  set jit = off; set hnsw.ef_search = 100; set hnsw.iterative_scan = relaxed_order`;

/** Counts and sequence numbers arrive as numbers, as they do from SQLite. */
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

const unreachable = (cause: unknown): AppError =>
  new AppError(
    'database.unavailable',
    "The server's database is not answering.",
    'Try again in a moment. If this was a write, check first whether it was saved.',
    { cause },
  );

/** Failures of the database as errors that users may see. A fault in our own SQL stays a bug. */
function explained(error: unknown): unknown {
  if (!(error instanceof pg.DatabaseError)) return unreachable(error);
  const state = error.code ?? '';
  if (state === '53100') {
    return new AppError('disk.full', "The server's database is out of space.", 'Tell its admin.', { cause: error });
  }
  // SQLSTATE classes: a lost connection, exhausted resources, a shutdown, and a standby during failover.
  return /^(08|53|57|25006|25P03)/.test(state) ? unreachable(error) : error;
}

/** Kysely calls `connect` for each query or transaction. A connection that has failed is not asked again, even to roll back. */
async function borrow(pool: pg.Pool): Promise<PostgresPoolClient> {
  const client = await pool.connect().catch((error: unknown) => {
    throw unreachable(error);
  });
  let failure: AppError | undefined;
  async function query(text: string, values: unknown[]): Promise<unknown> {
    if (failure) throw failure;
    return client.query(text, values).catch((thrown: unknown) => {
      const error = explained(thrown);
      if (error instanceof AppError) failure = error;
      throw error;
    });
  }
  return { query, release: () => client.release(failure) } as PostgresPoolClient;
}

const causeOf = (error: unknown): unknown => (error as Error).cause ?? error;

/** 28000 is also the answer when pg_hba.conf admits this user only without TLS. */
const refusesTls = (cause: unknown): boolean =>
  messageOf(cause).includes('does not support SSL') || systemCode(cause) === '28000';

function fixFor(reason: string): string {
  if (/certificate/.test(reason))
    return (
      "Use the name in the database's certificate, download its CA certificate from the provider, and end DATABASE_URL with " +
      '?sslmode=verify-full&sslrootcert=/path/to/it. On a network that you trust, ?sslmode=no-verify takes any certificate.'
    );
  if (reason.includes('does not support SSL'))
    return 'Turn on TLS in PostgreSQL or, on a network that you trust, end DATABASE_URL with ?sslmode=disable.';
  if (/URI malformed|password authentication/.test(reason))
    return 'Check the user and password in DATABASE_URL. In a password, write % as %25, and @ as %40.';
  return 'Check DATABASE_URL, and that the database is running and accepts this user.';
}

function connectionError(url: string, error: unknown): AppError {
  const cause = causeOf(error);
  const reason = messageOf(cause) || systemCode(cause);
  // The URL holds the password, so only its host is named.
  const host = URL.parse(url)?.host ?? 'DATABASE_URL';
  const fix = fixFor(String(reason));
  return new AppError('database.unopened', `PostgreSQL at ${host} cannot be used: ${reason}.`, fix, { cause });
}

async function openPool<Tables>(url: string, ssl?: pg.PoolConfig['ssl']): Promise<Kysely<Tables>> {
  const pool = new pg.Pool({
    connectionString: url,
    ssl,
    application_name: 'frame-companion',
    max: MAX_CONNECTIONS,
    connectionTimeoutMillis: CONNECT_LIMIT_MS,
    query_timeout: QUERY_LIMIT_MS,
    idleTimeoutMillis: 300_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    types,
    onConnect: async (client) => {
      // A lost connection also fails its query, which is where we report it. With no listener, this event would end the process.
      client.on('error', () => {});
      await client.query(SESSION);
    },
  });
  pool.on('error', () => {});
  const db = new Kysely<Tables>({
    dialect: new PostgresDialect({ pool: { connect: () => borrow(pool), end: () => pool.end() } }),
  });
  try {
    await sql`select 1`.execute(db);
  } catch (error) {
    await db.destroy();
    throw error;
  }
  return db;
}

/** A pool that outlives restarts of the database: broken connections are dropped, and new ones made on demand. */
export async function connectPostgres<Tables>(url: string): Promise<Kysely<Tables>> {
  try {
    const { ssl, host } = new pg.Client(url);
    if (ssl) return await openPool(url);
    // Told nothing of TLS, node-postgres sends all in the clear, and Supabase accepts that. An `sslmode` wins over what we pass.
    if (!isLoopback(host) && !host.startsWith('/')) return await openPool(url, true);
    // On this machine nobody is in between, so any certificate will do, or none.
    return await openPool<Tables>(url, { rejectUnauthorized: false }).catch((error: unknown) => {
      if (refusesTls(causeOf(error))) return openPool<Tables>(url);
      throw error;
    });
  } catch (error) {
    throw connectionError(url, error);
  }
}
