import type { BrainDatabase } from './database.ts';
import { postgresKeywords } from './postgres-keywords.ts';
import { migratePostgres } from './postgres-migrate.ts';
import { postgresMigrations } from './postgres-migrations.ts';
import { connectPostgres } from './postgres-pool.ts';
import { postgresVectors } from './postgres-vectors.ts';
import { postgresWrites } from './postgres-writes.ts';
import { rekeyed } from './rekey.ts';
import type { BrainTables } from './tables.ts';

export async function openPostgresBrain(url: string): Promise<BrainDatabase> {
  const db = await connectPostgres<BrainTables>(url);
  await migratePostgres(db, 'brain', postgresMigrations);
  const write = postgresWrites(db);
  const database: BrainDatabase = {
    backend: 'postgresql',
    db,
    keywords: postgresKeywords,
    vectors: postgresVectors,
    write,
    erase: async (company, work) => ({ value: await write(company, work), erasure: 'left-to-database' }),
    close: () => db.destroy(),
  };
  return rekeyed(database);
}
