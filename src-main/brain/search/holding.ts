import type { Space } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { type Candidate, readCandidates } from './candidates.ts';

const MAX_CHUNKS = 2_000;

/** The latest passages that hold every term, in their text or labels, latest first. Nothing is ranked. */
export async function chunksHolding(store: Store, spaces: Space[], terms: string[]): Promise<Candidate[]> {
  if (terms.length === 0 || spaces.length === 0) return [];
  const query = { spaces: spaces.map(({ id }) => id), terms: [...new Set(terms)] };
  const [ids = []] = await store.database.keywords.find(store.db, [query], MAX_CHUNKS);
  return (await readCandidates(store, { spaces }, ids)).sort((a, b) => b.id - a.id);
}

export const itemsHolding = async (store: Store, space: Space, terms: string[]): Promise<number[]> => [
  ...new Set((await chunksHolding(store, [space], terms)).map(({ item }) => item)),
];
