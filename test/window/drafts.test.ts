import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { newSheet } from '../../src-main/panel/desk.ts';
import { png, write } from '../brand/support.ts';
import { describeWindow, eventually, expectAccessible, press, rewrite, see, test, written } from './support.ts';

describeWindow('drafts and proofs', () => {
  test('a draft open in two tabs loses no sentence', async ({ page, visit, app }) => {
    await visit('preview');
    const other = await page.context().newPage();
    await other.goto(page.url());
    const [first, second] = [page.getByLabel('Markdown'), other.getByLabel('Markdown')];
    await second.waitFor();

    await rewrite(first, 'One.');
    await eventually(() => written(second)).toBe('One.');
    await rewrite(second, 'One. Two.');
    await eventually(() => written(first)).toBe('One. Two.');
    expect(app.kept.desk.get().sheets).toHaveLength(1);

    // The second tab now types before it has heard of the first one's sentence.
    await other.route('**/brand/desk', () => {});
    await rewrite(first, 'One. Two. Three.');
    await eventually(() => app.kept.desk.get().sheets[0].draft.markdown).toContain('Three.');
    await rewrite(second, 'One. Two. Four.');
    await see(other, 'also being changed in another tab');
    await page.getByLabel('Earlier drafts').selectOption({ label: 'Your first document (other tab)' });
    await eventually(() => app.kept.desk.get().sheets.map(({ draft }) => draft.markdown)).toEqual([
      'One. Two. Three.',
      'One. Two. Four.',
    ]);
  });

  test('Live follows the brand folder, brand.css and a picture', async ({ page, visit, app, folder }) => {
    await visit('preview');
    await rewrite(page.getByLabel('Markdown'), `![Plan](${join(folder, 'plan.png')})`);
    const sheet = page.frameLocator('iframe');
    const accent = () => sheet.locator('html').evaluate((root) => getComputedStyle(root).getPropertyValue('--accent'));
    await sheet.getByText('Image not drawn').waitFor();

    write(folder, 'kit/brand.css', ':root { --accent: #aa0000 }');
    await app.host.savedSettings.update({ FRAME_BRAND_DIR: join(folder, 'kit') });
    await eventually(accent).toBe('#aa0000');
    write(folder, 'kit/brand.css', ':root { --accent: ');
    await see(page, 'is not valid CSS');
    write(folder, 'kit/brand.css', ':root { --accent: #006600 }');
    await eventually(accent).toBe('#006600');
    for (const width of [20, 50]) {
      write(folder, 'plan.png', png(width, 10));
      await eventually(() => sheet.getByAltText('Plan').evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(
        width,
      );
    }
  });

  test('Save PDF shows the warnings of the file that it wrote', async ({ page, visit, app, folder }) => {
    app.shell.pickPath = async () => join(folder, 'saved.pdf');
    await visit('preview');
    await page.getByLabel('Template').selectOption('one-pager');
    await rewrite(page.getByLabel('Markdown'), `![a](gone.png) \u{10fffd}\n\n${'Line.\n\n'.repeat(70)}`);

    await press(page, 'Save PDF');

    const warnings = page.getByRole('region', { name: /^Saved as .*saved\.pdf/ });
    for (const text of ['gone.png on line 1 was not drawn', 'U+10FFFD', 'This one-pager runs to'])
      await see(warnings, text);
    await expectAccessible(page);
  });

  test('a long Save PDF can be cancelled, and writes nothing', async ({ page, visit, app, folder }) => {
    app.shell.pickPath = async () => join(folder, 'saved.pdf');
    const markdown = `| Item | Amount |\n|-|-|\n${'| Paper | 12 |\n'.repeat(3_000)}`;
    await app.kept.desk.set({ sheets: [newSheet({ template: 'memo', title: 'Stock', markdown })] });
    await visit('preview');

    await page.getByText('Save PDF').click();
    await page.getByText('Cancel', { exact: true }).click();

    await see(page, 'Cancelled. Nothing was changed.');
    expect(existsSync(join(folder, 'saved.pdf'))).toBe(false);
  });

  test('a waiting preview leaves New, a chosen draft and the fields alone, and can be found again', async ({
    page,
    visit,
    agent,
  }) => {
    await page.setViewportSize({ width: 760, height: 520 });
    const claude = await agent();
    const editor = page.getByLabel('Markdown');
    const title = 'The quarterly report for the board of directors, with the annexes that the auditors asked for';
    await visit('preview');
    await rewrite(editor, 'We utilize my own words.');
    await claude.call('frame_pdf_preview_html', { template: 'brief', title, markdown: 'From the client.' });
    await see(page, 'made a preview');
    await see(page, '1 finding');
    expect(
      await page.locator('.writing > .stack').evaluate((fields) => fields.scrollHeight - fields.clientHeight),
    ).toBe(0);

    async function staysOn(text: string) {
      await eventually(() => written(editor)).toBe(text);
      await sleep(1_200);
      expect(await written(editor)).toBe(text);
    }
    await press(page, 'New');
    await staysOn('');
    await page.getByLabel('Earlier drafts').selectOption({ label: 'Your first document' });
    await staysOn('We utilize my own words.');

    await press(page, 'Open it');
    await eventually(() => written(editor)).toBe('From the client.');
    await press(page, 'New');
    await page.getByLabel('Earlier drafts').selectOption({ label: title });
    await staysOn('From the client.');
  });

  test('a design that is edited faster than it is drawn goes on redrawing', async ({ page, visit, agent, folder }) => {
    const claude = await agent();
    const path = join(folder, 'busy.brings');
    await claude.call('brings_create_document', { path });
    await visit('design');
    await see(page, 'Revision 0');
    await page.route('**/design/view', async (route) => {
      await sleep(1_000);
      await route.continue();
    });

    const shown = new Set<string | null>();
    let revision = 0;
    for (; shown.size < 3 && revision < 200; revision++) {
      await claude.call('brings_create_rectangle', { path, expectedRevision: revision, x: revision, y: 0 });
      shown.add(await page.getByText(/^Revision \d/).textContent());
      await sleep(100);
    }

    expect(shown.size).toBe(3);
    await see(page, `Revision ${revision},`);
    await page.unrouteAll({ behavior: 'ignoreErrors' });
  });
});
