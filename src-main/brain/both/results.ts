import { withinBudget } from '../../base/budget.ts';
import {
  DOCS_BUDGET,
  DOCS_SHOWN,
  type DocHit,
  MEMORIES_BUDGET,
  type MemoryHit,
  type Recalled,
  type Results,
} from '../search/recall.ts';
import { interleaved, joinedNotes, type Parts, shareSubject, withoutCopies } from './parts.ts';

/** No search goes this deep, so one number holds how far each part has been read. */
const PLACE = 10_000;

type Page = { limit: number; cursor?: number };
type Hit = MemoryHit | DocHit;

export const offsetsIn = (cursor = 0): number[] => [0, 1, 2].map((at) => Math.floor(cursor / PLACE ** at) % PLACE);

const textOf = (hit: Hit): string => ('content' in hit ? hit.content : hit.passage);
const dateOf = ({ occurred_at, created_at }: MemoryHit): string => occurred_at ?? created_at;

const bestFirst = <Found extends Hit>(lists: Found[][]): Found[] =>
  interleaved(withoutCopies(lists, textOf), (hit, other) => hit.score > other.score);

export function mergeResults<Found extends Hit>(
  parts: Parts<Results<Found>>,
  { limit, cursor }: Page,
  budget?: number,
): Results<Found> {
  const lists = parts.map((part) => part?.results ?? []);
  const all = bestFirst(lists);
  const results = withinBudget(all.slice(0, limit), budget);
  const left = all.slice(results.length);
  const read = lists.map((list) => {
    const next = list.findIndex((hit) => left.includes(hit));
    return next === -1 ? list.length : next;
  });
  const next = offsetsIn(cursor).reduce((sum, offset, at) => sum + (offset + (read[at] ?? 0)) * PLACE ** at, 0);
  const omitted = Math.min(limit, all.length + (parts[0]?.omitted ?? 0)) - results.length;
  return {
    results,
    ...(omitted > 0 && { omitted }),
    ...((left.length > 0 || parts.some((part) => part?.next_cursor)) && { next_cursor: String(next) }),
    ...joinedNotes(parts.map((part) => part?.note)),
  };
}

export function mergeRecalled(parts: Parts<Recalled>, page: Page): Recalled {
  // With a cursor, a part that has given no result yet answers as if this were the first page.
  if (page.cursor) return mergeResults(parts, page);
  const merged = mergeResults(parts, page, MEMORIES_BUDGET);
  const docs = withinBudget(bestFirst(parts.map((part) => part?.docs ?? [])).slice(0, DOCS_SHOWN), DOCS_BUDGET);
  const [best, ...others] = merged.results;
  const laterElsewhere = others.filter(
    (other) =>
      best &&
      !parts.some((part) => part?.results.includes(best) && part.results.includes(other)) &&
      dateOf(other) > dateOf(best) &&
      shareSubject(best.content, other.content),
  );
  const may_be_replaced_by = [...laterElsewhere.map(({ id }) => id), ...(best?.may_be_replaced_by ?? [])];
  const results = best && laterElsewhere.length > 0 ? [{ ...best, may_be_replaced_by }, ...others] : merged.results;
  // A note that is named must be shown, even if it has lost its place among the results.
  const named = results.flatMap((hit) => hit.may_be_replaced_by ?? []);
  const later = parts
    .flatMap((part) => [
      ...(part?.later ?? []),
      ...(part?.results ?? []).map((hit) => ({
        id: hit.id,
        content: hit.content,
        date: dateOf(hit),
        private: hit.private,
        queued: hit.queued,
      })),
    ])
    .filter(({ id }) => named.includes(id) && !results.some((hit) => hit.id === id));
  return { ...merged, results, ...(later.length > 0 && { later }), ...(docs.length > 0 && { docs }) };
}
