import { counted } from '../../base/counted.ts';
import type { Brain } from '../brain.ts';
import { type Space, spacesOf } from '../store/chunks.ts';
import type { ChunkFilter } from '../store/database.ts';
import type { Kind } from '../store/tables.ts';
import { authorsOf } from './authors.ts';
import { type Candidate, readCandidates, readNeighbours } from './candidates.ts';
import { chunksOfEditions, editionsFor } from './editions.ts';
import { parseQuery, type Query, withoutTimeWords } from './query.ts';
import { explain, type Ranked, rank, type Why } from './rank.ts';
import { createReader, type Reading } from './reading.ts';
import { aboutAnother } from './rivals.ts';
import { chunksOfPeriod, highest, matchKeywords } from './seeds.ts';

/** How many chunks each way of finding them proposes, and how many of the best bring their neighbours. */
const SEEDS = { keywords: 100, meaning: 50, period: 50, withNeighbours: 20 };

/** One long text, or many corrected versions, can take every seed. The search then widens. */
const WIDENINGS = [1, 5, 25];

/** The most of the results that one doc may take while other sources match. */
const SHARE_OF_ONE_DOC = 0.8;

export type Search = ChunkFilter & {
  query: string;
  domain: string;
  kinds: Kind[];
  limit: number;
  includeSuperseded?: boolean;
};

export type Hit = Ranked & { why: Why };

export type Found = {
  hits: Hit[];
  /** Every match that was ranked, best first. */
  ranked: Ranked[];
  query: Query;
  /** Where it looked. */
  spaces: Space[];
  /** How far meaning counted, from 0 to 1. */
  trust: number;
  /** Whether a chunk is about another invoice or ticket than the query names. */
  isAboutAnother(candidate: Candidate): boolean;
  note?: string;
};

/** Whether a hit is good enough to be added unasked, such as a doc's passage beside recalled notes. */
export const isWorthReading = ({ closeness, coverage, references }: Hit): boolean =>
  closeness >= 0.25 || coverage >= 0.3 || references > 0;

const KEYWORDS_ONLY = 'This search went by keywords only, because the model is not ready. brain_health says why.';

const backlogNote = (pending: number): string | undefined =>
  pending > 0
    ? `Part of this brain (${counted(pending, 'passage')}) is not yet indexed by meaning, and is found only by its words. Try again later if this misses.`
    : undefined;

/** A memory is shown once, by its best passage, and a fact once, however often it was stated. A doc's passages past its share are `spare`. */
function distinct(ranked: Ranked[], limit: number): { best: Ranked[]; spare: Ranked[] } {
  const shown = new Map<string, Set<string>>();
  const best: Ranked[] = [];
  const spare: Ranked[] = [];
  for (const hit of ranked) {
    const { kind, space, item, statement, text } = hit.candidate;
    const source = `${space} ${statement ?? item}`;
    const texts = shown.get(source) ?? new Set();
    if (kind === 'doc' ? texts.has(text) : texts.size > 0) continue;
    shown.set(source, texts.add(text));
    if (texts.size > Math.ceil(SHARE_OF_ONE_DOC * limit)) spare.push(hit);
    else if (best.push(hit) === limit) break;
  }
  return { best, spare };
}

/** The best passages. The database proposes candidates, and the ranker orders them. */
export async function search(brain: Brain, request: Search, isRepeat = false): Promise<Found> {
  const { store, semantic } = brain;
  const { domain, kinds, limit, only, holding, includeSuperseded } = request;
  const spaces = (await spacesOf(store, domain)).filter(({ kind, chunks }) => kinds.includes(kind) && chunks > 0);
  const scope = { spaces, only, holding };
  const asked = await parseQuery(request.query, await authorsOf(store, spaces));
  if (spaces.length === 0 || asked.topic.size === 0)
    return { hits: [], ranked: [], query: asked, spaces, trust: 0, isAboutAnother: () => false };
  const timeless = withoutTimeWords(asked);
  const editions = timeless && (await editionsFor(store, scope, timeless));
  // Once the time has chosen the editions, its words would only favour those that spell a date as the query does.
  const query = editions ? timeless : asked;

  const terms = [
    ...query.topic.keys(),
    ...query.names.keys(),
    ...query.references.flatMap(({ terms }) => terms.filter((term) => /\d/.test(term))),
  ];
  // The model reads the query in its own thread while this one looks up the words.
  const [understood, { rarity, holders, scores }] = await Promise.all([
    semantic?.understand(query.gist),
    matchKeywords(store, scope, [...new Set(terms)]),
  ]);
  const trust = understood?.trust ?? 0;
  const meaning = trust ? understood : undefined;
  const total = (column: 'terms' | 'chunks'): number => spaces.reduce((sum, space) => sum + space[column], 0);
  const closeness = meaning && new Map<number, number>();
  const evidence = { query, rarity, holders, averageLength: total('terms') / total('chunks'), closeness, editions };

  const read = new Set<number>();
  const readings: Reading[] = [];
  const reader = createReader(evidence);
  async function rankWith(more: Candidate[]): Promise<Ranked[]> {
    const ids = more.map(({ id }) => id);
    for (const [id, value] of (await meaning?.closeness(ids)) ?? []) closeness?.set(id, value);
    for (const id of ids) read.add(id);
    readings.push(...more.filter(({ superseded }) => includeSuperseded || !superseded).map(reader));
    return rank(readings, evidence, trust);
  }

  let ranked: Ranked[] = [];
  let best: Ranked[] = [];
  let spare: Ranked[] = [];
  for (const width of WIDENINGS) {
    const sizeOf = (count: number): number => width * Math.max(count, limit);
    const byWords = highest(scores, sizeOf(SEEDS.keywords));
    const seeds = new Set([
      ...byWords,
      ...((
        await meaning?.nearest({ ...scope, spaces: spaces.map(({ id }) => id), limit: sizeOf(SEEDS.meaning) })
      )?.keys() ?? []),
      ...(query.period ? await chunksOfPeriod(store, scope, query.period, sizeOf(SEEDS.period)) : []),
      ...(editions ? await chunksOfEditions(store, scope, editions) : []),
    ]);
    for (const id of read) seeds.delete(id);
    ranked = await rankWith(await readCandidates(store, scope, [...seeds]));
    // A doc was edited or cut anew while the model loaded, and its words are now in other chunks.
    if (!isRepeat && byWords.some((id) => !read.has(id))) return search(brain, request, true);
    const threaded = ranked.slice(0, SEEDS.withNeighbours).filter(({ candidate }) => candidate.thread !== null);
    const ids = threaded.map(({ candidate }) => candidate.id);
    if (ids.length > 0) ranked = await rankWith(await readNeighbours(store, scope, ids, [...read]));
    ({ best, spare } = distinct(ranked, limit));
    const crowded = ranked.length - best.length + read.size - readings.length >= SEEDS.meaning / 2;
    if (best.length === limit || !crowded) break;
  }
  const hits = [...best, ...spare]
    .slice(0, limit)
    .sort((a, b) => b.score - a.score)
    .map((hit) => ({ ...hit, why: explain(hit, query, trust) }));
  const note = semantic && (understood ? backlogNote(await understood.pending()) : KEYWORDS_ONLY);
  const isAboutAnother = aboutAnother(
    query.references,
    readings.map(({ candidate }) => candidate),
  );
  return { hits, ranked, query, spaces, trust, isAboutAnother, ...(note && { note }) };
}
