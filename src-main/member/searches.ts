import { setImmediate as nextTurn } from 'node:timers/promises';
import { AppError, expectedError } from '../base/errors.ts';
import { mergeAnswers } from '../brain/both/answers.ts';
import { mergeBriefings } from '../brain/both/briefings.ts';
import { cursorsIn, mergeCommitments } from '../brain/both/commitments.ts';
import { joinedNotes, type Parts } from '../brain/both/parts.ts';
import { mergeRecalled, mergeResults, offsetsIn } from '../brain/both/results.ts';
import { mergeReviews } from '../brain/both/reviews.ts';
import { mergedNote } from '../brain/tools/elsewhere.ts';
import { isOutage } from '../remote/outage.ts';
import type { Input } from './privacy.ts';

type Cursor = string | number | undefined;

/** `cursors` gives each part its own place to go on from. */
export type Search = {
  merge(parts: Parts<never>, input: never): object | Promise<object>;
  cursors?(cursor: never): Cursor[];
};

/** Asks one place. One that holds nothing answers undefined, unless it is the only one left to give a reply its form. */
type Ask = (cursor: Cursor, evenIfEmpty?: boolean) => Promise<object | undefined>;

const SEARCHES: Record<string, Search> = {
  brain_recall: { merge: mergeRecalled, cursors: offsetsIn },
  brain_doc_search: { merge: mergeResults, cursors: offsetsIn },
  brain_ask: { merge: mergeAnswers },
  brain_wake_up: { merge: mergeBriefings },
  brain_review_list: { merge: mergeReviews },
};

const COMMITMENTS: Search = { merge: mergeCommitments, cursors: cursorsIn };

/** Undefined unless the call draws on both brains. */
export function searchFor(tool: string, input: Input): Search | undefined {
  if (input.private !== undefined) return undefined;
  return tool === 'brain_list' && input.due_before && !input.id && !input.fact_id ? COMMITMENTS : SEARCHES[tool];
}

/** Someone whom the team has shut out still has their own notes. */
function pointingHere(error: unknown): unknown {
  if (!(error instanceof AppError && /^(auth|access|credential)\./.test(error.code))) return error;
  const fix = `${error.fix} Without the team, brain_recall with private: true still searches this computer.`;
  return new AppError(error.code, error.message, fix);
}

/** One place's failure leaves the others' parts, and the reply says what is missing. */
export async function searchEverywhere(
  { merge, cursors }: Search,
  input: Input,
  places: Record<'team' | 'own' | 'queued', Ask>,
): Promise<object> {
  const from = cursors?.(input.cursor as never).map((cursor) => cursor || undefined) ?? [];
  // The request leaves first, so that the server works while this computer does.
  const [team, own] = await Promise.allSettled([places.team(from[0]), nextTurn().then(() => places.own(from[1]))]);
  if (team.status === 'rejected' && !isOutage(team.reason))
    throw own.status === 'fulfilled' && own.value ? pointingHere(team.reason) : team.reason;
  if (own.status === 'rejected' && (team.status === 'rejected' || !expectedError(own.reason))) throw own.reason;
  const [ofTeam, ofOwn] = [team, own].map((part) => (part.status === 'fulfilled' ? part.value : undefined));
  const parts = [ofTeam, ofOwn, await places.queued(from[2], !ofTeam && !ofOwn)] as Parts<never>;
  const merged: { note?: string } = ofTeam && !ofOwn && !parts[2] ? ofTeam : await merge(parts, input as never);
  const { note: _, ...reply } = merged;
  return {
    ...reply,
    ...(team.status === 'rejected' && { team_missing: true }),
    ...joinedNotes([
      team.status === 'rejected' &&
        `The team's part is missing, so this shows only what is on this computer. Tell the user so. ${team.reason.message}`,
      own.status === 'rejected' && `The private part is missing. ${expectedError(own.reason)?.message}`,
      mergedNote(merged),
    ]),
  };
}
