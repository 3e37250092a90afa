import type { Signal } from './detector.ts';
import { type Block, fenced } from './fence.ts';
import { computeGate, type Gate, type GateStatus, type Output } from './gate.ts';
import type { Texts } from './language.ts';
import { type EarlierRuling, earlierRulings, type RulingBook, rulingBlocks, vetoAdvice } from './precedent.ts';
import { areasOf, CHECKLIST, paragraphs, roomBeside } from './prompts.ts';
import { bindToVetoes, type Override, recordRuling } from './recording.ts';
import { CHIEF_ROLE, GATE_ROLE, type Roster } from './roster.ts';

export type Synthesis = {
  status: GateStatus;
  gate_present: boolean;
  safe_to_close: boolean;
  conditions: string[];
  perimeter_signals: Signal[];
  earlier_rulings: EarlierRuling[];
  ruling_id?: string;
  /** Where the ruling was recorded, and what could not be recorded or looked up. */
  note?: string;
  shortened: string[];
  prompt: string;
};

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
  earlier_veto:
    `Compliance vetoed this same task before, and that veto stands whatever was ruled now. ${HOLD} Tell the user. ` +
    'Only if the user gives a reason why it no longer holds, call frame_team_synthesize again with overrides (the ' +
    "veto's id from earlier_rulings, and that reason) and with a new Compliance ruling that clears the task.",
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

type FindUnread = (texts: Texts) => Promise<Signal[]>;

export type Needs = { roster: Roster; findUnread: FindUnread; book: RulingBook };

type Request = {
  task: string;
  specialist_outputs: Output[];
  touches_perimeter?: boolean;
  share?: boolean;
  overrides?: Override;
};

async function gateOfThisCall(
  task: string,
  outputs: Output[],
  findUnread: FindUnread,
  touchesPerimeter?: boolean,
): Promise<Gate> {
  const gate = computeGate(task, outputs, touchesPerimeter);
  // Only this status rests on the detector's silence, so only it needs the languages.
  if (gate.status !== 'outside_perimeter') return gate;
  return computeGate(task, outputs, touchesPerimeter, await findUnread({ task, answers: outputs }));
}

export async function synthesize({ roster, findUnread, book }: Needs, request: Request): Promise<Synthesis> {
  const { task, touches_perimeter: touchesPerimeter, share = false, overrides } = request;
  const outputs = request.specialist_outputs.map((output) => ({ ...output, role: roster.find(output.role).role }));
  const found = await book.find(task);
  const { gate, lifted } = bindToVetoes(
    await gateOfThisCall(task, outputs, findUnread, touchesPerimeter),
    found,
    overrides,
  );
  const verdict = {
    status: gate.status,
    gate_present: gate.present,
    safe_to_close: gate.safeToClose,
    conditions: gate.conditions,
    perimeter_signals: gate.signals,
    earlier_rulings: earlierRulings(found, lifted),
  };
  const opening = paragraphs(roster.find(CHIEF_ROLE).text, '## The task and the answers');
  // The gate comes last, so that no output has the last word.
  const closing = paragraphs(
    `## The gate, computed in code\nStatus: ${gate.status}. ${gate.safeToClose ? 'Safe to close.' : 'NOT safe to close.'}`,
    INSTRUCTIONS[gate.status],
    lifted.length > 0 && 'This call overrode an earlier veto. Say so, and give the reason.',
    gate.safeToClose && vetoAdvice(found, verdict.earlier_rulings),
    gate.objectors.length > 0 && `Only Compliance rules, but report the objection of: ${gate.objectors.join(', ')}.`,
    gate.status === 'ruling_required' && whyRequired(gate, touchesPerimeter),
  );
  const blocks: Block[] = [
    { label: 'task', text: task },
    ...rulingBlocks(found, verdict.earlier_rulings),
    ...outputs.map(({ role, output }) => ({ label: `output of ${role}`, text: output, whole: role === GATE_ROLE })),
  ];
  if (gate.conditions.length > 0) {
    const text = gate.conditions.map((condition, index) => `${index + 1}. ${condition}`).join('\n');
    blocks.push({ label: 'binding conditions', text, whole: true });
  }
  const { text, shortened } = fenced(blocks, roomBeside(verdict, opening, closing));

  // Last, so that a call which fails has recorded nothing.
  const recorded =
    gate.ruling &&
    (await recordRuling(
      book,
      found,
      {
        task,
        reasoning: outputs.flatMap(({ role, output }) => (role === GATE_ROLE ? output : [])).join('\n\n'),
        ruling: gate.ruling,
        conditions: gate.conditions.map((text) => ({ text })),
        ...(gate.status === 'earlier_veto' && { blocked: true }),
        ...(lifted.length > 0 && { overrides: lifted.map(({ id }) => id), override_reason: overrides?.reason }),
      },
      share,
    ));
  const note = [found.unread, recorded?.note].filter(Boolean).join(' ');
  return {
    ...verdict,
    ...(recorded?.id && { ruling_id: recorded.id }),
    ...(note && { note }),
    shortened,
    prompt: paragraphs(opening, text, closing),
  };
}
