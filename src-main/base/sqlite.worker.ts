import { messageOf, systemCode } from './errors.ts';
import { uninterrupted } from './native-calls.ts';
import { SqliteConnection, type Statement } from './sqlite-connection.ts';
import { migrate } from './sqlite-migrate.ts';
import { serveJobs } from './worker.ts';

/** SQLite's errors travel as values, because a thrown error loses its codes between threads. */
type Answer<Value> = { value?: Value; failure?: { message: string; code: string; errcode?: number } };

let connection: SqliteConnection;

const job =
  <Input, Value>(work: (input: Input) => Value) =>
  async (input: Input): Promise<Answer<Value>> => {
    try {
      return { value: await uninterrupted(() => work(input)) };
    } catch (error) {
      const code = systemCode(error);
      if (code !== 'ERR_SQLITE_ERROR') throw error;
      return { failure: { message: messageOf(error), code, errcode: (error as { errcode?: number }).errcode } };
    }
  };

const jobs = {
  open: job((path: string) => {
    connection = new SqliteConnection(path);
  }),
  exec: job((script: string) => connection.exec(script)),
  query: job((statement: Statement) => connection.query(statement)),
  migrate: job(({ path, version, migrations }: { path: string; version: number; migrations: readonly string[] }) =>
    migrate(connection.file, path, version, migrations),
  ),
  rollback: job((_: undefined) => connection.rollback()),
  close: job((_: undefined) => connection.close()),
};

export type SqliteJobs = typeof jobs;
serveJobs(jobs);
