import type { QueryResult } from 'kysely';
import type { SqliteJobs } from './sqlite.worker.ts';
import type { Statement } from './sqlite-connection.ts';
import { IdleWorker } from './worker.ts';

/** The longest wait that a timer takes. The thread may be inside a transaction, so only `close` ends it. */
const NEVER_MS = 2 ** 31 - 1;

/** A `SqliteConnection` on a thread of its own. */
export class ThreadConnection {
  readonly #worker = new IdleWorker<SqliteJobs>('sqlite', NEVER_MS);

  static async open(path: string): Promise<ThreadConnection> {
    const connection = new ThreadConnection();
    await connection.#run('open', path).catch(async (error: unknown) => {
      await connection.#worker.release();
      throw error;
    });
    return connection;
  }

  /** False once the thread has ended, as when it ran out of memory. */
  get isOpen(): boolean {
    return this.#worker.running;
  }

  exec(script: string): Promise<void> {
    return this.#run('exec', script);
  }

  query({ sql, parameters }: Statement): Promise<QueryResult<unknown>> {
    return this.#run('query', { sql, parameters });
  }

  migrate(path: string, version: number, migrations: readonly string[]): Promise<void> {
    return this.#run('migrate', { path, version, migrations });
  }

  async rollback(): Promise<void> {
    if (this.isOpen) await this.#run('rollback', undefined);
  }

  async close(): Promise<void> {
    if (this.isOpen) await this.#run('close', undefined).finally(() => this.#worker.release());
  }

  async #run<Value, Job extends keyof SqliteJobs>(job: Job, input: Parameters<SqliteJobs[Job]>[0]): Promise<Value> {
    const { value, failure } = await this.#worker.run<keyof SqliteJobs>(job, input);
    if (failure) throw Object.assign(new Error(failure.message), failure);
    return value as Value;
  }
}
