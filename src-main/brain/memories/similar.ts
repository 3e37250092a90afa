import type { Brain } from '../brain.ts';
import { addPairs, pairsWith } from '../review/pairs.ts';
import type { Candidate } from '../search/candidates.ts';
import { notesResembling, openingOf, type Resembling, type Similar, toSimilar } from '../search/resemblance.ts';
import type { Meaning } from '../semantic/semantic.ts';
import { spacesOf } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { offerDue } from '../today/commitments.ts';
import { type NewMemory, type Remembered, remember } from './remember.ts';

const SHOWN = 3;

/** In a large or narrow brain something is like any note, as the runners-up show. */
const CROWD = { size: 5, least: 0.15, discount: 0.45 };
const ENOUGH = 0.31;

const WHAT_TO_DO =
  'Stored. If it replaces a note in similar, call brain_link with from_id this id, to_id that id and relation "supersedes". Otherwise do nothing.';

/** The current notes of a domain that are most like a text, best first. */
export async function notesLike(
  store: Store,
  domain: string,
  note: { text: string; isOwn(candidate: Candidate): boolean },
  understanding?: Promise<Meaning | undefined>,
): Promise<Resembling[]> {
  const spaces = (await spacesOf(store, domain)).filter(({ kind }) => kind === 'memory');
  return notesResembling(store, spaces, note, understanding);
}

/** How alike a note must be to stand out from the rest. */
export function enoughAmong(alike: Resembling[]): number {
  const crowd = Array.from({ length: CROWD.size }, (_, at) => alike[SHOWN + at]?.resemblance ?? CROWD.least);
  return ENOUGH + (CROWD.discount * crowd.reduce((sum, value) => sum + value)) / CROWD.size;
}

/** Also sets the likest aside for review, in case the caller does nothing about them. */
async function similarTo({ store, semantic }: Brain, domain: string, seq: number, content: string): Promise<Similar[]> {
  const text = openingOf(content);
  const isOwn = ({ item }: Candidate): boolean => item === seq;
  const alike = await notesLike(store, domain, { text, isOwn }, semantic?.understandIfLoaded(text));
  const enough = enoughAmong(alike);
  const pairs = pairsWith(domain, seq, alike, enough);
  if (pairs.length > 0) await store.write((store) => addPairs(store, pairs));
  return alike
    .slice(0, SHOWN)
    .filter(({ resemblance }) => resemblance >= enough)
    .map(({ candidate }) => toSimilar(candidate));
}

/** Stores a note, and shows the notes that it may update or repeat and the deadline that it may state. The caller judges both. */
export async function rememberAndCompare(
  brain: Brain,
  domain: string,
  memory: NewMemory,
  zone: string,
): Promise<Remembered & { similar?: Similar[]; suggested_due?: string }> {
  const { seq, ...remembered } = await remember(brain.store, domain, memory);
  if (!remembered.created) return remembered;
  // The note is safe. A failure now must not make the caller think otherwise.
  const similar = await similarTo(brain, domain, seq, memory.content).catch(() => []);
  const offer = memory.due ? undefined : await offerDue(memory, zone).catch(() => undefined);
  const note = [remembered.note, similar.length > 0 && WHAT_TO_DO, offer?.note].filter(Boolean).join(' ');
  return { ...remembered, ...(similar.length > 0 && { similar }), ...offer, ...(note && { note }) };
}
