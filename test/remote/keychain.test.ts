import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';
import { connectStdio, runCommand, spawnCommand, startService } from '../support/commands.ts';
import { test as base } from '../support/fixtures.ts';
import { hasKeyring, startKeyring, withoutKeyring } from '../support/keyring.ts';
import { describeWith } from '../support/parts.ts';
import { ANA, fakeBrowser, filesHolding, signIn, startTeam } from './support.ts';

async function startDesk(folder: string, home: string) {
  const [team, keyring] = await Promise.all([startTeam(join(folder, 'server')), startKeyring()]);
  const browser = fakeBrowser(folder);
  const common = { HOME: folder, FRAME_HOME: home, BRAIN_URL: team.url, ...browser.env };
  const cutOff = { env: { ...common, ...withoutKeyring(folder) } };
  return { oidc: team.oidc, team, keyring, browser, desktop: { env: { ...common, ...keyring.env } }, cutOff };
}

const test = base.extend<{ desk: Awaited<ReturnType<typeof startDesk>> }>({
  desk: async ({ folder, home }, use) => use(await startDesk(folder, home)),
});

describeWith('gnome-keyring', hasKeyring, 'the keychain', () => {
  test('auth, whoami and signout keep the token in the keychain and nowhere else', async ({ desk, folder }) => {
    const { oidc, keyring, browser, desktop } = desk;
    const predecessor = join(folder, '.brain-mcp', 'tokens.json');
    mkdirSync(join(folder, '.brain-mcp'));
    writeFileSync(predecessor, '{"refresh_token":"of another client"}');
    expect(await runCommand(['whoami'], desktop)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('not signed'),
    });

    const auth = spawnCommand(['auth'], desktop);
    const ended = Promise.all([text(auth.stdout), once(auth, 'exit')]);
    const page = await oidc.completeSignIn(await browser.link(), ANA);

    expect(page.text).toContain('You are signed in');
    expect(await ended).toEqual([expect.stringContaining(ANA), [0, null]]);
    const who = JSON.parse((await runCommand(['whoami', '--json'], desktop)).stdout);
    expect(who).toMatchObject({ signed_in: true, account: ANA, kept_in: 'keychain' });
    expect(await keyring.secrets()).toEqual([expect.stringContaining(oidc.refreshTokens[0]!)]);
    expect(filesHolding(folder, oidc.refreshTokens[0]!)).toEqual([]);

    expect(await runCommand(['signout'], desktop)).toMatchObject({ code: 0, stdout: 'Signed out.\n' });
    expect([await keyring.secrets(), oidc.counts.revocations]).toEqual([[], 1]);
    expect(readFileSync(predecessor, 'utf8')).toContain('of another client');
  });

  test('signing out empties it even if the note in the data folder is damaged', async ({ desk, home }) => {
    const { oidc, keyring, desktop } = desk;
    const member = await connectStdio(desktop);
    await signIn(member, oidc);
    writeFileSync(filesHolding(join(home, 'credentials'), ANA)[0]!, '{');

    expect(await member.call('brain_signout')).toMatchObject({ signed_in: false, revoked: false });
    expect(await keyring.secrets()).toEqual([]);
  });

  test('locked is reported as locked, and an entry that the user deleted as signed out', async ({ desk }) => {
    const { oidc, keyring, desktop } = desk;
    await signIn(await connectStdio(desktop), oidc);
    await keyring.lock();
    const member = await connectStdio(desktop);

    for (const tool of ['brain_health', 'brain_whoami', 'brain_signout']) {
      expect((await member.fail(tool)).code).toBe('auth.keychain-locked');
    }
    await keyring.unlock();
    expect((await member.call('brain_whoami')).signed_in).toBe(true);
    await keyring.deleteAll();
    expect((await (await connectStdio(desktop)).fail('brain_health')).code).toBe('auth.sign-in-required');
  });

  test('a launcher that cannot reach it says to open the app, and then uses the app', async ({ desk }) => {
    const { oidc, desktop, cutOff } = desk;
    await signIn(await connectStdio(desktop), oidc);
    const member = await connectStdio(cutOff);

    expect(await member.fail('brain_whoami')).toMatchObject({
      code: 'auth.app-needed',
      fix: expect.stringMatching(/^Open/),
    });
    await startService(['ui'], desktop);
    expect(await member.call('brain_whoami')).toMatchObject({ signed_in: true, kept_in: 'keychain' });
  });

  test('with none, a sign-in lasts as long as the process, and says so', async ({ desk, folder }) => {
    const { oidc, cutOff } = desk;
    const member = await connectStdio(cutOff);

    const { url, message } = await member.call('brain_auth');

    expect(message).toMatch(/only until this program quits.*FRAME_TOKEN_STORE=file/);
    expect((await oidc.completeSignIn(url, ANA)).text).toContain('only until this program quits');
    expect(await member.call('brain_whoami')).toMatchObject({ signed_in: true, kept_in: 'memory' });
    expect(filesHolding(folder, oidc.refreshTokens[0]!)).toEqual([]);
    expect((await runCommand(['doctor'], cutOff)).stdout).toMatch(
      /sign-in required[\s\S]*warn +Secrets: kept only until/,
    );
    expect(await runCommand(['auth'], cutOff)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no-keychain'),
    });
    await runCommand(['signout'], cutOff);
    expect((await member.fail('brain_health')).code).toBe('auth.sign-in-required');
  });

  test('a saved key moves between the keychain and the file as the user chooses', async ({ desk, home }) => {
    const { team, keyring, desktop } = desk;
    const key = await team.key('acme', 'read');
    // The keychain's address is read once a process, so the window's calls run in one of their own.
    const inApp = (steps: string) => {
      const script = `
        const { readEnvironment } = await import('./src-main/base/environment.ts');
        const { Host } = await import('./src-main/host/host.ts');
        const { createRemoteBrains } = await import('./src-main/remote/remote-brains.ts');
        const remote = createRemoteBrains(new Host(readEnvironment(process.env, '/')));
        const settings = { BRAIN_URL: process.env.BRAIN_URL };
        ${steps}`;
      return promisify(execFile)(process.execPath, ['--import=tsx', '--input-type=module', '-e', script], {
        ...desktop,
        cwd: packagePath(),
      });
    };

    await inApp(
      `await remote.saveKey(settings, '${key}'); await remote.moveSecrets({ ...settings, FRAME_TOKEN_STORE: 'file' })`,
    );
    expect([await keyring.secrets(), filesHolding(home, key).length]).toEqual([[], 1]);
    await inApp('await remote.moveSecrets(settings)');
    expect([await keyring.secrets(), filesHolding(home, key)]).toEqual([[key], []]);
  });

  test('choosing the file takes the token out of the keychain at the next sign-in', async ({ desk, home }) => {
    const { oidc, keyring, desktop } = desk;
    await signIn(await connectStdio(desktop), oidc);

    await signIn(await connectStdio({ env: { ...desktop.env, FRAME_TOKEN_STORE: 'true' } }), oidc);

    expect(await keyring.secrets()).toEqual([]);
    expect(filesHolding(home, oidc.refreshTokens[1]!)).toHaveLength(1);
  });
});
