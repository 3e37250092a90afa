import type { Brain } from '../brain.ts';
import type { Candidate } from '../search/candidates.ts';
import { notesResembling, openingOf, type Similar, toSimilar } from '../search/resemblance.ts';
import { spacesOf } from '../store/chunks.ts';
import { type NewMemory, type Remembered, remember } from './remember.ts';

const SHOWN = 3;

/** In a large or narrow brain something is like any note, as the runners-up show. */
const CROWD = { size: 5, least: 0.15, discount: 0.45 };
const ENOUGH = 0.31;

const WHAT_TO_DO =
  'Stored. If it replaces a note in similar, call brain_link with from_id this id, to_id that id and relation "supersedes". Otherwise do nothing.';

/** Stores a note, and shows the notes that it may update or repeat. Whether it does is for the caller to say. */
export async function rememberAndCompare(
  { store, semantic }: Brain,
  domain: string,
  memory: NewMemory,
): Promise<Remembered & { similar?: Similar[]; note?: string }> {
  const remembered = await remember(store, domain, memory);
  if (!remembered.created) return remembered;
  const text = openingOf(memory.content);
  const understanding = semantic?.understandIfLoaded(text);
  const isOwn = ({ memory_id }: Candidate): boolean => memory_id === remembered.id;
  // The note is safe. A failure now must not make the caller think otherwise.
  const alike = await spacesOf(store, domain)
    .then((spaces) => spaces.filter(({ kind }) => kind === 'memory'))
    .then((notes) => notesResembling(store, notes, { text, isOwn }, understanding))
    .catch(() => []);

  const crowd = Array.from({ length: CROWD.size }, (_, at) => alike[SHOWN + at]?.resemblance ?? CROWD.least);
  const enough = ENOUGH + (CROWD.discount * crowd.reduce((sum, value) => sum + value)) / CROWD.size;
  const similar = alike
    .slice(0, SHOWN)
    .filter(({ resemblance }) => resemblance >= enough)
    .map(({ candidate }) => toSimilar(candidate));
  return similar.length > 0 ? { ...remembered, similar, note: WHAT_TO_DO } : remembered;
}
