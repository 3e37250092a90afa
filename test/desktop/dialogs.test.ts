import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';
import { writeFile } from '../panel/support.ts';
import { test } from '../support/fixtures.ts';
import { launch } from './support.ts';

const PREVIEW = { url: 'frame-companion://app/#/preview' } as any;

test('each dialog asks for the right kind of path, and cancelling it does nothing', async ({ folder }) => {
  const { api, seen } = await launch(folder);
  for (const kind of ['file', 'folder', 'new-file'])
    expect(await api('window/pick', { kind, suggestion: '' })).toEqual({});
  expect(
    await api('brand/pdf', { id: 'sample', draft: { template: 'memo', title: 'Q3: a/b', markdown: 'Text.' } }),
  ).toEqual({});
  expect(seen.dialogs.map(({ options }) => options)).toEqual([
    { properties: ['openFile'] },
    { properties: ['openDirectory', 'createDirectory'] },
    { properties: ['createDirectory', 'showOverwriteConfirmation'] },
    { properties: ['createDirectory', 'showOverwriteConfirmation'], defaultPath: 'Q3 a b.pdf' },
  ]);
});

test('the second window is as closed in as the first, owns its dialogs, and outlives it', async ({ folder }) => {
  const { api, seen, item } = await launch(folder);
  const main = seen.windows[0]!;
  main.openWindow!(PREVIEW);
  const preview = seen.windows[1]!;
  expect(preview.options.webPreferences).toEqual(main.options.webPreferences);
  expect(preview.options.webPreferences!.preload).toBe(packagePath('dist', 'main', 'preload.cjs'));
  await api('window/pick', { kind: 'file', suggestion: '' });
  expect(seen.dialogs[0]!.parent).toBe(preview);

  main.close();
  const reload = vi.spyOn(preview, 'loadURL');
  await item('Brand preview').click();
  expect([seen.windows, seen.exitCode, preview.shown, reload.mock.calls]).toEqual([[preview], undefined, 2, []]);
  await item('Sources').click();
  expect(seen.windows.map(({ url }) => url)).toEqual([PREVIEW.url, 'frame-companion://app/#/sources']);
});

test('damage notifies once, a click opens Home and repairs nothing, and new damage notifies again', async ({
  folder,
  home,
}) => {
  const { seen, refresh } = await launch(folder, { args: ['--hidden'] });
  const settings = writeFile(join(home, 'settings.json'), '{');
  await refresh();
  await refresh();
  expect([seen.windows, seen.notifications]).toMatchObject([[], [{ options: { title: 'Your settings are damaged' } }]]);
  seen.notifications[0]!.events.emit('click');
  expect(seen.windows).toMatchObject([{ url: 'frame-companion://app/#/home' }]);
  await refresh();
  expect(seen.tray!.items[0]!.label).toBe('Restore the settings…');

  for (const text of ['{}', '{']) {
    writeFileSync(settings, text);
    await refresh();
  }
  expect(seen.notifications).toHaveLength(2);
});

test('a client’s file is shown in its folder', async ({ folder }) => {
  const { api, seen } = await launch(folder);
  await api('clients/show-file', { id: 'cursor' });
  expect(seen.opened).toEqual([`folder of ${join(folder, '.cursor', 'mcp.json')}`]);
});
