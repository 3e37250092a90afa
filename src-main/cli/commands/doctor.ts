import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import type { Check } from '../../base/tool.ts';
import type { Host, Origin } from '../../host/host.ts';
import { connectToApp } from '../../launcher/app-connection.ts';
import { EXIT_FINDINGS, type Runtime, withHost } from '../runtime.ts';

type Options = { restore?: boolean; startAnew?: boolean };

async function appCheck({ environment }: Runtime): Promise<Check> {
  const app = await connectToApp(environment);
  app?.stream.destroy();
  const alone = 'not running, or running another version or proxy; each client serves itself';
  return { name: 'App', status: 'ok', detail: app ? 'running; clients share it' : alone };
}

async function allChecks(runtime: Runtime, host: Host, origin: Origin): Promise<Check[]> {
  const { attemptChecks, runChecks } = await import('../../host/checks.ts');
  const { createClients, clientChecks } = await import('../../host/clients.ts');
  // Reading the whole file is too slow for the window, which checks often.
  const pages = await attemptChecks(host, 'Brain file', async () => {
    const { backup } = await host.group('brain');
    if (!existsSync(backup.brainPath)) return [];
    await backup.verifyBrain();
    return [{ name: 'Brain file', status: 'ok', detail: 'every page is sound' }];
  });
  const clients = await clientChecks(createClients(runtime.environment, runtime.variables));
  return [...(await runChecks(host, origin)), ...pages, await appCheck(runtime), ...clients];
}

async function repair(host: Host, { restore, startAnew }: Options): Promise<void> {
  if (!restore && !startAnew) return;
  const { backup } = await host.group('brain');
  const restored = restore ? await backup.restore() : undefined;
  const kept = restored ? [restored.keptAs ?? []].flat() : await backup.startAnew();
  console.log(
    restored ? `The brain is back to its backup of ${restored.madeAt.toISOString()}.` : 'The brain is empty.',
  );
  for (const path of kept)
    console.log(`Kept as ${path}. Forgetting does not reach that file, so delete it when you can.`);
}

export function addDoctorCommand(program: Command, runtime: Runtime): void {
  program
    .command('doctor')
    .description('check that everything works, and say how to fix what does not')
    .option('--restore', 'first put the daily backup in place of the local brain')
    .addOption(new Option('--start-anew', 'first set the local brain and its backup aside').conflicts('restore'))
    .action(async (options: Options) => {
      const checks = await withHost(runtime, async (host, origin) => {
        await repair(host, options);
        return allChecks(runtime, host, origin);
      });
      for (const { name, status, detail, fix } of checks) {
        console.log(`${status.padEnd(4)}  ${name}: ${detail}${fix ? `\n      ${fix}` : ''}`);
      }
      if (checks.some(({ status }) => status === 'fail')) process.exitCode = EXIT_FINDINGS;
    });
}
