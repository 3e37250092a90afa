import { closeSync, existsSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { AppError, damagedDatabaseError, sqliteKind } from './errors.ts';
import { makePrivateFolder } from './files.ts';

type Sqlite = { DatabaseSync: typeof DatabaseSync };

/** In place of a path. */
export const IN_MEMORY = ':memory:';

let loaded: Sqlite | undefined;

function hasFullTextSearch({ DatabaseSync }: Sqlite): boolean {
  const probe = new DatabaseSync(IN_MEMORY);
  const found = probe.prepare("select sqlite_compileoption_used('ENABLE_FTS5') as used").get()?.used === 1;
  probe.close();
  return found;
}

function loadSqlite(): Sqlite {
  const builtIn = process.getBuiltinModule('node:sqlite') as Sqlite | undefined;
  if (builtIn && hasFullTextSearch(builtIn)) return builtIn;
  try {
    return createRequire(import.meta.filename)('@photostructure/sqlite');
  } catch (cause) {
    throw new AppError(
      'database.no-sqlite',
      `Node ${process.versions.node} has no SQLite, and the optional package @photostructure/sqlite did not load.`,
      'Use Node 22.16 or later, or install again with optional dependencies.',
      { cause },
    );
  }
}

/** Opens a database that only this user can read, creating it and its folder if need be. */
export function openSqliteFile(path: string): DatabaseSync {
  loaded ??= loadSqlite();
  if (path === IN_MEMORY) return new loaded.DatabaseSync(path);
  makePrivateFolder(dirname(path));
  // Only for a new file: closing any descriptor of an open database would drop this process's locks on it.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
  return new loaded.DatabaseSync(path);
}

/** The addon keeps a closed file's lock and cache until its statements are collected, which in an idle process may be never. */
export function freeClosedFiles(): void {
  if (loaded === process.getBuiltinModule('node:sqlite')) return;
  process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc');
  setImmediate(process.getBuiltinModule('node:vm').runInNewContext('() => gc()'));
}

/** Reads every page, compares every index with its table and follows every reference. */
export function verifyDatabase(file: DatabaseSync): void {
  const sound = file.prepare('pragma integrity_check(1)').get()?.integrity_check === 'ok';
  if (!sound || file.prepare('pragma foreign_key_check').get()) throw damagedDatabaseError();
}

export const isBusy = (error: unknown): boolean => sqliteKind(error) === 5;

/** Takes a lock that the system frees when this process ends, however it ends. Undefined if another holds it. */
export function tryLock(path: string): { release(): void } | undefined {
  const file = openSqliteFile(path);
  try {
    file.exec('pragma journal_mode = memory; begin exclusive');
    return { release: () => file.close() };
  } catch (error) {
    file.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}
