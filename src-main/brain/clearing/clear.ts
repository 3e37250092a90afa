import { revisionsOf } from '../docs/find.ts';
import { eraseDocs } from '../docs/tree.ts';
import { reindex } from '../docs/write.ts';
import { deletePlanned } from '../memories/forget.ts';
import type { Erasure } from '../store/database.ts';
import type { Store } from '../store/store.ts';
import { type DocWork, docsOf, erasableMemoriesOf, factsOf, type Whose } from './client-work.ts';

/** One call is one transaction, which other writes wait for. */
const PER_CALL = { rows: 500, docs: 50 };

type Plan = { memories: number[]; facts: number[]; docs: number[]; reverted: DocWork[] };

async function planFor(store: Store, whose: Whose): Promise<Plan> {
  const docs = (await docsOf(store, whose)).filter(({ fate }) => fate !== 'keep').slice(0, PER_CALL.docs);
  const memories = await erasableMemoriesOf(store, whose)
    .select('seq')
    .orderBy('seq', 'desc')
    .limit(PER_CALL.rows)
    .execute();
  const facts = await factsOf(store, whose).select('seq').orderBy('seq', 'desc').limit(PER_CALL.rows).execute();
  return {
    memories: memories.map(({ seq }) => seq),
    facts: facts.map(({ seq }) => seq),
    docs: docs.flatMap(({ seq, fate }) => (fate === 'erase' ? seq : [])),
    reverted: docs.filter(({ fate }) => fate === 'revert'),
  };
}

/** Erases the revisions after this one. A backup may lack the doc, or have none of them. */
async function revert(store: Store, { seq, revision }: DocWork): Promise<void> {
  const doc = await store.select('docs').selectAll().where('seq', '=', seq).executeTakeFirst();
  if (!doc || doc.revision <= revision) return;
  await store.delete('doc_revisions').where('doc_seq', '=', seq).where('revision', '>', revision).execute();
  const { title, created_at, content } = await revisionsOf(store, doc)
    .select(['title', 'created_at', 'content'])
    .where('revision', '=', revision)
    .executeTakeFirstOrThrow();
  const head = { title, revision, updated_at: created_at };
  await store.update('docs').set(head).where('seq', '=', seq).execute();
  await reindex(store, doc, { ...doc, ...head }, content);
}

/** Erases the latest part of a client's work. What that had corrected or replaced holds again. */
export async function clearClient(store: Store, whose: Whose): Promise<{ cleared: number; erasure: Erasure }> {
  const { value, erasure } = await store.erase(
    (store) => planFor(store, whose),
    async (store, plan) => {
      await deletePlanned(store, plan, 'restore');
      await eraseDocs(store, plan.docs);
      for (const doc of plan.reverted) await revert(store, doc);
      return Object.values(plan).flat().length;
    },
  );
  return { cleared: value, erasure };
}
