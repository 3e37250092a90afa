import type { Review } from '../review/review.ts';
import type { Parts } from './parts.ts';

/** A member's own pairs come first: nobody else can settle them. */
export function mergeReviews(parts: Parts<Review>): Review {
  const sum = (count: 'total' | 'unchecked'): number => parts.reduce((all, part) => all + (part?.[count] ?? 0), 0);
  return {
    pairs: parts.toReversed().flatMap((part) => part?.pairs ?? []),
    total: sum('total'),
    unchecked: sum('unchecked'),
  };
}
