import { sql } from 'kysely';
import { jsonBytes, textWithinBudget, withinBudget } from '../../base/budget.ts';
import { addDays, dayIn, daysBetween, startOfDay } from '../../base/days.ts';
import { type Whereabouts, withoutNulls } from '../fields.ts';
import { countOf, inDomain, pinnedMemories } from '../memories/list.ts';
import type { Memory } from '../memories/memory.ts';
import { countWaiting } from '../review/pairs.ts';
import { ALL_DOMAINS, spacesOf } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { type Change, changesIn } from './changes.ts';
import { isOpen } from './commitments.ts';

/** How far "soon" and "lately" reach, in days. */
export const NEAR_DAYS = 7;

/** In bytes. What is pinned has all that the two lists leave. */
export const BUDGET = { whole: 16_000, due: 5_000, recent: 3_500, line: 240 };
export const MAX_ROWS = { due: 30, recent: 15 };

/** `days_left` is 0 on the day, and below 0 after it. */
export type Due = Whereabouts & {
  id: string;
  content: string;
  due: string;
  owner?: string;
  days_left: number;
  overdue?: true;
};

export type Recent = Whereabouts & Omit<Change, 'at' | 'domain'> & { date: string; domain?: string };

export type Briefing = {
  today: string;
  time_zone: string;
  memories: Memory[];
  /** Every other memory of the domain, and those of them that are pinned. */
  omitted: number;
  omitted_pinned: number;
  due: Due[];
  due_omitted?: number;
  recent: Recent[];
  more_recent?: true;
  to_review: number;
  note?: string;
};

function lineOf(text: string): string {
  const line = textWithinBudget(text, BUDGET.line);
  return line.length < text.length ? `${line}…` : line;
}

/** Soonest first. When not all fit, those nearest to today stay, so that old arrears never hide today's work. */
export function nearestDue(all: Due[]): Due[] {
  const nearest = all.toSorted((a, b) => Math.abs(a.days_left) - Math.abs(b.days_left)).slice(0, MAX_ROWS.due);
  return withinBudget(nearest, BUDGET.due).sort((a, b) => a.days_left - b.days_left);
}

async function dueSoon(store: Store, domain: string, today: string): Promise<{ due: Due[]; total: number }> {
  const open = inDomain(store, domain).where(isOpen).where('due', '<=', addDays(today, NEAR_DAYS));
  const lines = open
    .select(['id', 'seq', 'owner', sql<string>`due`.as('due')])
    .select(sql<string>`substr(content, 1, ${sql.lit(BUDGET.line)})`.as('content'))
    .limit(MAX_ROWS.due);
  const rows = [
    ...(await lines.where('due', '>=', today).orderBy('due').orderBy('seq').execute()),
    ...(await lines.where('due', '<', today).orderBy('due', 'desc').orderBy('seq', 'desc').execute()),
  ];
  const all = rows
    .sort((a, b) => a.seq - b.seq)
    .map(({ id, content, due, owner }): Due => {
      const days_left = daysBetween(today, due);
      const overdue = days_left < 0 ? (true as const) : null;
      return withoutNulls({ id, content: lineOf(content), due, owner, days_left, overdue });
    });
  return {
    due: nearestDue(all),
    total: rows.length < MAX_ROWS.due ? rows.length : await countOf(open),
  };
}

export function noteOn({ due, due_omitted, more_recent, to_review }: Briefing): string {
  return [
    due.some(({ days_left }) => days_left <= 0) &&
      'Tell the user what is overdue or due today. To close one, remember what happened, with its id as supersedes.',
    due_omitted && 'brain_list with due_before has all that is due.',
    more_recent && 'brain_list with stored_since has more that is recent.',
    to_review > 0 && 'Pairs of notes that may conflict or repeat wait for the user in the Frame Companion window.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** What a chat should know at its start. `since` is the instant from which changes count. */
export async function briefing(store: Store, domain: string, zone: string, since?: string): Promise<Briefing> {
  const today = dayIn(zone);
  const spaces = await spacesOf(store, domain);
  const { due, total } = await dueSoon(store, domain, today);
  const period = { start: since ?? startOfDay(addDays(today, -NEAR_DAYS), zone), end: new Date().toISOString() };
  const changes = await changesIn(store, spaces, { ...period, limit: MAX_ROWS.recent + 1 });
  const lines = changes.slice(0, MAX_ROWS.recent).map(({ at, domain: own, ...change }): Recent => {
    const place = domain === ALL_DOMAINS && { domain: own };
    return { ...change, content: lineOf(change.content), date: dayIn(zone, at), ...place };
  });
  const recent = withinBudget(lines, BUDGET.recent);
  const result: Briefing = {
    today,
    time_zone: zone,
    ...(await pinnedMemories(store, domain, spaces, BUDGET.whole - jsonBytes([due, recent]))),
    due,
    ...(total > due.length && { due_omitted: total - due.length }),
    recent,
    ...(changes.length > recent.length && { more_recent: true }),
    to_review: await countWaiting(store, domain),
  };
  const note = noteOn(result);
  return note ? { ...result, note } : result;
}
