import { AppError, type Rethrow } from './errors.ts';
import { freeClosedFiles } from './sqlite.ts';
import { SqliteConnection } from './sqlite-connection.ts';
import { migrate, removeSafetyCopy } from './sqlite-migrate.ts';
import { announceDamage, clearDamage, untilReplaced } from './sqlite-repair.ts';
import { ThreadConnection } from './sqlite-thread.ts';
import { asUpkeep, whenFree } from './sqlite-waiting.ts';

export type Connection = SqliteConnection | ThreadConnection;

/** Where a connection's statements run. */
export type Place = 'here' | 'thread';

export type SqliteOptions = {
  /** SQL scripts, oldest first. Append only: a file's `user_version` counts those that it has had. */
  migrations: readonly string[];
  pragmas: string;
  /** Sees every failure of opening the file or of a statement. */
  rethrow?: Rethrow;
  /** Called when a restore replaces the file. Drop anything that was cached from it. */
  onReplaced?(): void;
};

export const newerDatabaseError = (name: string): AppError =>
  new AppError(
    'database.newer',
    `${name} was written by a newer Frame Companion, and has been left as it is.`,
    'Update Frame Companion, then restart it and your MCP clients.',
  );

export async function knownVersion(
  connection: Connection,
  path: string,
  { migrations }: SqliteOptions,
): Promise<number> {
  const { rows } = await connection.query({ sql: 'pragma user_version' });
  const [{ user_version: version }] = rows as [{ user_version: number }];
  if (version > migrations.length) throw newerDatabaseError(path);
  return version;
}

async function bringUpToDate(connection: Connection, path: string, options: SqliteOptions): Promise<void> {
  await whenFree(path, () => connection.exec('begin immediate'));
  // Another process may have migrated while we waited.
  const version = await knownVersion(connection, path, options);
  if (connection instanceof SqliteConnection) migrate(connection.file, path, version, options.migrations);
  else await asUpkeep(path, () => connection.migrate(path, version, options.migrations));
  await connection.exec('commit');
  clearDamage(path);
}

async function openUpToDate(path: string, options: SqliteOptions, place: Place): Promise<Connection> {
  await untilReplaced(path);
  const connection = place === 'here' ? new SqliteConnection(path) : await ThreadConnection.open(path);
  try {
    const version = await whenFree(path, () => knownVersion(connection, path, options));
    await whenFree(path, () => connection.exec(`pragma journal_mode = wal; ${options.pragmas}`));
    if (version < options.migrations.length) {
      // Setting up a new file is quick. Migrating one that holds data can be slow, so that runs on a thread.
      if (version === 0 || place === 'thread') await bringUpToDate(connection, path, options);
      else await (await openUpToDate(path, options, 'thread')).close();
      // This connection still knows the old tables, and its first `select *` would leave out the new columns.
      await whenFree(path, () => connection.exec('select count(*) from sqlite_schema'));
    }
    removeSafetyCopy(path);
    return connection;
  } catch (error) {
    await connection.close();
    freeClosedFiles();
    return announceDamage(path, error);
  }
}

/** Opens a file that several processes may use at once, and brings it up to date. */
export const connect = (path: string, options: SqliteOptions, place: Place): Promise<Connection> =>
  openUpToDate(path, options, place).catch(options.rethrow);
