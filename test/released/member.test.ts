import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { signIn, startTeam } from '../remote/support.ts';
import { commandPath, connectStdio, runCommand, startService } from '../support/commands.ts';
import { test as base } from '../support/fixtures.ts';
import { writeMemberFiles } from './member-files.ts';

const fixtures = join(import.meta.dirname, 'fixtures');

for (const version of readdirSync(fixtures)) {
  const test = base.extend<{ member: { env: Record<string, string>; server: string } }>({
    async member({ folder: root, connect }, use) {
      const team = await startTeam(join(root, 'server'));
      await signIn(await connect(team.env, { openUrl: async () => {} }), team.oidc, 'member@acme.test');
      const create = ['keys', 'create', '--company', 'acme', '--scope', 'read', '--name', 'kiosk'];
      const key = (await runCommand(create, { env: { FRAME_HOME: join(root, 'server') } })).stdout.trim();
      const session = await team.oidc.sessionAt(team.url, 'member@acme.test');
      const folder = join(root, 'member');
      mkdirSync(folder);
      writeMemberFiles(JSON.parse(readFileSync(join(fixtures, version, 'member.json'), 'utf8')), {
        ...{ folder, cwd: folder, node: process.execPath, launcher: commandPath() },
        ...{ server: team.url, issuer: team.oidc.issuer, key, session, refreshToken: team.oidc.refreshTokens[0] },
      });
      await use({ env: { HOME: folder, PATH: '' }, server: team.url });
    },
  });

  test(`every design edit made with ${version} can be undone`, async ({ member: { env } }) => {
    const { call } = await connectStdio({ env });
    const path = join(env.HOME, 'plan.brings.json');
    const saved = () => JSON.parse(readFileSync(path, 'utf8'));

    await call('brings_undo', { path, expectedRevision: 6, steps: 2 });
    expect(saved()).toMatchObject({ pages: [{ name: 'Page 1' }], nodes: [{ name: 'Renamed' }] });
    await call('brings_undo', { path, expectedRevision: 7 });
    expect(saved().nodes).toMatchObject([{ name: 'Card' }]);
    await call('brings_undo', { path, expectedRevision: 8 });
    expect(saved().nodes).toEqual([]);
  });

  test(`the window opens with the drafts and choices of ${version}`, async ({ member: { env } }) => {
    const { url } = await startService(['ui'], { env });
    const get = async (route: string) => (await fetch(`${url}api/${route}`)).json();

    expect(await get('window')).toMatchObject({ theme: 'dark', setUp: true });
    expect(await get('brand/desk')).toMatchObject({
      open: { draft: { title: 'Lease — café', markdown: 'It ends in **March**.', recipient: 'Engineering' } },
      waiting: { title: 'From a client' },
    });
  });

  test(`a client switched off with ${version} comes back with its settings`, async ({ member: { env } }) => {
    expect((await runCommand(['connect', 'cursor'], { env })).code).toBe(0);

    const { mcpServers } = JSON.parse(readFileSync(join(env.HOME, '.cursor', 'mcp.json'), 'utf8'));
    expect(mcpServers.frame.env).toMatchObject({ BRAIN_DEFAULT_DOMAIN: 'sales' });
  });

  test(`the key and the sign-in saved by ${version} are still there`, async ({ member: { env, server } }) => {
    const whoami = async (settings = {}) => (await connectStdio({ env: { ...env, ...settings } })).call('brain_whoami');
    // A sign-in of 0.1.0 is bound to no server, so it must be made again.
    const state =
      version === '0.1.0' ? { message: expect.stringMatching(/earlier version.*brain_auth/) } : { signed_in: true };

    expect(await whoami()).toMatchObject({ signed_in: true, account: 'key:kiosk' });
    expect(await whoami({ BRAIN_URL: server })).toMatchObject({ account: 'member@acme.test', ...state });
  });
}
