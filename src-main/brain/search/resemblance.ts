import { textWithinBudget } from '../../base/budget.ts';
import type { Meaning } from '../semantic/semantic.ts';
import type { Space } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { capitalisedWordsOf, termsOfWord, wordsOf } from '../text/terms.ts';
import { type Candidate, readCandidates } from './candidates.ts';
import { highest, matchKeywords } from './seeds.ts';
import { STOP_WORDS } from './stop-words.ts';

const SEEDS = 20;

/** Only a note's first terms are looked up: they name its subject, and each costs a query. */
const MAX_TERMS = 16;
/** A word that more notes hold says little of a subject, so only its latest notes are read. */
const MAX_POSTINGS = 400;
const OPENING = 1_000;

/** Beside closeness, which weighs 1: the share of its words that two notes have in common, and a rare name in both. */
const WORDS_WEIGHT = { without: 2, withModel: 0.5 };
const NAME_WEIGHT = 0.2;

/** From about 0.35 two notes tend to share a subject, and from 1 they differ in a few words. */
export type Resembling = { candidate: Candidate; resemblance: number };

export type Similar = { id: string; content: string; date: string };

const CONTENT_BUDGET = 1_000;

export const toSimilar = ({ memory_id, text, date }: Candidate): Similar => ({
  id: memory_id ?? '',
  content: textWithinBudget(text, CONTENT_BUDGET),
  date: date ?? '',
});

/** The part of a note that is compared. */
export const openingOf = (text: string): string => text.slice(0, OPENING).toWellFormed();

/** The current notes that are most like a text, the most alike first. `isOwn` tells the text's own chunks. */
export async function notesResembling(
  store: Store,
  spaces: Space[],
  { text, isOwn }: { text: string; isOwn(candidate: Candidate): boolean },
  understanding: Promise<Meaning | undefined> | undefined,
): Promise<Resembling[]> {
  const scope = { spaces };
  const telling = wordsOf(text).filter((word) => !STOP_WORDS.has(word));
  const terms = [...new Set(telling.flatMap(termsOfWord))].slice(0, MAX_TERMS);
  const [understood, { rarity, scores, holders }] = await Promise.all([
    understanding,
    matchKeywords(store, scope, terms, MAX_POSTINGS),
  ]);
  const trust = understood?.trust ?? 0;
  const meaning = trust ? understood : undefined;
  const nearest = await meaning?.nearest({ spaces: spaces.map(({ id }) => id), limit: SEEDS });
  const ids = [...new Set([...highest(scores, SEEDS), ...(nearest?.keys() ?? [])])];
  const closeness = await meaning?.closeness(ids);

  const names = new Set(capitalisedWordsOf(text).flatMap(termsOfWord));
  const whole = terms.reduce((sum, term) => sum + (rarity.get(term) ?? 0), 0) || 1;
  function resemblanceOf(candidate: Candidate): number {
    const held = new Set(candidate.terms.split(' '));
    const shared = terms.filter((term) => held.has(term));
    const words = shared.reduce((sum, term) => sum + (rarity.get(term) ?? 0), 0) / whole;
    const name = shared.reduce(
      (sum, term) => sum + (names.has(term) ? 1 / Math.max(1, (holders.get(term) ?? 0) - 1) : 0),
      0,
    );
    const close = closeness?.get(candidate.id);
    // A note that is too new to have a vector goes by its words.
    const share = close === undefined ? 0 : trust;
    // Without the model's agreement, a single shared word is taken for chance.
    const wordsWeight = share * WORDS_WEIGHT.withModel + (shared.length > 1 ? (1 - share) * WORDS_WEIGHT.without : 0);
    return share * (close ?? 0) + wordsWeight * words + NAME_WEIGHT * Math.min(1, name);
  }

  const alike = (await readCandidates(store, scope, ids))
    .filter((candidate) => !candidate.superseded && !isOwn(candidate))
    .map((candidate) => ({ candidate, resemblance: resemblanceOf(candidate) }))
    .sort((a, b) => b.resemblance - a.resemblance || b.candidate.id - a.candidate.id);
  return alike.filter(
    ({ candidate }, at) => alike.findIndex((other) => other.candidate.item === candidate.item) === at,
  );
}
