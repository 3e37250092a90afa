import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { eventually } from '../panel/support.ts';
import { serve } from '../server/support.ts';
import { test } from '../support/fixtures.ts';
import { MARKUP, region, see } from '../window/support.ts';
import { connectDrawing, describeViews, openChat, press } from './support.ts';

const UPDATE = {
  template: 'brief',
  title: 'Third-quarter update',
  markdown: `Deposits grew for a fifth quarter, and our revolutionary onboarding now takes four minutes!

\`\`\`stats
Deposits: $48M
New members: 3,120
Time to open: 4 min
\`\`\`

## Where growth came from

\`\`\`chart
type: bar
title: New members by month

| Month | Members |
| --- | --- |
| July | 860 |
| August | 1020 |
| September | 1240 |
\`\`\`

\\newpage

## Next quarter

We will leverage the branch network to reach small businesses.`,
};

describeViews('the document view', () => {
  test('a preview shows its pages and findings, keeps them from the model, and saves when asked', async ({
    folder,
    host,
  }) => {
    const chat = await openChat((await connectDrawing(folder)).client);
    const { view } = chat;
    const result = await chat.ask('frame_pdf_preview_html', UPDATE);

    await view.getByRole('img', { name: 'Page 1 of 2' }).waitFor();
    expect(result.content.map(({ type }: any) => type)).toEqual(['text']);
    expect(result.structuredContent.findings.length).toBeGreaterThan(0);
    for (const { match } of result.structuredContent.findings) await see(region(view, 'Findings'), match);
    expect(await view.getByRole('button', { name: 'Share…' }).count()).toBe(0);
    expect(existsSync(join(folder, 'Downloads'))).toBe(false);
    await chat.expectAccessible('document');

    await view.getByRole('button', { name: 'Save PDF' }).dblclick();
    await see(view, 'Saved as');
    expect(readdirSync(join(folder, 'Downloads'))).toEqual(['third-quarter-update.pdf']);
    await eventually(() => chat.told.at(-1)).toContain('third-quarter-update.pdf');
    const logged = async () => (await (await host.activity.calls()).recent(10)).map(({ tool }) => tool);
    await eventually(logged).toEqual(['frame_pdf_generate', 'frame_pdf_preview_html']);
  });

  test('a long PDF is read page by page, and its title stays text', async ({ folder }) => {
    const chat = await openChat((await connectDrawing(folder)).client);
    const markdown = Array.from({ length: 8 }, (_, at) => `Part ${at + 1}.`).join('\n\n\\newpage\n\n');
    await chat.ask('frame_pdf_generate', { template: 'memo', title: MARKUP, markdown, show_pages: [2], paper: null });

    const seen = new Set();
    for (let page = 1; page <= 8; page++) {
      if (page > 1) await press(chat.view, 'Next page');
      seen.add(await chat.view.getByRole('img', { name: `Page ${page} of 8` }).getAttribute('src'));
    }
    expect(seen.size).toBe(8);
    expect(chat.calls.map((call) => call.arguments.first)).toEqual([1, 7]);
    expect(await chat.view.getByRole('heading', { level: 1 }).textContent()).toBe(MARKUP);
    expect(await chat.view.locator('b').count()).toBe(0);
  });

  test('sharing asks first, and never replaces the first file', async ({ folder }) => {
    const { url, key, store } = await serve(join(folder, 'server'));
    const { client } = await connectDrawing(folder, { BRAIN_URL: url, BRAIN_API_KEY: await key('acme', 'write') });
    const chat = await openChat(client);
    const { view } = chat;
    await chat.ask('frame_pdf_generate', { ...UPDATE, output_path: 'out/update.pdf', overwrite: true });
    writeFileSync(join(folder, 'out', 'update.pdf'), 'signed since');

    await press(view, 'Share…');
    await chat.expectAccessible('sharing');
    await chat.page.keyboard.press('Enter');
    await view.getByRole('alertdialog').waitFor({ state: 'detached' });
    expect(await store.files.list('acme')).toEqual([]);

    await press(view, 'Share…');
    await press(view, 'Upload and share');
    const link = (await view.locator('.link-text').textContent())!;
    const shared = Buffer.from(await (await fetch(link)).arrayBuffer());
    expect(shared.equals(readFileSync(join(folder, 'out', 'third-quarter-update.pdf')))).toBe(true);
    expect(readFileSync(join(folder, 'out', 'update.pdf'), 'utf8')).toBe('signed since');
    await chat.expectAccessible('shared');
    await press(view, 'Copy link');
    await see(view, 'Copied');
    expect(await chat.page.evaluate(() => navigator.clipboard.readText())).toBe(link);
  });

  test('a refused upload, a failed call and a cancelled one each say so', async ({ folder }) => {
    const { url, key } = await serve(join(folder, 'server'));
    const { client } = await connectDrawing(folder, { BRAIN_URL: url, BRAIN_API_KEY: await key('acme', 'read') });
    const chat = await openChat(client);
    await chat.ask('frame_pdf_preview_html', UPDATE);
    await press(chat.view, 'Share…');
    await press(chat.view, 'Upload and share');
    await see(chat.view, 'It is saved, but not shared');

    await chat.ask('frame_pdf_generate', { template: 'memo', markdown: 'Untitled.' });
    await see(chat.view, 'The document has no title.');
    await chat.draw('frame_pdf_generate', UPDATE);
    await see(chat.view, 'This was cancelled.');
  });
});
