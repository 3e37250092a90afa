import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { paths, put, TOKEN } from '../sources/files.ts';
import {
  choose,
  describeWindow,
  dialog,
  expectAccessible,
  gone,
  joinTeam,
  MARKUP,
  press,
  region,
  see,
  test,
} from './support.ts';

const FILES = {
  'Travel.md': `---\ndate: 2025-06-01\ntags: [policy]\n---\n# Travel\n\nSee [[Budget]] and [the site](https://example.test/a). ${MARKUP}\n\n- Trains first\n- Then planes\n\n| Kind | Rate |\n| --- | --: |\n| Car | 45 cents |\n`,
  'Budget.md': `It is 40k. The token is ${TOKEN}`,
  'logo.png': 'x',
  'broken.docx': 'not a zip',
};

async function add(page, path: string) {
  await page.getByLabel('Or name a folder or file').fill(path);
  await press(page, 'Add');
}

describeWindow('sources and docs in the window', () => {
  test('a folder is added, explained, synced and removed', async ({ page, visit, folder, local }) => {
    const wiki = put(join(folder, 'Handbook'), FILES);
    await visit('sources');
    await see(page, 'No sources yet');
    await expectAccessible(page);
    await add(page, wiki);
    await see(page, '2 docs added');
    const row = region(page, 'Handbook');
    for (const list of ['Could not be read: 1', 'Skipped: 1', 'Secrets masked: 1']) await row.getByText(list).click();
    await see(row, 'Files that end in .png are not read');
    await expectAccessible(page);

    await local('brain_doc_write', { path: 'Budget', content: 'It is 50k.' });
    rmSync(join(put(wiki, { 'Budget.md': 'It is 60k.' }), 'Travel.md'));
    await see(row, 'Retired, because the file is gone: 1');
    await press(row, 'Use the files’ text');
    await see(page, '1 doc updated');
    await press(row, 'Sync now');
    await see(page, 'Up to date');
    await press(row, 'Remove');
    await press(dialog(page), 'Remove');
    await see(page, 'No sources yet');
    expect([await paths(local), existsSync(join(wiki, 'Budget.md'))]).toEqual([['Budget'], true]);
  });

  test('the docs follow a watched folder while they are shown', async ({ page, visit, folder, local }) => {
    const path = put(join(folder, 'Handbook'), { 'Door.md': 'The code is 1111.' });
    await visit('sources');
    await add(page, path);
    await see(page, '1 doc added');
    await visit('memory?tab=docs');
    await see(region(page, 'Doc'), 'The code is 1111.');
    put(path, { 'Door.md': 'The code is now 2222.' });
    await see(region(page, 'Doc'), 'The code is now 2222.');
    expect(await paths(local)).toEqual(['Door']);
  });

  test('a folder dropped on a browser, twice, is one source', async ({ page, visit, folder, local, app }) => {
    const data = {
      items: [],
      files: [put(join(folder, 'Handbook'), { ...FILES, 'sub/Deep.md': 'Deep.' })],
      dragOperationsMask: 1,
    };
    await visit('sources');
    const browser = await page.context().newCDPSession(page);
    for (const outcome of ['3 docs added', 'Up to date']) {
      const { x, y } = (await page.getByText('Drop a folder').boundingBox())!;
      for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
        await browser.send('Input.dispatchDragEvent', { type, x, y, data });
      await see(page, outcome);
    }
    expect(await paths(local)).toEqual(['Budget', 'sub.Deep', 'Travel']);
    await press(page, 'Remove');
    await press(dialog(page), 'Remove');
    await see(page, 'No sources yet');
    expect(readdirSync(join(app.host.home, 'dropped'), { recursive: true }).join()).not.toContain('Handbook');
  });

  test('the first run brings files in, and a team is told of only after a yes', async ({
    page,
    visit,
    folder,
    app,
    team,
  }) => {
    await joinTeam(app, team.url, await team.key('acme', 'write'));
    const teammate = await team.connect('acme', 'read');
    await visit('home');
    await add(page, put(join(folder, 'Handbook'), FILES));
    await choose(dialog(page), 'My team');
    await see(dialog(page), `Everyone on ${team.label} will be able to read it`);
    expect(await paths(teammate.call)).toEqual([]);
    await press(dialog(page), 'Share with the team');
    await see(page, '2 docs added');
    expect(await paths(teammate.call)).toEqual(['Budget', 'Travel']);
  });

  test('a doc is rendered, written, edited, moved, copied to the team and deleted', async ({
    page,
    visit,
    folder,
    app,
    local,
    team,
  }) => {
    await local('brain_import', { path: put(join(folder, 'Handbook'), FILES) });
    await joinTeam(app, team.url, await team.key('acme', 'write'));
    await visit('memory?tab=docs&brain=local&domain=default&path=Travel');
    const doc = region(page, 'Doc');
    await doc.getByRole('cell', { name: '45 cents' }).waitFor();
    await see(doc, MARKUP);
    await expectAccessible(page);
    await doc.getByRole('link', { name: 'the site' }).click();
    await expect.poll(() => app.links).toEqual(['https://example.test/a']);
    await doc.getByRole('article').getByRole('link', { name: 'Budget' }).click();
    await see(doc, 'It is 40k');

    await press(page, 'New doc');
    await dialog(page).getByLabel('Name').fill('Plans/Launch');
    await dialog(page).getByLabel('Text').fill('Open in **May**.');
    await press(dialog(page), 'Save');
    await see(doc, 'Open in May.');
    await press(doc, 'Edit');
    await dialog(page).getByLabel('Text').fill('Open in June.');
    await press(dialog(page), 'Save');
    await see(doc, 'Open in June.');
    await press(doc, 'Move');
    await dialog(page).getByLabel('New name').fill('Opening');
    await press(dialog(page), 'Move');
    await doc.getByRole('heading', { name: 'Opening' }).waitFor();

    const teammate = await team.connect('acme', 'write');
    await teammate.call('brain_doc_write', { path: 'Opening', content: 'Theirs.' });
    await press(doc, 'Copy to team');
    await press(dialog(page), 'Copy');
    await press(dialog(page), 'Replace theirs');
    await see(page, 'Copied to your team');
    expect(await teammate.call('brain_doc_read', { path: 'Opening' })).toMatchObject({
      content: 'Open in June.',
      revision: 2,
    });

    await press(doc, 'Edit');
    await dialog(page).getByLabel('Text').fill('Mine.');
    await local('brain_doc_write', { path: 'Opening', content: 'Changed meanwhile.' });
    await press(dialog(page), 'Save');
    await see(dialog(page), 'changed while you were editing');
    await press(dialog(page), 'Cancel');
    await press(dialog(page), 'Discard');
    await press(doc, 'Delete');
    await press(dialog(page), 'Delete');
    await gone(page, 'Changed meanwhile.');
    await expect.poll(() => paths(local)).toEqual(['Budget', 'Travel']);
  });
});
