import type { Chrono } from 'chrono-node';
import { splitDatedName } from '../../base/dated-names.ts';

const ISO = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)/;
const INSTANT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|[+-]\d\d:?\d\d)$/;

function dayOf(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  // Programs with no date to give write the start of their calendar.
  return year > 1900 && date.getUTCMonth() === month - 1 ? date.toISOString().slice(0, 10) : undefined;
}

/** An instant if the text names its time zone, or else a day. Nothing for `4/2/2025`, which is two days. */
export async function dateOf(written: string | undefined): Promise<string | undefined> {
  const text = written?.trim().slice(0, 100);
  if (!text) return undefined;
  const iso = ISO.exec(text);
  if (iso) {
    const day = dayOf(Number(iso[1]), Number(iso[2]), Number(iso[3]));
    return (day && INSTANT.test(text) && new Date(text).toJSON()) || day;
  }
  if (!/\d{4}|\d[/.]\d\d?[/.]\d\d/.test(text)) return undefined;
  const { en, de, fr, es, pt, nl, ja } = await import('chrono-node');
  const dayBy = (spelling: Chrono): string | undefined => {
    const start = spelling.parse(text)[0]?.start;
    if (!start?.isCertain('year') || !start.isCertain('day')) return undefined;
    return dayOf(Number(start.get('year')), Number(start.get('month')), Number(start.get('day')));
  };
  const [american, british] = [dayBy(en.casual), dayBy(en.GB)];
  if (!american && !british) return [de, fr, es, pt, nl, ja].map(({ strict }) => dayBy(strict)).find(Boolean);
  // Nobody who writes dots puts the month first.
  return american === british || /^\d+\.\d+\./.test(text) ? british : undefined;
}

/** Daily notes and minutes carry their day in their name. */
export function dayInName(name: string): string | undefined {
  const period = splitDatedName(name)?.period;
  const day = period?.start.slice(0, 10);
  return day && period?.end.startsWith(day) ? day : undefined;
}
