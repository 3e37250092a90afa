import { expect } from 'vitest';
import { startRelay } from '../remote/relay.ts';
import {
  describeWindow,
  dialog,
  eventually,
  expectAccessible,
  joinTeam,
  press,
  see,
  skipFirstRun,
  test,
} from './support.ts';

describeWindow('private and queued notes', () => {
  test('a private note is stored and marked, and a refused one waits on Home with its text', async ({
    page,
    visit,
    app,
    team,
  }) => {
    const relay = await startRelay(team.url);
    await joinTeam(app, relay.url, await team.key('acme', 'write'));
    const chair = await team.connect('acme', 'write', 'chair');
    await chair.call('brain_remember', { content: 'Norvik pays in euros.' });
    async function add(content: string, choose: () => Promise<unknown>) {
      await visit('memory');
      await press(page, /^Add/);
      await dialog(page).getByLabel('What to remember').fill(content);
      await choose();
      await press(dialog(page), 'Remember');
    }

    await add('Norvik makes me nervous.', () =>
      dialog(page)
        .getByRole('checkbox', { name: /^Private/ })
        .check(),
    );
    await see(page, 'your team cannot see it');
    await press(page, 'Forget…');
    await see(dialog(page), 'This cannot be undone');
    expect(await dialog(page).innerText()).not.toContain('for everyone');
    await press(dialog(page), 'Cancel');
    await visit('memory?search=Norvik');
    await eventually(() => page.locator('li.memory').count()).toBe(2);
    expect(await page.locator('li.memory', { hasText: 'Private' }).allInnerTexts()).toEqual([
      expect.stringContaining('nervous'),
    ]);
    expect(relay.sent()).not.toContain('nervous');

    await add('We buy Norvik\nfor <b>4 million</b>.', async () => {
      await dialog(page).getByLabel('Domain').fill('board');
      relay.set('down');
    });
    await see(page, 'until your team’s server is back');
    await team.store.domains.restrict('acme', 'board', ['key:chair']);
    relay.set('up');
    await visit('home');
    await see(page, '1 note was refused');
    await press(page, 'Review the outbox…');
    await see(dialog(page), '<b>4 million</b>');
    await expectAccessible(page);
    await press(dialog(page), 'Keep private');
    await see(dialog(page), 'No note is waiting.');
    expect((await chair.call('brain_list', { domain: '*' })).total).toBe(1);
  });

  test('Home counts a private pair with the team’s, and each is settled where it is', async ({
    page,
    visit,
    app,
    local,
    team,
  }) => {
    const ben = await team.connect('acme', 'write', 'ben');
    for (const figure of [12, 14]) {
      await local('brain_remember', { content: `My Norvik offer is ${figure} thousand.` });
      await ben.call('brain_remember', { content: `The delivery fee is ${figure} dollars.` });
    }
    await joinTeam(app, team.url, await team.key('acme', 'write'));
    await skipFirstRun(app);
    await visit('home');
    await see(page, '2 pairs of notes');
    await press(page, 'Review');
    await see(page, 'Norvik');
    expect(await page.getByText('changes for everyone').count()).toBe(0);
    await page.keyboard.press('n');
    await see(page, 'changes for everyone');
    await page.keyboard.press('n');
    await see(page, 'Nothing to review');
  });
});
