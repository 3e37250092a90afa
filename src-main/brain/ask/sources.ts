import { sql } from 'kysely';
import { type Filing, filingOf } from '../../base/dated-names.ts';
import { type Whereabouts, withoutNulls } from '../fields.ts';
import { type Fact, selectFacts, toFact } from '../graph/read.ts';
import { laterVersions } from '../memories/links.ts';
import type { MemoryRow } from '../memories/memory.ts';
import type { Candidate } from '../search/candidates.ts';
import type { Store } from '../store/store.ts';
import type { Kind } from '../store/tables.ts';
import { splitIntoChunks } from '../text/chunking.ts';
import type { Change } from '../today/changes.ts';

/** Something that an answer can cite. `quote` is its exact text, or an exact passage of it. */
export type Source = Whereabouts & {
  kind: Kind;
  id?: string;
  path?: string;
  /** The file that a doc came from, and the page of a PDF. */
  origin?: string;
  page?: number;
  /** Of a doc, which is read by its path and domain. */
  domain?: string;
  /** Of a doc that has earlier ones. */
  revision?: number;
  heading?: string;
  /** The line that names the columns, when the quote begins inside a table. */
  table_header?: string;
  quote: string;
  date: string;
  author?: string;
  superseded?: true;
  due?: string;
  owner?: string;
  done_at?: string;
  /** In a list of what changed. */
  change?: Change['change'];
} & Partial<Pick<Fact, 'subject' | 'valid_from' | 'valid_to' | 'current' | 'memory_id'>>;

export const filingOfSource = ({ origin, path, date }: Source): Filing | undefined =>
  path ? filingOf({ origin, path, date }) : undefined;

function fromMemory(row: MemoryRow, passage?: string): Source {
  const { id, content, occurred_at, created_at, author, superseded, due, owner, done_at } = row;
  const quote = passage ?? splitIntoChunks(content)[0] ?? '';
  return {
    kind: 'memory',
    id,
    quote,
    date: occurred_at ?? created_at,
    ...withoutNulls({ author, due, owner, done_at }),
    ...(superseded && { superseded: true }),
  };
}

/** A question may use the words of a note that has since been corrected. The latest correction then comes first. */
async function noteAndCorrection(store: Store, { item, superseded, text }: Candidate): Promise<Source[]> {
  const notes = await store.select('memories').selectAll().where('seq', '=', item).execute();
  const corrections = store
    .select('links')
    .innerJoin('memories', 'memories.seq', 'links.from_seq')
    .selectAll('memories')
    .where('links.from_seq', 'in', laterVersions(item))
    .where('superseded', '=', 0)
    .orderBy('seq', 'desc')
    .limit(1);
  const latest = superseded ? await corrections.execute() : [];
  return [...latest.map((row) => fromMemory(row)), ...notes.map((row) => fromMemory(row, text))];
}

async function docPassage(store: Store, { item, text, heading, table_header, page }: Candidate): Promise<Source[]> {
  const docs = await store.select('docs').selectAll().where('seq', '=', item).execute();
  return docs.map(({ path, domain, origin, date, updated_at, revision }) => ({
    kind: 'doc',
    ...withoutNulls({ path, domain, origin, page, heading, table_header, quote: text, date: date ?? updated_at }),
    ...(revision > 1 && { revision }),
  }));
}

async function graphFact(store: Store, candidate: Candidate): Promise<Source[]> {
  const rows = await selectFacts(store)
    .select('memories.occurred_at')
    .where('facts.seq', '=', candidate.item)
    .execute();
  return rows.map((row) => {
    const { id, subject, valid_from, valid_to, current, memory_id, created_at } = toFact(row);
    const date = valid_from ?? row.occurred_at ?? created_at;
    return { kind: 'fact', id, subject, quote: candidate.text, date, valid_from, valid_to, current, memory_id };
  });
}

const READERS = { memory: noteAndCorrection, doc: docPassage, fact: graphFact };

/** None if it has been erased meanwhile. */
export const sourcesOf = (store: Store, candidate: Candidate): Promise<Source[]> =>
  READERS[candidate.kind](store, candidate);

/** Tells whether two of these notes are linked as `related`, which is how Review records that both hold. */
export async function keptBeside(store: Store, notes: Candidate[]): Promise<(a: Candidate, b: Candidate) => boolean> {
  const seqs = notes.map(({ item }) => item);
  const links = await store
    .select('links')
    .select(['from_seq', 'to_seq'])
    .where('relation', '=', 'related')
    .where('from_seq', 'in', seqs)
    .where('to_seq', 'in', seqs)
    .execute();
  const pairs = new Set(links.flatMap(({ from_seq, to_seq }) => [`${from_seq} ${to_seq}`, `${to_seq} ${from_seq}`]));
  return (a, b) => pairs.has(`${a.item} ${b.item}`);
}

/** Current memories that someone has linked to this one as contradicting it. */
export async function contradictionsOf(store: Store, id: string, limit: number): Promise<Source[]> {
  const own = store.select('memories').select('seq').where('id', '=', id);
  const otherEnd = sql<boolean>`memories.seq = from_seq + to_seq - ${own}`;
  const rows = await store
    .select('links')
    .innerJoin('memories', (join) => join.on(otherEnd))
    .selectAll('memories')
    .where(sql<boolean>`(from_seq = ${own} or to_seq = ${own})`)
    .where('relation', '=', 'contradicts')
    .where('superseded', '=', 0)
    .orderBy('seq', 'desc')
    .limit(limit)
    .execute();
  return rows.map((row) => fromMemory(row));
}
