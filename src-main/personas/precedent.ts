// What earlier rulings mean for a task. A member's rulings are in two brains, and an override in one may lift a veto in
// the other, so this is decided here, on all that was found.
import { textWithinBudget, withinBudget } from '../base/budget.ts';
import type { Block } from './fence.ts';
import type { Ruling } from './ruling.ts';

const SHOWN = { count: 6, bytes: 5_000, text: 400, conditions: 1_200 };
const OTHER_VETOES = { bytes: 4_000, text: 300 };

const SAME_PLAN =
  'If a vetoed task is this plan in other words, its veto binds this one too, whatever the status: tell the user, do not ' +
  "recommend the plan, and call frame_team_synthesize with the vetoed task's own words.";

export type Place = 'this computer' | 'team';

export type Details = {
  ruling: Ruling;
  conditions: { text: string; met_at?: string }[];
  /** True if an earlier veto stood, so that this ruling cleared nothing. */
  blocked?: boolean;
  overrides?: string[];
  override_reason?: string;
};

/** `task_key` is the same for two rulings on the same task. */
export type Recorded = Details & {
  id: string;
  task: string;
  task_key: string;
  date: string;
  created_by?: string;
  kept_in: Place;
};

/** `vetoed` holds the rulings on other tasks with a veto, nearest first. `unread` says which brain could not be asked, and why. */
export type Found = { same: Recorded[]; alike: Recorded[]; vetoed: Recorded[]; unread?: string };

/** Where rulings are kept. Neither call fails for want of a brain: each says what it could not do. */
export type RulingBook = {
  find(task: string): Promise<Found>;
  /** `earlier` is the id of this very ruling, in the places that hold it already. */
  record(
    ruling: Details & { task: string; reasoning: string },
    options: { share: boolean; earlier: Partial<Record<Place, string>> },
  ): Promise<{ id?: string; note: string }>;
};

/** A veto is `standing` or `overridden`. Any other ruling is `current`, `blocked` by a veto, or `replaced` by a later one. */
export type State = 'standing' | 'overridden' | 'current' | 'blocked' | 'replaced';

export function stateOf(ruling: Recorded, all: Recorded[]): State {
  const onTask = all.filter(({ task_key }) => task_key === ruling.task_key);
  if (ruling.ruling === 'veto')
    return onTask.some(({ overrides }) => overrides?.includes(ruling.id)) ? 'overridden' : 'standing';
  if (ruling.blocked) return 'blocked';
  return onTask.some(({ date, blocked }) => date > ruling.date && !blocked) ? 'replaced' : 'current';
}

export const standingVetoes = ({ same }: Found): Recorded[] =>
  same.filter((ruling) => stateOf(ruling, same) === 'standing');

export type EarlierRuling = Pick<Recorded, 'id' | 'task' | 'ruling' | 'date' | 'kept_in' | 'override_reason'> & {
  same_task: boolean;
  state: State;
  conditions?: string[];
};

/** What a reply shows: vetoes that stand on this task or a like one, then the other rulings. `lifted` are overridden by this call. */
export function earlierRulings(found: Found, lifted: Recorded[] = []): EarlierRuling[] {
  const all = [...found.same, ...found.alike];
  const short = (text: string): string => textWithinBudget(text, SHOWN.text);
  const standing = all.filter((ruling) => stateOf(ruling, all) === 'standing');
  // A shared ruling is in both brains.
  const distinct = new Map([...standing, ...all].map((ruling) => [ruling.id, ruling]));
  const shown = [...distinct.values()].slice(0, SHOWN.count).map((earlier) => {
    const { id, task, ruling, date, kept_in, override_reason } = earlier;
    const conditions = withinBudget(
      earlier.conditions.map(({ text, met_at }) => `${short(text)}${met_at ? ' (met)' : ''}`),
      SHOWN.conditions,
    );
    return {
      ...{ id, task: short(task), ruling, date, kept_in },
      same_task: found.same.includes(earlier),
      state: lifted.includes(earlier) ? 'overridden' : stateOf(earlier, all),
      ...(conditions.length > 0 && { conditions }),
      ...(override_reason && { override_reason: short(override_reason) }),
    };
  });
  return withinBudget(shown, SHOWN.bytes);
}

/** A line for each veto that stands and is not among `shown`. One of them may be this task in words that no search would match. */
function otherVetoes({ alike, vetoed }: Found, shown: EarlierRuling[]): string[] {
  const all = [...vetoed, ...alike];
  const lines = all
    .filter((ruling) => stateOf(ruling, all) === 'standing' && !shown.some(({ id }) => id === ruling.id))
    .map(({ date, task }) => `${date.slice(0, 10)}: ${textWithinBudget(task.replace(/\s+/g, ' '), OTHER_VETOES.text)}`);
  return withinBudget([...new Set(lines)], OTHER_VETOES.bytes);
}

/** What a prompt says of the vetoes on other tasks that `rulingBlocks` lists. */
export function vetoAdvice(found: Found, shown: EarlierRuling[]): string | false {
  const advice = [
    shown.some(({ same_task, state }) => !same_task && state === 'standing') &&
      'A veto stands on a like task. Tell the user, and say how this task differs.',
    otherVetoes(found, shown).length > 0 &&
      'Read the "other vetoes that stand". Most are on other matters, and need no mention.',
  ].filter(Boolean);
  return advice.length > 0 && `${advice.join(' ')} ${SAME_PLAN}`;
}

/** For a prompt. They are stored text, so they go inside a fence. */
export function rulingBlocks(found: Found, rulings: EarlierRuling[]): Block[] {
  const lines = rulings.flatMap(({ date, ruling, state, same_task, task, conditions = [], override_reason }) => [
    `${date.slice(0, 10)}, ${ruling} (${state}), on ${same_task ? 'this task' : 'a like task'}: ${task}`,
    ...conditions.map((condition) => `  Condition: ${condition}`),
    ...(override_reason ? [`  It overrode a veto, because: ${override_reason}`] : []),
  ]);
  return Object.entries({ 'earlier rulings': lines, 'other vetoes that stand': otherVetoes(found, rulings) })
    .filter(([, lines]) => lines.length > 0)
    .map(([label, lines]) => ({ label, text: lines.join('\n'), whole: true }));
}
