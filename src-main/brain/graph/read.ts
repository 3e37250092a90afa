import { sql } from 'kysely';
import { withinBudget } from '../../base/budget.ts';
import { AppError } from '../../base/errors.ts';
import { withoutNulls } from '../fields.ts';
import type { Store } from '../store/store.ts';
import { factsIn, findEntity, SIDES } from './entities.ts';
import { fromTwins, holdsAt } from './holding.ts';
import { entityKey } from './keys.ts';

const PAGE_SIZE = 200;

export type Fact = {
  id: string;
  subject: string;
  predicate: string;
  object: string;
  domain: string;
  valid_from?: string;
  valid_to?: string;
  current: boolean;
  /** The first memory that stated it. */
  memory_id?: string;
  /** How often it was stated, if more than once. */
  sources?: number;
  created_at: string;
  created_by?: string;
  client: string;
};

export type FactPage = {
  /** The stored name, where that is not the one asked for. */
  entity?: string;
  facts: Fact[];
  /** Other entities with nearly this name, or with a part of it. */
  suggestions?: string[];
  note?: string;
  next_cursor?: string;
};

/** Facts with all that `toFact` needs. */
export const selectFacts = (store: Store) =>
  store
    .select('facts')
    .leftJoin('memories', 'memories.seq', 'facts.memory_seq')
    .select(['facts.seq', 'facts.id', 'subject', 'predicate', 'object', 'facts.domain', 'valid_from', 'valid_to'])
    .select(['memories.id as memory_id', 'facts.created_at', 'facts.created_by', 'facts.client'])
    .select(sql<number>`case when ${holdsAt(new Date().toISOString())} then 1 else 0 end`.as('current'));

type FactRow = Awaited<ReturnType<ReturnType<typeof selectFacts>['execute']>>[number];

export const toFact = <Row extends FactRow>({ seq: _, current, ...row }: Row): Fact => ({
  ...withoutNulls<Omit<FactRow, 'seq' | 'current'>>(row),
  current: current === 1,
});

type Place = { place: string; seq: number };

/** A cursor names the next fact and its place in time. Row numbers would tell a company how much others write. */
async function placeOf(store: Store, cursor: string | undefined): Promise<Place> {
  if (!cursor) return { place: '', seq: 0 };
  const [, place, id = ''] = /^(\d{4}-[\d:.TZ-]+|)~(.+)$/.exec(cursor) ?? [];
  if (place === undefined) {
    const message = 'Invalid arguments: cursor is not a next_cursor from an earlier reply.';
    throw new AppError('arguments.invalid', message, 'Ask again without it.');
  }
  const next = await store.select('facts').select('seq').where('id', '=', id).executeTakeFirst();
  return { place, seq: next?.seq ?? 0 };
}

const countsAt = (as_of: string | undefined, table: string) => (as_of ? holdsAt(as_of, table) : sql<boolean>`1 = 1`);

/** One more than a page of an entity's facts, without later twins. Each side is read in the order of its index. */
async function placesFrom(store: Store, domain: string, key: string, from: Place, as_of?: string) {
  const isFirstTwin = sql<boolean>`(select twin.seq ${fromTwins} and (twin.place, twin.seq) < (facts.place, facts.seq)
    and ${countsAt(as_of, 'twin')} order by twin.place desc, twin.seq desc limit 1) is null`;
  const rows = new Map<number, Place & { id: string }>();
  for (const side of SIDES) {
    const found = await factsIn(store, domain)
      .select(['id', 'place', 'seq'])
      .where(`${side}_key`, '=', key)
      .where(sql<boolean>`(place, seq) >= (${from.place}, ${from.seq})`)
      .where(countsAt(as_of, 'facts'))
      .where(isFirstTwin)
      .orderBy('place')
      .orderBy('seq')
      .limit(PAGE_SIZE + 1)
      .execute();
    for (const row of found) rows.set(row.seq, row);
  }
  return [...rows.values()].sort((a, b) => (a.place === b.place ? a.seq - b.seq : a.place < b.place ? -1 : 1));
}

/** Each fact stands for its twins: it counts them, and is current if any of them is. */
async function withSources(store: Store, seqs: number[], as_of?: string): Promise<Fact[]> {
  if (seqs.length === 0) return [];
  const twinHolds = holdsAt(new Date().toISOString(), 'twin');
  const rows = await selectFacts(store)
    .select(sql<number>`(select count(*) ${fromTwins} and ${countsAt(as_of, 'twin')})`.as('sources'))
    .select(sql<number | null>`(select 1 ${fromTwins} and ${twinHolds} limit 1)`.as('held'))
    .where('facts.seq', 'in', seqs)
    .orderBy('place')
    .orderBy('facts.seq')
    .execute();
  return rows.map(({ sources, held, ...row }) =>
    toFact({ ...row, current: held ?? 0, sources: sources > 1 ? sources : null }),
  );
}

/** Facts with the entity as subject or object, oldest first: those that hold at `as_of`, or else all there ever were. */
export async function factsAbout(
  store: Store,
  domain: string,
  { entity: name, as_of, cursor }: { entity: string; as_of?: string; cursor?: string },
): Promise<FactPage> {
  const from = await placeOf(store, cursor);
  const { entity, others } = await findEntity(store, domain, name);
  const places = entity ? await placesFrom(store, domain, entity.key, from, as_of) : [];
  const seqs = places.slice(0, PAGE_SIZE).map(({ seq }) => seq);
  const naming = {
    ...(entity && entity.key !== entityKey(name) && { entity: entity.name }),
    ...(!entity && { suggestions: [], note: 'No fact names it. brain_ask finds the notes and docs that do.' }),
    ...(others.length > 0 && {
      suggestions: withinBudget(others, 1_600),
      note: 'The suggestions are spelled differently, so they are other entities. Ask for one by its own spelling.',
    }),
  };
  const facts = withinBudget(await withSources(store, seqs, as_of));
  const next = places[facts.length];
  return { ...naming, facts, ...(next && { next_cursor: `${next.place}~${next.id}` }) };
}

/** The facts that a memory states, ended ones too. */
export async function factsOfMemory(store: Store, seq: number): Promise<Fact[]> {
  return (await selectFacts(store).where('memory_seq', '=', seq).orderBy('facts.seq').execute()).map(toFact);
}
