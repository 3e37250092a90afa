import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { commandPath } from '../support/commands.ts';
import {
  describeWindow,
  dialog,
  eventually,
  expectAccessible,
  gone,
  joinTeam,
  press,
  see,
  slowGateway,
  startTeam,
  test,
  writeFile,
} from './support.ts';

describeWindow('joining and leaving a team', () => {
  test('Cancel stops a join to a slow server, and the next note stays here', async ({
    page,
    visit,
    app,
    local,
    team,
  }) => {
    const gateway = await slowGateway(team.url, '/whoami');
    await visit('settings');
    await press(page, 'Join a team…');
    await page.getByLabel('Server address').fill(gateway.url);
    await page.getByLabel('Key').fill(await team.key('acme', 'write'));
    await press(page, 'Join');
    await gateway.holding;
    await dialog(page).getByRole('progressbar').waitFor();
    await press(dialog(page), 'Cancel');
    await gone(page, 'Server address');
    gateway.release();

    expect(app.jobs.progressOf('join')).toBeUndefined();
    expect(app.host.savedSettings.read().BRAIN_URL).toBeUndefined();
    await app.host.run('brain_remember', { content: 'Private.' }, app.host.origin('test'));
    expect((await local('brain_list')).total).toBe(1);
  });

  test('a key is gone after leaving or changing the server, and an empty key means signing in', async ({
    page,
    visit,
    app,
    folder,
  }) => {
    const [first, second] = [await startTeam(join(folder, 'first')), await startTeam(join(folder, 'second'))];
    const remote = await app.host.remote();
    const keyAt = async (BRAIN_URL: string) =>
      (await remote.status({ BRAIN_URL, brainUrlSaved: true }))?.method === 'key';
    await joinTeam(app, first.url, await first.key('acme', 'write'));
    await joinTeam(app, `${first.url}/`, await first.key('acme', 'write'));
    expect(await keyAt(first.url)).toBe(true);
    await joinTeam(app, second.url, await second.key('acme', 'write'));
    expect([await keyAt(first.url), await keyAt(second.url)]).toEqual([false, true]);

    await visit('settings');
    await press(page, 'Leave…');
    await see(dialog(page), 'Your key is removed');
    await press(page, 'Use this computer');
    await see(page, 'Private to you');
    expect(await keyAt(second.url)).toBe(false);

    await remote.saveKey({ BRAIN_URL: second.url, FRAME_TOKEN_STORE: 'file' }, await second.key('acme', 'write'));
    await press(page, 'Join a team…');
    await page.getByLabel('Server address').fill(second.url);
    await press(page, 'Join');
    await see(dialog(page), 'Sign in with Google');
  });

  test('a client with the server in an entry of its own is named on leaving, and can be switched', async ({
    page,
    visit,
    app,
    folder,
    team,
  }) => {
    const BRAIN_API_KEY = await team.key('acme', 'write');
    const entry = (env: object) => ({ command: process.execPath, args: [commandPath()], env });
    const file = writeFile(join(folder, '.cursor', 'mcp.json'), {
      mcpServers: {
        frame: entry({}),
        work: entry({ BRAIN_URL: team.url, BRAIN_API_KEY, BRAIN_DEFAULT_DOMAIN: 'ops' }),
      },
    });
    await joinTeam(app, team.url, BRAIN_API_KEY);
    app.host.activity.sawClient('cursor-vscode', team.url);
    await visit('settings');
    await press(page, 'Leave…');
    await see(dialog(page), `Cursor keeps using the team’s brain on ${team.label}`);
    await expectAccessible(page);
    await press(page, 'Use this computer');
    await see(page, 'Private to you');
    await press(page, 'Switch Cursor…');
    await see(dialog(page), 'BRAIN_URL');
    expect(await dialog(page).innerText()).not.toContain(BRAIN_API_KEY);
    await press(dialog(page), 'Switch');
    await see(dialog(page), 'Quit Cursor completely');
    await press(page, 'Done');
    await see(page, 'until it is restarted');
    app.host.activity.sawClient('cursor-vscode', '');
    await gone(page, 'keeps using');
    expect(JSON.parse(readFileSync(file, 'utf8')).mcpServers).toEqual({
      frame: entry({}),
      work: entry({ BRAIN_DEFAULT_DOMAIN: 'ops' }),
    });
  });

  test('a wrong, read-only or revoked key is explained in the window’s words', async ({ page, visit, team }) => {
    const key = await team.key('acme', 'read', 'laptop');
    await visit('settings');
    await press(page, 'Join a team…');
    await page.getByLabel('Server address').fill(team.url);
    await page.getByLabel('Key').fill(key.slice(0, -1));
    await press(page, 'Join');
    expect(await dialog(page).getByRole('alert').innerText()).toMatch(
      /does not know that key.\s+Check that the key is whole/,
    );
    await page.getByLabel('Key').fill(key);
    await press(page, 'Join');
    await see(dialog(page), 'the key “laptop”');
    await press(page, 'Done');

    await visit('memory');
    await press(page, 'Add memory');
    await page.getByLabel('What to remember').fill('Refused.');
    await press(page, 'Remember');
    await see(dialog(page), 'You can read your team’s brain, but not change it.');
    await team.store.keys.revoke(key);
    await press(page, 'Remember');
    await see(dialog(page), 'That key has been revoked.');
    await visit('settings');
    await press(page, 'Discard');
    await see(page, 'Key refused');
    await see(page, 'That key has been revoked. Ask whoever runs your team’s server for a new key.');
    expect(await page.locator('body').innerText()).not.toMatch(/BRAIN_API_KEY|expired|scope/);
    await expectAccessible(page);

    await visit('team');
    await see(page, 'Leave the team…');
    await press(page, 'Use a new invitation…');
    await page.getByLabel('Invitation').fill(`${team.url}/join/acme#${await team.key('acme', 'write', 'desktop')}`);
    await press(page, 'Join');
    await see(dialog(page), 'the key “desktop”');
  });

  test('a folder that a colleague shares is added only by taking it over', async ({
    page,
    visit,
    app,
    folder,
    connect,
  }) => {
    const team = await startTeam(folder);
    const path = dirname(writeFile(join(folder, 'Handbook', 'Fees.md'), 'A visit is 40.'));
    const key = await team.key('acme', 'write', 'Maria');
    const maria = await connect({ FRAME_HOME: join(folder, 'maria'), BRAIN_URL: team.url, BRAIN_API_KEY: key });
    await maria.call('brain_import', { path, share: true });
    await joinTeam(app, team.url, await team.key('acme', 'write'));
    await visit('sources');
    await page.getByLabel('Or name a folder').fill(path);
    await press(page, 'Add');
    await page.getByRole('radio', { name: 'My team' }).click();
    await press(page, 'Share with the team');
    await see(page, 'The team already has these files, from Maria,');
    await press(page, 'Take over');
    await see(page, 'Up to date');
    await see(page, '1 doc · synced');
    expect((await maria.call('brain_doc_list')).docs).toHaveLength(1);
  });

  test('a sign-in can be cancelled, gives its reason when refused, and says when nothing was revoked', async ({
    page,
    visit,
    app,
    team,
  }) => {
    await joinTeam(app, team.url);
    await visit('settings');
    await press(page, 'Sign in with Google');
    await see(page, 'Finish signing in');
    await press(page, 'Cancel');
    await see(page, 'Not signed in');
    await expect(team.oidc.completeSignIn(app.links[0]!, 'member@acme.test')).rejects.toThrow();
    expect(await page.locator('main').innerText()).not.toContain('cancelled');

    await press(page, 'Sign in with Google');
    await eventually(() => app.links).toHaveLength(2);
    await team.oidc.completeSignIn(app.links[1]!, 'someone@other.test');
    await see(page, 'someone@other.test is not an account of acme.test. Sign in again, and choose your work account.');

    await press(page, 'Sign in with Google');
    await eventually(() => app.links).toHaveLength(3);
    await team.oidc.completeSignIn(app.links[2]!, 'member@acme.test');
    await see(page, 'member@acme.test in acme');
    await team.oidc.close();
    await press(page, 'Sign out');
    await see(page, 'You are signed out here, but nothing was revoked');
  });
});
