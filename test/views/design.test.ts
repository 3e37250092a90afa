import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { MARKUP, see } from '../window/support.ts';
import { connectDrawing, describeViews, openChat, press } from './support.ts';

const path = 'site.brings.json';
const text = (text: string, fontSize: number, fill: string) => ({ type: 'text', text, fontSize, fill });
const hero = (name: string) => ({
  path,
  expectedRevision: 0,
  tree: {
    type: 'frame',
    name,
    width: 1200,
    padding: 96,
    gap: 24,
    fill: 'tint',
    children: [text('Banking that keeps up', 72, 'ink'), text('Open an account in four minutes.', 28, '#c8ccd4')],
  },
});

describeViews('the design view', () => {
  test('a composed screen shows with its warnings, and saving asks before it replaces a file', async ({ folder }) => {
    const { client, call } = await connectDrawing(folder);
    await call('brings_create_document', { path });
    const chat = await openChat(client);
    const { view } = chat;
    const result = await chat.ask('brings_compose', hero('Hero'));

    const picture = view.getByRole('img', { name: 'Hero' });
    await expect
      .poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth), { timeout: 30_000 })
      .toBe(1568);
    expect(result.content.map(({ type }: any) => type)).toEqual(['text']);
    await see(view, result.structuredContent.warnings[0].message);

    const file = join(folder, 'site-Hero.png');
    writeFileSync(file, 'mine');
    await press(view, 'Save PNG');
    await see(view, 'Replace site-Hero.png?');
    await chat.expectAccessible('design');
    await press(view, 'Cancel');
    expect(readFileSync(file, 'utf8')).toBe('mine');
    await press(view, 'Save PNG');
    await press(view, 'Replace');
    await see(view, `Saved as ${file}`);
    expect(readFileSync(file, 'latin1').slice(1, 4)).toBe('PNG');
  });

  test('a render shows what the model saw, and an old view says that the design has changed', async ({ folder }) => {
    const { client, call } = await connectDrawing(folder, {}, 'brings-mcp');
    await call('brings_create_document', { path });
    const chat = await openChat(client);
    const { view } = chat;
    await chat.ask('brings_compose', { ...hero('Hero'), dryRun: true });
    await see(view, 'This was a trial');

    const composed = await call('brings_compose', hero(MARKUP));
    const { content } = await chat.ask('brings_render', { path });
    expect(await view.getByRole('img', { name: path }).getAttribute('src')).toContain(content[1].data);
    expect(chat.calls).toEqual([]);

    await call('brings_compose', { ...hero('Second'), expectedRevision: 1 });
    await press(view, 'Save PNG');
    await see(view, 'the PNG shows revision 2');
    await chat.draw('brings_compose', hero(MARKUP), { content: [{ type: 'text', text: JSON.stringify(composed) }] });
    await see(view, 'The design has changed since revision 1');
    expect(await view.getByRole('heading').textContent()).toBe(MARKUP);

    await chat.ask('brings_render', { path, outputPath: 'site.svg' });
    await view.getByRole('img', { name: path }).waitFor();
    await see(view, 'site.svg');
  });
});
