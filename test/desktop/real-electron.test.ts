import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { appAddressFile } from '../../src-main/base/app-address.ts';
import { packagePath } from '../../src-main/base/paths.ts';
import { eventually, userIn } from '../panel/support.ts';
import { connectStdio } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { press } from '../window/support.ts';
import { takeTour } from './tour.ts';

/** Found by hand, because loading the `electron` package would download it. `npx install-electron` fetches it. */
function downloadedElectron() {
  const pointer = packagePath('node_modules', 'electron', 'path.txt');
  return existsSync(pointer) ? packagePath('node_modules', 'electron', 'dist', readFileSync(pointer, 'utf8')) : '';
}

const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
const executablePath = env.FRAME_PACKED_APP || downloadedElectron();
const hasDisplay = process.platform !== 'linux' || env.DISPLAY || env.WAYLAND_DISPLAY;
const runs = Boolean(env.FRAME_REQUIRE_ELECTRON || (hasDisplay && existsSync(executablePath)));
if (!runs) console.warn('Skipped the real-Electron test: it needs a display and `npx install-electron`.');

test.runIf(runs)(
  'real Electron takes the tour, runs the entry that it gives clients, and quits cleanly',
  { timeout: 180_000 },
  async ({ folder, home }) => {
    expect(existsSync(executablePath), `Electron at "${executablePath}"`).toBe(true);
    // macOS and Windows need the real user folder to start a windowed program. The test changes no client.
    const { HOME, USERPROFILE, ...settings } = userIn(folder);
    const args = env.FRAME_PACKED_APP ? [] : [packagePath()];
    const app = await _electron.launch({
      executablePath,
      args,
      env: { ...env, ...settings } as Record<string, string>,
    });
    onTestFinished(() => void app.process().kill('SIGKILL'));
    const window = await app.firstWindow();
    await window.getByText('Welcome to Frame Companion').waitFor();
    expect(await window.evaluate('[location.protocol, typeof require, typeof process]')).toEqual([
      'frame-companion:',
      'undefined',
      'undefined',
    ]);

    // No program can press the system's own dialogs.
    const answerDialog = (path: string) =>
      app.evaluate(({ dialog }, filePath) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
        dialog.showSaveDialog = async () => ({ canceled: false, filePath });
      }, path);
    await takeTour({ window, folder, answerDialog });
    expect(await window.evaluate('typeof pathOfDropped')).toBe('function');

    const picture = join(folder, 'Sketch.svg');
    await app.evaluate(({ session }, path) => {
      session.defaultSession.once('will-download', (_event, item) => item.setSavePath(path));
    }, picture);
    await press(window, 'Export SVG');
    await eventually(() => existsSync(picture) && readFileSync(picture, 'utf8')).toContain('<svg');

    const { text } = await window.evaluate(async () => (await fetch('/api/clients/snippet')).json());
    await app.close();
    expect(existsSync(appAddressFile(home))).toBe(false);

    // On macOS this is the app's helper, and on Windows it shows that stdin works.
    const entry = JSON.parse(text).mcpServers.frame;
    const alone = await connectStdio({
      node: entry.command,
      env: { ...settings, ...entry.env },
      script: entry.args[0],
    });
    expect((await alone.call('brain_recall', { query: 'lease' })).results).toHaveLength(1);
  },
);
