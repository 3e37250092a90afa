// A file has a connection on the calling thread, for reads and short writes, and may have a second on a thread of its
// own, for work that can take long. Both are behind the same Kysely driver, so a query is written once for either.
// Transactions on both share one queue and keep their order. Reads do not wait in that queue.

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
import { letOthersRun } from './pace.ts';
import { freeClosedFiles } from './sqlite.ts';
import { type Connection, connect, knownVersion, type Place, type SqliteOptions } from './sqlite-open.ts';
import { announceDamage, isBeingReplaced, LOOK_FOR_REQUEST_MS } from './sqlite-repair.ts';
import { ThreadConnection } from './sqlite-thread.ts';
import { Turns, whenFree } from './sqlite-waiting.ts';

export { newerDatabaseError } from './sqlite-open.ts';

const THREAD_IDLE_MS = 20_000;

type SharedFile = { path: string; options: SqliteOptions; writes: Turns };

/** What Kysely holds for one statement or one transaction. */
type Session = DatabaseConnection & { transaction?: { connection: Connection; end(): void } };

class SqliteDriver implements Driver {
  /** Gives the connection to one caller at a time, for one statement or a whole transaction. */
  readonly #turns = new Turns();
  readonly #watch = setInterval(() => this.#letGoIfDue().catch(() => {}), LOOK_FOR_REQUEST_MS).unref();
  #usedAt = 0;
  #destroyed = false;

  constructor(
    private readonly file: SharedFile,
    private readonly place: Place,
    /** Undefined while the file is closed. The next use opens it again. */
    private connection?: Connection,
  ) {}

  async init(): Promise<void> {}

  async acquireConnection(): Promise<Session> {
    const session: Session = {
      executeQuery: (query) => this.#execute(session, query),
      streamQuery() {
        throw new Error('Read in pages: a stream would hold the connection.');
      },
    };
    return session;
  }

  async releaseConnection({ transaction }: Session): Promise<void> {
    transaction?.end();
  }

  async beginTransaction(session: Session): Promise<void> {
    const { path, writes } = this.file;
    const since = Date.now();
    const leaveLine = await writes.take();
    try {
      await whenFree(path, () => this.#tryBegin(session, leaveLine), since);
    } catch (error) {
      leaveLine();
      throw error;
    }
  }

  async commitTransaction({ transaction }: Session): Promise<void> {
    await transaction?.connection.exec('commit');
  }

  async rollbackTransaction({ transaction }: Session): Promise<void> {
    await transaction?.connection.rollback();
  }

  async destroy(): Promise<void> {
    clearInterval(this.#watch);
    await this.file.writes.during(() =>
      this.#turns.during(() => {
        this.#destroyed = true;
        return this.#close();
      }),
    );
  }

  /** A try that fails gives the connection back, so that reads go on while a write waits for another process. */
  async #tryBegin(session: Session, leaveLine: () => void): Promise<void> {
    const endTurn = await this.#turns.take();
    try {
      const connection = await this.#connected();
      // A plain BEGIN fails at once if another process writes between our read and our write.
      await connection.exec('begin immediate');
      await knownVersion(connection, this.file.path, this.file.options).catch(async (error: unknown) => {
        await connection.rollback();
        throw error;
      });
      const end = (): void => {
        this.#usedAt = Date.now();
        endTurn();
        leaveLine();
      };
      session.transaction = { connection, end };
    } catch (error) {
      endTurn();
      throw error;
    }
  }

  async #execute<Row>({ transaction }: Session, query: CompiledQuery): Promise<QueryResult<Row>> {
    const { path, options } = this.file;
    await letOthersRun();
    const alone = async (): Promise<QueryResult<unknown>> => (await this.#connected()).query(query);
    return whenFree(path, () => (transaction ? transaction.connection.query(query) : this.#turns.during(alone)))
      .catch((error: unknown) => announceDamage(path, error))
      .catch(options.rethrow) as Promise<QueryResult<Row>>;
  }

  async #connected(): Promise<Connection> {
    if (this.#destroyed) throw new Error('The database has been closed.');
    this.#usedAt = Date.now();
    if (this.connection instanceof ThreadConnection && !this.connection.isOpen) this.connection = undefined;
    this.connection ??= await connect(this.file.path, this.file.options, this.place);
    return this.connection;
  }

  async #close(): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    await connection?.close();
  }

  /** Closes the file between two transactions: for a restore, or to give an idle thread's memory back. */
  async #letGoIfDue(): Promise<void> {
    const isIdle = (): boolean => this.place === 'thread' && Date.now() - this.#usedAt > THREAD_IDLE_MS;
    const isDue = (): boolean => this.connection !== undefined && (isIdle() || isBeingReplaced(this.file.path));
    if (!isDue()) return;
    await this.#turns.during(async () => {
      if (!isDue()) return;
      await this.#close();
      if (this.place === 'thread') return;
      freeClosedFiles();
      this.file.options.onReplaced?.();
    });
  }
}

async function onDriver<Tables>(driver: SqliteDriver): Promise<Kysely<Tables>> {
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

const openHere = async <Tables>(file: SharedFile): Promise<Kysely<Tables>> =>
  onDriver(new SqliteDriver(file, 'here', await connect(file.path, file.options, 'here')));

/** Opens a file that several processes may use at once, and brings it up to date. */
export const openSqlite = <Tables>(path: string, options: SqliteOptions): Promise<Kysely<Tables>> =>
  openHere({ path, options, writes: new Turns() });

/** The same, with `longDb` for work that can take long. Its thread starts on first use. Destroy both. */
export async function openSqliteWithThread<Tables>(
  path: string,
  options: SqliteOptions,
): Promise<{ db: Kysely<Tables>; longDb: Kysely<Tables> }> {
  const file = { path, options, writes: new Turns() };
  return { db: await openHere(file), longDb: await onDriver(new SqliteDriver(file, 'thread')) };
}
