import { nearness } from './period.ts';
import type { Evidence, Reading } from './reading.ts';
import { rivalsIn } from './references.ts';

const SATURATION = 0.9;
/** Rarity is raised to this power, so that one rare word outweighs two common ones. */
const RARITY_POWER = 1.4;

/** The share of its terms that a chunk borrows from a neighbour, by offset. */
const BORROWED = new Map([
  [-2, 0.25],
  [-1, 0.25],
  [1, 0.25],
  [2, 0.12],
]);
/** An answer rarely repeats its question's words, so it borrows a larger share from a question just before it. */
const BORROWED_FROM_QUESTION = 0.85;

/** A neighbour's match is multiplied by this for each chunk of distance. It carries further onwards, since a subject is named first. */
const FADE = { onwards: 0.9, backwards: 0.85 };
const NEARBY = 4;

/** The closeness of the candidate of this rank is taken as noise. Only what a neighbour has above it counts. */
const BACKGROUND_RANK = 50;
const LEAST_BACKGROUND = 0.15;

/** Longer remarks of a named author rank higher, up to this many terms. */
const FULL_LENGTH = 60;

/** The weight of a name in a conversation that the person is in. There it mostly addresses them ("Thanks, Ines"). */
const ADDRESSED = 0.1;

/** An invoice's number is at its top, and its total a few passages on. */
const REFERENCE_NEARBY = 0.7;
/** A name that more chunks hold is a subject like any other. */
const RARE_NAME = 5;

/** A doc's `date` signal. `asked` is for a question that wants nothing but the docs of a time. */
const DOC_TIME = { asked: 2, right: 0.3, dateOnly: -0.5, otherEdition: -1 };
const SHORT_PERIOD_MS = 32 * 86_400_000;

/** Each is about 0 to 1. */
export type Signals = {
  /** BM25 of the chunk with terms borrowed from its neighbours, and of the whole passage around it. */
  words: number;
  passageWords: number;
  /** The query's words stand together in it, or nearby. */
  phrases: number;
  /** It has the query's references, or stands by a chunk that does; and it has the query's rare names. The model can tell neither from others. */
  reference: number;
  rareName: number;
  /** Closeness of the chunk, of the best one nearby and of the passage; and how much closer the question just before it is. */
  meaning: number;
  nearbyMeaning: number;
  passageMeaning: number;
  questionMeaning: number;
  /** Whether it is by, or about, an author whom the query names. The next two multiply that by `words` and by its length. */
  author: number;
  authorsWords: number;
  authorsSubstance: number;
  /** Below 0 for a doc of another time than the one asked for. */
  date: number;
  /** A source's first note tends to state its news. */
  opening: number;
};

function wordCounts({ candidate, counts, near }: Reading): { inContext: number[]; inPassage: number[] } {
  const onlyAsks = near.length > 0 && /[?？؟]\s*$/.test(candidate.text);
  const inContext = counts.map((count) => (onlyAsks ? count / 2 : count));
  const inPassage = [...counts];
  for (const other of near) {
    if (other.matched.length === 0) continue;
    const offset = other.candidate.position - candidate.position;
    const borrowed = offset === -1 && other.asks ? BORROWED_FROM_QUESTION : (BORROWED.get(offset) ?? 0);
    const carried = fade(offset);
    for (let at = 0; at < counts.length; at++) {
      (inContext[at] as number) += borrowed * (other.counts[at] as number);
      (inPassage[at] as number) += carried * (other.counts[at] as number);
    }
  }
  return { inContext, inPassage };
}

const fade = (offset: number): number => (offset < 0 ? FADE.onwards : FADE.backwards) ** Math.abs(offset);

function meanings({ candidate, closeness, near }: Reading, background: number) {
  const found = { meaning: closeness, nearbyMeaning: closeness, passageMeaning: 0, questionMeaning: 0 };
  for (const other of near) {
    const offset = other.candidate.position - candidate.position;
    if (offset === -1 && other.asks) found.questionMeaning = Math.max(0, other.closeness - closeness);
    if (Math.abs(offset) <= NEARBY) found.nearbyMeaning = Math.max(found.nearbyMeaning, other.closeness);
    if (other.closeness > background) found.passageMeaning += fade(offset) * (other.closeness - background);
  }
  return found;
}

