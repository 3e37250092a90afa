import { detectSignals, type Signal } from './detector.ts';
import { GATE_ROLE } from './roster.ts';
import { type Reading, type Ruling, readRuling, strictest } from './ruling.ts';

/** `role` is a role of the roster, already resolved. */
export type Output = { role: string; output: string; ruling?: Ruling };

export type GateStatus =
  'approved' | 'conditions' | 'vetoed' | 'earlier_veto' | 'ruling_unclear' | 'ruling_required' | 'outside_perimeter';

export type Gate = {
  status: GateStatus;
  present: boolean;
  /** What Compliance ruled in this call, if that was clear. */
  ruling?: Ruling;
  safeToClose: boolean;
  conditions: string[];
  signals: Signal[];
  /** Other roles that gave a veto or conditions. They cannot rule, but they call for a ruling. */
  objectors: string[];
};

const STATUS_OF: Record<Reading, GateStatus> = {
  approve: 'approved',
  conditions: 'conditions',
  veto: 'vetoed',
  unclear: 'ruling_unclear',
};

const CLOSABLE: GateStatus[] = ['approved', 'conditions', 'outside_perimeter'];

function objects({ output, ruling }: Output): boolean {
  const reading = /ruling|v[eé]to/i.test(output) ? readRuling(output, ruling).reading : undefined;
  return [ruling, reading].some((said) => said === 'veto' || said === 'conditions');
}

/** `unread` names the texts whose language the detector does not know. */
export function computeGate(task: string, outputs: Output[], touchesPerimeter?: boolean, unread: Signal[] = []): Gate {
  const others = outputs.filter(({ role }) => role !== GATE_ROLE);
  const rulings = outputs
    .filter(({ role }) => role === GATE_ROLE)
    .map(({ output, ruling }) => readRuling(output, ruling));
  const signals = [...detectSignals(task, others), ...unread];
  const objectors = [...new Set(others.filter(objects).map(({ role }) => role))];

  const present = rulings.length > 0;
  const outside = touchesPerimeter === false && signals.length === 0 && objectors.length === 0;
  const unruled = outside ? 'outside_perimeter' : 'ruling_required';
  const reading = strictest(rulings.map(({ reading }) => reading));
  const status = present ? STATUS_OF[reading] : unruled;
  const ruling = reading === 'unclear' ? undefined : reading;
  const conditions = status === 'conditions' ? [...new Set(rulings.flatMap((ruling) => ruling.conditions))] : [];
  return { status, present, ruling, safeToClose: CLOSABLE.includes(status), conditions, signals, objectors };
}
