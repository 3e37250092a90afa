import { type Selectable, sql } from 'kysely';
import { textWithinBudget } from '../../base/budget.ts';
import { AppError } from '../../base/errors.ts';
import { type Whereabouts, withoutNulls } from '../fields.ts';
import type { Store } from '../store/store.ts';
import type { BrainTables } from '../store/tables.ts';

export type MemoryRow = Selectable<BrainTables['memories']>;

type ShownRow = Omit<MemoryRow, 'company' | 'hash' | 'author_key' | 'tag_keys' | 'accented' | 'retired_at'>;

export type Memory = Whereabouts & {
  id: string;
  content: string;
  domain: string;
  tier: number;
  tags: string[];
  author?: string;
  source?: string;
  occurred_at?: string;
  due?: string;
  owner?: string;
  /** When the user ticked it off. */
  done_at?: string;
  created_at: string;
  created_by?: string;
  client: string;
  metadata?: Record<string, unknown>;
  superseded?: true;
  /** Set when `content` is only part of the memory; brain_list with its `id` reads it all. */
  truncated?: true;
};

export function toMemory(row: ShownRow): Memory {
  const { id, content, domain, tier, author, source, occurred_at, created_at, created_by, client } = row;
  return withoutNulls({
    ...{ id, content, domain, tier, tags: JSON.parse(row.tags) as string[] },
    ...{ author, source, occurred_at, created_at, created_by, client },
    ...{ due: row.due, owner: row.owner, done_at: row.done_at },
    metadata: row.metadata === null ? null : (JSON.parse(row.metadata) as Record<string, unknown>),
    superseded: row.superseded ? (true as const) : null,
  });
}

/** The columns for `toShortMemory`. A page of long memories would otherwise be read whole, only to be cut. */
export const shortColumns = (budget: number) => [
  ...(['seq', 'id', 'domain', 'tier', 'superseded', 'tags', 'metadata', 'due', 'owner', 'done_at'] as const),
  ...(['author', 'source', 'occurred_at', 'created_at', 'created_by', 'client'] as const),
  sql<string>`substr(content, 1, ${sql.lit(budget)})`.as('content'),
];

/** A memory in a list, where one long text must not crowd out the others. */
export function toShortMemory(row: ShownRow, budget: number): Memory {
  const content = textWithinBudget(row.content, budget);
  return content.length < row.content.length ? { ...toMemory(row), content, truncated: true } : toMemory(row);
}

export const memoryNotFound = (id: string): AppError =>
  new AppError('memory.not-found', `No memory has the id ${id}.`, 'Find the id with brain_recall or brain_list.');

/** In any domain. */
export async function findMemory(store: Store, id: string): Promise<MemoryRow> {
  const row = await store.select('memories').selectAll().where('id', '=', id.toLowerCase()).executeTakeFirst();
  if (!row) throw memoryNotFound(id);
  return row;
}
