import { basename } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { startDesktop } from '../../src-main/desktop/start.ts';
import { eventually, userIn } from '../panel/support.ts';
import { electronDouble } from './double.ts';

type Options = { platform?: NodeJS.Platform; args?: string[]; hasLock?: boolean; variables?: object };

/** The tray app on the double of Electron. It quits when the test ends. */
export async function launch(folder: string, { platform = 'linux', args = [], hasLock, variables }: Options = {}) {
  const { electron, seen, appEvents } = electronDouble(folder, { hasLock });
  const intervals = vi.spyOn(globalThis, 'setInterval');
  await startDesktop(electron, {
    platform,
    args,
    execPath: '/opt/Frame Companion/app',
    variables: { ...userIn(folder), ...variables },
  });
  const refresh = intervals.mock.calls.find(([, ms]) => ms === 5_000)?.[0] as () => Promise<void>;
  intervals.mockRestore();
  async function quit() {
    if (seen.exitCode === undefined) electron.app.quit();
    await eventually(() => seen.exitCode).toBeDefined();
  }
  onTestFinished(quit);
  const item = (label: string): any => seen.tray!.items.find((each) => each.label === label);
  async function api(path: string, body?: object) {
    const init = body && { method: 'POST', body: JSON.stringify(body) };
    return (await seen.handle!(new Request(`frame-companion://app/api/${path}`, init))).json();
  }
  return {
    electron,
    seen,
    appEvents,
    quit,
    item,
    api,
    refresh,
    icon: () => basename(String(seen.tray!.images.at(-1))),
  };
}
