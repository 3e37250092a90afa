import { withinBudget } from '../../base/budget.ts';
import { withoutNulls } from '../fields.ts';
import { type Memory, shortColumns, toShortMemory } from '../memories/memory.ts';
import type { Candidate } from '../search/candidates.ts';
import { chunksHolding } from '../search/holding.ts';
import { spacesOf } from '../store/chunks.ts';
import { inBatches, type Store } from '../store/store.ts';
import { fold } from '../text/fold.ts';
import { termsOf, wordsOf } from '../text/terms.ts';

const PAGE_SIZE = 30;
const EXCERPT = { before: 60, length: 400 };

type DocMention = {
  domain: string;
  path: string;
  title?: string;
  updated_at: string;
  date?: string;
  origin?: string;
  heading?: string;
  passage: string;
};

/** One or the other. */
export type Mention = { memory?: Memory; doc?: DocMention };

/** From a little before the name. */
function around(text: string, name: string): string {
  const at = text.toLowerCase().indexOf(name.split(' ')[0]?.toLowerCase() ?? '');
  const start = at > 2 * EXCERPT.before ? text.indexOf(' ', at - EXCERPT.before) + 1 : 0;
  return `${start > 0 ? '…' : ''}${text.slice(start, start + EXCERPT.length).toWellFormed()}`;
}

async function mentionOf(store: Store, { kind, item, text, heading }: Candidate, name: string): Promise<Mention[]> {
  if (kind === 'memory') {
    const rows = await store.select('memories').select(shortColumns(1)).where('seq', '=', item).execute();
    return rows.map((row) => ({ memory: toShortMemory({ ...row, content: around(text, name) }, 4 * EXCERPT.length) }));
  }
  const rows = await store
    .select('docs')
    .select(['domain', 'path', 'title', 'updated_at', 'date', 'origin'])
    .where('seq', '=', item)
    .execute();
  return rows.map((row) => ({ doc: withoutNulls({ ...row, heading, passage: around(text, name) }) }));
}

/** People are mostly written of by their first name. Followed by another surname, it is someone else's. */
function byFirstName(name: string): { terms: string[]; isMeant(chunk: Candidate): boolean } | undefined {
  const [, first] = /^(\p{Lu}[\p{L}\p{M}]+) \p{Lu}/u.exec(name) ?? [];
  if (!first) return undefined;
  const isMeant = ({ text }: Candidate): boolean =>
    [...text.matchAll(/(\p{Lu}[\p{L}\p{M}]+)(?=( \p{Lu})?)/gu)].some(
      ([, word = '', surname]) => !surname && fold(word) === fold(first),
    );
  return { terms: termsOf(first), isMeant };
}

/** A doc goes by its own date, since a folder's files are all stored on one day. */
async function latestFirst(store: Store, chunks: Candidate[]): Promise<Candidate[]> {
  const docDates = new Map<number, string>();
  for (const batch of inBatches(chunks.flatMap(({ kind, item }) => (kind === 'doc' ? item : [])))) {
    const docs = await store.select('docs').select(['seq', 'date', 'updated_at']).where('seq', 'in', batch).execute();
    for (const { seq, date, updated_at } of docs) docDates.set(seq, date ?? updated_at);
  }
  const dateOf = ({ date, item }: Candidate): string => date ?? docDates.get(item) ?? '';
  return chunks.toSorted((a, b) => dateOf(b).localeCompare(dateOf(a)));
}

/** The current notes and the docs that name an entity, or that it wrote or owes, latest first. */
export async function mentionsOf(
  store: Store,
  domain: string,
  name: string,
  offset = 0,
): Promise<{ mentions: Mention[]; words: string[]; next_cursor?: string }> {
  const spaces = (await spacesOf(store, domain)).filter(({ kind }) => kind !== 'fact');
  const chunks = await chunksHolding(store, spaces, termsOf(name));
  const short = byFirstName(name);
  if (short) chunks.push(...(await chunksHolding(store, spaces, short.terms)).filter(short.isMeant));
  const current = chunks.filter(({ superseded }) => !superseded).sort((a, b) => b.id - a.id);
  const onePerItem = new Map(current.map((chunk) => [`${chunk.kind} ${chunk.item}`, chunk]));
  const items = await latestFirst(store, [...onePerItem.values()]);
  const page: Mention[] = [];
  for (const chunk of items.slice(offset, offset + PAGE_SIZE)) page.push(...(await mentionOf(store, chunk, name)));
  const mentions = withinBudget(page);
  const next = offset + (mentions.length < page.length ? mentions.length : PAGE_SIZE);
  return { mentions, words: wordsOf(name), ...(next < items.length && { next_cursor: String(next) }) };
}
