import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { describeWindow, eventually, press, see, test, writeFile } from './support.ts';

describeWindow('a slip in the window', () => {
  test('is explained in the form’s own words, where the smallest window shows it', async ({ page, visit, folder }) => {
    await page.setViewportSize({ width: 760, height: 490 });
    await visit('home');
    await page.getByLabel('Something to remember').fill(' ');
    await press(page, 'Remember');
    const alert = page.getByRole('alert');
    expect(await alert.innerText()).toMatch(/^Content is empty.\s+Correct it/);
    expect(await alert.evaluate((element) => element.getBoundingClientRect().bottom)).toBeLessThan(491);

    await visit('memory?tab=transfer');
    await page.getByLabel('File to import').fill(writeFile(join(folder, 'notes.csv'), 'Name,Remark\nA,B\n'));
    await press(page, 'Import');
    await see(alert, 'Under Options');
  });

  test('a half-typed year filters nothing yet', async ({ page, visit }) => {
    await visit('memory');
    await page.getByLabel('Date').selectOption('between');
    const filtered = page.waitForRequest((request) => request.postData()?.includes('stored_since') === true);
    for (const year of ['0002', '0202', '2025']) await page.getByLabel('From').fill(`${year}-05-15`);
    expect((await filtered).postDataJSON().filter.stored_since).toMatch(/^2025/);
  });

  test('an empty personas folder needs attention, and can be filled', async ({ page, visit, app, folder }) => {
    const FRAME_PERSONAS_DIR = join(folder, 'empty');
    mkdirSync(FRAME_PERSONAS_DIR);
    await app.host.savedSettings.update({ FRAME_PERSONAS_DIR });
    await visit('home');
    await press(page, 'Add personas…');
    await press(page, 'Copy and use');
    await see(page, 'Chief of Staff');
    await eventually(async () => (await app.status()).state).toBe('ready');
  });
});
