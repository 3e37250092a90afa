import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { eventually, userIn, writeFile } from '../panel/support.ts';
import { connectStdio } from '../support/commands.ts';
import { choose, press, see } from '../window/support.ts';

type Desktop = {
  window: Page;
  folder: string;
  /** Makes the system's next file or save dialog answer with this path. */
  answerDialog(path: string): unknown;
};

/** What the desktop app does that a browser cannot. It runs on the double everywhere, and in real Electron where there is one. */
export async function takeTour({ window, folder, answerDialog }: Desktop) {
  const go = (name: string) => window.getByRole('link', { name, exact: true }).click();
  await see(window, 'Welcome to Frame Companion');

  const { call, stderr } = await connectStdio({ env: userIn(folder), cwd: folder });
  await call('brain_remember', { content: 'The lease ends in June.', due: '2020-06-30' });
  expect(stderr()).toContain('served by the app');

  writeFile(join(folder, 'Handbook', 'Leave.md'), 'Everyone has 27 days of paid leave.');
  await go('Sources');
  await answerDialog(join(folder, 'Handbook'));
  await press(window, 'Choose folder…');
  await eventually(() => window.getByLabel('Or name a folder or file').inputValue()).toContain('Handbook');
  await press(window, 'Add');
  await see(window, '1 doc added');
  writeFile(join(folder, 'Handbook', 'Travel.md'), 'Take the train.');
  await eventually(async () => JSON.stringify(await call('brain_doc_search', { query: 'train' }))).toContain(
    'Take the train',
  );

  await go('Memory');
  await see(window, 'The lease ends in June.');
  await window.getByText('Import and export').click();
  const exported = join(folder, 'brain.jsonl');
  await answerDialog(exported);
  await press(window, 'Choose…');
  await eventually(() => window.getByLabel('Save as').inputValue()).toBe(exported);
  await press(window, 'Export');
  await eventually(() => existsSync(exported) && readFileSync(exported, 'utf8')).toContain('The lease ends in June.');

  for (const name of ['Sketch', 'Later']) {
    const path = `${name}.brings`;
    await call('brings_create_document', { path, name });
    await call('brings_create_text', { path, expectedRevision: 0, x: 0, y: 0, content: name });
  }
  await go('Design');
  await answerDialog(join(folder, 'Sketch.brings'));
  await press(window, 'Open…');
  await window.getByAltText('of Sketch').waitFor();

  const [preview] = await Promise.all([window.context().waitForEvent('page'), press(window, 'Brand preview')]);
  await preview.frameLocator('iframe').getByText('What to try').waitFor();
  await choose(preview, 'PDF pages');
  await preview.getByAltText('Page 1 of').waitFor();
  const pdf = join(folder, 'a sample.pdf');
  await answerDialog(pdf);
  await press(preview, 'Save PDF');
  await eventually(() => existsSync(pdf) && readFileSync(pdf, 'latin1')).toMatch(/^%PDF/);
}
