import { type Period, parsePeriod } from './dates.ts';

const MONTH =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:19|20)\d\d`;

/** The longer spellings first. */
const SPELLINGS = [
  String.raw`${YEAR}[-. ]\d\d?(?:[-. ]\d\d?)?`,
  String.raw`${YEAR}\d{4}`,
  String.raw`\d\d?[-. ]\d\d?[-. ]${YEAR}`,
  `(?:${DAY}[ -])?${MONTH}(?:[ -]${DAY},?)?(?:[ -]${YEAR})?`,
  `Q[1-4][ -]${YEAR}`,
  `${YEAR}[ -]Q[1-4]`,
  YEAR,
];
const DATE = new RegExp(String.raw`(?<![\p{L}\d])(?:${SPELLINGS.join('|')})(?![\p{L}\d])`, 'iu');

const periodOrNone = (text: string): Period | undefined => {
  const period = parsePeriod(text);
  return 'problem' in period ? undefined : period;
};

function periodOf(written: string): Period | undefined {
  const quarter = Number(/Q(\d)/i.exec(written)?.[1]);
  if (!quarter) return periodOrNone(/\p{L}/u.test(written) ? written : written.replaceAll(' ', '-'));
  const year = /\d{4}/.exec(written)?.[0];
  const [first, last] = [3 * quarter - 2, 3 * quarter].map((month) => periodOrNone(`${year}-${month}`));
  return first && last && { start: first.start, end: last.end };
}

/** A name such as "Minutes 9 March 2026", as the rest and its date. `period` is missing if that lacks a year or reads two ways. */
export function splitDatedName(name: string): { rest: string; period?: Period } | undefined {
  const spaced = name.replaceAll('_', ' ');
  const [written] = DATE.exec(spaced) ?? [];
  return written ? { rest: spaced.replace(DATE, ' '), period: periodOf(written) } : undefined;
}
