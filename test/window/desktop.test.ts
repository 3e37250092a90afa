import { expect, onTestFinished } from 'vitest';
import { launchChromium } from '../../bench/support/chromium.ts';
import { serveOnLoopback } from '../../src-main/panel/loopback.ts';
import { launch } from '../desktop/support.ts';
import { takeTour } from '../desktop/tour.ts';
import { test } from '../support/fixtures.ts';
import { describeWindow } from './support.ts';

describeWindow('the window on the double of Electron', () => {
  test('the tour that real Electron takes', { timeout: 180_000 }, async ({ folder }) => {
    const { seen } = await launch(folder);
    const [server, browser] = await Promise.all([serveOnLoopback(seen.handle!, 0), launchChromium()]);
    onTestFinished(() => browser.close().then(() => server.close()));
    const window = await (await browser.newContext()).newPage();
    await window.goto(server.url);
    await takeTour({ window, folder, answerDialog: (path) => seen.picks.push(path) });
    expect([seen.picks, seen.dialogs.length]).toEqual([[], 4]);
  });
});
