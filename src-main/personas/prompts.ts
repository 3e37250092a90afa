import { jsonBytes, REPLY_BUDGET } from '../base/budget.ts';
import { AREAS, detectSignals, type Signal } from './detector.ts';
import { fenced } from './fence.ts';
import {
  type EarlierRuling,
  earlierRulings,
  type Found,
  type RulingBook,
  rulingBlocks,
  standingVetoes,
  vetoAdvice,
} from './precedent.ts';
import { CHIEF_ROLE, GATE_ROLE, type Roster } from './roster.ts';
import { RULING_FORMAT } from './ruling.ts';

type Member = { role: string; title: string; summary: string };

export type Routing = {
  system_prompt: string;
  roster: Member[];
  gate_role: string;
  directive: string;
  perimeter_signals: Signal[];
  earlier_rulings: EarlierRuling[];
  note?: string;
};

export type Consultation = { role: string; prompt: string };

export const paragraphs = (...parts: (string | false)[]): string => parts.filter(Boolean).join('\n\n');

/** What is left of a reply beside the parts given. */
export const roomBeside = (...parts: unknown[]): number => REPLY_BUDGET - 2_000 - jsonBytes(parts);

export const areasOf = (signals: Signal[]): string => [...new Set(signals.map(({ area }) => area))].join(', ');

export const CHECKLIST = Object.entries(AREAS)
  .map(([area, covers]) => `- ${area}: ${covers}`)
  .join('\n');

function directiveFor(signals: Signal[]): string {
  return paragraphs(
    `## Directive
1. Act as the Chief of Staff. Recall from the brain first, if its tools are available.
2. Choose the owners from the roster, and write one line for each, with one sub-question:
   OWNER → <role>: <sub-question>
3. For each owner, call frame_team_persona with the role, the task and its sub-question, and answer in that lens.
   Consult ${GATE_ROLE} last, and tell it what the others propose.
4. Call frame_team_synthesize with the original task and every answer, unedited, and follow the prompt that it returns.`,
    `## The regulated perimeter\n${CHECKLIST}`,
    signals.length > 0
      ? `This task shows signs of: ${areasOf(signals)}. ${GATE_ROLE} must be an owner; the task cannot be closed without its ruling.`
      : 'The detector found no sign of these, but it misses things, so go through the list yourself. Pass ' +
          'touches_perimeter: false to frame_team_synthesize only if neither the task nor any answer touches any of ' +
          `them. If one does, if you are unsure, or if the task is not in English or French, make ${GATE_ROLE} an owner.`,
  );
}

function adviceOn(found: Found, earlier: EarlierRuling[]): string | false {
  const advice = paragraphs(
    earlier.length > 0 &&
      'They follow the task. Give them to each owner with its sub-question. An approval of a like task informs, and does not decide.',
    standingVetoes(found).length > 0 &&
      'Compliance has vetoed this very task, and the veto stands. Tell the user first, and ask what has changed since.',
    vetoAdvice(found, earlier),
  );
  return advice !== '' && `## Earlier rulings\n${advice}`;
}

export function route(roster: Roster, task: string, found: Found): Routing {
  const earlier = earlierRulings(found);
  const signals = detectSignals(task);
  const routing = {
    system_prompt: roster.find(CHIEF_ROLE).text,
    roster: roster.personas
      .filter(({ role }) => role !== CHIEF_ROLE)
      .map(({ role, title, summary }) => ({ role, title, summary })),
    gate_role: GATE_ROLE,
    directive: paragraphs(directiveFor(signals), adviceOn(found, earlier)),
    perimeter_signals: signals,
    earlier_rulings: earlier,
    ...(found.unread && { note: found.unread }),
  };
  const { text } = fenced([{ label: 'task', text: task }, ...rulingBlocks(found, earlier)], roomBeside(routing));
  return { ...routing, directive: paragraphs(routing.directive, '## The task', text) };
}

/** Compliance is given the earlier rulings here too, in case the caller did not pass them on. */
export async function consult(roster: Roster, name: string, task: string, book: RulingBook): Promise<Consultation> {
  const { role, title, text } = roster.find(name);
  const found = role === GATE_ROLE ? await book.find(task) : undefined;
  const rulings = found ? rulingBlocks(found, earlierRulings(found)) : [];
  const signals = role === GATE_ROLE ? detectSignals(task) : [];
  const opening = paragraphs(
    text,
    role === GATE_ROLE && RULING_FORMAT,
    signals.length > 0 && `The detector saw signs of: ${areasOf(signals)}. It misses things, so check every area.`,
    rulings.length > 0 &&
      'Earlier rulings follow the task. If a veto stands on this plan, in any words, name it, and veto again unless the user has said what changed.',
    `## The task\nAnswer it as the ${title}, in your answer shape.`,
  );
  return {
    role,
    prompt: paragraphs(opening, fenced([{ label: 'task', text: task }, ...rulings], roomBeside(opening)).text),
  };
}

/** The whole flow as one message, for a client's prompt menu. */
export function wholeFlow(roster: Roster, task: string, found: Found): string {
  const routing = route(roster, task, found);
  const members = routing.roster.map(({ role, summary }) => `- ${role}: ${summary}`).join('\n');
  return paragraphs(routing.system_prompt, `## Roster\n${members}`, routing.directive);
}
