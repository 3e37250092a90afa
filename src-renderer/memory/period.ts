/** `stored` is when the brain took a note in. `happened` is the note's own date, or else when it was stored. */
export type Clock = 'stored' | 'happened';

/** `length` is `1h` or `24h`, a number of days that end with today, `between`, or empty for any time. */
export type Period = { clock: Clock; length: string; from?: string; to?: string };

export type Bounds = { since?: string; until?: string; stored_since?: string; stored_until?: string };

const HOUR_MS = 3_600_000;

/** As `2025-05-15`, on the user's own calendar. */
export function localDay(daysAgo = 0): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo)).toISOString().slice(0, 10);
}

export function boundsOf({ clock, length, from, to }: Period): Bounds {
  if (!length) return {};
  if (length.endsWith('h'))
    return { stored_since: new Date(Date.now() - Number.parseInt(length, 10) * HOUR_MS).toISOString() };
  const [first, last] = length === 'between' ? [from, to] : [localDay(Number(length) - 1), localDay()];
  // As days, since a note's own date is often one with no time, which belongs to no time zone.
  if (clock === 'happened') return { since: first, until: last };
  return {
    stored_since: first && new Date(`${first}T00:00`).toISOString(),
    stored_until: last && new Date(`${last}T23:59:59.999`).toISOString(),
  };
}
