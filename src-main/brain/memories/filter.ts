import { type RawBuilder, sql } from 'kysely';
import { nameKey } from '../text/fold.ts';
import { termsOf } from '../text/terms.ts';
import { holdsText, tagKeys, withoutOtherAccents } from './labels.ts';

/** One end of a period, for notes that have a time of day, and for those that have only a day, stored as midnight UTC. */
export type Bound = { timed: string; untimed: string };

export type MemoryFilter = {
  tags?: string[];
  tier?: number;
  author?: string;
  client?: string;
  /** When it happened, or else when it was stored. */
  since?: Bound;
  until?: Bound;
  stored_since?: string;
  stored_until?: string;
};

export const memoryDate = sql<string>`coalesce(memories.occurred_at, memories.created_at)`;

function dated(side: '>=' | '<=', { timed, untimed }: Bound): RawBuilder<unknown> {
  const [early, late] = [timed, untimed].sort();
  const within = sql`${memoryDate} ${sql.raw(side)}`;
  // The first test adds nothing but the use of the index.
  return sql`${within} ${side === '>=' ? early : late}
    and case when memories.occurred_at like '%T00:00:00.000Z' then ${within} ${untimed} else ${within} ${timed} end`;
}

/** A condition on a `memories` row, or undefined if the filter lets everything through. */
export function memoryCondition(filter: MemoryFilter): RawBuilder<boolean> | undefined {
  const { tags = [], tier, author, client, since, until, stored_since, stored_until } = filter;
  const conditions = [
    ...tags
      .filter(Boolean)
      .flatMap((tag) => [holdsText('memories.tag_keys', tagKeys([tag])), withoutOtherAccents('tag', tag)]),
    tier !== undefined && sql`memories.tier = ${tier}`,
    author && sql`memories.author_key = ${nameKey(author)}`,
    author && withoutOtherAccents('author', author),
    client && sql`memories.client = ${client}`,
    since && dated('>=', since),
    until && dated('<=', until),
    stored_since && sql`memories.created_at >= ${stored_since}`,
    stored_until && sql`memories.created_at <= ${stored_until}`,
  ].filter(Boolean);
  return conditions.length > 0 ? sql<boolean>`(${sql.join(conditions, sql` and `)})` : undefined;
}

/** Terms that every memory which passes the filter holds, since its tags and author are indexed with its text. */
export function labelTerms({ tags = [], author = '' }: MemoryFilter): string[] {
  // An author is indexed as written, and only the plain words of a name read the same in all of its spellings.
  const names = nameKey(author)
    .split('_')
    .filter((name) => /^[\p{L}\p{N}]+$/u.test(name));
  return termsOf(`${names.join(' ')}${tagKeys(tags)}`);
}
