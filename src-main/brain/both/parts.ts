// On a team, a search asks the team's brain, this computer's, and the notes in the outbox. Each answers by itself, so
// the server never learns of the others. This folder makes one reply of their parts.

import type { Whereabouts } from '../fields.ts';
import { STOP_WORDS } from '../search/stop-words.ts';
import { termsOfWord, wordsOf } from '../text/terms.ts';

/** A part that was not asked, or did not answer, is undefined. */
export type Parts<Part> = [team: Part | undefined, own: Part | undefined, queued: Part | undefined];

const LISTS = ['results', 'later', 'docs', 'citations', 'closest', 'memories', 'due', 'recent', 'similar', 'pairs'];

/** Two notes that have this share of their words in common are taken for versions of one another. */
const ONE_SUBJECT = 0.45;
const OPENING = 1_000;

/** The reply with the mark on each note and doc that it lists. */
export function marked<Reply extends object>(reply: Reply, mark: Whereabouts): Reply {
  const entries = Object.entries(reply).map(([name, value]) => [
    name,
    LISTS.includes(name) && Array.isArray(value) ? value.map((item) => ({ ...item, ...mark })) : value,
  ]);
  return Object.fromEntries(entries);
}

/** One list that keeps the order of each. `goesFirst` chooses between their heads, and an earlier list wins a tie. */
export function interleaved<Item>(lists: Item[][], goesFirst: (item: Item, other: Item) => boolean): Item[] {
  const rests = lists.map((list) => [...list]);
  return lists.flat().map(() => {
    const open = rests.filter((rest) => rest.length > 0);
    const next = open.reduce((best, rest) => (goesFirst(rest[0] as Item, best[0] as Item) ? rest : best));
    return next.shift() as Item;
  });
}

/** Each text once. A note that was copied to the team is shown as the team's, whose id colleagues can follow. */
export function withoutCopies<Item>(lists: Item[][], textOf: (item: Item) => string): Item[][] {
  return lists.map((list, at) => {
    const earlier = new Set(lists.slice(0, at).flat().map(textOf));
    return list.filter((item) => !earlier.has(textOf(item)));
  });
}

export const tellingTerms = (text: string): Set<string> =>
  new Set(
    wordsOf(text.slice(0, OPENING))
      .filter((word) => !STOP_WORDS.has(word))
      .flatMap(termsOfWord),
  );

/** By words alone: the two are in different brains, whose vectors cannot be compared. */
export function shareSubject(a: string, b: string): boolean {
  const [ours, theirs] = [tellingTerms(a), tellingTerms(b)];
  const shared = [...ours].filter((term) => theirs.has(term)).length;
  return shared > 1 && (2 * shared) / (ours.size + theirs.size) >= ONE_SUBJECT;
}

export function joinedNotes(notes: (string | false | undefined)[]): { note?: string } {
  const note = [...new Set(notes.filter(Boolean))].join(' ');
  return note ? { note } : {};
}
