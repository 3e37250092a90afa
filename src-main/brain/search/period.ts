import type { ParsedComponents } from 'chrono-node';
import { type Period, quarterOf } from '../../base/dates.ts';

const DAY_MS = 86_400_000;

/** Most queries hold no date, and those never load the parser. */
const MAY_HOLD_DATE =
  /\d{4}|\d\/\d|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t?ember|ober)?\b|\b(yesterday|today|ago|last|past|this)\b/i;

const BARE_YEAR = /\b(?:in|during|(?:for|the)(?= 20[1-3]\d\b)) ((?:19|20)\d\d)\b/i;

const QUARTER =
  /\b(?:((?:19|20)\d\d) )?(?:Q([1-4])|(first|second|third|fourth) quarter)\b(?:(?: of)? ((?:19|20)\d\d|(?:last|this) year)\b)?/i;
const RELATIVE_QUARTER = /\b(last|previous|this) quarter\b(?! of)/i;

/** `text` is the part of the query that names it. `isYearless` if that is a day, month or quarter of any year. */
export type NamedPeriod = Period & { text: string; isYearless?: boolean };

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

function quarterIn(query: string, now: Date): NamedPeriod | undefined {
  const [thisYear, thisQuarter] = [now.getUTCFullYear(), Math.floor(now.getUTCMonth() / 3) + 1];
  const back = (words: string): number => (/^this/i.test(words) ? 0 : 1);
  const [text, before, figure, word = '', after] = QUARTER.exec(query) ?? [];
  if (!text) {
    const [relative] = RELATIVE_QUARTER.exec(query) ?? [];
    return relative ? { ...quarterOf(thisYear, thisQuarter - back(relative)), text: relative } : undefined;
  }
  const quarter = Number(figure) || ['first', 'second', 'third', 'fourth'].indexOf(word.toLowerCase()) + 1;
  const year = before ?? after;
  if (year) return { ...quarterOf(Number(year) || thisYear - back(year), quarter), text };
  // "The Q4 budget" is a name, and more often of a quarter to come.
  if (!new RegExp(`\\b(in|during) (the )?${text}`, 'i').test(query)) return undefined;
  return { ...quarterOf(thisYear - Number(quarter > thisQuarter), quarter), text, isYearless: true };
}

/** The days that a query names in English or in figures, and the words that name them. */
export async function periodIn(query: string, now = new Date()): Promise<NamedPeriod | undefined> {
  const quarter = quarterIn(query, now);
  if (quarter || !MAY_HOLD_DATE.test(query)) return quarter;
  const { parse } = await import('chrono-node/en');
  for (const { start, end, text, index } of parse(query, { instant: now, timezone: 0 })) {
    if (index === 0 && /^may$/i.test(text)) continue;
    const first = spanOf(start, text, now);
    const last = end ? spanOf(end, text, now) : first;
    if (!first || !last || !(first[0] > 0 && first[0] < last[1] && last[1] < Date.UTC(9999, 0))) continue;
    const reachesToday = /\b(last|past) (\d+|few|\w+ \w+s)\b|\bpast (week|month|year)\b/i.test(text);
    const isYearless = start.isCertain('month') && !start.isCertain('year');
    return { ...between(first[0], reachesToday ? now.getTime() : last[1]), text, ...(isYearless && { isYearless }) };
  }
  const [text, year] = BARE_YEAR.exec(query) ?? [];
  return text ? { ...between(Date.UTC(Number(year), 0), Date.UTC(Number(year) + 1, 0)), text } : undefined;
}

/** 1 within the period, fading over days. It fades slowly afterwards, since events are written down later. */
export function nearness(date: string, { start, end }: Period): number {
  const time = Date.parse(date);
  return Math.exp(-Math.max(0, (Date.parse(start) - time) / 2, (time - Date.parse(end)) / 7) / DAY_MS);
}
