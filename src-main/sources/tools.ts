import * as z from 'zod';
import { withinBudget } from '../base/budget.ts';
import { AppError } from '../base/errors.ts';
import { resolveUserPath } from '../base/paths.ts';
import { toolsNeeding } from '../base/tool.ts';
import type { Library } from './sync/library.ts';
import { shortened } from './sync/report.ts';

const LIST_BUDGET = 7_000;

export type ImportNeeds = { library: Library; domainOf(named?: string): string };

export const importTools = [
  toolsNeeding<ImportNeeds>()({
    name: 'brain_import',
    description:
      'Bring a folder, file or zip into the brain as docs: Office, PDF, Markdown, or a Notion, Slack or chat export. ' +
      'Call it again to sync. Tell the user what was left out.',
    effect: 'write',
    openWorld: true,
    input: z.object({
      path: z.string().trim().min(1),
      domain: z.string().optional(),
      watch: z.boolean().optional().describe('Keep following changes to the files'),
      share: z.boolean().optional().describe("Needed with a team's brain: every member will see it. Ask first"),
    }),
    async run({ path, domain, watch, share }, { library, domainOf, signal, progress, ...caller }) {
      const server = caller.settings.BRAIN_URL || undefined;
      if (server && !share) {
        throw new AppError(
          'import.not-shared',
          "This client uses a team's brain, where every member could read these files. Nothing was imported.",
          'Ask the user whether the team may see them, and if so call again with share: true.',
        );
      }
      const wanted = { path: resolveUserPath(path, caller.cwd), domain: domainOf(domain), server, watch };
      const { source, report } = await library.add(wanted, caller, { signal, progress });
      const short = shortened(report, (items) => withinBudget(items, LIST_BUDGET));
      return {
        path: source.path,
        domain: source.domain,
        shared: server !== undefined,
        watched: source.watch,
        ...short,
      };
    },
  }),
];
