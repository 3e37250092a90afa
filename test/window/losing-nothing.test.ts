import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Host } from '../../src-main/host/host.ts';
import { importRows } from '../support/import.ts';
import {
  choose,
  describeWindow,
  dialog,
  eventually,
  expectAccessible,
  gone,
  press,
  region,
  see,
  test,
  writeFile,
} from './support.ts';

const DAY_MS = 86_400_000;
const owner = { subject: 'Payouts', predicate: 'owned_by', object: 'Dana' };

/** Only an export says when its notes were stored. */
const importNotes = (host: Host, notes: object[]) =>
  importRows(host, [
    { format: 'frame-brain', version: 1 },
    ...notes.map((note) => ({ record: 'memory', id: crypto.randomUUID(), domain: 'default', client: 'test', ...note })),
  ]);

describeWindow('nothing is lost unasked', () => {
  test('clearing up the last 24 hours goes by when notes were stored', async ({ page, visit, local, app }) => {
    const daysFromNow = (days: number) => new Date(Date.now() + days * DAY_MS).toISOString();
    await local('brain_remember', { content: 'Today’s note about last week.', occurred_at: daysFromNow(-5) });
    await importNotes(app.host, [
      { content: 'An old note about the summer party.', created_at: daysFromNow(-40), occurred_at: daysFromNow(90) },
    ]);
    await visit('memory');
    await see(page, '2 memories');
    await page.getByLabel('Date', { exact: true }).selectOption('Last 7 days');
    await page.getByLabel('Goes by').selectOption('When it happened');
    await gone(page, 'summer party');
    await page.getByLabel('Date', { exact: true }).selectOption('Today');
    await see(page, 'No memory matches');
    await page.getByLabel('Goes by').selectOption('When stored');
    await page.getByLabel('Date', { exact: true }).selectOption('Last 24 hours');
    await see(page, 'about last week');
    await page.getByLabel('Select all').click();
    await press(page, 'Forget selected…');
    await press(dialog(page), 'Forget');
    await see(page, 'Forgot 1 memory');
    expect((await local('brain_list')).memories).toMatchObject([{ content: 'An old note about the summer party.' }]);
  });

  test('a day begins and ends by the user’s own clock', async ({ page, visit, app }) => {
    await (await page.context().newCDPSession(page)).send('Emulation.setTimezoneOverride', {
      timezoneId: 'America/Los_Angeles',
    });
    await importNotes(app.host, [
      { content: 'The evening before.', created_at: '2025-05-15T02:00:00.000Z' },
      { content: 'That evening.', created_at: '2025-05-16T02:00:00.000Z' },
    ]);
    await visit('memory');
    await see(page, 'The evening before.');
    await page.getByLabel('Date', { exact: true }).selectOption('between');
    for (const end of ['From', 'To']) await page.getByLabel(end, { exact: true }).fill('2025-05-15');
    await gone(page, 'The evening before.');
    await see(page, 'That evening.');
  });

  test('an export asks before it replaces a file', async ({ page, visit, local, folder }) => {
    const path = join(folder, 'backup.jsonl');
    const { id } = await local('brain_remember', { content: 'Precious.' });
    await visit('memory?tab=transfer');
    await page.getByLabel('Save as').fill(path);
    await press(page, 'Export');
    await see(page, 'Exported 1 memory');
    await local('brain_forget', { id });
    await press(page, 'Export');
    await see(dialog(page), 'Replace this file?');
    await press(dialog(page), 'Cancel');
    expect(readFileSync(path, 'utf8')).toContain('Precious.');
    await press(page, 'Export');
    await press(dialog(page), 'Replace');
    await see(page, 'Exported an empty brain');
    expect(readFileSync(path, 'utf8')).not.toContain('Precious.');
  });

  test('an import, an export and forgetting many each stop on Cancel, and say how far they got', async ({
    page,
    visit,
    local,
    folder,
  }) => {
    const rows = Array.from({ length: 200_000 }, (_, n) => JSON.stringify({ content: `Row ${n}` }));
    const total = async () => (await local('brain_health')).memory_count;
    const numberIn = async (said: RegExp) =>
      Number(said.exec(await page.getByText(said).innerText())?.[1]?.replace(',', ''));
    await visit('memory?tab=transfer');
    await page.getByLabel('File to import').fill(writeFile(join(folder, 'rows.jsonl'), rows.join('\n')));
    await press(page, 'Import');
    await see(page, /^Added \d\d,?\d{3} memories/);
    await page.reload();
    await press(page, 'Cancel');
    const imported = await numberIn(/^Stopped\. Added ([\d,]+) memories/);
    expect([await total(), imported < rows.length]).toEqual([imported, true]);

    await page.getByLabel('Save as').fill(join(folder, 'out.jsonl'));
    await press(page, 'Export');
    await press(page, 'Cancel');
    await see(page, 'Cancelled. Nothing was changed.');
    expect([existsSync(join(folder, 'out.jsonl')), readdirSync(folder).join()]).toEqual([
      false,
      expect.not.stringContaining('.tmp'),
    ]);

    await choose(page, 'Memories');
    await page.getByLabel('Select all').click();
    await press(page, 'Forget selected…');
    await press(dialog(page), 'Forget');
    await see(dialog(page), /^Forgot/);
    await page.keyboard.press('Escape');
    const forgotten = await numberIn(/^Stopped\. Forgot ([\d,]+) of/);
    expect([await total(), forgotten < 10_000]).toEqual([imported - forgotten, true]);
  }, 120_000);

  test('a typo’s correction keeps the facts, unless they are dropped', async ({ page, visit, local }) => {
    const { id } = await local('brain_remember', { content: 'Dana ownz payouts.', triples: [owner], tier: 1 });
    const facts = async () => (await local('brain_kg_query', { entity: 'Payouts' })).facts;
    await visit(`memory?id=${id}`);
    await press(page, 'Correct…');
    await page.getByLabel('Corrected text').fill('Dana owns payouts.');
    await press(page, 'Save');
    await see(region(page, 'Links'), 'ownz');
    expect(await facts()).toMatchObject([owner]);
    expect((await local('brain_wake_up')).memories).toMatchObject([{ content: 'Dana owns payouts.' }]);

    await press(page, 'Correct…');
    await page.getByLabel('Corrected text').fill('Nobody owns payouts.');
    await page.getByLabel('Keep its 1 fact: Payouts owned by Dana').uncheck();
    await press(page, 'Save');
    await eventually(facts).toEqual([]);
  });

  test('adding a pinned note again leaves it pinned', async ({ page, visit, local }) => {
    await local('brain_remember', { content: 'Never deploy on Fridays.', tier: 1 });
    await visit('memory');
    await press(page, 'Add memory');
    await page.getByLabel('What to remember').fill('Never deploy on Fridays.');
    await press(page, 'Remember');
    await see(page, 'already remembered');
    expect((await local('brain_wake_up')).memories).toHaveLength(1);
  });

  test('a fact is forgotten from its timeline, and Back returns to the name', async ({ page, visit, local }) => {
    await local('brain_remember', { content: 'Dana owns payouts.', triples: [owner] });
    await local('brain_kg_add', { subject: 'Payouts', predicate: 'door_code', object: '4711' });
    await visit('memory?tab=entities');
    await page.getByRole('searchbox').fill('payouts');
    await page.getByRole('link', { name: 'See the memory' }).click();
    await see(region(page, 'Facts'), 'Payouts owned by Dana');
    await page.goBack();
    await press(page, 'Forget: Payouts door code 4711');
    await expectAccessible(page);
    await press(dialog(page), 'Forget');
    await gone(page, '4711');
    expect(await page.getByRole('searchbox').inputValue()).toBe('payouts');
    expect((await local('brain_kg_timeline', { entity: 'Payouts' })).facts).toMatchObject([owner]);
  });

  test('Esc on a typed memory, and leaving Settings unsaved, ask first', async ({ page, visit }) => {
    await visit('memory');
    await press(page, 'Add memory');
    await page.getByLabel('What to remember').fill('A long thought.');
    for (let presses = 0; presses < 5; presses++) {
      await page.keyboard.press('Escape');
      await (presses % 2 ? gone : see)(page, 'Discard what you typed?');
    }
    await expectAccessible(page);
    await press(page, 'Keep editing');
    expect(await page.getByLabel('What to remember').inputValue()).toBe('A long thought.');
    await press(page, 'Cancel');
    await press(page, 'Discard');
    await gone(page, 'What to remember');

    await page.getByRole('link', { name: 'Settings' }).click();
    await page.getByLabel('Default domain').fill('sales');
    await page.getByRole('link', { name: 'Home' }).click();
    await press(page, 'Keep editing');
    expect([await page.getByLabel('Default domain').inputValue(), new URL(page.url()).hash]).toEqual([
      'sales',
      '#/settings',
    ]);
    const asked = page.waitForEvent('dialog');
    await page.close({ runBeforeUnload: true });
    await (await asked).dismiss();
    await page.getByRole('link', { name: 'Clients' }).click();
    await press(page, 'Discard');
    await page.getByRole('heading', { name: 'Clients', exact: true }).waitFor();
  });
});
