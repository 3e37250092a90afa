import { sql } from 'kysely';
import { newerDatabaseError } from '../../base/sqlite-kysely.ts';
import type { BrainDatabase, Db } from './database.ts';
import { postgresMigrations } from './postgres-migrations.ts';

// Past 64 savepoints in one transaction, every other session's reads slow down.
const MAX_WRITES_A_COMMIT = 32;

type Write = { work(transaction: Db): Promise<unknown>; resolve(value: unknown): void; reject(error: unknown): void };

/** Orders this company's writes across replicas. */
async function lock(transaction: Db, company: string): Promise<void> {
  const { rows } = await sql<{ version: number }>`
    select version, pg_advisory_xact_lock(hashtextextended(${`frame ${company}`}, 0))
    from versions where part = 'brain'`.execute(transaction);
  // During an upgrade, a newer replica migrates while this one is still running.
  if (rows[0]?.version !== postgresMigrations.length) throw newerDatabaseError('The PostgreSQL database');
}

/** Runs one write of a batch, and returns the function that answers its caller after the commit. A failure undoes only that write. */
async function attempt(transaction: Db, { work, resolve, reject }: Write, isAlone: boolean): Promise<() => void> {
  if (!isAlone) await sql`savepoint write`.execute(transaction);
  try {
    const value = await work(transaction);
    return () => resolve(value);
  } catch (error) {
    if (isAlone) throw error;
    await sql`rollback to savepoint write`.execute(transaction);
    return () => reject(error);
  }
}

/** A company's writes queue up for one connection, and those that are waiting together share a lock and a commit. */
export function postgresWrites(db: Db): BrainDatabase['write'] {
  const queues = new Map<string, Write[]>();

  async function drain(company: string, queue: Write[]): Promise<void> {
    queues.set(company, queue);
    while (queue.length > 0) {
      const writes = queue.splice(0, MAX_WRITES_A_COMMIT);
      const answers: (() => void)[] = [];
      try {
        await db.transaction().execute(async (transaction) => {
          await lock(transaction, company);
          for (const write of writes) answers.push(await attempt(transaction, write, writes.length === 1));
        });
        for (const answer of answers) answer();
      } catch (error) {
        for (const { reject } of writes) reject(error);
      }
    }
    queues.delete(company);
  }

  return (company, work) =>
    new Promise((resolve, reject) => {
      const write: Write = { work, resolve, reject };
      const queue = queues.get(company);
      if (queue) queue.push(write);
      else drain(company, [write]);
    });
}
