import { setImmediate as nextTurn } from 'node:timers/promises';
import { counted } from '../../base/counted.ts';
import { expectedError } from '../../base/errors.ts';
import { mergeAnswers } from '../../brain/both/answers.ts';
import { mergeBriefings } from '../../brain/both/briefings.ts';
import { joinedNotes, type Parts } from '../../brain/both/parts.ts';
import { mergeRecalled, mergeResults, offsetsIn } from '../../brain/both/results.ts';
import { isOutage } from '../../remote/outage.ts';
import type { Input } from './privacy.ts';

type Merge = (parts: Parts<never>, input: never) => object | Promise<object>;

/** Asks one place, from where `paging` says. One that holds nothing answers undefined, unless a reply is needed. */
type Ask = (paging: { cursor?: number }, evenIfEmpty?: boolean) => Promise<object | undefined>;

type Places = Record<'team' | 'own' | 'queued', Ask>;

/** The tools that draw on both brains. */
export const MERGES: Record<string, Merge> = {
  brain_recall: mergeRecalled,
  brain_doc_search: mergeResults,
  brain_ask: mergeAnswers,
  brain_wake_up: mergeBriefings,
};

/** One place's failure leaves the others' parts, and the reply says what is missing. */
export async function searchEverywhere(merge: Merge, input: Input, places: Places): Promise<object> {
  const paging = offsetsIn(input.cursor as number | undefined).map((cursor) =>
    input.cursor ? { cursor: cursor || undefined } : {},
  );
  const [team, own] = await Promise.allSettled([
    places.team(paging[0] ?? {}),
    // The request leaves first, so that the server works while this computer does.
    nextTurn().then(() => places.own(paging[1] ?? {})),
  ]);
  if (team.status === 'rejected' && !isOutage(team.reason)) throw team.reason;
  if (own.status === 'rejected' && (team.status === 'rejected' || !expectedError(own.reason))) throw own.reason;
  const [ofTeam, ofOwn] = [team, own].map((part) => (part.status === 'fulfilled' ? part.value : undefined));
  const missing = [
    team.status === 'rejected' &&
      `The team's part is missing, so this shows only what is on this computer. Tell the user so. ${team.reason.message}`,
    own.status === 'rejected' && `The private part is missing. ${expectedError(own.reason)?.message}`,
  ];
  const queued = await places.queued(paging[2] ?? {}, !ofTeam && !ofOwn);
  const parts = [ofTeam, ofOwn, queued] as Parts<never>;
  const reply = (ofTeam && !ofOwn && !queued && !input.cursor ? ofTeam : await merge(parts, input as never)) as {
    note?: string;
  };
  return {
    ...reply,
    ...(team.status === 'rejected' && { team_missing: true }),
    ...joinedNotes([...missing, reply.note]),
  };
}

/** A list is of one brain, so the team's says what the other holds. */
export const privateToo = (count: number): string | false =>
  count > 0 && `This computer has ${counted(count, 'private one')} too: pass private: true to list them.`;
