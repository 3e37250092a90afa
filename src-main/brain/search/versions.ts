import type { Brain } from '../brain.ts';
import type { Candidate } from './candidates.ts';
import { notesResembling, openingOf, type Resembling } from './resemblance.ts';
import type { Found } from './search.ts';

/** Notes this alike are pointed out as versions of one another. */
export const ONE_SUBJECT = 0.4;

/** Sorts notes by when they happened, and by when they were stored if that is the same. */
export const newestFirst = (a: Candidate, b: Candidate): number =>
  (b.date ?? '').localeCompare(a.date ?? '') || b.item - a.item;

/** The notes of a hit's domain that are like it. An update often shares more with the old note than with the question. */
export async function notesLike(
  { store, semantic }: Brain,
  { spaces, trust }: Found,
  hit: Candidate,
): Promise<Resembling[]> {
  const domain = spaces.find(({ id }) => id === hit.space)?.domain;
  const notes = spaces.filter((space) => space.kind === 'memory' && space.domain === domain);
  if (notes.length === 0) return [];
  const text = openingOf(hit.text);
  const isOwn = ({ space, item }: Candidate): boolean => space === hit.space && item === hit.item;
  return notesResembling(store, notes, { text, isOwn }, trust ? semantic?.understandIfLoaded(text) : undefined);
}
