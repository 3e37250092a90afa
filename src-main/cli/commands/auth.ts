import type { Command } from 'commander';
import { AppError } from '../../base/errors.ts';
import type { Host, Origin } from '../../host/host.ts';
import type { SignInReport } from '../../remote/tools.ts';
import { EXIT_FINDINGS, type Runtime, withHost } from '../runtime.ts';

type Options = { json?: boolean };

const nowhereToKeep = (): AppError =>
  new AppError(
    'auth.no-keychain',
    'No unlocked keychain can be reached, so a sign-in would last only as long as this command.',
    'Unlock the keychain, sign in from the app or with brain_auth, or set FRAME_TOKEN_STORE=file here and in your client.',
  );

/** Unlike the tool, the command waits: the browser has to return to this process. */
async function signIn(host: Host, origin: Origin): Promise<SignInReport> {
  const remote = await host.remote();
  const { settings } = host.caller(origin);
  if ((await remote.status(settings))?.method !== 'google') return host.callAs(origin)('brain_auth', {});
  // On a server with keys only, a keychain would not help, and beginning the sign-in says what would.
  const hasNoStore = (await remote.secretStorage(settings)).kept_in === 'memory';
  if (hasNoStore && (await remote.probe(settings.BRAIN_URL as string)).sign_in) throw nowhereToKeep();
  const { link, outcome } = await remote.beginSignIn(settings);
  console.error(`Finish signing in in your browser. If no page opened, open this link on this computer:\n${link}`);
  const failure = await outcome;
  if (failure) throw failure;
  const report = await host.callAs(origin)('brain_whoami', {});
  if (report.kept_in === 'memory') throw nowhereToKeep();
  return report;
}

export function addAuthCommands(program: Command, runtime: Runtime): void {
  const add = (name: string, description: string, run: typeof signIn): Command =>
    program
      .command(name)
      .description(description)
      .option('--json', 'print the result as JSON')
      .action(async ({ json }: Options) => {
        const report = await withHost(runtime, run);
        console.log(json ? JSON.stringify(report, null, 2) : report.message);
        if (name !== 'signout' && report.server && !report.signed_in) process.exitCode = EXIT_FINDINGS;
      });

  add('auth', "sign in to your team's brain with Google", signIn);
  add('whoami', 'show who is signed in', (host, origin) => host.callAs(origin)('brain_whoami', {}));
  add('signout', 'revoke and clear the sign-in', (host, origin) => host.callAs(origin)('brain_signout', {}));
}
