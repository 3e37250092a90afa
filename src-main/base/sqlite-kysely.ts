import type { SQLInputValue } from 'node:sqlite';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import {
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import { AppError, type Rethrow } from './errors.ts';
import { isBusy, unlockClosedFiles } from './sqlite.ts';
import { SqliteConnection } from './sqlite-connection.ts';
import { migrate, removeSafetyCopy } from './sqlite-migrate.ts';
import { announceDamage, clearDamage, isBeingReplaced, LOOK_FOR_REQUEST_MS, untilReplaced } from './sqlite-repair.ts';

const BUSY_LIMIT_MS = 20_000;
const MAX_STRETCH_MS = 20;

const pause = (): Promise<void> => sleep(1 + Math.random() * 3);

/** Waits for other processes between tries, because SQLite's own waiting would stall every client of this one. */
async function whenFree<Value>(attempt: () => Value, wait = pause, since = Date.now()): Promise<Value> {
  for (const deadline = since + BUSY_LIMIT_MS; ; await wait()) {
    try {
      return attempt();
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
    }
  }
}

class SqliteDriver implements Driver, DatabaseConnection {
  /** Undefined from when the file is being replaced until its next use. */
  #connection: SqliteConnection | undefined;
  readonly #watch: NodeJS.Timeout;
  #turn: Promise<void> = Promise.resolve();
  #endTurn = (): void => {};
  /** The last in the line of writes that wait for another process. */
  #waitingWrite: Promise<void> | undefined;
  /** Since when statements have run without the event loop getting a turn. */
  #stretchStart: number | undefined;

  constructor(
    private readonly path: string,
    private readonly options: SqliteOptions,
    first: SqliteConnection,
  ) {
    this.#connection = first;
    this.#watch = setInterval(() => isBeingReplaced(path) && this.#letGo(), LOOK_FOR_REQUEST_MS).unref();
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<DatabaseConnection> {
    await this.#takeTurn();
    try {
      this.#connection ??= await connect(this.path, this.options);
    } catch (error) {
      this.#endTurn();
      throw error;
    }
    return this;
  }

  async releaseConnection(): Promise<void> {
    this.#endTurn();
  }

  async beginTransaction(): Promise<void> {
    if (this.#waitingWrite || !this.#tryBegin()) await this.#waitToBegin();
    try {
      knownVersion(this.#open, this.path, this.options);
    } catch (error) {
      await this.rollbackTransaction();
      throw error;
    }
  }

  async commitTransaction(): Promise<void> {
    this.#open.file.exec('commit');
  }

  async rollbackTransaction(): Promise<void> {
    // SQLite rolls back by itself when the disk is full.
    if (this.#open.file.isTransaction) this.#open.file.exec('rollback');
  }

  async destroy(): Promise<void> {
    clearInterval(this.#watch);
    await this.#waitingWrite;
    await this.#turn;
    this.#connection?.close();
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    await this.#letOthersRun();
    const values = parameters as SQLInputValue[];
    return whenFree(() => {
      const statement = this.#open.prepare(sql);
      if (/^\s*(select|with|pragma)\b|\breturning\b/i.test(sql)) return { rows: statement.all(...values) as Row[] };
      return { rows: [], numAffectedRows: BigInt(statement.run(...values).changes) };
    })
      .catch((error: unknown) => announceDamage(this.path, error))
      .catch(this.options.rethrow);
  }

  streamQuery(): never {
    throw new Error('Read in pages: a stream would hold the one connection.');
  }

  /** Whoever has the turn has an open file. */
  get #open(): SqliteConnection {
    return this.#connection as SqliteConnection;
  }

  async #takeTurn(): Promise<void> {
    const previous = this.#turn;
    let end = (): void => {};
    this.#turn = new Promise((resolve) => {
      end = resolve;
    });
    await previous;
    this.#endTurn = end;
  }

  /** Closes the file between two transactions. A write that is waiting for the lock goes first. */
  async #letGo(): Promise<void> {
    await this.#takeTurn();
    if (this.#connection && !this.#waitingWrite && isBeingReplaced(this.path)) {
      this.#connection.close();
      this.#connection = undefined;
      unlockClosedFiles();
      this.options.onReplaced?.();
    }
    this.#endTurn();
  }

  #begin(): void {
    // A plain BEGIN fails at once if another process writes between our read and our write.
    this.#open.file.exec('begin immediate');
  }

  #tryBegin(): boolean {
    try {
      this.#begin();
      return true;
    } catch (error) {
      if (isBusy(error)) return false;
      throw error;
    }
  }

  /** Writes keep their order. Reads need no lock, so they have the connection meanwhile. */
  async #waitToBegin(): Promise<void> {
    const since = Date.now();
    const begun = this.#stepAside(this.#waitingWrite).then(() =>
      whenFree(
        () => this.#begin(),
        () => this.#stepAside(pause()),
        since,
      ),
    );
    const place = begun.catch(() => {});
    this.#waitingWrite = place;
    await place;
    if (this.#waitingWrite === place) this.#waitingWrite = undefined;
    return begun;
  }

  async #stepAside(until: Promise<void> | undefined): Promise<void> {
    await this.releaseConnection();
    await until;
    await this.#takeTurn();
  }

  /** SQLite answers at once, so a long run of statements would keep pings and every other tool waiting. */
  #letOthersRun(): Promise<void> | undefined {
    if (this.#stretchStart !== undefined)
      return performance.now() - this.#stretchStart > MAX_STRETCH_MS ? nextTurn() : undefined;
    this.#stretchStart = performance.now();
    setImmediate(() => {
      this.#stretchStart = undefined;
    });
    return undefined;
  }
}

