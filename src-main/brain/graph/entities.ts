import { sql } from 'kysely';
import { holdsText } from '../memories/labels.ts';
import { STOP_WORDS } from '../search/stop-words.ts';
import { ALL_DOMAINS } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { couldMean, fold, nameKey } from '../text/fold.ts';
import { wordsOf } from '../text/terms.ts';
import { entityKey, stemOf } from './keys.ts';

const MAX_SPELLINGS = 20;
const MAX_SHARING = 200;
const MAX_PARTS = 6;
const MIN_PART = 3;
const MAX_NAME_WORDS = 4;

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

/** The entities whose names share a word with this one, or hold the start of one. Those that share most come first. */
async function entitiesSharing(store: Store, domain: string, name: string): Promise<Entity[]> {
  const words = wordsOf(name).filter((word) => !STOP_WORDS.has(word));
  const parts = words.filter((word) => word.length >= MIN_PART || words.length === 1).slice(0, MAX_PARTS);
  if (parts.length === 0) return [];
  const found = new Map<string, Entity>();
  for (const side of SIDES) {
    const column = `${side}_key` as const;
    const holds = parts.map((part) => holdsText(column, nameKey(part)));
    const rows = await factsIn(store, domain)
      .select([`${column} as key`, sql<string>`min(${sql.ref(side)})`.as('name')])
      .where(sql<boolean>`(${sql.join(holds, sql` or `)})`)
      .groupBy(column)
      .orderBy(
        sql.join(
          holds.map((held) => sql`case when ${held} then 0 else 1 end`),
          sql` + `,
        ),
      )
      .orderBy(sql`length(${sql.ref(column)})`)
      .limit(MAX_SHARING)
      .execute();
    for (const row of rows) found.set(row.key, row);
  }
  const shared = (entity: Entity): number => parts.filter((part) => startsWordOf(entity.name, part)).length;
  return [...found.values()]
    .filter((entity) => shared(entity) > 0)
    .sort((a, b) => shared(b) - shared(a) || a.name.length - b.name.length);
}

/** A script without spaces has no start of a word to tell. */
const startsWordOf = (name: string, part: string): boolean =>
  /^[\0-\u0dff]/.test(part)
    ? ` ${fold(name).replace(/[^\p{L}\p{N}\p{M}]/gu, ' ')}`.includes(` ${part.replace(/[^\p{L}\p{N}\p{M}]/gu, ' ')}`)
    : fold(name).includes(part);

/** "Priya" and "Nair" are parts of "Priya Nair". "Pri" is not, nor is a word of an address or of a sentence. */
function isPartOf(asked: string, name: string): boolean {
  const [own, all] = [asked, name].map((text) => text.trim().split(/[\s_]+/)) as [string[], string[]];
  return all.length <= MAX_NAME_WORDS && own.every((word) => all.some((other) => couldMean(word, other)));
}

/** The entity of that very name, or else the only one that it could mean or is part of. `others` may also be meant. */
export async function findEntity(
  store: Store,
  domain: string,
  name: string,
): Promise<{ entity?: Entity; others: string[] }> {
  const spellings = await entitiesLike(store, domain, name);
  const alike = spellings.length > 0 ? spellings : await entitiesSharing(store, domain, name);
  const fitting = alike.filter((other) => (spellings.length > 0 ? couldMean : isPartOf)(name, other.name));
  const entity = alike.find(({ key }) => key === entityKey(name)) ?? (fitting.length === 1 ? fitting[0] : undefined);
  const others = alike.filter((other) => other !== entity).slice(0, MAX_SPELLINGS);
  return { entity, others: others.map((other) => other.name) };
}
