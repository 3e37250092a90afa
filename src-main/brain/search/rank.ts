// A search has four steps. query.ts reads the question. seeds.ts and the vector index propose some 150 chunks, and
// reading.ts notes what each holds of the question. signals.ts turns that into numbers from 0 to 1, also from a chunk's
// neighbours. This file adds them up by weight. No step after the second asks the database anything.
import type { Query } from './query.ts';
import type { Evidence, Reading } from './reading.ts';
import { type Signals, signalsOf } from './signals.ts';

type Weights = Record<Exclude<keyof Signals, 'author'>, [without: number, withModel: number]>;

/** Each signal's weight without a model, and with one that knows the language. docs/recall.md says how they were set. */
const WEIGHTS: Weights = {
  words: [7, 3],
  passageWords: [13, 6],
  phrases: [4, 4],
  reference: [24, 20],
  rareName: [0, 4],
  meaning: [0, 14],
  nearbyMeaning: [0, 9],
  passageMeaning: [0, 4],
  questionMeaning: [0, 3],
  authorsWords: [4.5, 4],
  authorsSubstance: [6, 7],
  date: [6, 6],
  opening: [1, 1],
};
/** A doc's passage carries its own headings, and the next section is about something else, so neighbours count less. */
const DOC_WEIGHTS: Weights = {
  ...WEIGHTS,
  words: [17, 3.5],
  passageWords: [3, 0],
  meaning: [0, 20],
  nearbyMeaning: [0, 9],
  passageMeaning: [0, 0],
  questionMeaning: [0, 0],
  phrases: [4, 3.5],
  rareName: [0, 10],
  date: [12, 8],
};
const SIGNALS = Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[];

/** About what a very good match adds up to, so that scores read as 0 to 1. */
const FULL_SCORE = 30;
const TIER_FACTORS = [1.12, 1.08, 1, 0.94];

/** A chunk that shares no word with the query must be at least this close in meaning to count as a match. */
const RELATED = 0.15;

export type Why = { terms: string[]; signals: string[]; similarity?: number };

export type Ranked = Reading & { score: number; signals: Signals; answersOpenQuery: boolean };

/** The reasons for a place in the results. */
export function explain({ candidate, counts, references, matched, signals }: Ranked, query: Query, trust: number): Why {
  const hasWords = counts.some(Boolean) || references > 0;
  const reasons = {
    keywords: hasWords,
    meaning: signals.meaning * trust >= RELATED,
    neighbours: signals.nearbyMeaning > Math.max(RELATED, signals.meaning) || signals.passageWords > signals.words,
    author: signals.author > 0.1,
    date: signals.date > 0.1,
    tier: (candidate.tier ?? 2) < 2,
  };
  return {
    terms: [...new Set(matched.map((term) => query.topic.get(term) ?? query.names.get(term) ?? term))],
    signals: Object.entries(reasons).flatMap(([name, holds]) => (holds ? name : [])),
    ...(reasons.meaning && { similarity: Number(signals.meaning.toFixed(2)) }),
  };
}

const answersOpenQuery = ({ author, date }: Signals, { isOpen, authors, period }: Query): boolean =>
  isOpen && (authors.size === 0 || author === 1) && (!period || date > 0.9);

function isMatch(
  { candidate, signals, matched, signed, answersOpenQuery }: Ranked,
  { authors }: Query,
  trust: number,
): boolean {
  if (signals.reference > 0) return true;
  if (candidate.kind === 'doc') return matched.length > 0 || signals.meaning * trust >= RELATED || signals.date > 1;
  return (
    signals.passageWords > 0 ||
    signals.nearbyMeaning * trust >= RELATED ||
    (authors.size > 0 ? signals.author === 1 : signed > 0) ||
    answersOpenQuery
  );
}

/** The matches, best first and the latest among equals. `trust` is how far the model counts, from 0 to 1. */
export function rank(readings: Reading[], evidence: Evidence, trust: number): Ranked[] {
  const blend = (table: Weights): number[] =>
    SIGNALS.map((name) => table[name][0] * (1 - trust) + table[name][1] * trust);
  const [ofNotes, ofDocs] = [blend(WEIGHTS), blend(DOC_WEIGHTS)];
  return signalsOf(readings, evidence)
    .map((signals, at): Ranked => {
      const reading = readings[at] as Reading;
      const weights = reading.candidate.kind === 'doc' ? ofDocs : ofNotes;
      const sum = SIGNALS.reduce((total, name, place) => total + (weights[place] as number) * signals[name], 0);
      const score = (Math.max(0, sum) * (TIER_FACTORS[reading.candidate.tier ?? 2] ?? 1)) / FULL_SCORE;
      return { ...reading, signals, score, answersOpenQuery: answersOpenQuery(signals, evidence.query) };
    })
    .filter((ranked) => isMatch(ranked, evidence.query, trust))
    .sort((a, b) => b.score - a.score || b.candidate.id - a.candidate.id);
}