/** The most that a neighbour has of it, faded by distance. */
function fromNeighbours({ candidate, near }: Reading, share: 'phrases' | 'references'): number {
  const others = near.filter((other) => other[share] > 0);
  return Math.max(0, ...others.map((other) => other[share] * fade(other.candidate.position - candidate.position)));
}

function referenceNear(reading: Reading, { query }: Evidence): number {
  const lent = REFERENCE_NEARBY * fromNeighbours(reading, 'references');
  const borrows = lent > reading.references && rivalsIn(reading.candidate.terms, query.references).length === 0;
  return borrows ? lent : reading.references;
}

/** A doc of the right time gains the more, the more of the question it holds. Otherwise any minutes would push out a handbook's answer. */
function timeliness(
  { candidate, coverage, edition, filing }: Reading,
  { query: { period, isOpen } }: Evidence,
): number {
  if (edition) {
    if (edition.coverage === undefined) return edition.isWanted ? DOC_TIME.asked : DOC_TIME.otherEdition;
    return (edition.isWanted ? DOC_TIME.right : DOC_TIME.otherEdition) + (1 - DOC_TIME.right) * edition.coverage;
  }
  if (!period) return 0;
  if (!filing?.period) return candidate.date ? nearness(candidate.date, period) : 0;
  const isWithin = filing.period.start >= period.start && filing.period.end <= period.end;
  if (isOpen) return isWithin ? DOC_TIME.asked : DOC_TIME.dateOnly;
  // Any date in a title looks like the question's, and a year has too many docs for that to mean much.
  const isShort = Date.parse(period.end) - Date.parse(period.start) < SHORT_PERIOD_MS;
  const least = isWithin && isShort ? DOC_TIME.right : DOC_TIME.dateOnly;
  // September's minutes may well tell of a party in December, so a doc of another time that holds the question loses nothing.
  return least * (1 - coverage) + (isWithin ? coverage : 0);
}

export function signalsOf(readings: Reading[], evidence: Evidence): Signals[] {
  const { query, rarity, holders } = evidence;
  const rareNames = query.proper.filter((term) => (holders.get(term) ?? 0) <= RARE_NAME);
  const weights = [...query.topic.keys()].map((term) => (rarity.get(term) ?? 0) ** RARITY_POWER);
  const bm25 = (counts: number[]): number =>
    counts.reduce((sum, count, at) => sum + ((weights[at] as number) * count) / (count + SATURATION), 0);
  const counted = readings.map(wordCounts);
  const words = counted.map(({ inContext }) => bm25(inContext));
  // Scale by the geometric mean of the best match and a perfect one, so that the best of poor matches does not score 1.
  const scale = Math.sqrt(words.reduce((a, b) => Math.max(a, b), 0) * bm25(weights.map(() => 1))) || 1;
  const background =
    Float64Array.from(readings, ({ closeness }) => closeness)
      .sort()
      .at(-BACKGROUND_RANK) ?? 0;
  const isNamed = ({ candidate }: Reading): boolean => query.authors.has(candidate.author_key ?? '');
  const theirThreads = new Set(readings.filter(isNamed).flatMap(({ candidate }) => candidate.thread ?? []));

  return readings.map((reading, at) => {
    const { thread, position } = reading.candidate;
    const mentions = reading.matched.some((term) => query.names.has(term)) && reading.signed === 0;
    const aboutThem = theirThreads.has(thread ?? '') ? ADDRESSED : 1;
    const author = isNamed(reading) ? 1 : mentions ? aboutThem : query.authors.size === 0 ? reading.signed : 0;
    const isRemark = !!thread?.startsWith('source:');
    const length = isRemark ? Math.min(reading.length, FULL_LENGTH) : FULL_LENGTH;
    const ownWords = (words[at] as number) / scale;
    return {
      words: ownWords,
      passageWords: bm25(counted[at]?.inPassage ?? []) / scale,
      phrases: Math.max(reading.phrases, fromNeighbours(reading, 'phrases')),
      reference: referenceNear(reading, evidence),
      rareName: rareNames.filter((term) => reading.matched.includes(term)).length / (rareNames.length || 1),
      ...meanings(reading, Math.max(background, LEAST_BACKGROUND)),
      author,
      authorsWords: author * ownWords,
      authorsSubstance: (author * Math.log(1 + length / 5)) / Math.log(1 + FULL_LENGTH / 5),
      date: timeliness(reading, evidence),
      opening: isRemark && position === 0 && reading.near.length > 0 ? 1 : 0,
    };
  });
}
