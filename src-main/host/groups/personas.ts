import { type Call, type Caller, type Check, provide } from '../../base/tool.ts';
import { Workers } from '../../base/worker.ts';
import type { LanguageJobs } from '../../personas/language.worker.ts';
import { personasFolder } from '../../personas/location.ts';
import type { RulingBook } from '../../personas/precedent.ts';
import type { Roster } from '../../personas/roster.ts';
import { Rosters } from '../../personas/rosters.ts';
import { rulingBook } from '../../personas/ruling-book.ts';
import { personaTools, teamPrompt } from '../../personas/tools.ts';
import type { Upkeep } from '../../personas/upkeep.ts';
import type { HostParts, ToolGroup } from '../group.ts';

export type PersonasGroup = ToolGroup & {
  /** The caller's personas folder, for the window: states, differences, restoring and pinning. */
  personas(caller: Caller): Promise<Upkeep>;
};

export function createGroup(parts: HostParts): PersonasGroup {
  const bookFor = (call: Call): RulingBook =>
    rulingBook(call, (inBrain) => ({
      async find({ task }) {
        const brain = parts.callWithin(inBrain);
        if (!inBrain.settings.BRAIN_URL) return brain('brain_ruling_find', { task });
        const { rulingsUntold } = await import('../../brain/both/rulings.ts');
        return rulingsUntold((page) => brain('brain_ruling_list', page), task);
      },
      record: (input) => parts.callWithin(inBrain)('brain_ruling_record', input),
    }));
  const rosters = new Rosters();
  const languages = new Workers<LanguageJobs>('language', 30_000);
  const rosterFor = ({ settings }: Caller): Promise<Roster> => rosters.of(personasFolder(settings));
  return {
    instructions:
      'For a decision that needs operations, engineering or compliance judgement, call frame_team_route and follow its directive: ' +
      'frame_team_persona for each owner, then frame_team_synthesize. You write the answers; the tools supply the prompts. ' +
      'A Compliance veto is binding, and a task is not settled while safe_to_close is false.',
    tools: provide(personaTools, async (call) => ({
      roster: await rosterFor(call),
      book: bookFor(call),
      findUnread: (texts) =>
        languages.lend({ long: false, signal: call.signal }, (worker) => worker.run('unreadIn', texts)),
    })),
    close: () => languages.release(),
    prompts: [teamPrompt(rosterFor, bookFor)],
    async checks(caller): Promise<Check[]> {
      const { personas } = await rosterFor(caller);
      return [
        { name: 'Personas', status: 'ok', detail: `${personas.length} pinned in ${personasFolder(caller.settings)}` },
      ];
    },
    async personas({ settings }): Promise<Upkeep> {
      const { Upkeep } = await import('../../personas/upkeep.ts');
      return new Upkeep(personasFolder(settings), parts.home);
    },
  };
}
