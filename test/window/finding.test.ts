import { expect } from 'vitest';
import { describeWindow, dialog, eventually, expectAccessible, gone, press, region, see, test } from './support.ts';

describeWindow('finding things on the Memory page', () => {
  test('a filter applies in the search, and a search with more hits offers them', async ({ page, visit, app }) => {
    const store = (client: string, content: string) =>
      app.host.run('brain_remember', { content }, app.host.origin(client));
    await store('quiet', 'After a long talk about many other things, somebody mentioned an invoice from the plumber.');
    for (let n = 0; n < 120; n++) await store('busy', `Invoice ${n}`);
    app.host.activity.sawClient('quiet', '');
    await visit('memory?search=invoice');
    await see(page, 'the best 50 memories');
    await page.getByLabel('Select all').click();
    await see(page, '50 of the best 50 memories selected');
    await page.getByLabel('Select all').click();
    await press(page, 'Show more');
    await see(page, 'the best 100 memories');
    await press(page, 'Show more');
    await see(page, /^121 memories/);

    await page.getByLabel('Client', { exact: true }).selectOption('quiet');
    await page.getByLabel('Date', { exact: true }).selectOption('Today');
    await see(page, /^1 memory/);
    await see(page, 'from the plumber');
  });

  test('one search finds memories and docs, and Back returns to it', async ({ page, visit, local }) => {
    await local('brain_remember', { content: 'Parking permits come from Dana.' });
    await local('brain_doc_write', { path: 'a.first', content: 'Something else.' });
    const content =
      '# Handbook\n\n## Lunch\n\nLunch is at noon.\n\n## Getting here\n\nParking permits cost 40 a month.\n';
    await local('brain_doc_write', { path: 'office.handbook', title: 'Handbook', content });
    await visit('memory');
    await page.getByRole('searchbox').fill('parking permits');
    await see(page, 'come from Dana');
    await see(page, 'cost 40 a month');
    await expectAccessible(page);
    await page.getByRole('link', { name: /Handbook/ }).click();
    await see(region(page, 'Doc'), 'Lunch is at noon.');
    await page.goBack();
    await see(page, 'come from Dana');
    expect(await page.getByRole('searchbox').inputValue()).toBe('parking permits');
  });

  test('Recently recalled shows recalls from docs and empty ones, however many calls came after', async ({
    page,
    visit,
    app,
    local,
  }) => {
    await local('brain_doc_write', {
      path: 'office.wifi',
      title: 'The guest network',
      content: 'The guest network is called Lobby.',
    });
    await local('brain_ask', { question: 'What is the guest network called?' });
    await local('brain_recall', { query: 'zeppelin' });
    for (let n = 0; n < 510; n++) await local('brain_remember', { content: `Note ${n}` });
    await visit('memory?tab=recalled');
    await see(page, 'Nothing was found');
    await expectAccessible(page);
    await press(page, /1 doc/);
    await see(region(page, 'Memories returned'), 'The guest network');
    await local('brain_doc_read', { path: 'office.wifi' });
    await eventually(() => region(page, 'Calls').getByRole('button').count()).toBe(3);
    for (let n = 0; n < 100; n++) await local('brain_wake_up');
    await visit('memory?tab=recalled&call=2');
    await page.reload();
    await see(region(page, 'Memories returned'), 'The guest network');
    await press(page, 'Show more');
    await eventually(() => region(page, 'Calls').getByRole('button').count()).toBe(103);
    expect(JSON.stringify(await (await app.host.activity.calls()).recent(999))).not.toContain('wifi');
  });

  test('a forgotten note leaves the selection, in sight or not', async ({ page, visit, local }) => {
    const { id } = await local('brain_remember', { content: 'The oldest.' });
    for (let n = 0; n < 59; n++) await local('brain_remember', { content: `Note ${n}` });
    await visit('memory');
    await page.getByLabel('Select all').click();
    await see(page, '60 of 60 memories selected');
    await page.getByRole('link', { name: 'Note 58' }).click();
    await press(page, 'Forget…');
    await press(dialog(page), 'Forget');
    await see(page, '59 of 59 memories selected');
    await local('brain_forget', { id });
    await see(page, '58 of 58 memories selected');
  });

  test('many links stay readable, and the rest are offered', async ({ page, visit, local }) => {
    const { id } = await local('brain_remember', { content: 'Payouts run at nine.' });
    const ids: string[] = [];
    for (let n = 0; n < 12; n++) {
      ids.push((await local('brain_remember', { content: `The payout schedule, as agreed with supplier ${n}.` })).id);
      await local('brain_link', { from_id: ids[n], to_id: id, relation: 'extends' });
    }
    await local('brain_link', { from_id: ids[1], to_id: ids[0], relation: 'contradicts' });
    await visit(`memory?id=${id}`);
    const links = region(page, 'Links');
    await see(links, 'The nearest 9 of 12');
    await see(links, /^Contradicts “The payout schedule/);
    await press(links, 'Show more links');
    const labels = await links
      .locator('.excerpt')
      .evaluateAll((all) =>
        all.map((label) => [
          Number.parseFloat(getComputedStyle(label).fontSize) >= 12,
          label.scrollHeight <= label.clientHeight,
        ]),
      );
    expect(labels).toEqual(Array(12).fill([true, true]));
    await expectAccessible(page);
  });

  test('a domain that clients do not look in is pointed out, and a long one is refused in words', async ({
    page,
    visit,
    local,
  }) => {
    await local('brain_remember', { content: 'Payouts run at nine.' });
    await visit('memory');
    await press(page, 'Add memory');
    await page.getByLabel('What to remember').fill('The quota is 40.');
    await dialog(page).getByLabel('Domain').fill('x'.repeat(101));
    await press(page, 'Remember');
    await see(page, 'A domain’s name can be 100 characters long at most.');
    await dialog(page).getByLabel('Domain').fill('Sales');
    await see(dialog(page), 'Tell them to look in the domain “sales”');
    await press(page, 'Remember');
    await see(page.getByLabel('Memory details'), 'will not find this by themselves');

    await visit('settings');
    await page.getByLabel('Default domain').fill('x'.repeat(101));
    await press(page, 'Save');
    await see(page, 'A domain’s name can be 100 characters long at most.');
    await page.getByLabel('Default domain').fill('Sales');
    await see(page, 'will not find what is in “default”: 1 memory');
    await page.getByLabel('Default domain').fill('Default');
    await gone(page, 'will not find');
  });
});
