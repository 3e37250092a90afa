import { withinBudget } from '../../base/budget.ts';
import type { MemoryPage } from '../memories/list.ts';
import { interleaved, type Parts } from './parts.ts';

/** A cursor holds each part's own. One that has been read to its end goes on from past every deadline. */
const BETWEEN = '|';
const AT_END = '9999-99-99~end';

export const cursorsIn = (cursor = ''): string[] => cursor.split(BETWEEN);

/** Open commitments, soonest first. */
export function mergeCommitments(parts: Parts<MemoryPage>, { limit }: { limit: number }): MemoryPage {
  const lists = parts.map((part) => part?.memories ?? []);
  const all = interleaved(lists, ({ due = '' }, other) => due < (other.due ?? ''));
  // What a part has not sent yet may be due before the rest.
  const end = all.findIndex((memory) => parts.some((part) => part?.next_cursor && part.memories.at(-1) === memory));
  const memories = withinBudget(all.slice(0, end === -1 ? limit : Math.min(limit, end + 1)));
  const cursors = parts.map((part) => {
    const next = part?.memories.find((memory) => !memories.includes(memory));
    return next ? `${next.due}~${next.id}` : (part?.next_cursor ?? AT_END);
  });
  return {
    memories,
    total: parts.reduce((sum, part) => sum + (part?.total ?? 0), 0),
    ...(cursors.some((cursor) => cursor !== AT_END) && { next_cursor: cursors.join(BETWEEN) }),
  };
}
