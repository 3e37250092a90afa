import { ALL_DOMAINS } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { couldMean } from '../text/fold.ts';
import { entityKey, stemOf } from './keys.ts';

const MAX_SPELLINGS = 20;

export const SIDES = ['subject', 'object'] as const;

export type Entity = { key: string; name: string };

export const factsIn = (store: Store, domain: string) =>
  store.select('facts').$if(domain !== ALL_DOMAINS, (query) => query.where('facts.domain', '=', domain));

/** The entities whose names fold alike. It steps through the index from one to the next, however many facts each has. */
export async function entitiesLike(store: Store, domain: string, name: string): Promise<Entity[]> {
  const [stem, own] = [stemOf(name), entityKey(name)];
  const names = new Map<string, string>();
  for (const side of SIDES) {
    const column = `${side}_key` as const;
    const first = factsIn(store, domain)
      .select([`${column} as key`, `${side} as name`])
      .orderBy(column)
      .limit(1);
    const inStem = first.where(column, '<', `${stem}\v`);
    let next = await inStem.where(column, '>=', stem).executeTakeFirst();
    for (let step = 0; next && step < MAX_SPELLINGS; step++) {
      names.set(next.key, next.name);
      next = await inStem.where(column, '>', next.key).executeTakeFirst();
    }
    const exact = next && (await first.where(column, '=', own).executeTakeFirst());
    if (exact) names.set(exact.key, exact.name);
  }
  return [...names].map(([key, name]) => ({ key, name }));
}

/** The entity of that very name, or else the only one that it could mean. `others` are the rest that fold alike. */
export async function findEntity(
  store: Store,
  domain: string,
  name: string,
): Promise<{ entity?: Entity; others: string[] }> {
  const alike = await entitiesLike(store, domain, name);
  const fitting = alike.filter((other) => couldMean(name, other.name));
  const entity = alike.find(({ key }) => key === entityKey(name)) ?? (fitting.length === 1 ? fitting[0] : undefined);
  return { entity, others: alike.filter((other) => other !== entity).map((other) => other.name) };
}
