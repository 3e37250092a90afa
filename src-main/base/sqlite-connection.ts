import type { DatabaseSync, StatementSync } from 'node:sqlite';
import { openSqliteFile } from './sqlite.ts';

const MAX_CACHED_STATEMENTS = 200;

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

  close(): void {
    if (this.file.isTransaction) this.file.exec('rollback');
    this.#statements.clear();
    this.file.close();
  }
}
