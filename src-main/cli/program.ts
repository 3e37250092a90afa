import { Command, CommanderError } from 'commander';
import { fileLog, reportError } from '../base/log.ts';
import { VERSION } from '../base/version.ts';
import { addAuthCommands } from './commands/auth.ts';
import { addBrandCommands } from './commands/brand.ts';
import { addCallCommand } from './commands/call.ts';
import { addClientCommands } from './commands/clients.ts';
import { addDoctorCommand } from './commands/doctor.ts';
import { addPersonaCommands } from './commands/personas.ts';
import { addServerCommands } from './commands/server.ts';
import { addSourceCommands } from './commands/sources.ts';
import { addTransferCommands } from './commands/transfer.ts';
import { addUiCommand } from './commands/ui.ts';
import { EXIT_COULD_NOT_RUN, type Runtime } from './runtime.ts';

// Each of these imports its domain only when its command runs.
const commandGroups = [
  addClientCommands,
  addUiCommand,
  addCallCommand,
  addDoctorCommand,
  addTransferCommands,
  addSourceCommands,
  addBrandCommands,
  addPersonaCommands,
  addAuthCommands,
  addServerCommands,
];

export async function runProgram(args: string[], runtime: Runtime): Promise<void> {
  const program = new Command('frame-mcp')
    .description(
      "A team's memory, brand tools, virtual team and design documents. With no command, serves MCP on stdio.",
    )
    .version(VERSION)
    .showHelpAfterError('Run frame-mcp --help to see the commands.')
    .exitOverride();
  for (const addCommands of commandGroups) addCommands(program, runtime);
  // A reader such as `head` may stop early.
  process.stdout.on('error', () => {});
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (thrown) {
    process.exitCode = thrown instanceof CommanderError && thrown.exitCode === 0 ? 0 : EXIT_COULD_NOT_RUN;
    if (thrown instanceof CommanderError) return;
    const { code, message, fix } = reportError(thrown, fileLog(runtime.environment.home));
    console.error(`${message}\n${fix} (${code})`);
  }
}
