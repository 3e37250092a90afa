import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { trayMenu } from '../../src-main/panel/tray-menu.ts';
import { userIn } from '../panel/support.ts';
import { connectStdio } from '../support/commands.ts';
import { damageTable } from '../support/damage.ts';
import {
  choose,
  describeWindow,
  dialog,
  expectAccessible,
  gone,
  press,
  region,
  see,
  skipFirstRun,
  startTeam,
  test,
  writeFile,
} from './support.ts';

const DAMAGED = 'This computer’s brain is damaged';

/** The app turns away a launcher with other network settings, which then holds the files open itself. */
async function selfServing(folder: string) {
  const client = await connectStdio({ env: { ...userIn(folder), NO_PROXY: 'localhost' }, client: 'cursor' });
  expect(client.stderr()).toContain('served by this process');
  return client;
}

describeWindow('repairs in the window', () => {
  test('a damaged brain is restored under connected clients, once its date and the loss are shown', async ({
    page,
    visit,
    app,
    agent,
    folder,
    home,
  }) => {
    await skipFirstRun(app);
    const { backup } = await app.host.group('brain');
    const [claude, cursor] = [await agent(), await selfServing(folder)];
    await claude.call('brain_remember', { content: 'The lease ends in June.' });
    await backup.renewIfDue();
    await cursor.call('brain_remember', { content: 'Payouts run at nine.' });
    await claude.call('brain_doc_write', { path: 'plans', title: 'Spring plans', content: 'Move in April.' });
    damageTable(backup.brainPath, 'doc_revisions');
    expect((await cursor.fail('brain_doc_read', { path: 'plans' })).fix).toContain('Home page');

    await visit('diagnostics');
    await see(page, DAMAGED);
    expect(trayMenu(await app.status(), false).groups[0]).toMatchObject([{ label: 'Restore the brain…' }]);
    await visit('home');
    await press(page, 'Restore the brain…');
    const date = await page.evaluate(
      (at) => new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
      +backup.madeAt!,
    );
    await see(dialog(page), `made on ${date}, and holds 1 memory, 0 docs`);
    await see(dialog(page), 'You would lose 1 memory, 1 doc and 0 facts');
    expect(await dialog(page).getByRole('listitem').allInnerTexts()).toEqual(['Payouts run at nine.', 'Spring plans']);
    await expectAccessible(page);
    await press(dialog(page), 'Copy the whole list');
    await see(dialog(page), 'Copied');
    expect(await page.evaluate('navigator.clipboard.readText()')).toBe('Payouts run at nine.\n\nSpring plans');
    await press(dialog(page), 'Restore');
    await see(page, 'Restored.');
    await gone(page, DAMAGED);

    await cursor.call('brain_remember', { content: 'Stored afterwards.' });
    for (const client of [claude, cursor]) {
      const { memories } = await client.call('brain_list');
      expect(memories.map(({ content }) => content)).toEqual(['Stored afterwards.', 'The lease ends in June.']);
    }
    await visit('diagnostics');
    await press(region(page, 'Set aside by a repair'), 'Delete…');
    await press(dialog(page), 'Delete');
    await gone(page, 'Set aside by a repair');
    expect(readdirSync(home).filter((name) => name.includes('replaced'))).toEqual([]);
  });

  test('with no backup, the brain starts anew and the damaged file is kept', async ({
    page,
    visit,
    app,
    agent,
    home,
  }) => {
    await skipFirstRun(app);
    writeFile(join(home, 'brain.db'), 'Not a database. '.repeat(100));
    const claude = await agent();
    await visit('home');
    await press(page, 'Restore the brain…');
    await see(dialog(page), 'no sound backup');
    await press(dialog(page), 'Start anew');
    await gone(page, DAMAGED);
    await claude.call('brain_remember', { content: 'A fresh start.' });
    const kept = readdirSync(home).find((name) => /^brain\.replaced-\d+\.db$/.test(name))!;
    expect(readFileSync(join(home, kept), 'utf8')).toContain('Not a database.');
  });

  test('a damaged call log blanks no page, and a new one starts under connected clients', async ({
    page,
    visit,
    app,
    folder,
    home,
  }) => {
    await skipFirstRun(app);
    writeFile(join(folder, '.cursor', 'mcp.json'), {});
    const cursor = await selfServing(folder);
    await cursor.call('brain_list');
    await expect.poll(async () => (await app.host.activity.calls()).count(), { timeout: 10_000 }).toBe(1);
    damageTable(join(home, 'activity.db'), 'sightings');
    await visit('clients');
    await see(region(page, 'Cursor'), 'last seen is not known');
    await visit('diagnostics?tab=tools');
    await see(page, 'brain_remember');
    await choose(page, 'Calls');
    await press(page, 'Start a new list…');
    await press(dialog(page), 'Start a new list');
    await see(page, 'No calls yet');
    await cursor.call('brain_wake_up');
    await see(page, 'brain_wake_up');
  });

  test.for(['{"BRAIN_URL": ', '', '[]'])(
    'settings damaged to %j come back with their team, and no note strays meanwhile',
    async (text, { page, visit, app, agent, folder, home }) => {
      await skipFirstRun(app);
      const team = await startTeam(folder);
      const settings = { BRAIN_URL: team.url, FRAME_TOKEN_STORE: 'file', brainUrlSaved: true };
      await (await app.host.remote()).saveKey(settings, await team.key('acme', 'write'));
      await app.host.savedSettings.update({ BRAIN_URL: team.url });
      writeFileSync(join(home, 'settings.json'), text);
      const claude = await agent();
      expect((await claude.fail('brain_remember', { content: 'For the team.' })).fix).toContain('Home page');

      await visit('home');
      await press(page, 'Restore the settings…');
      await see(dialog(page), team.url);
      await choose(dialog(page), 'Start anew');
      await see(dialog(page), 'stay on this computer');
      await choose(dialog(page), 'Go back to the backup');
      await press(dialog(page), 'Restore');
      await gone(page, 'Your settings are damaged');
      expect((await claude.call('brain_whoami')).company).toBe('acme');
    },
  );
});
