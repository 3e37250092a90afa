import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import type { QueryResult } from 'kysely';
import { openSqliteFile } from './sqlite.ts';

const MAX_CACHED_STATEMENTS = 200;

export type Statement = { sql: string; parameters?: readonly unknown[] };

/** An open file with its prepared statements. */
export class SqliteConnection {
  readonly file: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(path: string) {
    this.file = openSqliteFile(path);
  }

  prepare(sql: string): StatementSync {
    if (this.#statements.size > MAX_CACHED_STATEMENTS) this.#statements.clear();
    const statement = this.#statements.get(sql) ?? this.file.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  exec(script: string): void {
    this.file.exec(script);
  }

  query({ sql, parameters = [] }: Statement): QueryResult<unknown> {
    const [statement, values] = [this.prepare(sql), parameters as SQLInputValue[]];
    if (/^\s*(select|with|pragma)\b|\breturning\b/i.test(sql)) return { rows: statement.all(...values) };
    return { rows: [], numAffectedRows: BigInt(statement.run(...values).changes) };
  }

  rollback(): void {
    // SQLite rolls back by itself when the disk is full.
    if (this.file.isTransaction) this.file.exec('rollback');
  }

  close(): void {
    this.rollback();
    this.#statements.clear();
    this.file.close();
  }
}
