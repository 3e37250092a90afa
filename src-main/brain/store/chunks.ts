import { sql } from 'kysely';
import { letOthersRun } from '../../base/pace.ts';
import { splitIntoChunks } from '../text/chunking.ts';
import { termsOf } from '../text/terms.ts';
import type { IndexEntry } from './database.ts';
import { inBatches, type NewRow, type Store } from './store.ts';
import { type Kind, LANES } from './tables.ts';

export const ALL_DOMAINS = '*';

/** Deletes go in small batches, because an item may have many chunks and other calls wait for each statement. */
const ITEMS_PER_DELETE = 50;

/** A write of more chunks than this is embedded last, so that it does not delay the next note's embedding. */
const MAX_FRESH_CHUNKS = 20;

export type Space = { id: number; domain: string; kind: Kind; items: number; chunks: number; terms: number };

/** `text` is an exact piece of the item. `plain` is what is indexed in its place, where the two differ. */
export type Passage = { text: string; plain?: string; heading?: string; table_header?: string; page?: number };

export type Indexable = {
  item: number;
  /** Plain text, which is cut if it is long, or the passages of a doc. */
  text: string | Passage[];
  /** Words that find the item without being part of its text: its tags, author or title. */
  labels: string;
  /** More such words, for the first passage alone, so that changing them re-indexes only that. */
  firstLabels?: string;
  /** Items from one source follow each other, and lend each other context. */
  source?: string | null;
};

export function spacesOf(store: Store, domain: string): Promise<Space[]> {
  return store
    .select('spaces')
    .select(['id', 'domain', 'kind', 'items', 'chunks', 'terms'])
    .$if(domain !== ALL_DOMAINS, (query) => query.where('domain', '=', domain))
    .execute();
}

/** Changes a space's totals, creating it if need be, and returns its id. */
async function tally(store: Store, change: NewRow<'spaces'>): Promise<number> {
  const { id } = await store
    .insert('spaces', [change])
    .onConflict((conflict) =>
      conflict.columns(['company', 'domain', 'kind']).doUpdateSet({
        items: sql`spaces.items + excluded.items`,
        chunks: sql`spaces.chunks + excluded.chunks`,
        terms: sql`spaces.terms + excluded.terms`,
      }),
    )
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}

function termCount(terms: string): number {
  let count = 1;
  for (let at = terms.indexOf(' '); at !== -1; at = terms.indexOf(' ', at + 1)) count++;
  return count;
}

const totalTerms = (chunks: { terms: string }[]): number =>
  chunks.reduce((sum, { terms }) => sum + termCount(terms), 0);

async function nextPosition(store: Store, space: number, thread: string): Promise<number> {
  const last = await store
    .select('chunks')
    .select('position')
    .where('space', '=', space)
    .where('thread', '=', thread)
    .orderBy('position', 'desc')
    .limit(1)
    .executeTakeFirst();
  return (last?.position ?? -1) + 1;
}

type Piece = Omit<NewRow<'chunks'>, 'space' | 'position' | 'lane'> & { thread: string | null };

async function piecesOf({ item, text, labels, firstLabels = '', source }: Indexable): Promise<Piece[]> {
  const passages = typeof text === 'string' ? splitIntoChunks(text).map((text): Passage => ({ text })) : text;
  const thread = source ? `source:${source}` : passages.length > 1 ? `item:${item}` : null;
  const pieces: Piece[] = [];
  for (const [at, passage] of passages.entries()) {
    await letOthersRun();
    const terms = termsOf(`${passage.plain ?? passage.text}\n${at === 0 ? firstLabels : ''}\n${labels}`).join(' ');
    pieces.push({ ...passage, item, thread, terms });
  }
  return pieces;
}

type Placed = Omit<NewRow<'chunks'>, 'lane'>;

