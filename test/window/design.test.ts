import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect } from 'vitest';
import { HERO, PHONE } from '../design/screens.ts';
import { describeWindow, eventually, expectAccessible, press, see, test } from './support.ts';

describeWindow('the Design page', () => {
  test('zooms, pans, jumps to a frame, and exports what it shows', async ({ page, visit, folder, agent }) => {
    const claude = await agent();
    const path = join(folder, 'tally.brings');
    await claude.call('brings_create_document', { path, name: 'Tally' });
    await claude.call('brings_compose', { path, expectedRevision: 0, tree: HERO });
    const phone = (await claude.call('brings_compose', { path, expectedRevision: 1, tree: PHONE })).nodes[0];
    await visit('design');
    const canvas = page.getByRole('application');
    const picture = async () => (await page.getByAltText('of Tally').boundingBox())!;
    async function exported(format: string) {
      const [download] = await Promise.all([page.waitForEvent('download'), press(page, `Export ${format}`)]);
      return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
    }

    await see(page, 'Export the whole page');
    expect(await page.getByRole('navigation', { name: 'Frames' }).getByRole('button').allTextContents()).toEqual([
      'Whole page',
      'Hero',
      'Invoices',
    ]);
    expect(PNG.sync.read((await exported('PNG')).bytes).width).toBe(2 * 1656);
    await expectAccessible(page);

    await press(page, 'Invoices');
    const box = (await canvas.boundingBox())!;
    const chosen = (await page.locator('.chosen-frame').boundingBox())!;
    expect(chosen.x + chosen.width / 2).toBeCloseTo(box.x + box.width / 2, 0);
    const frame = await exported('SVG');
    expect(frame.name).toBe('Tally - Invoices.svg');
    expect(frame.bytes.toString()).toContain('Harbour Bakery');
    expect(frame.bytes.toString()).not.toContain('Start free');

    // The point under the pointer stays there.
    const [x, y] = [Math.round(chosen.x + 30), Math.round(chosen.y + chosen.height * 0.2)];
    const before = await picture();
    await page.mouse.move(x, y);
    await page.keyboard.down('Control');
    await page.mouse.wheel(0, -600);
    await page.keyboard.up('Control');
    await eventually(async () => (await picture()).width / before.width).toBeCloseTo(8, 1);
    const zoomed = await picture();
    expect((x - zoomed.x) / zoomed.width).toBeCloseTo((x - before.x) / before.width, 3);
    await page.mouse.down();
    await page.mouse.move(x - 90, y + 20);
    await page.mouse.up();
    await eventually(async () => (await picture()).x).toBeCloseTo(zoomed.x - 90, 0);
    await canvas.press('ArrowLeft');
    await eventually(async () => (await picture()).x).toBeCloseTo(zoomed.x - 30, 0);

    await see(page, 'Export the part in view');
    const part = (await exported('SVG')).bytes.toString();
    expect(part).toContain('Outstanding');
    expect(part).not.toContain('New invoice');
    const detail = canvas.locator('img[alt=""]');
    await eventually(() =>
      detail.evaluate((image: HTMLImageElement) => image.naturalWidth / image.width),
    ).toBeGreaterThan(0.99);

    // An agent's edit redraws the detail too, and leaves the view where the user put it.
    const [oldDetail, place] = [await detail.getAttribute('src'), await picture()];
    await claude.call('brings_compose', {
      path,
      expectedRevision: 2,
      replaceId: phone.id,
      tree: { ...PHONE, fill: 'tint' },
    });
    await see(page, 'Revision 3');
    expect(await detail.getAttribute('src')).not.toBe(oldDetail);
    expect(await picture()).toEqual(place);
    await canvas.press('0');
    await see(page, 'Export the whole page');
  });
});
