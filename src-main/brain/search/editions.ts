// Minutes, reports and price lists come in series, whose editions are named alike but for a date. They match a question
// about equally well, so words and meaning cannot tell which one "the last board meeting" is. The date in the name does.
import { sql } from 'kysely';
import { filingOf } from '../../base/dated-names.ts';
import type { Period } from '../../base/dates.ts';
import type { Store } from '../store/store.ts';
import { termsOf } from '../text/terms.ts';
import type { NamedPeriod } from './period.ts';
import type { Query } from './query.ts';
import type { Scope } from './seeds.ts';
import { LIGHT_WORDS, STOP_WORDS } from './stop-words.ts';

const MAX_DOCS = 5_000;
const MAX_CHUNKS = 1_000;
/** As in Harbour Cafe/Invoices. */
const NAMING_FOLDERS = 2;

/** These say what kind of paper a doc is. People use one for another, so they do not tell two series apart. */
const KINDS_OF_PAPER = new Set(
  termsOf('agenda annual call daily meeting minutes monthly notes quarterly report summary sync update weekly'),
);

/** "The current holiday policy" is not the latest holiday rota. */
const STANDING_PAPERS = termsOf('guidelines policy rules');

type Edition = Period & { seq: number };
type Series = { name: string[]; folders: string[][]; editions: Edition[] };

export type Editions = {
  /** By a doc's `seq`: true for an edition that the query asks for, and false for one of another time. */
  wanted: Map<number, boolean>;
  /** The query's terms that do more than name the series: "lease" in "what did the board say about the lease in June". */
  subject: string[];
};

const wordsIn = (name: string): string[] => termsOf(name).filter((term) => !STOP_WORDS.has(term));
const wordsOf = ({ name, folders }: Series): string[] => [...new Set([...name, ...folders.flat()])];

/** The series that have the most words of the query in their name or folders. */
async function seriesLike(store: Store, { spaces }: Scope, { topic }: Query): Promise<Series[]> {
  const domains = spaces.filter(({ kind }) => kind === 'doc').map(({ domain }) => domain);
  if (domains.length === 0) return [];
  // A stem begins its word, but for the i that stands for a y.
  const patterns = [...topic.keys()].map((term) => `%${term.replace(/i$/, '')}%`);
  const holds = patterns.map(
    (pattern) => sql`case when lower(coalesce(origin, '') || path) like ${pattern} then 1 else 0 end`,
  );
  const wordsHeld = sql<number>`(${sql.join(holds, sql` + `)})`;
  const docs = await store
    .select('docs')
    .select(['seq', 'domain', 'origin', 'path', 'date', 'updated_at'])
    .where('domain', 'in', domains)
    .where('retired_at', 'is', null)
    .where(wordsHeld, '>', 0)
    .orderBy(wordsHeld, 'desc')
    .orderBy('seq', 'desc')
    .limit(MAX_DOCS)
    .execute();
  const all = new Map<string, Series>();
  for (const { seq, domain, origin, path, date, updated_at } of docs) {
    const { name, folders, series: key, period } = filingOf({ origin, path, date: date ?? updated_at });
    if (!period) continue;
    const nearest = folders.slice(-NAMING_FOLDERS).reverse();
    const series = all.get(`${domain} ${key}`) ?? { name: wordsIn(name), folders: nearest.map(wordsIn), editions: [] };
    series.editions.push({ seq, ...period });
    all.set(`${domain} ${key}`, series);
  }
  return [...all.values()];
}

/** How many of a series' words the query has, or 0 if those are too few to mean it. */
function namedBy({ topic, latest, period }: Query, series: Series): number {
  const held = (terms: string[]): number => terms.filter((term) => topic.has(term)).length;
  const words = wordsOf(series);
  const latestOf = (!period && latest?.of) || '';
  // "Our current contact at Harbour Cafe" is not their latest invoice.
  if (!period && !words.includes(latestOf) && !KINDS_OF_PAPER.has(latestOf)) return 0;
  const telling = [series.name, ...series.folders]
    .map((terms) => terms.filter((term) => !KINDS_OF_PAPER.has(term)))
    .find((terms) => terms.length > 0);
  const isNamed = !telling || 2 * held(telling) > telling.length || series.name.includes(latestOf);
  return isNamed ? held(words) + held(telling ?? []) : 0;
}

function editionsOf(editions: Edition[], period: NamedPeriod): Edition[] {
  const moved = (time: string, years: number): string => `${Number(time.slice(0, 4)) + years}${time.slice(4)}`;
  const after = (years: number): Edition[] =>
    editions.filter(({ start, end }) => start <= moved(period.end, years) && end >= moved(period.start, years));
  if (!period.isYearless) return after(0);
  // "The December rota" may be the coming one, and "the January report" last year's until this year's is written.
  const near = [...after(0), ...after(1).filter((one) => one.start >= moved(period.start, 1))];
  return near.length > 0 ? near : after(-1);
}

function judged(editions: Edition[], { period }: Query): [seq: number, isWanted: boolean][] {
  if (period) {
    const wanted = new Set(editionsOf(editions, period));
    return editions.map((edition) => [edition.seq, wanted.has(edition)]);
  }
  // Next week's agenda is not the last meeting, but next year's price list may be the latest. So those are left to their words.
  const now = new Date().toISOString();
  const begun = editions.filter(({ start }) => start <= now);
  const latest = begun
    .map(({ start }) => start)
    .sort()
    .at(-1);
  return begun.map(({ seq, start }) => [seq, start === latest]);
}

/** Undefined unless the query names a series, and a time of which it has an edition. `query` has no words of time in its topic. */
export async function editionsFor(store: Store, scope: Scope, query: Query): Promise<Editions | undefined> {
  const all = (await seriesLike(store, scope, query)).map((series) => ({ ...series, words: namedBy(query, series) }));
  const most = all.reduce((most, { words }) => Math.max(most, words), 1);
  const named = all.filter(({ words, editions }) => words === most && editions.length > 1);
  const wanted = new Map(named.flatMap(({ editions }) => judged(editions, query)));
  const naming = new Set([...named.flatMap(wordsOf), ...KINDS_OF_PAPER, ...query.framing.keys()]);
  for (const term of STANDING_PAPERS) if (!named.some((series) => wordsOf(series).includes(term))) naming.delete(term);
  const subject = [...query.topic].flatMap(([term, word]) => (naming.has(term) || LIGHT_WORDS.has(word) ? [] : term));
  return [...wanted.values()].includes(true) ? { wanted, subject } : undefined;
}

/** The passages of the wanted editions, which may have no more in common with the query than all the others. */
export async function chunksOfEditions(store: Store, { spaces }: Scope, editions: Editions): Promise<number[]> {
  const wanted = [...editions.wanted].flatMap(([seq, isWanted]) => (isWanted ? seq : [])).slice(0, MAX_CHUNKS);
  const ofDocs = spaces.flatMap(({ id, kind }) => (kind === 'doc' ? id : []));
  const chunks = store.select('chunks').select('id').where('space', 'in', ofDocs).where('item', 'in', wanted);
  return (await chunks.limit(MAX_CHUNKS).execute()).map(({ id }) => id);
}
