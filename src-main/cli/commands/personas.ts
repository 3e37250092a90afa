import type { Command } from 'commander';
import { settingValue } from '../../base/environment.ts';
import { resolveUserPath } from '../../base/paths.ts';
import { mergeSettings, SavedSettings } from '../../base/settings.ts';
import { personasFolder } from '../../personas/location.ts';
import { EXIT_FINDINGS, type Runtime } from '../runtime.ts';

type Options = { dir?: string; source?: string };

const DIR = ['--dir <folder>', 'the personas folder (default: FRAME_PERSONAS_DIR, or the bundled one)'] as const;
const SOURCE = [
  '--source <checkout>',
  'a checkout whose personas/ is the original (default: FRAME_PERSONAS_SOURCE)',
] as const;

export function addPersonaCommands(program: Command, { environment, variables }: Runtime): void {
  const { home, cwd, settings } = environment;
  const reports = (): Promise<typeof import('../../personas/reports.ts')> => import('../../personas/reports.ts');
  const folderOf = ({ dir }: Options): string =>
    dir ? resolveUserPath(dir, cwd) : personasFolder(mergeSettings(new SavedSettings(home).read(), settings));
  const sourceOf = ({ source = settingValue(variables.FRAME_PERSONAS_SOURCE) }: Options): string | undefined =>
    source === undefined ? undefined : resolveUserPath(source, cwd);

  const personas = program.command('personas').description("check, pin and restore the virtual team's personas");
  personas
    .command('check')
    .description('exit 1 if a persona differs from the lock or from the source')
    .option(...DIR)
    .option(...SOURCE)
    .action(async (options: Options) => {
      const { clean, text } = await (await reports()).check(folderOf(options), sourceOf(options));
      console.log(text);
      if (!clean) process.exitCode = EXIT_FINDINGS;
    });
  personas
    .command('sync')
    .description('copy the personas from the source, if there is one, and pin them')
    .option(...DIR)
    .option(...SOURCE)
    .action(async (options: Options) =>
      console.log(await (await reports()).sync(folderOf(options), home, sourceOf(options))),
    );
  personas
    .command('restore')
    .description('put back the pinned text, keeping a copy of what it replaces')
    .argument('[file]', 'one persona file, such as head-of-compliance.md (default: all)')
    .option(...DIR)
    .action(async (file: string | undefined, options: Options) =>
      console.log(await (await reports()).restore(folderOf(options), home, file)),
    );
  personas
    .command('init')
    .description("start a team's own folder from the bundled personas")
    .argument('<folder>', 'a new or empty folder')
    .action(async (dir: string) => console.log(await (await reports()).init(folderOf({ dir }), home)));
}
