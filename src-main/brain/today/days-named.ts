import { addDays } from '../../base/days.ts';

/** Both days count. `text` is the words that name them. */
export type Days = { first: string; last: string; text: string };

type Span = [first: string, last: string];

/** Whether "Friday" or "in May" is the one that has been, or the one to come. */
export type Facing = 'past' | 'future';

const COUNTS = 'one two three four five six seven eight nine ten'.split(' ');
const DAYS_IN = { day: 1, week: 7, month: 30 };
const STEPS: Record<string, number> = { last: -1, previous: -1, this: 0, the: 0, next: 1 };

const ROLLING = new RegExp(
  String.raw`\b(?:(last|past|next|coming|within) (\d{1,3}|few|${COUNTS.join('|')}) |(past|coming) )(day|week|month)s?\b`,
  'i',
);
const CALENDAR = /\b(?:(end) of (?:(last|this|next|the) )?|(last|previous|this|next) )(week|month|quarter|year)\b/i;
const DAY_OR_MONTH_FIRST = /\b(0?[1-9]|1[0-2])[/.-](0?[1-9]|1[0-2])\b(?<!\d{4}[/.-][\d/.-]+)/;

/** A month past December, or the day 0, rolls over. */
const dayAt = (year: number, month: number, day: number): string =>
  new Date(Date.UTC(year, month, day)).toISOString().slice(0, 10);

function calendarSpan(unit: string, step: number, today: string): Span {
  const date = new Date(today);
  if (unit === 'week') {
    const monday = addDays(today, 7 * step - ((date.getUTCDay() + 6) % 7));
    return [monday, addDays(monday, 6)];
  }
  const months = { quarter: 3, year: 12 }[unit] ?? 1;
  const first = (Math.floor(date.getUTCMonth() / months) + step) * months;
  return [dayAt(date.getUTCFullYear(), first, 1), dayAt(date.getUTCFullYear(), first + months, 0)];
}

function relativeDays(text: string, today: string): Days | undefined {
  const rolling = ROLLING.exec(text);
  if (rolling) {
    const [, counting, count = '1', single, unit] = rolling.map((part) => part?.toLowerCase());
    const days = (Number(count) || COUNTS.indexOf(count) + 1 || 3) * DAYS_IN[unit as keyof typeof DAYS_IN];
    const isPast = ['last', 'past'].includes(counting ?? single ?? '');
    return { first: addDays(today, isPast ? -days : 0), last: addDays(today, isPast ? 0 : days), text: rolling[0] };
  }
  const calendar = CALENDAR.exec(text);
  if (!calendar) return undefined;
  const [, end, ending, whole, unit = ''] = calendar.map((part) => part?.toLowerCase());
  const [first, last] = calendarSpan(unit, STEPS[ending ?? whole ?? 'this'] ?? 0, today);
  // The end of a working week is its Friday.
  const closing = unit === 'week' && addDays(last, -2) >= today ? addDays(last, -2) : last;
  return end ? { first: closing, last: closing, text: calendar[0] } : { first, last, text: calendar[0] };
}

/** The first days that a text names, in English or in figures. A date such as 3/4 names none, since it could be two. */
export async function daysNamed(text: string, today: string, facing: Facing): Promise<Days | undefined> {
  const relative = relativeDays(text, today);
  if (relative) return relative;
  const { parse } = await import('chrono-node/en');
  const reference = { instant: new Date(`${today}T12:00:00Z`), timezone: 0 };
  for (const { start, end, text: words } of parse(text, reference)) {
    if (DAY_OR_MONTH_FIRST.test(words)) return undefined;
    const [first, last] = [start, end ?? start].map((date): Span | undefined => {
      const [year, month] = [date.get('year') ?? 0, (date.get('month') ?? 1) - 1];
      if (year < 1000 || year > 9000) return undefined;
      const day = dayAt(year, month, date.get('day') ?? 1);
      if (date.isCertain('day') || /\b(this (morning|afternoon|evening)|tonight)\b/i.test(words)) return [day, day];
      if (date.isCertain('month')) return [dayAt(year, month, 1), dayAt(year, month + 1, 0)];
      if (!date.isCertain('weekday')) return undefined;
      const isAstray = !/\b(last|next)\b/i.test(words) && (facing === 'past' ? day > today : day < today);
      const meant = addDays(day, isAstray ? (facing === 'past' ? -7 : 7) : 0);
      return [meant, meant];
    });
    if (!first || !last) continue;
    // The parser takes the nearest year, and nothing has changed in a month that is still to come.
    const years = facing === 'past' && first[0] > today && !start.isCertain('year') ? 1 : 0;
    const shifted = (day: string): string => `${Number(day.slice(0, 4)) - years}${day.slice(4)}`;
    return { first: shifted(first[0]), last: shifted(last[1]), text: words };
  }
  return undefined;
}
