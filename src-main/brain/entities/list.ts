import { sql } from 'kysely';
import { withinBudget } from '../../base/budget.ts';
import { factsIn, SIDES } from '../graph/entities.ts';
import { entityKey } from '../graph/keys.ts';
import { holdsText } from '../memories/labels.ts';
import { inDomain } from '../memories/list.ts';
import { chunksHolding } from '../search/holding.ts';
import { spacesOf } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { fold, nameKey } from '../text/fold.ts';
import { termsOf } from '../text/terms.ts';
import { namesIn } from './names.ts';

const MAX_LISTED = 200;
const READ = { notes: 2_000, passages: 500, characters: 1_000 };

/** An object is as often a value, such as a price or a status, as it is a name. */
const LOOKS_LIKE_NAME = /^[\p{Lu}\p{Lo}][^\d.!?]{1,60}$/u;

/** An owner or author may be stored as a model heard it. */
const PRONOUN = /^(?:i|me|myself|we|us|you|(?:the )?user)$/i;

type Tally = { name: string; count: number };

async function inFacts(store: Store, domain: string, part: string): Promise<Tally[]> {
  const tallies: Tally[] = [];
  for (const side of SIDES) {
    const rows = await factsIn(store, domain)
      .select([sql<string>`min(${sql.ref(side)})`.as('name'), sql<number>`count(*)`.as('count')])
      .where(holdsText(`${side}_key`, nameKey(part)))
      .groupBy(`${side}_key`)
      .orderBy('count', 'desc')
      .limit(2 * MAX_LISTED)
      .execute();
    tallies.push(...rows.filter(({ name }) => side === 'subject' || LOOKS_LIKE_NAME.test(name)));
  }
  return tallies;
}

/** The latest notes and passages, and those of any age that hold the searched words. */
async function latestTexts(store: Store, domain: string, part: string): Promise<{ texts: string[]; people: string[] }> {
  const notes = await inDomain(store, domain)
    .select(['author', 'owner', sql<string>`substr(content, 1, ${sql.lit(READ.characters)})`.as('text')])
    .where('superseded', '=', 0)
    .where('seq', 'not in', store.select('rulings').select('memory_seq'))
    .orderBy('seq', 'desc')
    .limit(READ.notes)
    .execute();
  const spaces = (await spacesOf(store, domain)).filter(({ kind }) => kind !== 'fact');
  const texts = [...notes, ...(await chunksHolding(store, spaces, termsOf(part)))].map(({ text }) => text);
  const docSpaces = spaces.filter(({ kind }) => kind === 'doc');
  for (const { id } of docSpaces) {
    const latest = store.select('chunks').select('text').where('space', '=', id).orderBy('item', 'desc');
    texts.push(...(await latest.limit(Math.ceil(READ.passages / docSpaces.length)).execute()).map(({ text }) => text));
  }
  return {
    // A heading has capitals for its own reasons.
    texts: [...new Set(texts)].map((text) => text.replace(/^#+ .*/gm, '')),
    people: notes
      .flatMap(({ author, owner }) => [author ?? [], owner ?? []].flat())
      .filter((name) => !PRONOUN.test(name)),
  };
}

/** One entry for each entity. "Priya" counts for Priya Nair, unless there is a second Priya. */
function merged(tallies: Tally[]): Tally[] {
  const byKey = new Map<string, Tally>();
  for (const { name, count } of tallies) {
    const tally = byKey.get(entityKey(name)) ?? { name, count: 0 };
    byKey.set(entityKey(name), { name: tally.name, count: tally.count + Number(count) });
  }
  const fuller = new Map<string, Tally[]>();
  for (const tally of byKey.values()) {
    const [first = '', second = ''] = tally.name.split(' ');
    if (/^\p{Lu}/u.test(second)) fuller.set(entityKey(first), [...(fuller.get(entityKey(first)) ?? []), tally]);
  }
  for (const [key, [only, ...others]] of fuller) {
    if (!only || others.length > 0) continue;
    only.count += byKey.get(key)?.count ?? 0;
    byKey.delete(key);
  }
  return [...byKey.values()];
}

/** The people and things that facts, notes and docs name, those named most first. `part` narrows them. */
export async function listEntities(
  store: Store,
  domain: string,
  part = '',
): Promise<{ entities: string[]; more: boolean }> {
  const stated = await inFacts(store, domain, part);
  const { texts, people } = await latestTexts(store, domain, part);
  const written = namesIn(texts, [...people, ...stated.map(({ name }) => name)]).flat();
  const all = merged([...stated, ...[...people, ...written].map((name) => ({ name, count: 1 }))])
    .filter(({ name }) => nameKey(name).includes(nameKey(part)))
    .sort((a, b) => b.count - a.count || (fold(a.name) < fold(b.name) ? -1 : 1));
  const entities = withinBudget(all.slice(0, MAX_LISTED).map(({ name }) => name));
  return { entities, more: all.length > entities.length };
}
