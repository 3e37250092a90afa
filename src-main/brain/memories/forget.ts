import { textWithinBudget, withinBudget } from '../../base/budget.ts';
import { counted } from '../../base/counted.ts';
import { AppError } from '../../base/errors.ts';
import { twinsOf } from '../graph/end.ts';
import { eraseFacts } from '../graph/erase.ts';
import { eraseChunks } from '../store/chunks.ts';
import type { Erasure } from '../store/database.ts';
import { setAsideWarning } from '../store/set-aside.ts';
import { inBatches, type Store } from '../store/store.ts';
import { earlierVersions, leaveChain } from './corrections.ts';
import { shortColumns } from './memory.ts';

const NAMED_CONTENT_BUDGET = 200;
const NAMED_BUDGET = 12_000;

/** What becomes of the earlier versions of a forgotten correction. Without a choice, they stay superseded. */
export type Earlier = 'erase' | 'restore';

type Version = { id: string; content: string; superseded: boolean };

export type Forgotten = {
  /** Memories, erased earlier versions among them, and facts that were named by id. */
  forgotten: number;
  not_found?: string[];
  /** The earlier versions that are still stored, newest first. */
  earlier?: Version[];
  earlier_omitted?: number;
  /** Facts that hold again, because what had replaced them is gone. */
  facts_restored?: number;
  erasure: Erasure;
  note?: string;
  warning?: string;
};

/** `spared` if a named fact stays, since others have stated it too. */
type Plan = {
  memories: number[];
  facts: number[];
  earlier: number[];
  named: string[];
  count: number;
  sources: number;
  spared: boolean;
};

async function planFor(store: Store, ids: string[], choice?: Earlier): Promise<Plan> {
  const memories = await store.select('memories').select(['seq', 'id']).where('id', 'in', ids).execute();
  const [seqs, named] = [memories.map(({ seq }) => seq), memories.map(({ id }) => id)];
  const { member } = store;
  const facts = new Map<number, number | null>();
  let spared = false;
  for (const id of ids.filter((id) => !named.includes(id))) {
    const twins = await twinsOf(store, id);
    if (!twins) continue;
    named.push(id);
    const all = await store.select('facts').select(['seq', 'memory_seq', 'created_by']).where(twins).execute();
    const own = member?.erasesAnything === false ? all.filter(({ created_by }) => created_by === member.account) : [];
    spared ||= own.length > 0 && own.length < all.length;
    for (const row of own.length > 0 ? own : all) facts.set(row.seq, row.memory_seq);
  }
  if (named.length === 0) {
    const fix = 'Find the id with brain_recall, brain_list or brain_kg_timeline.';
    throw new AppError('memory.not-found', `No memory or fact has the id ${ids[0]}.`, fix);
  }
  const earlier = await earlierVersions(store, seqs);
  const erased = choice === 'erase' ? earlier.splice(0) : [];
  const sources = new Set([...facts.values()].filter((seq) => seq !== null && !seqs.includes(seq))).size;
  const count = named.length + erased.length;
  return { memories: [...seqs, ...erased], facts: [...facts.keys()], earlier, named, count, sources, spared };
}

/** Returns how many facts hold again. */
export async function deletePlanned(
  store: Store,
  plan: Pick<Plan, 'memories' | 'facts'>,
  choice?: Earlier,
): Promise<number> {
  const facts = new Set(plan.facts);
  const memories: { seq: number; domain: string }[] = [];
  for (const batch of inBatches(plan.memories)) {
    memories.push(...(await store.select('memories').select(['seq', 'domain']).where('seq', 'in', batch).execute()));
    for (const { seq } of await store.select('facts').select('seq').where('memory_seq', 'in', batch).execute())
      facts.add(seq);
  }
  for (const { seq } of memories) await leaveChain(store, seq, { restore: choice === 'restore' });
  const restored = await eraseFacts(store, [...facts]);
  await eraseChunks(store, 'memory', memories);
  for (const batch of inBatches(plan.memories)) await store.delete('memories').where('seq', 'in', batch).execute();
  return restored;
}

async function versionsNamed(store: Store, seqs: number[]): Promise<Version[]> {
  const [newest] = inBatches(seqs, 200);
  if (!newest) return [];
  const rows = await store
    .select('memories')
    .select(shortColumns(NAMED_CONTENT_BUDGET))
    .where('seq', 'in', newest)
    .orderBy('seq', 'desc')
    .execute();
  const versions = rows.map(({ id, content, superseded }) => ({
    id,
    content: textWithinBudget(content, NAMED_CONTENT_BUDGET),
    superseded: superseded === 1,
  }));
  return withinBudget(versions, NAMED_BUDGET);
}

function noteOn({ sources, spared }: Plan, earlier: Version[], erasure: Erasure): string {
  return [
    earlier.some(({ superseded }) => !superseded)
      ? 'An earlier version is current again.'
      : earlier.length > 0 &&
        'Earlier versions are still stored, superseded, and brain_list shows them. Forget their ids to erase them, or remember one again to restore it.',
    sources > 0 && `The text of ${counted(sources, 'memory', 'memories')} that stated the fact is still stored.`,
    spared && 'Others have stated the fact too, so it stays. Only your own statement of it was erased.',
    erasure === 'pending' && 'It has left all results. Wiping it from the files finishes by itself.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Deletes memories with their links and facts, and facts by their own ids, and erases their text from the files. */
export async function forget(store: Store, given: string[], choice?: Earlier): Promise<Forgotten> {
  const ids = [...new Set(given)];
  const { value, erasure } = await store.erase(
    (store) => planFor(store, ids, choice),
    async (store, plan) => ({ plan, restored: await deletePlanned(store, plan, choice) }),
  );
  const { plan, restored } = value;
  const missing = ids.filter((id) => !plan.named.includes(id));
  const earlier = await versionsNamed(store, plan.earlier);
  const note = noteOn(plan, earlier, erasure);
  return {
    forgotten: plan.count,
    ...(missing.length > 0 && { not_found: missing }),
    ...(earlier.length > 0 && { earlier }),
    ...(earlier.length < plan.earlier.length && { earlier_omitted: plan.earlier.length - earlier.length }),
    ...(restored > 0 && { facts_restored: restored }),
    erasure,
    ...(note && { note }),
    ...setAsideWarning(store.database),
  };
}
