import { sql } from 'kysely';
import { withinBudget } from '../../base/budget.ts';
import { counted } from '../../base/counted.ts';
import { addDays, dayIn, endOfDay, startOfDay } from '../../base/days.ts';
import { withoutNulls } from '../fields.ts';
import { memoryDate } from '../memories/filter.ts';
import { inDomain } from '../memories/list.ts';
import { authorsOf } from '../search/authors.ts';
import { spacesOf } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import { termsOf, wordsOf } from '../text/terms.ts';
import { NEAR_DAYS } from '../today/briefing.ts';
import { changesIn } from '../today/changes.ts';
import { isOpen } from '../today/commitments.ts';
import { type AgendaQuestion, agendaQuestion } from './agenda-question.ts';
import type { Citation } from './compose.ts';
import type { Source } from './sources.ts';

const MAX_READ = 5_000;
const MAX_LISTED = 40;
const QUOTED = 600;
export const LIST_BUDGET = 16_000;

/** Unless it `settles` the question, a search may still find the answer in the words of a note. */
export type Agenda = { summary: string; answer: string; citations: Citation[]; settles: boolean };

type Asking = AgendaQuestion & { store: Store; domain: string; zone: string; today: string };

const numbered = (sources: Source[]): Citation[] =>
  withinBudget(sources.slice(0, MAX_LISTED), LIST_BUDGET).map((source, at) => ({ n: at + 1, ...source }));

const marks = (citations: Citation[]): string => citations.map(({ n }) => `[${n}]`).join(', ');

const holdsOneOf = (held: string[], subjects: string[][]): boolean =>
  subjects.length === 0 || subjects.some((words) => words.every((word) => held.includes(word)));

const forWords = (about: string[][]): string =>
  about.map((words, at) => ` ${at ? 'or' : 'for'} "${words.join(' ')}"`).join('');

function spanInWords(first?: string, last?: string): string {
  if (first && last) return first === last ? ` on ${first}` : ` from ${first} to ${last}`;
  return first ? ` from ${first}` : last ? ` by ${last}` : '';
}

function isNamed(owner: string | null, { about, firstNames }: AgendaQuestion): boolean {
  const words = wordsOf(owner ?? '');
  return holdsOneOf(words, about) || firstNames.includes(words.join(' '));
}

async function commitments(asking: Asking): Promise<Agenda | undefined> {
  const { store, domain, today, list, days, about, isHinted, isOwn } = asking;
  const open = await inDomain(store, domain)
    .select(['id', 'author', 'owner', memoryDate.as('date'), sql<string>`due`.as('due')])
    .select(sql<string>`substr(content, 1, ${sql.lit(QUOTED)})`.as('quote'))
    .where(isOpen)
    .orderBy('due')
    .orderBy('seq')
    .limit(MAX_READ)
    .execute();
  // A name means its owner. Only if nobody has that name does it mean a mention.
  const owned = open.filter(({ owner }) => isNamed(owner, asking));
  if (isHinted && owned.length === 0) return undefined;
  const terms = about.map((words) => termsOf(words.join(' ')));
  const theirs =
    owned.length > 0 ? owned : open.filter(({ owner, quote }) => holdsOneOf(termsOf(`${owner ?? ''} ${quote}`), terms));

  // What is overdue is still owed today, so it belongs to any period that holds today.
  const holdsToday = (days?.first ?? today) <= today && today <= (days?.last ?? today);
  const [first, last] = list === 'overdue' ? [] : [holdsToday ? undefined : days?.first, days?.last];
  const isWanted = ({ due }: { due: string }): boolean =>
    list === 'overdue' ? due < today : due >= (first ?? due) && due <= (last ?? due);
  const wanted = theirs.filter(isWanted);
  // A word may have been taken for a subject by mistake, and "none" must not pass for all being well.
  const others = theirs.length === 0 ? open.filter(isWanted).length : 0;
  const citations = numbered(wanted.map((row) => ({ kind: 'memory', ...withoutNulls(row) })));
  const state = `${list}${spanInWords(first, last)}${forWords(about)}`;
  const groups = Object.entries({
    Overdue: citations.filter(({ due = '' }) => due < today),
    'Due today': citations.filter(({ due }) => due === today),
    'Due later': citations.filter(({ due = '' }) => due > today),
  });
  const howMany = wanted.length > 0 ? counted(wanted.length, 'commitment is', 'commitments are') : 'No commitment is';
  const apart = others > 0 ? ` ${counted(others, 'other is', 'others are')}: ask "What is ${list}?".` : '';
  const isEveryones = isOwn && about.length === 0 && wanted.some(({ owner }) => owner);
  const whose = isEveryones ? " This list is everyone's, not only yours: see each one's owner." : '';
  const summary = `${howMany} ${state}.${apart}${whose}`;
  const lines = [
    `Today is ${today}. ${summary}`,
    ...groups.flatMap(([name, group]) => (group.length > 0 ? `${name}: ${marks(group)}.` : [])),
    ...(wanted.length > citations.length ? ['brain_list with due_before has the rest.'] : []),
  ];
  return { summary, answer: lines.join('\n'), citations, settles: theirs.length > 0 };
}

/** "What changed in the refund policy?" is not about this week. With no period, only a person makes it so. */
async function namesPerson({ store, domain, about }: Asking): Promise<boolean> {
  const owners = await inDomain(store, domain).select('owner').distinct().where(isOpen).execute();
  const authors = await authorsOf(store, await spacesOf(store, domain));
  return [...authors, ...owners.map(({ owner }) => owner ?? '')].some((name) => holdsOneOf(wordsOf(name), about));
}

async function changes(asking: Asking): Promise<Agenda | undefined> {
  const { store, domain, zone, today, days, about } = asking;
  if (about.length > 0 && !days && !(await namesPerson(asking))) return undefined;
  const first = days ? days.first : addDays(today, -NEAR_DAYS);
  const last = days?.last && days.last < today ? days.last : today;
  const period = { start: first ? startOfDay(first, zone) : '', end: endOfDay(last, zone) };
  const found = await changesIn(store, await spacesOf(store, domain), { ...period, about, limit: MAX_LISTED + 1 });
  const citations = numbered(
    found.map(({ content, at, domain, ...change }) => ({
      ...change,
      ...(change.path && { domain }),
      quote: content,
      date: dayIn(zone, at),
    })),
  );
  const when = `${spanInWords(first, last)}${forWords(about)}`;
  const more = found.length > citations.length ? '\nThere is more: ask about fewer days, or use brain_list.' : '';
  const summary = found.length > 0 ? `Stored or changed${when}, latest first` : `Nothing was stored or changed${when}.`;
  const answer = found.length > 0 ? `${summary}: ${marks(citations)}.${more}` : summary;
  return { summary, answer, citations, settles: found.length > 0 || about.length === 0 };
}

/** Answers what is due, overdue, new or changed from the lists of the briefing. Undefined for any other question. */
export async function agendaFor(
  store: Store,
  domain: string,
  question: string,
  zone: string,
): Promise<Agenda | undefined> {
  const today = dayIn(zone);
  const asked = await agendaQuestion(question, today);
  return asked && (asked.list === 'changed' ? changes : commitments)({ ...asked, store, domain, zone, today });
}
