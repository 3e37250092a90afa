import type { Tally } from '../activity/call-log.ts';

const BUCKETS = 60;

const MINUTE_MS = 60_000;
const SPANS = [
  { ms: 60 * MINUTE_MS, start: 'An hour ago' },
  { ms: 24 * 60 * MINUTE_MS, start: 'A day ago' },
  { ms: 7 * 24 * 60 * MINUTE_MS, start: 'A week ago' },
];
const LONGEST = { ms: 30 * 24 * 60 * MINUTE_MS, start: 'A month ago' };

type Bucket = { at: number; calls: number; errors: number };

/** Counts calls over the shortest span that holds them all, oldest bucket first. */
export function bucketsOf(tallies: Tally[], now: number): { start: string; buckets: Bucket[] } {
  const oldest = tallies.reduce((earliest, { at }) => Math.min(earliest, Date.parse(at)), now);
  const { ms, start } = SPANS.find((span) => now - oldest < span.ms) ?? LONGEST;
  const width = ms / BUCKETS;
  const buckets = Array.from({ length: BUCKETS }, (_, index) => ({
    at: now - ms + index * width,
    calls: 0,
    errors: 0,
  }));
  for (const { at, calls, errors } of tallies) {
    const bucket = buckets[BUCKETS - 1 - Math.floor(Math.max(0, now - Date.parse(at)) / width)];
    if (!bucket) continue;
    bucket.calls += calls;
    bucket.errors += errors;
  }
  return { start, buckets };
}
