import { type Filing, filingOf } from '../../base/dated-names.ts';
import { termsOf } from '../text/terms.ts';
import type { Candidate } from './candidates.ts';
import type { Editions } from './editions.ts';
import type { Query } from './query.ts';
import { formsOf } from './verb-forms.ts';

const LENGTH_EFFECT = 0.6;

/** Chunks of a thread are neighbours if they are within this many chunks and this much time of each other. */
const PASSAGE_REACH = 20;
const PAUSE_MS = 12 * 3_600_000;

export type Evidence = {
  query: Query;
  rarity: Map<string, number>;
  holders: Map<string, number>;
  averageLength: number;
  /** By chunk id. Absent without a model, and for chunks that are not embedded yet. */
  closeness?: Map<number, number>;
  editions?: Editions;
};

/** What one chunk holds of the query. */
export type Reading = {
  candidate: Candidate;
  /** How often it has each term of the topic, corrected for its length. */
  counts: number[];
  /** The share of the topic's neighbouring pairs of terms that also stand together in it. */
  phrases: number;
  /** The share of the query's references that it holds. */
  references: number;
  length: number;
  time: number;
  asks: boolean;
  /** The query's terms that it holds, names included. */
  matched: string[];
  /** `coverage` is the share of the query that `matched` makes up, and `signed` the share that its author's name does. */
  coverage: number;
  signed: number;
  closeness: number;
  /** Of a doc. */
  filing?: Filing;
  /** Of a doc in a series that the query names. `coverage` is of the query's subject, and undefined if it has none. */
  edition?: { isWanted: boolean; coverage?: number };
  /** The other candidates within reach in its thread. */
  near: Reading[];
};

/** `places` says for each term of a text where it is in the query, or -1. One other word may stand inside a phrase. */
const phrasesIn = (places: number[]): number =>
  new Set(places.filter((place, at) => place >= 0 && places.slice(at + 1, at + 3).includes(place + 1))).size;

/** Reads chunks for one query, and links each to those of its thread that were read before. */
export function createReader({
  query,
  rarity,
  averageLength,
  closeness,
  editions,
}: Evidence): (candidate: Candidate) => Reading {
  const topic = [...query.topic.keys()];
  const wanted = new Set([...topic, ...query.names.keys()]);
  const standsFor = new Map([...wanted].flatMap((term) => formsOf(term).map((form) => [form, term] as const)));
  for (const term of wanted) standsFor.set(term, term);
  // In a small brain every word looks common, so each gets a base weight of 1 beside its rarity.
  const weightOf = (terms: string[]): number =>
    terms.reduce((sum, term) => sum + (query.framing.has(term) ? 0 : 1 + (rarity.get(term) ?? 0)), 0);
  // Date words do not count as matched: a question about "last year" is not about New Year.
  const undated = (terms: string[]): string[] => terms.filter((term) => query.isOpen || !query.dateTerms.has(term));
  const whole = weightOf(undated([...wanted])) || 1;
  const signatures = new Map<string | null, string[]>();
  const threads = new Map<string, Reading[]>();

  const filings = new Map<number, Filing>();

  function ofDoc({ item, doc_path, doc_origin, doc_date }: Candidate, matched: string[]): Partial<Reading> {
    if (!doc_path || !doc_date) return {};
    const filing = filings.get(item) ?? filingOf({ path: doc_path, origin: doc_origin, date: doc_date });
    filings.set(item, filing);
    const isWanted = editions?.wanted.get(item);
    if (!editions || isWanted === undefined) return { filing };
    const { subject } = editions;
    const held = subject.filter((term) => matched.includes(term));
    return {
      filing,
      edition: { isWanted, coverage: subject.length > 0 ? weightOf(held) / weightOf(subject) : undefined },
    };
  }

  function link(reading: Reading): void {
    const { space, thread, position } = reading.candidate;
    const others = threads.get(`${space} ${thread}`) ?? [];
    for (const other of others) {
      if (Math.abs(other.candidate.position - position) > PASSAGE_REACH) continue;
      if (Math.abs(other.time - reading.time) > PAUSE_MS) continue;
      other.near.push(reading);
      reading.near.push(other);
    }
    others.push(reading);
    threads.set(`${space} ${thread}`, others);
  }

  return (candidate) => {
    const { author_key } = candidate;
    const signature = signatures.get(author_key) ?? termsOf(author_key ?? '').filter((term) => wanted.has(term));
    signatures.set(author_key, signature);
    const all = candidate.terms.split(' ');
    const held = all.filter((term) => standsFor.has(term)).map((term) => standsFor.get(term) as string);
    const matched = [...new Set(held)];
    // The author's name is indexed with the text. Take it out, or every note by "Design team" would be about design.
    for (const term of signature) held.splice(held.lastIndexOf(term), 1);
    const each = 1 / (1 - LENGTH_EFFECT + (LENGTH_EFFECT * all.length) / averageLength);
    const counts = topic.map(() => 0);
    for (const term of held) if (query.topic.has(term)) (counts[topic.indexOf(term)] as number) += each;
    const coverage = weightOf(undated(matched)) / whole;
    const places = matched.length > 1 ? all.map((term) => topic.indexOf(standsFor.get(term) ?? '')) : [];
    const reading: Reading = {
      candidate,
      counts,
      phrases: phrasesIn(places) / Math.max(1, topic.length - 1),
      references:
        query.references.filter(({ own }) => own.test(candidate.terms)).length / (query.references.length || 1),
      length: all.length,
      time: candidate.date ? Date.parse(candidate.date) : 0,
      asks: /[?？؟]/.test(candidate.text),
      matched,
      coverage,
      signed: weightOf(signature) / whole,
      // A note that is too new to have a vector must not fall behind those that have one.
      closeness: closeness ? (closeness.get(candidate.id) ?? 0.6 * coverage) : 0,
      near: [],
      ...ofDoc(candidate, matched),
    };
    if (candidate.thread !== null) link(reading);
    return reading;
  };
}
