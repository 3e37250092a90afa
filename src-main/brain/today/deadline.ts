import { addDays } from '../../base/days.ts';
import { daysNamed } from './days-named.ts';

const OPENING = 2_000;
const LONGEST_OVERDUE_DAYS = 60;

const CUE = String.raw`by|before|no later than|due(?: on| by| date(?: is|:)?|:)?|deadline(?: of|:|[^.\n]{0,80}? (?:is now|is|to))?`;
const WEEKDAY = '(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?';
const MONTH = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d`;
const DATE_START = String.raw`\d|${MONTH}|(?:(?:this |next )?${WEEKDAY}|today|tomorrow|end of)\b`;

/** Most notes hold no cue with a date right after it, and those never load the parser. */
const STATED = new RegExp(
  String.raw`\b(?:${CUE}) (?:(?:noon|eod|cob|end of day|\d\d?(?::\d\d)? ?[ap]m) )?(?:on )?(?:the )?(?=((?:${DATE_START})[^\n;]{0,30}))`,
  'gi',
);

/** "We had sold out by Friday" tells of the past. "It was due on Friday" is still owed. */
const TOLD_OF_THE_PAST = /\b(?:was|were|had)\b(?! due)[^.;\n]*\b(?:by|before) $/i;

/** "By Friday every week" and "due 30 days after delivery" are rules, with no one day. */
const RULE = /^[^.]*\b(?:every|each)\b|^\d+ (?:working |business )?(?:day|week|month)s?\b/i;

/** The day that a note plainly gives as a deadline. `written` is the day from which "Friday" is counted. */
export async function deadlineIn(content: string, written: string): Promise<string | undefined> {
  const opening = content.slice(0, OPENING);
  for (const { 0: cue, 1: rest = '', index } of opening.matchAll(STATED)) {
    if (TOLD_OF_THE_PAST.test(opening.slice(Math.max(0, index - 80), index + cue.length))) continue;
    if (RULE.test(rest)) continue;
    const days = await daysNamed(rest, written, 'future');
    const isOneDay = days && (days.first === days.last ? rest.startsWith(days.text) : /^end of/i.test(rest));
    if (!isOneDay) continue;
    if (days.last >= addDays(written, -LONGEST_OVERDUE_DAYS)) return days.last;
    // With no year, a day long past is next year's.
    if (!/\d{4}/.test(days.text)) return `${Number(days.last.slice(0, 4)) + 1}${days.last.slice(4)}`;
  }
  return undefined;
}
