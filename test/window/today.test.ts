import { join } from 'node:path';
import { expect } from 'vitest';
import { addDays, dayIn, timeZoneOf } from '../../src-main/base/days.ts';
import {
  describeWindow,
  dialog,
  expectAccessible,
  gone,
  MARKUP,
  press,
  region,
  see,
  skipFirstRun,
  test,
  writeFile,
} from './support.ts';

const inDays = (days: number) => addDays(dayIn(timeZoneOf({})), days);

describeWindow("The day's page", () => {
  test('Home shows what is due and changed, ticks off with Undo, and answers a question', async ({
    app,
    page,
    visit,
    local,
  }) => {
    await skipFirstRun(app);
    await local('brain_remember', { content: `File the return. ${MARKUP}`, due: inDays(-2), owner: 'Maren' });
    await local('brain_remember', { content: 'Renew the insurance.', due: inDays(40) });
    await local('brain_doc_write', { path: 'rota', domain: 'ops', content: 'Two riders cover the harbour.' });
    await visit('home');
    await see(region(page, 'Due'), '2 days overdue');
    await see(region(page, 'Changed lately'), 'New doc');

    await page.getByRole('searchbox').fill('What is overdue?');
    await press(page, 'Ask');
    await see(region(page, 'Answer'), '1 commitment is overdue.');
    await see(region(page, 'Answer'), MARKUP);
    await expectAccessible(page);

    await page.getByRole('checkbox', { name: 'Done: File the return' }).click();
    await see(region(page, 'Due'), 'Nothing is due');
    await press(region(page, 'Changed lately'), 'Undo');
    await see(region(page, 'Due'), '2 days overdue');

    await page.getByRole('searchbox').fill('Who covers the harbour?');
    await press(page, 'Ask');
    await region(page, 'Answer').getByRole('link', { name: 'rota' }).click();
    expect(page.url()).toContain('domain=ops&path=rota');
    await visit('home?view=due');
    await see(page, 'Renew the insurance.');
  });

  test('files are shown as people know them: tables as tables, with their own names and dates', async ({
    app,
    page,
    visit,
    local,
    folder,
  }) => {
    await skipFirstRun(app);
    const rows = Array.from({ length: 30 }, (_, n) => `Folder size ${n},${n}.50`);
    writeFile(join(folder, 'Office', 'Prices (new).csv'), ['Item,Price', ...rows, 'Toner,94.00'].join('\n'));
    for (const day of ['2025-11-10', '2025-12-15'])
      writeFile(join(folder, 'Office', `${day} Ops.md`), `# Ops meeting\n\nWe met Dorota on ${day}. ${MARKUP}`);
    await local('brain_import', { path: join(folder, 'Office') });

    await visit('home?ask=toner');
    const answer = region(page, 'Answer');
    await answer.getByRole('columnheader', { name: 'Price' }).waitFor();
    await answer.getByRole('cell', { name: '94.00' }).waitFor();
    await answer.getByRole('link', { name: 'Office/Prices (new).csv' }).waitFor();
    await expectAccessible(page);
    for (const path of ['Office/Prices (new).csv', 'prices (new).csv'])
      expect((await local('brain_doc_read', { path })).path).toBe('Prices new');
    await visit('home?ask=Dorota');
    await see(answer, MARKUP);

    await visit('memory?search=toner');
    await see(page, 'Toner · 94.00');
    await visit('memory?tab=docs');
    await press(region(page, 'Docs'), '2025-12-15 Ops');
    await visit('memory?tab=entities&entity=Dorota');
    await see(page.locator('.mentions > li').first(), 'Dec 15, 2025 · Office/2025-12-15 Ops.md');
  });

  test('a deadline in a typed note is offered, and a correction keeps it', async ({ page, visit, local }) => {
    await visit('memory');
    await press(page, 'Add memory');
    await page.getByLabel('What to remember').fill('Send the dekc by tomorrow.');
    await press(dialog(page), 'Remember');
    await press(dialog(page), 'Set the date');
    await press(page, 'Correct…');
    await page.getByLabel('Corrected text').fill('Send the deck.');
    await press(dialog(page), 'Save');
    await see(page, 'Corrected since');
    expect((await local('brain_wake_up')).due).toMatchObject([{ content: 'Send the deck.', days_left: 1 }]);
  });

  test('each pair takes one key, and Undo brings it back', async ({ page, visit, local }) => {
    for (const content of [
      'The delivery fee is 12 dollars.',
      'The delivery fee is 14 dollars.',
      'Standup starts at nine sharp.',
      'Standup starts at ten sharp.',
    ])
      await local('brain_remember', { content });
    const current = async (query: string) =>
      (await local('brain_recall', { query })).results.map(({ content }) => content);
    await visit('home?view=review');
    await see(region(page, 'Newer'), 'ten');
    await expectAccessible(page);
    await page.keyboard.press('o');
    await see(region(page, 'Newer'), '14');
    expect(await current('standup')).toEqual(['Standup starts at nine sharp.']);
    await page.keyboard.press('u');
    await see(region(page, 'Newer'), 'ten');
    await page.keyboard.press('b');
    await see(region(page, 'Newer'), '14');
    await page.keyboard.press('n');
    await see(page, 'Nothing to review');
    expect([await current('standup').then(({ length }) => length), await current('fee')]).toEqual([
      2,
      ['The delivery fee is 14 dollars.'],
    ]);
  });

  test('a person is listed and shown from notes alone, and a ruling with its open conditions', async ({
    page,
    visit,
    local,
  }) => {
    await local('brain_remember', { content: 'The depot keys are with Priya Nair.' });
    const output = 'Fine.\n\nRULING: CONDITIONS\nCONDITION: Cap the fee.';
    await local('frame_team_synthesize', {
      task: 'Pay riders early',
      specialist_outputs: [{ role: 'head-of-compliance', output }],
    });
    await visit('memory?tab=entities');
    await page.getByRole('link', { name: 'Priya Nair' }).click();
    await see(region(page, 'What is known'), 'depot keys');
    await expectAccessible(page);

    await visit('personas');
    await see(page, '1 open condition');
    await expectAccessible(page);
    await page.getByRole('checkbox', { name: 'Cap the fee.' }).click();
    await gone(page, '1 open condition');
  });

  test('clearing up after a client shows its work first', async ({ page, visit, local }) => {
    await local('brain_remember', { content: 'Junk note.' });
    await local('brain_kg_add', { subject: 'Junk', predicate: 'is', object: 'here' });
    await local('brain_doc_write', { path: 'junk', content: 'Junk.' });
    await visit('memory');
    await page.getByLabel('Client').selectOption('test');
    await press(page, 'Clear up after it…');
    await see(dialog(page), 'This erases 1 memory, 1 doc, 1 fact.');
    await see(dialog(page), 'Junk is here');
    await expectAccessible(page);
    await press(dialog(page), 'Clear up');
    await see(page, 'No memory matches');
    expect((await local('brain_doc_list')).docs).toEqual([]);
  });
});
