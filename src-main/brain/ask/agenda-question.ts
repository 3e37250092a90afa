import { STOP_WORDS } from '../search/stop-words.ts';
import { wordsOf } from '../text/terms.ts';
import { type Days, daysNamed } from '../today/days-named.ts';

/** A question that a list answers. `about` are its remaining words, which name a person or a subject. */
export type AgendaQuestion = {
  list: 'overdue' | 'due' | 'changed';
  /** An end that the question leaves open, as "since Monday" and "by Friday" do, is undefined. */
  days?: Partial<Days>;
  about: string[];
};

const LONGEST = 200;

/** "When is the return due?" asks about one thing, which a search finds. */
const ABOUT_ONE_THING = /^\W*(when|why|where|how(?! many))\b|\bdue (date|diligence|to)\b|\bdeadline\b/i;
const OVERDUE = /\b(overdue|past due|(is|are|am i|are we|running|anything|what's) late|missed deadlines)\b/i;
const DUE = /\b(due|deadlines|commitments|coming up)\b/i;
const CHANGED =
  /\b(changed|(what|any|recent|latest) changes|did .{1,40} (change|add|store|update)|(is|was|anything|what'?s) new|(was|were|been|got) (added|stored|updated))\b/i;

const LIST_WORDS: ReadonlySet<string> = new Set(
  `overdue past due late running missed deadlines commitments coming up changed changes change add added store stored
  update updated new recent recently latest lately soon upcoming next open still now right currently list show give
  please got everything things items tasks notes memories docs brain team here since until till far already anyone`.split(
    /\s+/,
  ),
);

export async function agendaQuestion(asked: string, today: string): Promise<AgendaQuestion | undefined> {
  const question = asked.replaceAll('’', "'");
  if (question.length > LONGEST || ABOUT_ONE_THING.test(question)) return undefined;
  const [overdue, due] = [OVERDUE.test(question), DUE.test(question.replace(/past due/i, ''))];
  const list = due ? 'due' : overdue ? 'overdue' : CHANGED.test(question) && 'changed';
  if (!list) return undefined;
  const named = await daysNamed(question, today, list === 'due' ? 'future' : 'past');
  const [before = '', ...after] = named ? question.split(named.text) : [question];
  const edge = /\b(since|after|by|before|until|till)( the)? $/i.exec(before)?.[1]?.toLowerCase();
  const opened = edge && (['since', 'after'].includes(edge) ? { last: undefined } : { first: undefined });
  const about = wordsOf([before, ...after].join(' '))
    .map((word) => word.replace(/'.{1,2}$/, ''))
    .filter((word) => !STOP_WORDS.has(word) && !LIST_WORDS.has(word));
  return { list, days: named && { ...named, ...opened }, about };
}
