import { sql } from 'kysely';
import { pathKey } from '../docs/path.ts';
import { keysOf, timelinePlace } from '../graph/keys.ts';
import { accentedLabels } from '../memories/labels.ts';
import type { BrainDatabase } from './database.ts';
import { Store } from './store.ts';

const ROWS_PER_READ = 1_000;

async function* inOrder<Row extends { seq: number }>(after: (seq: number) => Promise<Row[]>): AsyncGenerator<Row> {
  for (let rows = await after(0); rows.length > 0; rows = await after(rows.at(-1)?.seq ?? 0)) yield* rows;
}

async function rekeyFacts(store: Store): Promise<void> {
  const facts = store
    .select('facts')
    .leftJoin('memories', 'memories.seq', 'memory_seq')
    .selectAll('facts')
    .select('occurred_at')
    .orderBy('facts.seq')
    .limit(ROWS_PER_READ);
  for await (const fact of inOrder((seq) => facts.where('facts.seq', '>', seq).execute())) {
    const place = timelinePlace(fact.valid_from, fact.valid_to, fact.occurred_at ?? fact.created_at);
    await store
      .update('facts')
      .set({ ...keysOf(fact.domain, fact), place })
      .where('seq', '=', fact.seq)
      .execute();
  }
}

async function rekeyMemories(store: Store): Promise<void> {
  const labelled = store
    .select('memories')
    .select(['seq', 'author', 'tags'])
    .where(sql<boolean>`octet_length(coalesce(author, '') || tags) > length(coalesce(author, '') || tags)`)
    .orderBy('seq')
    .limit(ROWS_PER_READ);
  for await (const { seq, author, tags } of inOrder((seq) => labelled.where('seq', '>', seq).execute()))
    await store
      .update('memories')
      .set({ accented: accentedLabels(author, JSON.parse(tags)) })
      .where('seq', '=', seq)
      .execute();
}

async function rekeyDocs(store: Store): Promise<void> {
  for (const { seq, path, path_key } of await store.select('docs').select(['seq', 'path', 'path_key']).execute()) {
    if (pathKey(path) !== path_key)
      await store
        .update('docs')
        .set({ path_key: pathKey(path) })
        .where('seq', '=', seq)
        .execute();
  }
}

async function rekey(database: BrainDatabase): Promise<void> {
  for (const { company } of await database.db.selectFrom('to_rekey').select('company').execute()) {
    await new Store(database, company).inBulk().write(async (store) => {
      const isStillListed = await store.delete('to_rekey').returning('company').executeTakeFirst();
      if (isStillListed) for (const step of [rekeyFacts, rekeyMemories, rekeyDocs]) await step(store);
    });
  }
}

/**
 * SQL cannot fold a name, so a migration that changes keys lists the companies in `to_rekey`, and their keys are made
 * here from the names as written. It runs on opening, before any call, and takes up again after a crash.
 */
export async function rekeyed(database: BrainDatabase): Promise<BrainDatabase> {
  await rekey(database).catch(async (error: unknown) => {
    await database.close();
    throw error;
  });
  return database;
}
