import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { FAMILY, LOGO, ownFont } from '../brand/kit-support.ts';
import { png, write } from '../brand/support.ts';
import {
  choose,
  describeWindow,
  eventually,
  expectAccessible,
  press,
  region,
  rewrite,
  see,
  test,
  written,
} from './support.ts';

async function paste(page: Page, text: string) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.getByLabel('Markdown').press('Control+a');
  await page.keyboard.press('Control+v');
}

async function pick(page: Page, button: string, path: string) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, button)]);
  await chooser.setFiles(path);
}

describeWindow('writing, and setting up a brand', () => {
  test('a pasted memo is saved under its own heading, and plain text keeps its lines and list', async ({
    page,
    visit,
    app,
    folder,
  }) => {
    app.shell.pickPath = async (_, name) => join(folder, name!);
    await visit('preview');
    await paste(page, '# Office move\r\n\r\nWe move in May.');
    await press(page, 'Save PDF');

    await see(page, 'Saved as');
    expect(readFileSync(join(folder, 'Office move.pdf'), 'latin1')).toContain('Office move');
    await paste(page, 'Dana Roy\r\n12 King Street\r\n•\tDesks\r\n• Chairs');
    const body = page.frameLocator('iframe').locator('.body');
    await eventually(() => body.locator('li').count()).toBe(2);
    expect(await body.locator('p').first().innerText()).toBe('Dana Roy\n12 King Street');
    await press(page, 'Save PDF');
    await see(page, 'Give the document a title first');
  });

  test('a pasted contract brings its title, template and paper, which can still be changed', async ({
    page,
    visit,
  }) => {
    await visit('preview');
    await paste(page, '---\namends: The lease\npaper: a4\n---\n# New rent\n\n1. Rent\n   1. It rises.\n');
    const sheet = page.frameLocator('iframe');
    await sheet.locator('.addendum .title', { hasText: 'New rent' }).waitFor();
    expect(await page.getByRole('radio', { name: 'A4' }).isChecked()).toBe(true);
    await page.getByLabel('Template').selectOption('memo');
    await page.getByLabel('Markdown').pressSequentially('More');
    await sheet.locator('.memo', { hasText: 'More' }).waitFor();
  });

  test('pictures are pasted, dropped and picked', async ({ page, visit, folder }) => {
    await visit('preview');
    const editor = page.getByLabel('Markdown');
    const widths = () =>
      page
        .frameLocator('iframe')
        .locator('.body img')
        .evaluateAll((images: HTMLImageElement[]) => images.map((image) => image.naturalWidth).sort());
    async function drop(name: string, bytes: Buffer) {
      const dataTransfer = await page.evaluateHandle(
        ([called, data]) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([new Uint8Array(data)], called));
          return transfer;
        },
        [name, [...bytes]] as const,
      );
      await editor.dispatchEvent('drop', { dataTransfer, clientX: 100, clientY: 600 });
    }
    await rewrite(editor, 'Text.');

    await page.evaluate(
      (bytes) =>
        navigator.clipboard.write([
          new ClipboardItem({ 'image/png': new Blob([new Uint8Array(bytes)], { type: 'image/png' }) }),
        ]),
      [...png(10, 10)],
    );
    await editor.press('Control+v');
    await eventually(widths).toEqual([10]);
    await drop('Plan (v2) 100%.png', png(20, 10));
    await eventually(widths).toEqual([10, 20]);
    await press(page, 'Insert');
    await pick(page, 'Picture…', write(folder, 'é #1.png', png(30, 10)));
    await eventually(widths).toEqual([10, 20, 30]);

    await drop('budget.xlsx', Buffer.from('PK'));
    await see(page, 'budget.xlsx is not a picture');
    expect(await written(editor)).toMatch(/^Text\.\n\n!\[\]\(<…\/image\.png>\)/);
  });

  test('Undo takes back a block and a fix, in the text and in the title', async ({ page, visit }) => {
    await visit('preview');
    const editor = page.getByLabel('Markdown');
    await rewrite(editor, 'Simply pay.');
    await press(page, 'Insert');
    await expectAccessible(page);
    await press(page, 'Page break');
    expect(await written(editor)).toBe('Simply pay.\n\n\\newpage\n\n');
    await page.keyboard.press('Control+z');
    await press(page, 'Remove');
    expect(await written(editor)).toBe('Pay.');
    await choose(page, 'Palette');
    await choose(page, 'Document');
    await editor.press('Control+z');
    expect(await written(editor)).toBe('Simply pay.');

    await page.getByLabel('Title').fill('Our New Pricing Plan');
    await press(page, 'Fix');
    expect(await page.getByLabel('Title').inputValue()).toBe('Our new pricing plan');
    await page.keyboard.press('Control+z');
    expect(await page.getByLabel('Title').inputValue()).toBe('Our New Pricing Plan');
  });

  test('previews that were made while the window was closed are listed', async ({ page, visit, local }) => {
    for (const title of ['First', 'Second'])
      await local('frame_pdf_preview_html', { template: 'memo', title, markdown: `${title} text.` });
    await visit('preview');
    const editor = page.getByLabel('Markdown');
    await eventually(() => written(editor)).toBe('Second text.');

    const label = await page.locator('optgroup option').textContent();
    await page.getByLabel('Earlier drafts').selectOption({ label: label! });

    await eventually(() => written(editor)).toBe('First text.');
    expect(label).toMatch(/^First \(test, /);
  });

  test('the form names a client that has a brand folder of its own', async ({ page, visit, app, folder }) => {
    await app.clients.apply('cursor', 'connect');
    const { file } = (await app.clients.list()).find(({ id }) => id === 'cursor')!;
    const config = JSON.parse(readFileSync(file, 'utf8'));
    for (const entry of Object.values<any>(config.mcpServers)) entry.env = { ...entry.env, FRAME_BRAND_DIR: folder };
    writeFileSync(file, JSON.stringify(config));
    await visit('preview');
    await choose(page, 'Your brand');

    await see(page, 'This does not change the brand in: Cursor');
  });

  test('a brand is set up with a live sample, and can be undone', async ({ page, visit, app, folder, local }) => {
    await visit('preview');
    await choose(page, 'Your brand');
    const banner = page.locator('iframe:visible').contentFrame().locator('.banner');
    const styleOf = (name: string) =>
      banner.evaluate((element, asked) => getComputedStyle(element).getPropertyValue(asked), name);
    await page.getByLabel('Company name').fill('Acme');
    await pick(page, 'Choose a logo…', write(folder, 'mark.svg', LOGO));
    await eventually(() => styleOf('background-color')).toBe('rgb(10, 125, 85)');
    await press(page, 'Use #e8590c');
    await pick(page, 'Add fonts…', write(folder, 'h.ttf', ownFont()));
    await eventually(() => styleOf('font-family')).toContain(FAMILY);
    await page.getByLabel('Words to avoid').fill('cheap, going forward');
    await expectAccessible(page);
    expect(app.host.savedSettings.read()).toEqual({});

    await press(page, 'Use this brand');
    await see(page, 'Documents now have the Acme brand');
    expect((await local('frame_brand_lint', { text: 'Cheap, going forward.' })).total).toBe(2);
    await choose(page, 'Palette');
    await see(page, 'The guide and the stylesheet agree');
    await see(region(page, 'What documents use'), '#e8590c');

    await choose(page, 'Your brand');
    const first = app.host.savedSettings.read().FRAME_BRAND_DIR;
    expect(await page.getByLabel('Words to avoid').inputValue()).toBe('cheap, going forward');
    await page.getByLabel('Main colour').fill('#003366');
    await press(page, 'Use this brand');
    await press(page, 'Undo');
    await eventually(() => page.getByLabel('Main colour').inputValue()).toBe('#e8590c');
    expect(app.host.savedSettings.read().FRAME_BRAND_DIR).toBe(first);
  });
});
