import { sql } from 'kysely';
import { jsonBytes, textWithinBudget, withinBudget } from '../../base/budget.ts';
import { AppError } from '../../base/errors.ts';
import { factNotFound, twinsOf } from '../graph/end.ts';
import { type Fact, factsOfMemory } from '../graph/read.ts';
import { ALL_DOMAINS, type Space, spacesOf } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { isOpen } from '../today/commitments.ts';
import { type MemoryFilter, memoryCondition } from './filter.ts';
import { findMemory, type Memory, shortColumns, toMemory, toShortMemory } from './memory.ts';

const LISTED_CONTENT_BUDGET = 16_000;
export const TEXT_PAGE_BUDGET = 28_000;
const FACTS_BUDGET = 9_000;
const MIN_TEXT_PAGE = 4_000;
const WAKE_UP_CONTENT_BUDGET = 4_000;
const MAX_WAKE_UP_ROWS = 100;

export type MemoryPage = { memories: Memory[]; total: number; next_cursor?: string };

/** `facts` are those that the memory states. They come with its first page. */
export type WholeMemory = MemoryPage & { facts?: Fact[]; facts_omitted?: number; note?: string };

export const inDomain = (store: Store, domain: string) =>
  store.select('memories').$if(domain !== ALL_DOMAINS, (query) => query.where('domain', '=', domain));

export async function countOf(query: ReturnType<typeof inDomain>): Promise<number> {
  return Number((await query.select(sql<number>`count(*)`.as('count')).executeTakeFirstOrThrow()).count);
}

const memoryCount = (spaces: Space[]): number =>
  spaces.reduce((sum, { kind, items }) => sum + (kind === 'memory' ? items : 0), 0);

const unknownCursor = (): AppError =>
  new AppError(
    'arguments.invalid',
    'Invalid arguments: cursor is not a next_cursor from an earlier reply, or its memories have been forgotten.',
    'List again without it.',
  );

/**
 * A cursor names the last memory shown and the next, so that either may be forgotten meanwhile. Row numbers would tell
 * a company how much the others on its server write.
 */
async function firstSeqAfter(store: Store, cursor: string): Promise<number> {
  const [shown = '', next = ''] = cursor.split('~');
  const rows = await store.select('memories').select(['id', 'seq']).where('id', 'in', [shown, next]).execute();
  if (rows.length > 0) return Math.max(...rows.map(({ id, seq }) => (id === shown ? seq - 1 : seq)));
  throw unknownCursor();
}

/** The memories that state a fact, in any domain. */
async function stating(store: Store, factId: string): Promise<ReturnType<typeof inDomain>> {
  const twins = await twinsOf(store, factId.toLowerCase());
  if (!twins) throw factNotFound();
  return inDomain(store, ALL_DOMAINS).where('seq', 'in', store.select('facts').select('memory_seq').where(twins));
}

/** Soonest first. A cursor names the next one and its day, so that it may be ticked off or forgotten meanwhile. */
async function listOpen(
  open: ReturnType<typeof inDomain>,
  store: Store,
  limit: number,
  cursor = '',
): Promise<MemoryPage> {
  const [, day = '', id = ''] = /^(\d{4}-\d\d-\d\d)~(.+)$/.exec(cursor) ?? [];
  if (cursor && !day) throw unknownCursor();
  const from = await store.select('memories').select('seq').where('id', '=', id).executeTakeFirst();
  const rows = await open
    .select(shortColumns(LISTED_CONTENT_BUDGET))
    .where(sql<boolean>`(due, seq) >= (${day}, ${from?.seq ?? 0})`)
    .orderBy('due')
    .orderBy('seq')
    .limit(limit + 1)
    .execute();
  const memories = withinBudget(rows.slice(0, limit).map((row) => toShortMemory(row, LISTED_CONTENT_BUDGET)));
  const next = rows[memories.length];
  return { memories, total: await countOf(open), ...(next && { next_cursor: `${next.due}~${next.id}` }) };
}

type ListRequest = MemoryFilter & { limit: number; cursor?: string; fact_id?: string; due_before?: string };

/** Newest first, or with `due_before` the open commitments. */
export async function listMemories(
  store: Store,
  domain: string,
  { limit, cursor, fact_id, due_before, ...filter }: ListRequest,
): Promise<MemoryPage> {
  const condition = memoryCondition(filter);
  const all = fact_id ? await stating(store, fact_id) : inDomain(store, domain);
  const matching = condition ? all.where(condition) : all;
  if (due_before) return listOpen(matching.where(isOpen).where('due', '<', due_before), store, limit, cursor);
  const rows = await (cursor ? matching.where('seq', '<=', await firstSeqAfter(store, cursor)) : matching)
    .select(shortColumns(LISTED_CONTENT_BUDGET))
    .orderBy('seq', 'desc')
    .limit(limit + 1)
    .execute();
  const memories = withinBudget(rows.slice(0, limit).map((row) => toShortMemory(row, LISTED_CONTENT_BUDGET)));
  const total = await (condition || fact_id ? countOf(matching) : memoryCount(await spacesOf(store, domain)));
  const next = rows[memories.length];
  return { memories, total, ...(next && { next_cursor: `${memories.at(-1)?.id}~${next.id}` }) };
}

/** One memory's text from `offset`, in as many pages as it takes. */
export async function readMemory(store: Store, id: string, offset = 0): Promise<WholeMemory> {
  const row = await findMemory(store, id);
  const room = TEXT_PAGE_BUDGET - jsonBytes(toMemory({ ...row, content: '' }));
  const content = textWithinBudget(row.content.slice(offset), Math.max(room, MIN_TEXT_PAGE));
  const end = offset + content.length;
  const memory: Memory = { ...toMemory(row), content, ...(content.length < row.content.length && { truncated: true }) };
  const stated = offset === 0 ? await factsOfMemory(store, row.seq) : [];
  const facts = withinBudget(stated, FACTS_BUDGET + TEXT_PAGE_BUDGET - jsonBytes(memory));
  return {
    memories: [memory],
    total: 1,
    ...(facts.length > 0 && { facts }),
    ...(facts.length < stated.length && {
      facts_omitted: stated.length - facts.length,
      note: 'brain_kg_timeline has all facts of an entity.',
    }),
    ...(end < row.content.length && { next_cursor: String(end) }),
  };
}

/** Identity, then what is critical, newest first. `omitted` counts every other memory of the domain. */
export async function pinnedMemories(
  store: Store,
  domain: string,
  spaces: Space[],
  budget: number,
): Promise<{ memories: Memory[]; omitted: number; omitted_pinned: number }> {
  // With a literal tier and the domains listed, the database uses the index of pinned memories.
  const pinned = store
    .select('memories')
    .where('domain', 'in', domain === ALL_DOMAINS ? store.select('spaces').select('domain') : [domain])
    .where(sql<boolean>`tier < 2 and superseded = 0`);
  const rows = await pinned
    .select(shortColumns(WAKE_UP_CONTENT_BUDGET))
    .orderBy('tier')
    .orderBy('seq', 'desc')
    .limit(MAX_WAKE_UP_ROWS)
    .execute();
  const memories = withinBudget(
    rows.map((row) => toShortMemory(row, WAKE_UP_CONTENT_BUDGET)),
    budget,
  );
  return {
    memories,
    omitted: memoryCount(spaces) - memories.length,
    omitted_pinned: (await countOf(pinned)) - memories.length,
  };
}
