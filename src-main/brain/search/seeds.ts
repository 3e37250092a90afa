import { sql } from 'kysely';
import type { Period } from '../../base/dates.ts';
import { memoryDate } from '../memories/filter.ts';
import type { Space } from '../store/chunks.ts';
import type { ChunkFilter } from '../store/database.ts';
import type { Store } from '../store/store.ts';
import { formsOf } from './verb-forms.ts';

/** Of a very common term only the latest chunks are read, which keeps a search's time bounded. */
const MAX_POSTINGS = 4_000;

/** Where to search. */
export type Scope = ChunkFilter & { spaces: Space[] };

type KeywordMatches = {
  /** How rare each term is. */
  rarity: Map<string, number>;
  /** About how many chunks hold each. */
  holders: Map<string, number>;
  /** The summed rarity of the terms that each chunk holds. */
  scores: Map<number, number>;
};

/** Latest first, like each of the lists. */
const merged = (lists: number[][], most: number): number[] =>
  lists.length === 1 ? (lists[0] as number[]) : [...new Set(lists.flat())].sort((a, b) => b - a).slice(0, most);

export async function matchKeywords(
  store: Store,
  { spaces, only, holding = [] }: Scope,
  terms: string[],
  most = MAX_POSTINGS,
): Promise<KeywordMatches> {
  const ids = spaces.map(({ id }) => id);
  const find = async (groups: string[][]): Promise<number[][]> => {
    const queries = groups.map((group) => ({ spaces: ids, terms: [...new Set([...group, ...holding])] }));
    return groups.length === 0 ? [] : store.database.keywords.find(store.db, queries, most, only);
  };
  const total = spaces.reduce((sum, { chunks }) => sum + chunks, 0);
  const forms = [...new Set(terms.flatMap(formsOf))];
  const lists = await find(forms.map((form) => [form]));
  const chunksWith = (form: string): number[] => lists[forms.indexOf(form)] ?? [];
  const present = terms.filter((term) => chunksWith(term).length > 0);

  const rarity = new Map<string, number>();
  const holders = new Map<string, number>();
  const scores = new Map<number, number>();
  const common: string[] = [];
  for (const term of terms) {
    const found = merged(formsOf(term).map(chunksWith), most);
    const capped = found.length === most;
    if (capped) common.push(term);
    const estimate = (total * found.length) / ((found[0] ?? 0) - (found.at(-1) ?? 0) + 1);
    const count = capped ? Math.max(most, estimate) : found.length;
    const weight = Math.log(1 + (Math.max(0, total - count) + 0.5) / (count + 0.5));
    holders.set(term, count);
    rarity.set(term, weight);
    for (const id of found) scores.set(id, (scores.get(id) ?? 0) + weight);
  }
  // Only the latest chunks of a common term were read, so look once more for older ones that hold every term.
  if (common.length > 0 && present.length > 1) {
    const all = present.reduce((sum, term) => sum + (rarity.get(term) ?? 0), 0);
    const rarestFirst = present.toSorted((a, b) => chunksWith(a).length - chunksWith(b).length);
    for (const id of (await find([rarestFirst]))[0] ?? []) scores.set(id, Math.max(all, scores.get(id) ?? 0));
  }
  return { rarity, holders, scores };
}

/** The ids with the highest scores, and the latest among equals. */
export function highest(scores: Map<number, number>, count: number): number[] {
  const cutOff = Float64Array.from(scores.values()).sort().at(-count) ?? 0;
  const above: number[] = [];
  const level: number[] = [];
  scores.forEach((score, id) => {
    if (score >= cutOff) (score > cutOff ? above : level).push(id);
  });
  return [...above, ...level.sort((a, b) => b - a)].slice(0, count);
}

/** Chunks of the latest memories and docs of a period, which a query about that period finds with no word in common. */
export async function chunksOfPeriod(
  store: Store,
  { spaces, only }: Scope,
  { start, end }: Period,
  limit: number,
): Promise<number[]> {
  const ids: number[] = [];
  for (const space of spaces.filter(({ kind }) => kind === 'memory')) {
    const memories = store
      .select('memories')
      .select('seq')
      .where('domain', '=', space.domain)
      .where(sql<boolean>`${memoryDate} between ${start} and ${end}`)
      .$if(only !== undefined, (query) =>
        query.where(
          sql<boolean>`exists (select 1 from chunks where space = ${space.id} and item = memories.seq and ${only})`,
        ),
      )
      .orderBy(memoryDate, 'desc')
      .limit(limit);
    const chunks = store.select('chunks').select('id').where('space', '=', space.id).where('item', 'in', memories);
    ids.push(...(await chunks.limit(limit).execute()).map(({ id }) => id));
  }
  const ofDocs: number[] = [];
  for (const space of spaces.filter(({ kind }) => kind === 'doc')) {
    const docs = store
      .select('docs')
      .select('seq')
      .where('domain', '=', space.domain)
      // A doc's date may be a day with no time.
      .where(sql<boolean>`docs.date between ${start.slice(0, 10)} and ${end}`)
      .orderBy('date', 'desc')
      .limit(limit);
    const chunks = store.select('chunks').select('id').where('space', '=', space.id).where('item', 'in', docs);
    ofDocs.push(...(await chunks.orderBy('position').limit(limit).execute()).map(({ id }) => id));
  }
  return [ids, ofDocs].flatMap((some) => some.sort((a, b) => b - a).slice(0, limit));
}
