import type { Whereabouts } from '../fields.ts';
import type { Source } from './sources.ts';

/** `may_replace` has the numbers of earlier sources on the same subject. `best_match` marks a note that weaker ones stand before. */
export type Citation = { n: number } & Source & Whereabouts & { may_replace?: number[]; best_match?: true };

/** `certain` if someone linked the two as contradicting; otherwise their words suggest it. */
export type Contradiction = { between: [number, number]; certain: boolean };

const day = (time: string): string => time.slice(0, 10);

function origin(source: Source): string {
  const { kind, path, page, heading, author, date, valid_from, valid_to, current, superseded } = source;
  if (kind === 'doc')
    return [source.origin ?? path, page && `page ${page}`, heading, `updated ${day(date)}`].filter(Boolean).join(', ');
  if (kind === 'memory') return [superseded && 'since corrected', author, day(date)].filter(Boolean).join(', ');
  const start = valid_from ? `from ${day(valid_from)}` : `recorded ${day(date)}`;
  const span = valid_to ? `${start}, until ${day(valid_to)}` : start;
  return current ? span : `not current: ${span}`;
}

/** Stored text on one line, in which nothing can pass for a citation mark. */
const inline = (text: string): string =>
  text
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/\[(\d[\d, ]*)\]/g, '($1)');

/** A source as the language model that words answers reads it. */
export const sourceLine = (citation: Citation): string =>
  `${inline(`${citation.table_header ?? ''} ${citation.quote}`)} (${inline(origin(citation))}) [${citation.n}]`;

const listed = (items: string[], type: 'conjunction' | 'disjunction' = 'conjunction'): string =>
  items.length < 2
    ? items.join('')
    : `${items.slice(0, -1).join(', ')} ${type === 'conjunction' ? 'and' : 'or'} ${items.at(-1)}`;

const marks = (numbers: number[]): string => listed(numbers.map((n) => `[${n}]`));

/** Where to read. The text itself is in the quotes alone, so that a reply holds it once. */
export function leadLine(citations: Citation[], closest: Citation[]): string {
  if (citations.length > 0) {
    const more = closest.length > 0 ? ' If they do not hold it, closest may.' : '';
    return `Answer from the quotes in citations: ${marks(citations.map(({ n }) => n))}.${more}`;
  }
  if (closest.length === 0) return 'Nothing is known about that in this brain.';
  return 'No source convinces, but the quotes in closest may hold the answer in other words. Read them, and if none does, say that it is not known.';
}

/** What a reader must know of a source's time. */
export function timeLines({ n, may_replace, ...source }: Citation, all: Citation[]): string[] {
  if (source.superseded) return [`[${n}] has since been corrected.`];
  if (source.done_at) return [`[${n}] was ticked off as done on ${day(source.done_at)}.`];
  if (source.kind === 'fact' && !source.current) return [`[${n}] is ${origin(source)}.`];
  if (!may_replace) return [];
  const earlier = all.filter((other) => may_replace.includes(other.n));
  const replacing = `and may replace ${earlier.length > 1 ? 'them' : 'it'}`;
  // An old version of a file may have been saved last.
  if (earlier.some(({ kind, date }) => kind === 'doc' && day(date) >= day(source.date)))
    return [`Going by names and folders, [${n}] is newer than ${marks(may_replace)}, ${replacing}.`];
  const dated = earlier.map((other) => `[${other.n}] (${day(other.date)})`);
  return [`[${n}] (${day(source.date)}) is later than ${listed(dated)}, ${replacing}.`];
}

export const bestMatchLine = ({ n }: Citation): string =>
  `[${n}] matches the question best. The notes before it are later: each may change it, or be about something else.`;

export const revisionLine = ({ n, revision = 1 }: Citation): string =>
  `[${n}] quotes the doc as it is now. For what it said before, call brain_doc_read with revision ${revision - 1}.`;

export function contradictionLine({ between, certain }: Contradiction, citations: Citation[]): string {
  const [a, b] = between.map((n) => citations[n - 1]) as [Citation, Citation];
  const later = a.date === b.date ? '' : ` [${(a.date > b.date ? a : b).n}] is the later.`;
  return `[${a.n}] and [${b.n}] ${certain ? 'contradict' : 'may contradict'} each other.${later}`;
}

export const unmentionedLine = (words: string[]): string =>
  `These quotes do not mention ${listed(
    words.map((word) => `"${word}"`),
    'disjunction',
  )}. Check that they are about what was asked.`;
