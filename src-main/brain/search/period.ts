import type { ParsedComponents } from 'chrono-node';
import type { Period } from '../text/dates.ts';

const DAY_MS = 86_400_000;

/** Most queries hold no date, and those never load the parser. */
const MAY_HOLD_DATE =
  /\d{4}|\d\/\d|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t?ember|ober)?\b|\b(yesterday|today|ago|last|past|this)\b/i;

const BARE_YEAR = /\b(?:in|during) ((?:19|20)\d\d)\b/i;

/** `text` is the part of the query that names it. */
export type NamedPeriod = Period & { text: string };

const between = (start: number, end: number): Period => ({
  start: new Date(start).toISOString(),
  end: new Date(end - 1).toISOString(),
});

function spanOf(date: ParsedComponents, text: string, now: Date): [start: number, end: number] | undefined {
  const [month, day] = [(date.get('month') ?? 1) - 1, date.get('day') ?? 1];
  let year = date.get('year') ?? now.getUTCFullYear();
  // Memories are of the past, so "in May" means the latest May, not the next.
  if (!date.isCertain('year') && date.isCertain('month') && Date.UTC(year, month) > now.getTime()) year--;
  if (/\bweek\b|\bweeks ago\b/i.test(text)) {
    const monday = Date.UTC(year, month, day - ((new Date(Date.UTC(year, month, day)).getUTCDay() + 6) % 7));
    return [monday, monday + 7 * DAY_MS];
  }
  // A bare weekday usually means every week.
  if (date.isCertain('day') || (date.isCertain('weekday') && /\b(last|past)\b/i.test(text))) {
    return [Date.UTC(year, month, day), Date.UTC(year, month, day + 1)];
  }
  if (date.isCertain('month')) return [Date.UTC(year, month), Date.UTC(year, month + 1)];
  return date.isCertain('year') ? [Date.UTC(year, 0), Date.UTC(year + 1, 0)] : undefined;
}

/** The days that a query names in English or in figures, and the words that name them. */
export async function periodIn(query: string, now = new Date()): Promise<NamedPeriod | undefined> {
  if (!MAY_HOLD_DATE.test(query)) return undefined;
  const { parse } = await import('chrono-node/en');
  for (const { start, end, text, index } of parse(query, { instant: now, timezone: 0 })) {
    if (index === 0 && /^may$/i.test(text)) continue;
    const first = spanOf(start, text, now);
    const last = end ? spanOf(end, text, now) : first;
    if (!first || !last || !(first[0] > 0 && first[0] < last[1] && last[1] < Date.UTC(9999, 0))) continue;
    const reachesToday = /\b(last|past) (\d+|few|\w+ \w+s)\b|\bpast (week|month|year)\b/i.test(text);
    return { ...between(first[0], reachesToday ? now.getTime() : last[1]), text };
  }
  const [text, year] = BARE_YEAR.exec(query) ?? [];
  return text ? { ...between(Date.UTC(Number(year), 0), Date.UTC(Number(year) + 1, 0)), text } : undefined;
}

/** 1 within the period, fading over days. It fades slowly afterwards, since events are written down later. */
export function nearness(date: string, { start, end }: Period): number {
  const time = Date.parse(date);
  return Math.exp(-Math.max(0, (Date.parse(start) - time) / 2, (time - Date.parse(end)) / 7) / DAY_MS);
}
