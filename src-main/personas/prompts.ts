import { jsonBytes, REPLY_BUDGET } from '../base/budget.ts';
import { AREAS, detectSignals, type Signal } from './detector.ts';
import { type Block, fenced } from './fence.ts';
import { computeGate, type Gate, type GateStatus, type Output } from './gate.ts';
import type { Texts } from './language.ts';
import { CHIEF_ROLE, GATE_ROLE, type Roster } from './roster.ts';
import { RULING_FORMAT } from './ruling.ts';

type Member = { role: string; title: string; summary: string };

export type Routing = {
  system_prompt: string;
  roster: Member[];
  gate_role: string;
  directive: string;
  perimeter_signals: Signal[];
};

export type Consultation = { role: string; prompt: string };

export type Synthesis = {
  status: GateStatus;
  gate_present: boolean;
  safe_to_close: boolean;
  conditions: string[];
  perimeter_signals: Signal[];
  shortened: string[];
  prompt: string;
};

const paragraphs = (...parts: (string | false)[]): string => parts.filter(Boolean).join('\n\n');

/** What is left of a reply beside the parts given. */
const roomBeside = (...parts: unknown[]): number => REPLY_BUDGET - 2_000 - jsonBytes(parts);

const areasOf = (signals: Signal[]): string => [...new Set(signals.map(({ area }) => area))].join(', ');

const CHECKLIST = Object.entries(AREAS)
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

export function route(roster: Roster, task: string): Routing {
  const signals = detectSignals(task);
  const routing = {
    system_prompt: roster.find(CHIEF_ROLE).text,
    roster: roster.personas
      .filter(({ role }) => role !== CHIEF_ROLE)
      .map(({ role, title, summary }) => ({ role, title, summary })),
    gate_role: GATE_ROLE,
    directive: directiveFor(signals),
    perimeter_signals: signals,
  };
  const { text } = fenced([{ label: 'task', text: task }], roomBeside(routing));
  return { ...routing, directive: paragraphs(routing.directive, '## The task', text) };
}

export function consult(roster: Roster, name: string, task: string): Consultation {
  const { role, title, text } = roster.find(name);
  const signals = role === GATE_ROLE ? detectSignals(task) : [];
  const opening = paragraphs(
    text,
    role === GATE_ROLE && RULING_FORMAT,
    signals.length > 0 && `The detector saw signs of: ${areasOf(signals)}. It misses things, so check every area.`,
    `## The task\nAnswer it as the ${title}, in your answer shape.`,
  );
  return { role, prompt: paragraphs(opening, fenced([{ label: 'task', text: task }], roomBeside(opening)).text) };
}

/** The whole flow as one message, for a client's prompt menu. */
export function wholeFlow(roster: Roster, task: string): string {
  const routing = route(roster, task);
  const members = routing.roster.map(({ role, summary }) => `- ${role}: ${summary}`).join('\n');
  return paragraphs(routing.system_prompt, `## Roster\n${members}`, routing.directive);
}

const RECOMMEND = 'Write one recommendation in your answer shape.';
const HOLD = 'Do not recommend going ahead, and do not present the matter as settled.';
const ASK_AGAIN = `Call frame_team_persona for ${GATE_ROLE}, answer in that lens, then call frame_team_synthesize again`;

const INSTRUCTIONS: Record<GateStatus, string> = {
  approved: `Compliance approved the task as it was described to them; anything beyond that needs a new ruling. ${RECOMMEND}`,
  conditions:
    'Compliance set conditions. They are binding: every condition in its output applies, whether or not it is ' +
    'also listed under "binding conditions". Repeat each word for word, with an owner, and do not soften, ' +
    `trade or postpone any. ${RECOMMEND}`,
  vetoed:
    'Compliance vetoed this. The veto is binding, and no other opinion offsets it. Do not recommend the plan ' +
    'or any part or pilot of it. State the veto and its reason, then give only alternatives that reach the ' +
    'goal another way. Each alternative needs a ruling of its own.',
  ruling_unclear:
    `Compliance gave no clear ruling, and that is not an approval. ${HOLD} ${ASK_AGAIN} with that answer in ` +
    'place of the unclear one. It must end with a ruling line that holds nothing else.',
  ruling_required: `There is no Compliance ruling. ${HOLD} ${ASK_AGAIN} with that answer added.`,
  outside_perimeter:
    'The caller declared this task outside the regulated perimeter, and the detector found nothing. Say that ' +
    `Compliance was not consulted. ${RECOMMEND}`,
};

function whyRequired({ signals, objectors }: Gate, touchesPerimeter?: boolean): string | false {
  if (signals.length > 0) return `A ruling is needed whatever was declared, because of signs of: ${areasOf(signals)}.`;
  if (objectors.length > 0 || touchesPerimeter) return false;
  return `Only if the task and the answers touch none of these may you call again with touches_perimeter: false instead.\n${CHECKLIST}`;
}

export type FindUnread = (texts: Texts) => Promise<Signal[]>;

export async function synthesize(
  roster: Roster,
  findUnread: FindUnread,
  task: string,
  given: Output[],
  touchesPerimeter?: boolean,
): Promise<Synthesis> {
  const outputs = given.map((output) => ({ ...output, role: roster.find(output.role).role }));
  let gate = computeGate(task, outputs, touchesPerimeter);
  // Only this status rests on the detector's silence, so only it needs the languages.
  if (gate.status === 'outside_perimeter') {
    gate = computeGate(task, outputs, touchesPerimeter, await findUnread({ task, answers: outputs }));
  }
  const verdict = {
    status: gate.status,
    gate_present: gate.present,
    safe_to_close: gate.safeToClose,
    conditions: gate.conditions,
    perimeter_signals: gate.signals,
  };
  const opening = paragraphs(roster.find(CHIEF_ROLE).text, '## The task and the answers');
  // The gate comes last, so that no output has the last word.
  const closing = paragraphs(
    `## The gate, computed in code\nStatus: ${gate.status}. ${gate.safeToClose ? 'Safe to close.' : 'NOT safe to close.'}`,
    INSTRUCTIONS[gate.status],
    gate.objectors.length > 0 && `Only Compliance rules, but report the objection of: ${gate.objectors.join(', ')}.`,
    gate.status === 'ruling_required' && whyRequired(gate, touchesPerimeter),
  );
  const blocks: Block[] = [
    { label: 'task', text: task },
    ...outputs.map(({ role, output }) => ({ label: `output of ${role}`, text: output, whole: role === GATE_ROLE })),
  ];
  if (gate.conditions.length > 0) {
    const text = gate.conditions.map((condition, index) => `${index + 1}. ${condition}`).join('\n');
    blocks.push({ label: 'binding conditions', text, whole: true });
  }
  const { text, shortened } = fenced(blocks, roomBeside(verdict, opening, closing));
  return { ...verdict, shortened, prompt: paragraphs(opening, text, closing) };
}
