import { addDays } from '../../base/days.ts';
import { STOP_WORDS } from '../search/stop-words.ts';
import { wordsOf } from '../text/terms.ts';
import { NEAR_DAYS } from '../today/briefing.ts';
import { type Days, daysNamed, type Facing } from '../today/days-named.ts';

/** A question that a list answers. `about` has the words of each person or subject that it names. */
export type AgendaQuestion = {
  list: 'overdue' | 'due' | 'changed';
  /** An end that the question leaves open, as "since Monday" and "by Friday" do, is undefined. */
  days?: Partial<Days>;
  about: string[][];
  /** The first words of the full names in it. An owner is often stored by that alone. */
  firstNames: string[];
  /** It asks for the asker's own, and a brain does not know who that is. */
  isOwn: boolean;
  /** It does not say "due" or "overdue", and may be about something else. */
  isHinted?: true;
};

const LONGEST = 200;

/** "When is the return due?" asks about one thing, which a search finds. */
const ABOUT_ONE_THING = /^\W*(when|why|where|how(?! many))\b|\bdue (date|diligence|to)\b|(?<!next )\bdeadline\b/i;
const OVERDUE = /\b(overdue|past due|(is|are|am i|are we|running|anything|what's) late|missed deadlines)\b/i;
const DUE = /\b(due|deadlines?|commitments|coming up)\b/i;
const CHANGED = /\b(changed|(what|any|recent|latest) changes|did .{1,40} (change|add|store|update))\b/i;
const NEW = /\b((is|was|anything|what'?s) new|(was|were|been|got) (added|stored|updated))\b/i;

/** These ask for the list only of everyone or of an owner. "What do I need to do to get a visa?" does not. */
const HINTS_AT_DUE = /\b((need|have|got) to do|to-?dos?|plate|outstanding|urgent|does .{1,40} owe\W*$)/i;
const HINTS_AT_OVERDUE = /\b(are we|am i|is \S+|anything) behind\b/i;

/** Words of asking for a list, which name no subject. */
const LIST_WORDS: ReadonlySet<string> = new Set(
  `overdue past due late running missed deadline deadlines commitments coming up changed changes change add added store
  stored update updated new recent recently latest lately soon upcoming next open still now right currently list show
  give please got everything things items tasks notes memories docs brain team here since until till far already anyone
  outstanding urgent pending remaining left unfinished moment catch quick remind see want need needs get else something stuff
  todo todos to-do to-dos plate owe behind last away gone hi hey hello ok okay thanks`.split(/\s+/),
);

/** These words name a subject anywhere else, as in "What changed in the summary?". */
const LIST_PHRASES = /\b((summary|overview|rundown|recap) of|at present|last time|good morning)\b/gi;

/** Will is a name, where a name would stand. */
const NAME = /(?<=\b(?:for|does|did|on|and|or) )\p{Lu}\p{Ll}+/gu;

const FIRST_NAME = /\p{Lu}[\p{L}\p{M}-]+(?= \p{Lu})/gu;
const OWN = /\b(my|mine|i|(for|from|on|to) me)\b/i;

function listAskedFor(question: string): Pick<AgendaQuestion, 'list' | 'isHinted'> | undefined {
  if (DUE.test(question.replace(/past due/i, ''))) return { list: 'due' };
  if (OVERDUE.test(question)) return { list: 'overdue' };
  if (CHANGED.test(question) || NEW.test(question)) return { list: 'changed' };
  if (HINTS_AT_OVERDUE.test(question)) return { list: 'overdue', isHinted: true };
  return HINTS_AT_DUE.test(question) ? { list: 'due', isHinted: true } : undefined;
}

/** The days that a question asks about, and the question without the words for them. */
async function periodOf(question: string, today: string, facing: Facing): Promise<[AgendaQuestion['days'], string]> {
  const named = await daysNamed(question, today, facing);
  if (!named)
    return [
      facing === 'future' && /\bsoon\b/i.test(question) ? { last: addDays(today, NEAR_DAYS) } : undefined,
      question,
    ];
  const { first, last, text } = named;
  const [before = '', ...after] = question.split(text);
  const rest = [before, ...after].join(' ');
  const edge = /\b(since|after|by|before|until|till)( the)? $/i.exec(before)?.[1]?.toLowerCase();
  if (edge === 'since') return [{ first }, rest];
  if (edge === 'after') return [{ first: addDays(last, 1) }, rest];
  if (edge) return [{ last: edge === 'before' ? addDays(first, -1) : last }, rest];
  // "Today or tomorrow" and "this week and next month" reach from the one to the other.
  const other = /\b(and|or)\b/i.test(rest) ? await daysNamed(rest, today, facing) : undefined;
  if (!other) return [{ first, last }, rest];
  const ends = [first, last, other.first, other.last].sort();
  return [{ first: ends[0], last: ends[3] }, rest.replace(other.text, ' ')];
}

function subjectsIn(text: string): string[][] {
  const names = wordsOf(text.match(NAME)?.join(' ') ?? '');
  const isTelling = (word: string): boolean => !LIST_WORDS.has(word) && (!STOP_WORDS.has(word) || names.includes(word));
  const wordsIn = (part: string): string[] => wordsOf(part).map((word) => word.replace(/'.{1,2}$/, ''));
  return text
    .split(/,|\b(?:and|or)\b/i)
    .map((part) => wordsIn(part).filter(isTelling))
    .filter((words) => words.length > 0);
}

export async function agendaQuestion(asked: string, today: string): Promise<AgendaQuestion | undefined> {
  const question = asked.replaceAll('’', "'");
  const wanted = question.length <= LONGEST && !ABOUT_ONE_THING.test(question) && listAskedFor(question);
  if (!wanted) return undefined;
  const [days, rest] = await periodOf(question, today, wanted.list === 'due' ? 'future' : 'past');
  const about = subjectsIn(rest.replace(LIST_PHRASES, ' '));
  const firstNames = wordsOf(rest.match(FIRST_NAME)?.join(' ') ?? '');
  return { ...wanted, days, about, firstNames, isOwn: OWN.test(question) };
}
