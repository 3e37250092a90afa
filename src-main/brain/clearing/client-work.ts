// What one client stored in a period. Many people on a team use clients of one name, so there it is one account's alone.
import { type RawBuilder, sql } from 'kysely';
import { textWithinBudget } from '../../base/budget.ts';
import type { Store } from '../store/store.ts';

const PAGE_SIZE = 40;
const EXCERPT = 200;

export type Whose = { client: string; account?: string; since?: string; until: string };

/**
 * A doc that the client alone wrote is erased. One where it has the last word goes back to the revision before. One that
 * someone has edited since is kept, because their text is built on the client's.
 */
export type DocWork = {
  seq: number;
  domain: string;
  path: string;
  fate: 'erase' | 'revert' | 'keep';
  revision: number;
};

function madeBy({ client, account, since = '', until }: Whose, table: string): RawBuilder<boolean> {
  const row = sql.raw(table);
  const ownAccount = account ? sql`and coalesce(${row}.created_by, '') = ${account}` : sql``;
  return sql`(${row}.client = ${client} and ${row}.created_at between ${since} and ${until} ${ownAccount})`;
}

const memoriesOf = (store: Store, whose: Whose) => store.select('memories').where(madeBy(whose, 'memories'));

/** A note to which others have added facts is kept, since erasing it would take those too. */
const isShared = (
  whose: Whose,
): RawBuilder<boolean> => sql`exists (select 1 from facts where facts.memory_seq = memories.seq
  and facts.created_at >= memories.created_at and not ${madeBy({ ...whose, until: '9999' }, 'facts')})`;

export const erasableMemoriesOf = (store: Store, whose: Whose) =>
  memoriesOf(store, whose).where(sql<boolean>`not ${isShared(whose)}`);

/** Those that it stated alone, or added to a note that is not its own. One that a later correction carried over is that correction's. */
export const factsOf = (store: Store, whose: Whose) =>
  store
    .select('facts')
    .where(madeBy(whose, 'facts'))
    .where(sql<boolean>`not exists (select 1 from memories as own
      where own.seq = facts.memory_seq and (${madeBy(whose, 'own')} or own.created_at >= facts.created_at))`);

/** `revision` is the latest that is not the client's, or 0. */
export async function docsOf(store: Store, whose: Whose): Promise<DocWork[]> {
  const revisions = sql`from doc_revisions as edit where edit.doc_seq = docs.seq`;
  const rows = await store
    .select('docs')
    .select(['seq', 'domain', 'path', 'revision as latest'])
    .select(sql<number>`(select coalesce(max(revision), 0) ${revisions} and not ${madeBy(whose, 'edit')})`.as('others'))
    .where(sql<boolean>`exists (select 1 ${revisions} and ${madeBy(whose, 'edit')})`)
    .orderBy('seq', 'desc')
    .execute();
  return rows.map(({ latest, others, ...doc }) => ({
    ...doc,
    revision: Number(others),
    fate: Number(others) === 0 ? 'erase' : others < latest ? 'revert' : 'keep',
  }));
}

export type WorkItem = { kind: 'memory' | 'fact' | 'doc'; key: string; text: string; fate: DocWork['fate'] };

export type ClientWork = {
  counts: { memories: number; facts: number; docs: number; reverted: number };
  /** Docs, then facts, then memories. */
  items: WorkItem[];
  next_cursor?: string;
};

export async function clientWork(store: Store, whose: Whose, offset = 0): Promise<ClientWork> {
  const docs = await docsOf(store, whose);
  const count = sql<number>`count(*)`.as('count');
  const facts = Number((await factsOf(store, whose).select(count).executeTakeFirstOrThrow()).count);
  const memories = Number((await memoriesOf(store, whose).select(count).executeTakeFirstOrThrow()).count);
  const erasable = Number((await erasableMemoriesOf(store, whose).select(count).executeTakeFirstOrThrow()).count);
  const factRows = await factsOf(store, whose)
    .select(['id', sql<string>`subject || ' ' || replace(predicate, '_', ' ') || ' ' || object`.as('text')])
    .orderBy('seq', 'desc')
    .offset(Math.max(0, offset - docs.length))
    .limit(PAGE_SIZE)
    .execute();
  const memoryRows = await memoriesOf(store, whose)
    .select(['id', sql<string>`substr(content, 1, ${sql.lit(EXCERPT)})`.as('text')])
    .select(sql<number>`case when ${isShared(whose)} then 1 else 0 end`.as('shared'))
    .orderBy('seq', 'desc')
    .offset(Math.max(0, offset - docs.length - facts))
    .limit(PAGE_SIZE)
    .execute();
  const listed = (kind: WorkItem['kind'], rows: { id: string; text: string; shared?: number }[]): WorkItem[] =>
    rows.map(({ id, text, shared }) => ({ kind, key: id, text, fate: shared ? 'keep' : 'erase' }));
  const items = [
    ...docs
      .slice(offset)
      .map(({ domain, path, fate }): WorkItem => ({ kind: 'doc', key: `${domain} ${path}`, text: path, fate })),
    ...listed('fact', factRows),
    ...listed('memory', memoryRows),
  ].slice(0, PAGE_SIZE);
  const fated = (wanted: DocWork['fate']): number => docs.filter(({ fate }) => fate === wanted).length;
  return {
    counts: { memories: erasable, facts, docs: fated('erase'), reverted: fated('revert') },
    items: items.map((item) => ({ ...item, text: textWithinBudget(item.text, 2 * EXCERPT) })),
    ...(offset + PAGE_SIZE < docs.length + facts + memories && { next_cursor: String(offset + PAGE_SIZE) }),
  };
}
