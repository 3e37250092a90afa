import { messageOf } from '../base/errors.ts';
import { enabledGroups } from '../base/settings.ts';
import type { Call } from '../base/tool.ts';
import type { Details, Found, Place, Recorded, RulingBook } from './precedent.ts';

type InBrain = Omit<Recorded, 'kept_in'>;

/** The rulings in the one brain that a call's settings name. */
export type BrainRulings = {
  find(input: { task: string }): Promise<{ task_key: string; rulings: InBrain[]; vetoed: InBrain[] }>;
  record(input: Details & { id?: string; task: string; reasoning: string }): Promise<{ id: string }>;
};

/** A server that does not answer must not hold up the gate for long. */
const TEAM_LOOKUP_MS = 5_000;

const NAMES: Record<Place, string> = { 'this computer': "this computer's brain", team: "the team's brain" };

/** A task may hold what no database can. */
const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\ufffd');

const latestFirst = (a: Recorded, b: Recorded): number => Date.parse(b.date) - Date.parse(a.date);

const switchedOff: RulingBook = {
  find: async () => ({
    same: [],
    alike: [],
    vetoed: [],
    unread: 'The brain is switched off, so no earlier ruling was looked up.',
  }),
  record: async () => ({ note: 'Nothing was recorded.' }),
};

/** The gate's rulings, in this computer's brain and in the caller's team's. */
export function rulingBook(call: Call, rulingsFor: (call: Call) => BrainRulings): RulingBook {
  const { settings } = call;
  if (!enabledGroups(settings).includes('brain')) return switchedOff;
  const places: Place[] = settings.BRAIN_URL ? ['this computer', 'team'] : ['this computer'];
  const brainIn = (place: Place, more?: Call['settings']): BrainRulings =>
    rulingsFor({ ...call, settings: { ...settings, ...more, ...(place !== 'team' && { BRAIN_URL: undefined }) } });
  let knownToTeam: string[] = [];

  /** The team is not told the id of a private veto, so a ruling that lifts one is kept here as well. */
  async function recordIn(place: Place, ruling: Parameters<BrainRulings['record']>[0]): Promise<string> {
    const overrides = place === 'team' ? ruling.overrides?.filter((id) => knownToTeam.includes(id)) : ruling.overrides;
    const { id } = await brainIn(place).record({ ...ruling, overrides });
    if (!ruling.id && overrides?.length !== ruling.overrides?.length)
      await recordIn('this computer', { ...ruling, id });
    return id;
  }

  return {
    async find(task): Promise<Found> {
      const found: Pick<Found, 'same' | 'alike'> = { same: [], alike: [] };
      const ranked: { ruling: Recorded; rank: number }[] = [];
      const unread: string[] = [];
      const BRAIN_TIMEOUT_MS = String(Math.min(Number(settings.BRAIN_TIMEOUT_MS) || Infinity, TEAM_LOOKUP_MS));
      for (const kept_in of places) {
        try {
          const brain = brainIn(kept_in, { BRAIN_TIMEOUT_MS });
          const { task_key, rulings, vetoed } = await brain.find({ task: storable(task) });
          if (kept_in === 'team') knownToTeam = rulings.map(({ id }) => id);
          for (const ruling of rulings)
            found[ruling.task_key === task_key ? 'same' : 'alike'].push({ ...ruling, kept_in });
          ranked.push(...vetoed.map((ruling, rank) => ({ ruling: { ...ruling, kept_in }, rank })));
        } catch (error) {
          unread.push(`No earlier ruling was looked up in ${NAMES[kept_in]}: ${messageOf(error)}`);
        }
      }
      return {
        same: found.same.sort(latestFirst),
        alike: found.alike.sort(latestFirst),
        // Two brains' ranks cannot be compared, so they take turns.
        vetoed: ranked.sort((a, b) => a.rank - b.rank).map(({ ruling }) => ruling),
        unread: unread.join(' ') || undefined,
      };
    },

    async record({ task, reasoning, conditions, override_reason, ...rest }, { share, earlier }) {
      const ruling = {
        ...rest,
        // A ruling that is shared later keeps its id, so that one override lifts both copies of a veto.
        id: earlier['this computer'],
        task: storable(task),
        reasoning: storable(reasoning),
        conditions: conditions.map(({ text }) => ({ text: storable(text) })),
        override_reason: override_reason && storable(override_reason),
      };
      const notes = share && !settings.BRAIN_URL ? ['There is no team to share with.'] : [];
      // A ruling that the team's brain did not take is kept here, so that a veto is not lost.
      for (const place of share || earlier.team ? places.toReversed() : places.slice(0, 1)) {
        try {
          const id = earlier[place] ?? (await recordIn(place, ruling));
          const unshared = !share && place !== places.at(-1) ? ' The team sees it only with share: true.' : '';
          return { id, note: [...notes, `The ruling is recorded in ${NAMES[place]}.${unshared}`].join(' ') };
        } catch (error) {
          notes.push(`Nothing was recorded in ${NAMES[place]}: ${messageOf(error)}`);
        }
      }
      return { note: notes.join(' ') };
    },
  };
}
