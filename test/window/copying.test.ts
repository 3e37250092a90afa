import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { serve } from '../server/support.ts';
import {
  describeWindow,
  dialog,
  eventually,
  expectAccessible,
  joinTeam,
  press,
  see,
  type Team,
  test,
} from './support.ts';

async function askToCopyAll(page: Page) {
  await page.getByLabel('Select all').click();
  await see(page, / selected$/);
  await press(page, 'Copy to team…');
}

const withTeam = test.extend<{ teammate: Awaited<ReturnType<Team['connect']>> }>({
  async teammate({ app, team }, use) {
    await joinTeam(app, team.url, await team.key('acme', 'write'));
    await use(await team.connect('acme', 'write', 'teammate'));
  },
});

describeWindow('copying to the team', () => {
  test('a server’s rate limit makes a copy wait, and Cancel ends the wait', async ({
    page,
    visit,
    app,
    folder,
    local,
  }) => {
    const server = await serve(join(folder, 'server'), { FRAME_RATE_LIMIT: '12' });
    await joinTeam(app, server.url, await server.key('acme', 'write'));
    for (let n = 0; n < 20; n++) await local('brain_remember', { content: `Note ${n}` });
    await visit('memory?brain=local');
    await askToCopyAll(page);
    await press(dialog(page), 'Copy');
    await eventually(() => server.logs.filter(({ status }) => status === 429).length).toBeGreaterThan(1);
    await press(dialog(page), 'Cancel');
    const { total } = await (await server.connect('acme', 'read')).call('brain_list');
    await see(dialog(page), `Stopped. Copied ${total} of 20 memories.`);
  });

  withTeam('Cancel stops a copy of 1,200 and says how many went', async ({ page, visit, teammate, local }) => {
    for (let n = 0; n < 1_200; n++) await local('brain_remember', { content: `Note ${n}` });
    await visit('memory?brain=local');
    await askToCopyAll(page);
    await press(dialog(page), 'Copy');
    await see(dialog(page), /Copied [1-9]\d* of 1,?200/);
    await press(dialog(page), 'Cancel');
    const said = await dialog(page)
      .getByText(/^Stopped\. Copied/)
      .innerText();
    await expectAccessible(page);
    const { total } = await teammate.call('brain_list');
    expect(said).toMatch(`Copied ${total} of`);
    expect(total).toBeLessThan(1_200);
  });

  withTeam(
    'only new notes count, the team’s pins stay, and identity goes only on request',
    async ({ page, visit, teammate, local }) => {
      await local('brain_remember', { content: 'I am Dana, and I run payments.', tier: 0 });
      await local('brain_remember', { content: 'Payouts run at nine.' });
      await local('brain_remember', { content: 'Never deploy on Fridays.', tier: 1 });
      await teammate.call('brain_remember', { content: 'Payouts run at nine.', tier: 1 });
      await visit('memory?brain=local');
      await askToCopyAll(page);
      await see(dialog(page), 'Also share 1 identity note');
      await press(dialog(page), 'Copy');
      await see(dialog(page), 'Copied 1 memory to your team');
      await see(dialog(page), 'Your team already had: 1');
      await see(dialog(page), 'because they say who you are: 1');
      const wakeUp = async () => (await teammate.call('brain_wake_up')).memories.map(({ content }: any) => content);
      expect(await wakeUp()).toEqual(['Never deploy on Fridays.', 'Payouts run at nine.']);

      await press(page, 'Done');
      await askToCopyAll(page);
      await page.getByLabel('Also share 1 identity note').check();
      await press(dialog(page), 'Copy');
      await see(dialog(page), 'Your team already had: 2');
      expect(await wakeUp()).toEqual([
        expect.stringContaining('Dana'),
        'Never deploy on Fridays.',
        'Payouts run at nine.',
      ]);
    },
  );

  withTeam(
    'facts and links go too, once, and a link to what stays is counted',
    async ({ page, visit, teammate, local }) => {
      const fact = { subject: 'Dana', predicate: 'runs', object: 'Payments', valid_from: '2024-03-01' };
      const notes = [
        { content: 'I am looking for another job.', tier: 0 },
        { content: 'Dana runs payments.', triples: [fact] },
        { content: 'Bo audits payments.', triples: [{ ...fact, subject: 'Bo', predicate: 'audits' }] },
      ];
      const ids = [];
      for (const note of notes) ids.push((await local('brain_remember', note)).id);
      for (const to_id of ids.slice(0, 2)) await local('brain_link', { from_id: ids[2], to_id, relation: 'related' });
      const { id } = await teammate.call('brain_remember', { content: 'Bo audits payments.' });
      await visit('memory?brain=local');

      for (const headline of ['Copied 1 memory', 'Copied 0 memories']) {
        await askToCopyAll(page);
        await press(dialog(page), 'Copy');
        await see(dialog(page), headline);
        await see(dialog(page), 'was not copied with them: 1');
        await press(page, 'Done');
        expect((await teammate.call('brain_kg_timeline', { entity: 'Payments' })).facts).toMatchObject([
          { subject: 'Dana', valid_from: expect.stringContaining('2024-03-01') },
          { subject: 'Bo', memory_id: id },
        ]);
        expect(await teammate.call('brain_traverse', { id })).toMatchObject({ total: 2, links: [{ from_id: id }] });
      }
    },
  );

  withTeam(
    'a correction replaces the team’s copy, unless a teammate corrected it first',
    async ({ page, visit, teammate, local }) => {
      const lease = await local('brain_remember', { content: 'We move out in June.' });
      const rent = await local('brain_remember', { content: 'The rent is 900.' });
      await visit('memory?brain=local');
      await askToCopyAll(page);
      await press(dialog(page), 'Copy');
      await see(page, 'Copied 2 memories');

      const [teamRent] = (await teammate.call('brain_recall', { query: 'rent' })).results;
      await teammate.call('brain_remember', { content: 'The rent is 950.', supersedes: teamRent.id });
      await local('brain_remember', { content: 'The rent is 990.', supersedes: rent.id });
      const draft = await local('brain_remember', { content: 'A draft that nobody should see.', supersedes: lease.id });
      await local('brain_remember', { content: 'Our lease ends during July.', supersedes: draft.id });
      await page.reload();
      await askToCopyAll(page);
      await press(dialog(page), 'Copy');
      await see(dialog(page), 'a teammate has corrected the same note in another way: 1');
      const { memories } = await teammate.call('brain_list');
      expect(memories.map(({ content, superseded }: any) => [content, superseded === true])).toEqual([
        ['Our lease ends during July.', false],
        ['The rent is 950.', false],
        ['The rent is 900.', true],
        ['We move out in June.', true],
      ]);
    },
  );
});