async function insertChunks(store: Store, rows: Placed[]): Promise<void> {
  const lane = store.isBulk || rows.length > MAX_FRESH_CHUNKS ? LANES.backlog : LANES.fresh;
  for (const batch of inBatches(rows.map((row) => ({ ...row, lane })))) {
    const entries = await store.insert('chunks', batch).returning(['id', 'space', 'terms']).execute();
    await store.database.keywords.add(store.db, entries);
  }
}

/** Makes new items searchable. Call it in the transaction that stores them. */
export async function addChunks(store: Store, domain: string, kind: Kind, items: Indexable[]): Promise<void> {
  if (items.length === 0) return;
  const chunks: Piece[] = [];
  for (const item of items) for (const piece of await piecesOf(item)) chunks.push(piece);
  const space = await tally(store, {
    domain,
    kind,
    items: items.length,
    chunks: chunks.length,
    terms: totalTerms(chunks),
  });

  const next = new Map<string | null, number>();
  const rows: Placed[] = [];
  for (const chunk of chunks) {
    const position =
      chunk.thread === null ? 0 : (next.get(chunk.thread) ?? (await nextPosition(store, space, chunk.thread)));
    next.set(chunk.thread, position + 1);
    rows.push({ space, position, ...chunk });
  }
  await insertChunks(store, rows);
}

/** Indexes an item's new text or labels. A passage that has not changed keeps its place in the index and its vector. */
export async function replaceChunks(store: Store, domain: string, kind: Kind, item: Indexable): Promise<void> {
  const space = await tally(store, { domain, kind, items: 0, chunks: 0, terms: 0 });
  const old = await store
    .select('chunks')
    .selectAll()
    .where('space', '=', space)
    .where('item', '=', item.item)
    .orderBy('position')
    .execute();
  const keyOf = ({ thread, terms, text, plain, heading, table_header, page }: Piece): string =>
    [thread, terms, text, plain, heading, table_header, page].join('\0');
  const reusable = new Map(old.map((chunk) => [keyOf(chunk), chunk]));
  const outdated = new Set(old);
  const pieces = await piecesOf(item);
  const added: Placed[] = [];
  for (const [at, piece] of pieces.entries()) {
    const position = (old[0]?.position ?? 0) + at;
    const same = reusable.get(keyOf(piece));
    if (!same || !outdated.delete(same)) added.push({ ...piece, space, position });
    else if (same.position !== position)
      await store.update('chunks').set({ position }).where('id', '=', same.id).execute();
  }
  for (const ids of inBatches([...outdated].map(({ id }) => id)))
    await store.delete('chunks').where('id', 'in', ids).execute();
  for (const batch of inBatches([...outdated])) await store.database.keywords.remove(store.db, batch);
  await insertChunks(store, added);
  await tally(store, {
    domain,
    kind,
    items: 0,
    chunks: pieces.length - old.length,
    terms: totalTerms(pieces) - totalTerms(old),
  });
}

/** Takes items out of the index for good. Call it in `Store.erase`. */
export async function eraseChunks(store: Store, kind: Kind, rows: { seq: number; domain: string }[]): Promise<void> {
  const { keywords } = store.database;
  for (const domain of new Set(rows.map((row) => row.domain))) {
    const items = rows.filter((row) => row.domain === domain).map(({ seq }) => seq);
    const space = await tally(store, { domain, kind, items: -items.length, chunks: 0, terms: 0 });
    const inSpace = store.delete('chunks').where('space', '=', space).returning(['id', 'space', 'terms']);
    const batches: IndexEntry[][] = [];
    for (const batch of inBatches(items, ITEMS_PER_DELETE))
      batches.push(await inSpace.where('item', 'in', batch).execute());
    const removed = batches.flat();
    for (const batch of inBatches(removed.sort((a, b) => a.id - b.id))) await keywords.remove(store.db, batch);
    await tally(store, { domain, kind, items: 0, chunks: -removed.length, terms: -totalTerms(removed) });
  }
}
