// People date and version a file in its name and its folders: "Finance/2026/03 March/Accounts v2 FINAL.docx".
import { type Period, parsePeriod, quarterOf } from './dates.ts';

const MONTH =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:19|20)\d\d`;
const NOT_A_SERIAL_NUMBER = String.raw`(?<!(?:#|\b(?:inv|invoice|no|order|po|quote|receipt|ticket))[-. ]*)`;

const standingAlone = (pattern: string, flags = 'iu'): RegExp =>
  new RegExp(String.raw`(?<![\p{L}\d])(?:${pattern})(?![\p{L}\d])`, flags);

/** The more exact spellings first. */
const SPELLINGS = [
  String.raw`${YEAR}[-. ]\d\d?[-. ]\d\d?`,
  String.raw`${YEAR}\d{4}`,
  String.raw`\d\d?[-. ]\d\d?[-. ]${YEAR}`,
  `${YEAR}[ -](?:${MONTH}|Q[1-4])`,
  `(?:${DAY}[ -])?${MONTH}(?:[ -]${DAY},?)?[ -]?${YEAR}`,
  `Q[1-4][ -]${YEAR}`,
  `${YEAR}[-. ](?:0[1-9]|1[0-2])`,
  `(?:${DAY}[ -])?${MONTH}(?:[ -]${DAY})?|Q[1-4]`,
  NOT_A_SERIAL_NUMBER + YEAR,
].map((spelling) => standingAlone(spelling));
const ANY_YEAR = new RegExp(YEAR);

const VERSION = standingAlone(String.raw`(?:v|ver|version|rev)[. ]?(\d+(?:\.\d+)*)`);
const OUTDATED = 'old|archived?|archives|superseded|obsolete|outdated|deprecated';
/** Only at the end, since "Old Mill lease" is not an old lease. */
const OUTDATED_NAME = standingAlone(String.raw`(?:${OUTDATED})(?=[^\p{L}]*$)`);
const OUTDATED_FOLDER = new RegExp(String.raw`^z*[^\p{L}]*(?:${OUTDATED})(?: versions| files)?[^\p{L}]*$`, 'iu');
const STATE = standingAlone('copy of|copy|final|draft|signed|approved|revised|updated', 'giu');

function periodOf(written: string): Period | undefined {
  const year = ANY_YEAR.exec(written)?.[0];
  const quarter = /Q(\d)/i.exec(written)?.[1];
  if (!year) return undefined;
  if (quarter) return quarterOf(Number(year), Number(quarter));
  const period = parsePeriod(
    /\p{L}/u.test(written)
      ? `${written.replace(year, '').replace(/^[ -]|[ ,-]+$/g, '')} ${year}`
      : // Nobody who writes dots puts the month first.
        written.replace(/^(\d\d?)\.(\d\d?)\.(\d{4})$/, '$3-$2-$1').replaceAll(' ', '-'),
  );
  return 'problem' in period ? undefined : period;
}

/** A name such as "Minutes 9 March 2026", as the rest and its date. `period` is missing if that lacks a year or reads two ways. */
export function splitDatedName(name: string): { rest: string; written: string; period?: Period } | undefined {
  const spaced = name.replaceAll('_', ' ');
  const spelling = SPELLINGS.find((one) => one.test(spaced));
  const written = spelling?.exec(spaced)?.[0];
  return written ? { rest: spaced.replace(spelling, ' '), written, period: periodOf(written) } : undefined;
}

/** Folders are numbered to keep them in order: "03 March" is no day, and "2026/03" is a month. */
function datedFolders(folders: string[]): string[] {
  return folders.map((folder, at) => {
    const year = ANY_YEAR.exec(folders[at - 1] ?? '')?.[0];
    return year && /^\d\d$/.test(folder) ? `${year}-${folder}` : folder.replace(/^\d\d?[-_. ]+(?=\p{L}+$)/u, '');
  });
}

/** A meeting's own folder dates its papers, but "Drive export 2026-12-20" does not date all that is in it. */
function datesItsFiles(folder: string, at: number, folders: string[]): boolean {
  const { rest = '', written = '' } = splitDatedName(folder) ?? {};
  return !/\p{L}/u.test(rest) || /^\d{4}$/.test(written) || (at > 0 && at === folders.length - 1);
}

/** The innermost date. If it has no year, that is the one named around it, or else the last that fits the doc's own date. */
function periodAmong(names: string[], date: string): Period | undefined {
  const dates = names.flatMap((name) => splitDatedName(name) ?? []);
  const inner = dates.at(-1);
  if (!inner || inner.period) return inner?.period;
  if (ANY_YEAR.test(inner.written)) return { start: date, end: date };
  const named = ANY_YEAR.exec(
    splitDatedName(inner.rest)?.written ?? dates.findLast(({ period }) => period)?.written ?? '',
  );
  if (named) return periodOf(`${inner.written} ${named[0]}`);
  // An agenda is written some weeks ahead.
  const soon = new Date(Date.parse(date) + 45 * 86_400_000);
  return [0, 1]
    .map((back) => periodOf(`${inner.written} ${soon.getUTCFullYear() - back}`))
    .find((period) => period && period.start <= soon.toISOString());
}

/** What a doc's name and folders say of it. */
export type Filing = {
  /** Its words, without dates, numbers and marks such as "v2" or "FINAL". */
  name: string;
  folders: string[];
  /** The same for all editions and versions of one doc. */
  series: string;
  period?: Period;
  /** Its own date, or the end of its period if it was saved again after that. */
  date: string;
  /** Its other numbers, which tell "Quote 1041" from "Quote 1042 v2". */
  serial: string;
  version?: string;
  /** It is marked as old, or filed in an archive. */
  isOutdated: boolean;
};

function bareWords(name: string): string {
  const undated = splitDatedName(name)?.rest ?? name;
  return (undated.replace(STATE, ' ').match(/[\p{L}\p{M}]+/gu) ?? []).join(' ').toLowerCase();
}

export function filingOf({ origin, path, date }: { origin?: string | null; path: string; date: string }): Filing {
  // One export holds many docs, which only their paths name.
  const file = /^(.*)\.(?!json$)[a-z]\w{1,7}$/i.exec(origin ?? '')?.[1];
  const above = (file?.split('/') ?? path.split('.')).map((name) => name.replaceAll('_', ' '));
  const full = above.pop() ?? '';
  const plain = full.replace(VERSION, ' ');
  const dated = datedFolders(above);
  const folders = dated.flatMap((folder) => (!OUTDATED_FOLDER.test(folder) && bareWords(folder)) || []);
  const name = bareWords(plain.replace(OUTDATED_NAME, ' '));
  const saved = new Date(date).toISOString();
  const period = periodAmong([...dated.filter(datesItsFiles), plain], saved);
  return {
    name,
    folders,
    series: [...folders, name].join('/'),
    period,
    date: period && period.end < saved ? period.end : saved,
    serial: (splitDatedName(plain)?.rest ?? plain).replace(/\(\d\)|\D/g, ''),
    version: VERSION.exec(full)?.[1],
    isOutdated: OUTDATED_NAME.test(plain) || above.some((folder) => OUTDATED_FOLDER.test(folder)),
  };
}