export type SqliteOptions = {
  /** SQL scripts, oldest first. Append only: a file's `user_version` counts those that it has had. */
  migrations: readonly string[];
  pragmas: string;
  /** Sees every failure of opening the file or of a statement. */
  rethrow?: Rethrow;
  /** Another file is taking this one's place, so whatever is remembered of it must go. */
  onReplaced?(): void;
};

export const newerDatabaseError = (name: string): AppError =>
  new AppError(
    'database.newer',
    `${name} was written by a newer Frame Companion, and has been left as it is.`,
    'Update Frame Companion, then restart it and your MCP clients.',
  );

function knownVersion(connection: SqliteConnection, path: string, { migrations }: SqliteOptions): number {
  const version = Number(connection.prepare('pragma user_version').get()?.user_version);
  if (version > migrations.length) throw newerDatabaseError(path);
  return version;
}

async function openUpToDate(path: string, options: SqliteOptions): Promise<SqliteConnection> {
  const { migrations, pragmas } = options;
  await untilReplaced(path);
  const connection = new SqliteConnection(path);
  const { file } = connection;
  try {
    const version = await whenFree(() => knownVersion(connection, path, options));
    await whenFree(() => file.exec(`pragma journal_mode = wal; ${pragmas}`));
    if (version < migrations.length) {
      await whenFree(() => file.exec('begin immediate'));
      // Another process may have migrated while we waited.
      migrate(file, path, knownVersion(connection, path, options), migrations);
      file.exec('commit');
      clearDamage(path);
    }
    removeSafetyCopy(path);
    return connection;
  } catch (error) {
    connection.close();
    unlockClosedFiles();
    return announceDamage(path, error);
  }
}

const connect = (path: string, options: SqliteOptions): Promise<SqliteConnection> =>
  openUpToDate(path, options).catch(options.rethrow);

/** Opens a file that several processes may use at once, and brings it up to date. */
export async function openSqlite<Tables>(path: string, options: SqliteOptions): Promise<Kysely<Tables>> {
  const driver = new SqliteDriver(path, options, await connect(path, options));
  const db = new Kysely<Tables>({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (each) => new SqliteIntrospector(each),
    },
  });
  // Kysely closes only a driver that it has used.
  await db.connection().execute(async () => {});
  return db;
}
