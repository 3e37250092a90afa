import { jsonBytes, withinBudget } from '../../base/budget.ts';
import { type Briefing, BUDGET, MAX_ROWS, nearestDue, noteOn } from '../today/briefing.ts';
import { interleaved, joinedNotes, type Parts, withoutCopies } from './parts.ts';

/** An older server sends only `memories` and the two counts, so all else may be missing from its part. */
export function mergeBriefings(parts: Parts<Partial<Briefing>>): Briefing {
  const listed = <Item extends { content: string }>(pick: (part: Partial<Briefing>) => Item[] | undefined): Item[][] =>
    withoutCopies(
      parts.map((part) => (part && pick(part)) ?? []),
      ({ content }) => content,
    );
  const sum = (count: 'omitted' | 'omitted_pinned' | 'due_omitted' | 'to_review'): number =>
    parts.reduce((total, part) => total + (part?.[count] ?? 0), 0);

  const allDue = listed((part) => part.due).flat();
  const due = nearestDue(allDue);
  const allRecent = interleaved(
    listed((part) => part.recent),
    (change, other) => change.date >= other.date,
  );
  const recent = withinBudget(allRecent.slice(0, MAX_ROWS.recent), BUDGET.recent);
  // Within a tier the member's own come first: they say who is asking.
  const pinned = interleaved(
    listed((part) => part.memories),
    (memory, other) => memory.tier <= other.tier,
  );
  const memories = withinBudget(pinned, BUDGET.whole - jsonBytes([due, recent]));

  const dueOmitted = sum('due_omitted') + allDue.length - due.length;
  const { today, time_zone } = parts.findLast(Boolean) as Briefing;
  const briefing: Briefing = {
    today,
    time_zone,
    memories,
    omitted: sum('omitted') + pinned.length - memories.length,
    omitted_pinned: sum('omitted_pinned') + pinned.length - memories.length,
    due,
    ...(dueOmitted > 0 && { due_omitted: dueOmitted }),
    recent,
    ...((recent.length < allRecent.length || parts.some((part) => part?.more_recent)) && { more_recent: true }),
    to_review: sum('to_review'),
  };
  return { ...briefing, ...joinedNotes([noteOn(briefing)]) };
}
