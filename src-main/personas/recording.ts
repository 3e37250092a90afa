// How a veto from an earlier chat binds the gate, and how the gate's own ruling is kept for later ones.
import { AppError } from '../base/errors.ts';
import type { Gate } from './gate.ts';
import { type Details, type Found, type Recorded, type RulingBook, standingVetoes } from './precedent.ts';

export type Override = { id: string; reason: string };

/** The gate once earlier vetoes count, and the vetoes that this call lifts. Only a new ruling that clears the task can lift one. */
export function bindToVetoes(gate: Gate, found: Found, override?: Override): { gate: Gate; lifted: Recorded[] } {
  const standing = standingVetoes(found);
  const isNamed = ({ id, ruling }: Recorded): boolean => ruling === 'veto' && id === override?.id.trim().toLowerCase();
  if (override && !found.same.some(isNamed) && !found.unread) {
    const ids = standing.map(({ id }) => id).join(', ');
    throw new AppError(
      'ruling.not-found',
      'overrides names no veto on this task. Nothing was recorded.',
      ids ? `The veto that stands is ${ids}.` : 'No veto stands on it, so call again without overrides.',
    );
  }
  if (standing.length === 0 || gate.status === 'vetoed') return { gate, lifted: [] };
  // A call that names a veto lifted long ago has not seen the one that stands.
  if (standing.some(isNamed) && gate.present && gate.safeToClose) return { gate, lifted: standing };
  return { gate: { ...gate, status: 'earlier_veto', safeToClose: false }, lifted: [] };
}

const essence = ({ ruling, conditions, blocked = false }: Details): string =>
  JSON.stringify([ruling, blocked, conditions.map(({ text }) => text)]);

/** Records what Compliance ruled. A call that repeats the task's latest ruling adds nothing. */
export function recordRuling(
  book: RulingBook,
  found: Found,
  details: Details & { task: string; reasoning: string },
  share: boolean,
): ReturnType<RulingBook['record']> {
  const differs = found.same.findIndex((earlier) => essence(earlier) !== essence(details));
  const repeats = details.overrides ? [] : found.same.slice(0, differs === -1 ? undefined : differs);
  const earlier = Object.fromEntries(repeats.map(({ kept_in, id }) => [kept_in, id]));
  // Sharing an override that this computer holds must lift the veto for the team too.
  const { overrides, override_reason } = repeats.find(({ overrides }) => overrides) ?? details;
  return book.record({ ...details, overrides, override_reason }, { share, earlier });
}
