import { statSync } from 'node:fs';
import { sql } from 'kysely';
import { IN_MEMORY } from '../../base/sqlite.ts';
import { openSqlite, openSqliteWithThread } from '../../base/sqlite-kysely.ts';
import type { BrainDatabase } from './database.ts';
import { rekeyed } from './rekey.ts';
import { sqliteKeywords } from './sqlite-keywords.ts';
import { sqliteMigrations } from './sqlite-migrations.ts';
import { sqliteVectors } from './sqlite-vectors.ts';
import type { BrainTables } from './tables.ts';

// Temporary storage holds pages of stored text, which erasing could not reach in a file.
const PRAGMAS = `pragma synchronous = full; pragma secure_delete = on; pragma foreign_keys = on;
  pragma cache_size = -24000; pragma temp_store = memory; pragma wal_autocheckpoint = 4000`;

/** Up to this size, deleting from a brain and wiping it are quick, whatever is deleted. */
export const SMALL_BRAIN_BYTES = 5_000_000;

export const bytesOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export async function openSqliteBrain(path: string): Promise<BrainDatabase> {
  const vectors = sqliteVectors();
  const { db, longDb } = await openSqliteWithThread<BrainTables>(path, {
    migrations: sqliteMigrations,
    pragmas: PRAGMAS,
    // A restored brain gives the ids of lost passages to new ones.
    onReplaced: () => Object.assign(vectors, sqliteVectors()),
  });
  return rekeyed({
    backend: 'sqlite',
    path,
    db,
    longDb,
    keywords: sqliteKeywords,
    vectors,
    write: (_company, work, options) => (options?.long ? longDb : db).transaction().execute(work),
    // This only deletes. The `Eraser` that calls it wipes the files, and knows when that is done.
    async erase(_company, work) {
      const deleting = bytesOf(path) + bytesOf(`${path}-wal`) > SMALL_BRAIN_BYTES ? longDb : db;
      const value = await deleting.transaction().execute(work);
      await sql`pragma wal_checkpoint(truncate)`.execute(deleting);
      return { value, erasure: 'pending' };
    },
    async close() {
      // The last connection to close copies the log into the file, which can take long.
      await db.destroy();
      await longDb.destroy();
    },
  });
}

/** A brain that leaves nothing on disk, and ends when it is closed. */
export async function openBrainInMemory(): Promise<BrainDatabase> {
  const db = await openSqlite<BrainTables>(IN_MEMORY, { migrations: sqliteMigrations, pragmas: PRAGMAS });
  const write: BrainDatabase['write'] = (_company, work) => db.transaction().execute(work);
  return {
    backend: 'sqlite',
    db,
    keywords: sqliteKeywords,
    vectors: sqliteVectors(),
    write,
    erase: async (company, work) => ({ value: await write(company, work), erasure: 'done' }),
    close: () => db.destroy(),
  };
}
