const MONTHS = 'january february march april may june july august september october november december'.split(' ');

const TIME = String.raw`(?:,?[T ]\s*(?:at )?(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*([ap]m)?\s*(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?`;
const DATE_AND_TIME = new RegExp(`^(?:[a-z]{3,9}, )?(.{4,30}?)${TIME}$`, 'i');

type Day = [year: number, month?: number, day?: number];

export type Period = { start: string; end: string };

/** 1 to 12 for an English month or its abbreviation, and 0 for any other word. */
const monthNumber = (name = ''): number => MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;

function dayOf(text: string): Day | 'ambiguous' | undefined {
  const yearFirst = /^(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (yearFirst) return yearFirst.slice(1).filter(Boolean).map(Number) as Day;

  const yearLast = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/.exec(text);
  if (yearLast) {
    const [first = 0, second = 0, year = 0] = yearLast.slice(1).map(Number);
    if (first <= 12 && second <= 12 && first !== second) return 'ambiguous';
    return [year, Math.min(first, second), Math.max(first, second)];
  }
  const named = /^(?:(\d\d?)(?:st|nd|rd|th)?[ -])?([a-z]{3,9})\.?[ -](?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{4})$/i.exec(
    text,
  );
  if (!named) return undefined;
  const day = named[1] ?? named[3];
  return [Number(named[4]), monthNumber(named[2]), day === undefined ? undefined : Number(day)];
}

function offsetMinutes(zone = ''): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(zone) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

/** A written date without its time of day. */
export const datePart = (text: string): string => DATE_AND_TIME.exec(text.trim())?.[1] ?? text;

/** The first and last instant that a written date covers, or why it cannot be read. With no zone, a time is UTC. */
export function parsePeriod(text: string): Period | { problem: string } {
  const unreadable = {
    problem: `"${text.slice(0, 60)}" is not a date; write it as 2025-03-14 or 2025-03-14T09:30:00Z`,
  };
  const [, date = '', hours, minutes, seconds = 0, fraction = '', half, zone] = DATE_AND_TIME.exec(text.trim()) ?? [];
  const parts = dayOf(date);
  if (parts === 'ambiguous') return { problem: `"${date}" could be day first or month first; write it as YYYY-MM-DD` };
  if (!parts) return unreadable;

  const [year, month, day] = parts;
  const start = new Date(Date.UTC(year, (month ?? 1) - 1, day ?? 1));
  if (start.getUTCFullYear() !== year || start.getUTCMonth() !== (month ?? 1) - 1 || year > 9998) return unreadable;
  if (hours === undefined) {
    const after = Date.UTC(year + (month ? 0 : 1), month ? month - (day ? 1 : 0) : 0, (day ?? 0) + 1);
    return { start: start.toISOString(), end: new Date(after - 1).toISOString() };
  }
  if (!day || Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 60) return unreadable;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hours);
  start.setUTCHours(
    hour,
    Number(minutes) - offsetMinutes(zone),
    Number(seconds),
    Number(fraction.padEnd(3, '0').slice(0, 3)),
  );
  return { start: start.toISOString(), end: start.toISOString() };
}

export const overlap = (a: Period, b: Period): boolean => a.start <= b.end && a.end >= b.start;

/** Of the calendar year. A quarter below 1 is of the year before. */
export const quarterOf = (year: number, quarter: number): Period => ({
  start: new Date(Date.UTC(year, 3 * quarter - 3)).toISOString(),
  end: new Date(Date.UTC(year, 3 * quarter) - 1).toISOString(),
});
