import { sql } from 'kysely';
import { withinBudget } from '../../base/budget.ts';
import type { Brain } from '../brain.ts';
import { type DocFields, fieldsOf } from '../docs/file-fields.ts';
import { spelledAsStored } from '../docs/find.ts';
import { type DocPath, inSubtree } from '../docs/path.ts';
import { type Outage, type Whereabouts, withoutNulls } from '../fields.ts';
import { labelTerms, type MemoryFilter, memoryCondition } from '../memories/filter.ts';
import { type Memory, toMemory } from '../memories/memory.ts';
import type { Store } from '../store/store.ts';
import type { Why } from './rank.ts';
import { type Similar, toSimilar } from './resemblance.ts';
import { type Found, type Hit, isWorthReading, search } from './search.ts';
import { newestFirst, notesLike, ONE_SUBJECT } from './versions.ts';

type Scored = Whereabouts & { score: number; why: Why };
/** `may_be_replaced_by` has the ids of later notes on the same subject. */
export type MemoryHit = Memory & Scored & { may_be_replaced_by?: string[] };
export type DocHit = {
  path: string;
  domain: string;
  title?: string;
  revision: number;
  updated_at: string;
  heading?: string;
  table_header?: string;
  page?: number;
  passage: string;
} & DocFields &
  Scored;
export type Results<Result> = Outage & { results: Result[]; omitted?: number; next_cursor?: string; note?: string };

/** `cursor` is the number of results that earlier replies gave. */
type Page = { query: string; limit: number; cursor?: number };

export type Recalled = Results<MemoryHit> & {
  /** The notes in `may_be_replaced_by` that are not among the results. */
  later?: Similar[];
  docs?: DocHit[];
};

const MAX_DEPTH = 2_000;
export const DOCS_SHOWN = 5;
const LATER_SHOWN = 2;
/** What is left of a reply beside the docs and the later notes. */
export const MEMORIES_BUDGET = 26_000;
export const DOCS_BUDGET = 9_000;

/** Queries start from the hits' chunk ids: given several docs' `seq`, SQLite would scan the company's whole index. */
function chunksOf(store: Store, hits: Hit[]) {
  const ids = hits.map(({ candidate }) => candidate.id);
  return store.select('chunks').where('chunks.id', 'in', ids);
}

const scored = ({ score, why }: Hit): Scored => ({ score: Number(score.toFixed(4)), why });

/** One more than the page is asked for, to learn whether there are more. */
const depthOf = ({ limit, cursor = 0 }: Page): number => Math.min(MAX_DEPTH, cursor + limit + 1);

const onPage = ({ hits }: Found, { limit, cursor = 0 }: Page): Hit[] => hits.slice(cursor, cursor + limit);

function fitted<Result>(all: Result[], { hits, note }: Found, { cursor = 0 }: Page, budget?: number): Results<Result> {
  const results = withinBudget(all, budget);
  const next = cursor + results.length;
  return {
    results,
    ...(results.length < all.length && { omitted: all.length - results.length }),
    ...(results.length > 0 && next < hits.length && { next_cursor: `${next}` }),
    ...(note && { note }),
  };
}

async function memoryHits(store: Store, hits: Hit[]): Promise<MemoryHit[]> {
  if (hits.length === 0) return [];
  const rows = await chunksOf(store, hits)
    .innerJoin('memories', 'memories.seq', 'chunks.item')
    .selectAll('memories')
    .execute();
  return hits.flatMap((hit) => {
    const row = rows.find(({ seq }) => seq === hit.candidate.item);
    if (!row) return [];
    return [
      {
        ...toMemory(row),
        content: hit.candidate.text,
        ...(hit.candidate.text !== row.content && { truncated: true as const }),
        ...scored(hit),
      },
    ];
  });
}

async function docHits(store: Store, hits: Hit[]): Promise<DocHit[]> {
  if (hits.length === 0) return [];
  const rows = await chunksOf(store, hits).innerJoin('docs', 'docs.seq', 'chunks.item').selectAll('docs').execute();
  return hits.flatMap((hit) => {
    const row = rows.find(({ seq }) => seq === hit.candidate.item);
    if (!row) return [];
    const { path, domain, title, revision, updated_at } = row;
    const { heading, table_header, page, text: passage } = hit.candidate;
    return [
      {
        ...withoutNulls({ path, domain, title, revision, updated_at, heading, table_header, page, passage }),
        ...fieldsOf(row),
        ...scored(hit),
      },
    ];
  });
}

/** Newest first. The turns of a chat are all like each other and replace nothing, so only a note that stands alone has any. */
async function laterThanBest(brain: Brain, found: Found): Promise<Similar[]> {
  const best = found.hits[0]?.candidate;
  if (!best || best.thread !== null) return [];
  return (await notesLike(brain, found, best))
    .filter(({ candidate, resemblance }) => resemblance >= ONE_SUBJECT && newestFirst(candidate, best) < 0)
    .filter(({ candidate }) => !found.isAboutAnother(candidate))
    .slice(0, LATER_SHOWN)
    .map(({ candidate }) => candidate)
    .sort(newestFirst)
    .map(toSimilar);
}

function withLaterNotes(recalled: Results<MemoryHit>, notes: Similar[]): Recalled {
  const [best, ...others] = recalled.results;
  if (!best || notes.length === 0) return recalled;
  const later = notes.filter((note) => !others.some(({ id }) => id === note.id));
  const results = [{ ...best, may_be_replaced_by: notes.map(({ id }) => id) }, ...others];
  return { ...recalled, results, ...(later.length > 0 && { later }) };
}

export async function recall(
  brain: Brain,
  domain: string,
  request: Page & MemoryFilter & { include_superseded?: boolean },
): Promise<Recalled> {
  const { query, cursor, include_superseded: includeSuperseded } = request;
  const condition = memoryCondition(request);
  const only =
    condition && sql<boolean>`exists (select 1 from memories where memories.seq = chunks.item and ${condition})`;
  const holding = labelTerms(request);
  const found = await search(brain, {
    query,
    domain,
    kinds: ['memory'],
    limit: depthOf(request),
    only,
    holding,
    includeSuperseded,
  });
  const memories = await memoryHits(brain.store, onPage(found, request));
  // A filter asks for certain memories, and nothing else would pass it.
  if (condition || cursor) return fitted(memories, found, request);

  const ofDocs = await search(brain, { query, domain, kinds: ['doc'], limit: DOCS_SHOWN });
  const docs = withinBudget(await docHits(brain.store, ofDocs.hits.filter(isWorthReading)), DOCS_BUDGET);
  const recalled = fitted(memories, { ...found, note: found.note ?? ofDocs.note }, request, MEMORIES_BUDGET);
  return { ...withLaterNotes(recalled, await laterThanBest(brain, found)), ...(docs.length > 0 && { docs }) };
}

export async function searchDocs(
  brain: Brain,
  domain: string,
  request: Page & { prefix?: DocPath },
): Promise<Results<DocHit>> {
  const prefix = request.prefix && (await spelledAsStored(brain.store, domain, request.prefix));
  const only =
    prefix && sql<boolean>`exists (select 1 from docs where docs.seq = chunks.item and ${inSubtree(prefix)})`;
  const found = await search(brain, { query: request.query, domain, kinds: ['doc'], limit: depthOf(request), only });
  return fitted(await docHits(brain.store, onPage(found, request)), found, request);
}
