import type { Store } from '../brain/store/store.ts';

const MAX_LISTED = 200;

/** `ids` are those of the memories and facts. A doc has none. */
export type LoggedErasure = {
  at: string;
  account: string;
  ids: string[];
  memories: number;
  facts: number;
  docs: number;
};

/** The latest erasures in the domains that this store shows, newest first. One that spans domains is listed for each. */
export async function erasuresIn(store: Store, limit = MAX_LISTED): Promise<LoggedErasure[]> {
  const rows = await store
    .select('erasures')
    .select(['at', 'account', 'ids', 'memories', 'facts', 'docs'])
    .orderBy('seq', 'desc')
    .limit(limit)
    .execute();
  return rows.map((row) => ({ ...row, ids: JSON.parse(row.ids) }));
}
