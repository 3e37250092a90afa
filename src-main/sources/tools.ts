import * as z from 'zod';
import { withinBudget } from '../base/budget.ts';
import { resolveUserPath } from '../base/paths.ts';
import { toolsNeeding } from '../base/tool.ts';
import type { Library } from './sync/library.ts';
import { shortened } from './sync/report.ts';
import { addSource, refuseIfShared } from './sync/sharing.ts';

const LIST_BUDGET = 7_000;

const NOT_SHARED = 'Only this user can find these docs. If they want the whole team to, call again with share: true.';
const MOVED = "It was a private source. Its docs on this computer were erased, since the team's are the same.";
const PRIVATE_COPY =
  "The private source stays too, since it holds docs or history that the team's does not. Pass private: false to reach the team's doc at a path.";

export type ImportNeeds = { library: Library; domainOf(named?: string): string };

export const importTools = [
  toolsNeeding<ImportNeeds>()({
    name: 'brain_import',
    description:
      'Bring a folder, file or zip into the brain as docs: Office, PDF, Markdown, or a Notion, Slack or chat export. ' +
      'Call it again to sync. Tell the user what was left out.',
    // Sharing a private source erases its docs here, with any links that were made between them.
    effect: 'destroy',
    openWorld: true,
    input: z.object({
      path: z.string().trim().min(1),
      domain: z.string().optional(),
      watch: z.boolean().optional().describe('Keep following changes to the files'),
      share: z
        .boolean()
        .optional()
        .describe('On a team: true moves it to the team, for every member, so ask first. Else it is private'),
      take_over: z.boolean().optional().describe("Replace a colleague's sync of the same files"),
    }),
    async run({ path, domain, watch, share, take_over: takeOver }, { library, domainOf, signal, progress, ...caller }) {
      const team = caller.settings.BRAIN_URL || undefined;
      const server = share ? team : undefined;
      const wanted = { path: resolveUserPath(path, caller.cwd), domain: domainOf(domain), server, watch };
      if (team && share === undefined) await refuseIfShared(library, { ...wanted, server: team });
      const { source, report, privateCopy } = await addSource(library, wanted, caller, { signal, progress, takeOver });
      const afterSharing = privateCopy === undefined ? undefined : privateCopy ? PRIVATE_COPY : MOVED;
      const note = server ? afterSharing : team && NOT_SHARED;
      const short = shortened(report, (items) => withinBudget(items, LIST_BUDGET));
      return {
        path: source.path,
        domain: source.domain,
        shared: server !== undefined,
        watched: source.watch,
        ...short,
        ...(team && { kept_in: server ? 'team' : 'this computer' }),
        ...(note && { note }),
      };
    },
  }),
];
