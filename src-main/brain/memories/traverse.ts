import { withinBudget } from '../../base/budget.ts';
import { withoutNulls } from '../fields.ts';
import { inBatches, type Store } from '../store/store.ts';
import type { Relation } from '../store/tables.ts';
import type { Link } from './links.ts';
import { findMemory, type Memory, shortColumns, toShortMemory } from './memory.ts';

const MAX_REACHED = 10_000;
const PAGE_SIZE = 100;
const CONTENT_BUDGET = 1_000;
const LINKS_BUDGET = 14_000;

type Walk = { id: string; depth: number; relation?: Relation; offset: number };
export type Neighbourhood = {
  memories: (Memory & { depth: number })[];
  links: Link[];
  total: number;
  links_omitted?: number;
  note?: string;
  next_cursor?: string;
};

function linksTouching(store: Store, seqs: number[], relation?: Relation) {
  return store
    .select('links')
    .select(['from_seq', 'to_seq'])
    .where((where) => where.or([where('from_seq', 'in', seqs), where('to_seq', 'in', seqs)]))
    .$if(relation !== undefined, (query) => query.where('relation', '=', relation ?? 'related'))
    .orderBy('from_seq')
    .orderBy('to_seq');
}

/** Each memory within reach, in either direction, with its distance. Nearest first; a cycle is walked once. */
async function distances(store: Store, start: number, { depth, relation }: Walk): Promise<Map<number, number>> {
  const reached = new Map([[start, 0]]);
  for (let step = 1; step <= depth; step++) {
    const frontier = [...reached].filter(([, distance]) => distance === step - 1).map(([seq]) => seq);
    for (const batch of inBatches(frontier)) {
      for (const { from_seq, to_seq } of await linksTouching(store, batch, relation).execute()) {
        for (const seq of [from_seq, to_seq])
          if (!reached.has(seq) && reached.size < MAX_REACHED) reached.set(seq, step);
      }
    }
  }
  return reached;
}

/** A link comes with the later of its two ends in `order`, so that each comes once, after both of its memories. */
async function linksByLaterEnd(
  store: Store,
  order: number[],
  wanted: number[],
  relation?: Relation,
): Promise<Map<number, Link[]>> {
  const places = new Map(order.map((seq, place) => [seq, place]));
  const placeOf = (seq: number): number => places.get(seq) ?? Infinity;
  const links = new Map(wanted.map((seq): [number, Link[]] => [seq, []]));
  const touching = await linksTouching(store, wanted, relation)
    .innerJoin('memories as origin', 'origin.seq', 'from_seq')
    .innerJoin('memories as target', 'target.seq', 'to_seq')
    .select(['origin.id as from_id', 'target.id as to_id', 'relation', 'links.created_by'])
    .execute();
  for (const { from_seq, to_seq, ...link } of touching)
    links.get(placeOf(from_seq) > placeOf(to_seq) ? from_seq : to_seq)?.push(withoutNulls(link));
  return links;
}

export async function traverse(store: Store, walk: Walk): Promise<Neighbourhood> {
  const reached = await distances(store, (await findMemory(store, walk.id)).seq, walk);
  const order = [...reached.keys()];
  const wanted = order.slice(walk.offset, walk.offset + PAGE_SIZE);
  if (wanted.length === 0) return { memories: [], links: [], total: order.length };

  const rows = await store.select('memories').select(shortColumns(CONTENT_BUDGET)).where('seq', 'in', wanted).execute();
  rows.sort((a, b) => wanted.indexOf(a.seq) - wanted.indexOf(b.seq));
  const linksOf = await linksByLaterEnd(store, order, wanted, walk.relation);
  const page = withinBudget(
    rows.map((row) => ({
      memory: { ...toShortMemory(row, CONTENT_BUDGET), depth: reached.get(row.seq) ?? 0 },
      links: withinBudget(linksOf.get(row.seq) ?? [], LINKS_BUDGET),
    })),
  );
  const links = page.flatMap((entry) => entry.links);
  const linkCount = rows.slice(0, page.length).reduce((sum, { seq }) => sum + (linksOf.get(seq)?.length ?? 0), 0);
  const end = walk.offset + page.length;
  const note = [
    order.length >= MAX_REACHED &&
      `The walk stopped at ${MAX_REACHED} memories. Go on from one of the last, or name a relation.`,
    links.length < linkCount && 'For all links of a memory, traverse from it with depth 1.',
  ]
    .filter(Boolean)
    .join(' ');
  return {
    memories: page.map(({ memory }) => memory),
    links,
    total: order.length,
    ...(links.length < linkCount && { links_omitted: linkCount - links.length }),
    ...(note && { note }),
    ...(end < order.length && { next_cursor: String(end) }),
  };
}
