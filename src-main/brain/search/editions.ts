// Minutes, reports and price lists come in series, whose editions are named alike but for a date. They match a question
// about equally well, so words and meaning cannot tell which one "the last board meeting" is. The date in the name does.
import { sql } from 'kysely';
import type { Store } from '../store/store.ts';
import { splitDatedName } from '../text/dated-names.ts';
import type { Period } from '../text/dates.ts';
import { termsOf } from '../text/terms.ts';
import type { Query } from './query.ts';
import type { Scope } from './seeds.ts';
import { STOP_WORDS } from './stop-words.ts';

const MAX_DOCS = 5_000;
const MAX_CHUNKS = 1_000;

/** These say what kind of paper a doc is. People use one for another, so they do not tell two series apart. */
const KINDS_OF_PAPER = new Set(
  termsOf('agenda annual call daily meeting minutes monthly notes quarterly report summary sync update weekly'),
);

type Edition = Period & { seq: number };
type Series = { name: string[]; folder: string[]; editions: Edition[] };

/** By a doc's `seq`: true for an edition that the query asks for, and false for one of another time. */
export type Editions = Map<number, boolean>;

const wordsIn = (name: string): string[] =>
  termsOf(name).filter((term) => !STOP_WORDS.has(term) && !/^\d+$/.test(term));

/** The series that have the most words of the query in their name or folders. */
async function seriesLike(store: Store, { spaces }: Scope, { topic }: Query): Promise<Series[]> {
  const domains = spaces.filter(({ kind }) => kind === 'doc').map(({ domain }) => domain);
  if (domains.length === 0) return [];
  // A stem begins its word, but for the i that stands for a y.
  const patterns = [...topic.keys()].map((term) => `%${term.replace(/i$/, '')}%`);
  const holds = patterns.map(
    (pattern) => sql`case when lower(coalesce(origin, path)) like ${pattern} then 1 else 0 end`,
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
    const names = origin ? origin.replace(/\.\w+$/, '').split('/') : path.split('.');
    const dated = splitDatedName(names.pop() ?? '');
    if (!dated) continue;
    // A series may be filed in a folder for each year.
    const folder = names.findLast((name) => splitDatedName(name)?.rest.trim() !== '') ?? '';
    const key = [domain, splitDatedName(folder)?.rest ?? folder, dated.rest]
      .join('/')
      .toLowerCase()
      .replace(/[\s\d-]+/g, ' ');
    const series = all.get(key) ?? { name: wordsIn(dated.rest), folder: wordsIn(folder), editions: [] };
    const day = new Date(date ?? updated_at).toISOString();
    series.editions.push({ seq, ...(dated.period ?? { start: day, end: day }) });
    all.set(key, series);
  }
  return [...all.values()];
}

/** How many of a series' words the query has, or 0 if those are too few to mean it. */
function namedBy({ topic, latest }: Query, { name, folder }: Series): number {
  const held = (terms: string[]): number => terms.filter((term) => topic.has(term)).length;
  const words = [...new Set([...name, ...folder])];
  const telling = [name, folder]
    .map((terms) => terms.filter((term) => !KINDS_OF_PAPER.has(term)))
    .find((terms) => terms.length > 0);
  const isNamed = !telling || 2 * held(telling) > telling.length || name.includes(latest?.of ?? '');
  return isNamed ? held(words) + held(telling ?? []) : 0;
}

function judged(editions: Edition[], { period }: Query): [seq: number, isWanted: boolean][] {
  if (period) return editions.map(({ seq, start, end }) => [seq, start <= period.end && end >= period.start]);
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
  const editions = new Map(named.flatMap(({ editions }) => judged(editions, query)));
  return [...editions.values()].includes(true) ? editions : undefined;
}

/** The passages of the wanted editions, which may have no more in common with the query than all the others. */
export async function chunksOfEditions(store: Store, { spaces }: Scope, editions: Editions): Promise<number[]> {
  const wanted = [...editions].flatMap(([seq, isWanted]) => (isWanted ? seq : [])).slice(0, MAX_CHUNKS);
  const ofDocs = spaces.flatMap(({ id, kind }) => (kind === 'doc' ? id : []));
  const chunks = store.select('chunks').select('id').where('space', 'in', ofDocs).where('item', 'in', wanted);
  return (await chunks.limit(MAX_CHUNKS).execute()).map(({ id }) => id);
}
