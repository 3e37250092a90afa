import { sql } from 'kysely';
import { openSqlite } from '../../base/sqlite-kysely.ts';
import type { BrainDatabase } from './database.ts';
import { rekeyed } from './rekey.ts';
import { sqliteKeywords } from './sqlite-keywords.ts';
import { sqliteMigrations } from './sqlite-migrations.ts';
import { sqliteVectors } from './sqlite-vectors.ts';
import type { BrainTables } from './tables.ts';

// Temporary storage holds pages of stored text, which erasing could not reach in a file.
const PRAGMAS = `pragma synchronous = full; pragma secure_delete = on; pragma foreign_keys = on;
  pragma cache_size = -24000; pragma temp_store = memory; pragma wal_autocheckpoint = 4000`;

export async function openSqliteBrain(path: string): Promise<BrainDatabase> {
  const vectors = sqliteVectors();
  const db = await openSqlite<BrainTables>(path, {
    migrations: sqliteMigrations,
    pragmas: PRAGMAS,
    // A restored brain gives the ids of lost passages to new ones.
    onReplaced: () => Object.assign(vectors, sqliteVectors()),
  });
  return rekeyed({
    backend: 'sqlite',
    path,
    db,
    keywords: sqliteKeywords,
    vectors,
    write: (_company, work) => db.transaction().execute(work),
    // This only deletes. The `Eraser` that calls it wipes the files, and knows when that is done.
    async erase(_company, work) {
      const value = await db.transaction().execute(work);
      await sql`pragma wal_checkpoint(truncate)`.execute(db);
      return { value, erasure: 'pending' };
    },
    close: () => db.destroy(),
  });
}
