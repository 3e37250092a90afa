import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AppError } from '../base/errors.ts';
import type { LoginItem } from '../panel/shell.ts';
import type { Electron, Launch } from './electron.ts';

export const HIDDEN_FLAG = '--hidden';

/** A desktop entry unescapes its `Exec` line twice: as a value, and then as a command. */
const quoteForDesktopEntry = (word: string): string =>
  `"${word.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('%', '%%');

/** How the start-up settings of KDE, Xfce and GNOME switch an entry off. */
const SWITCHED_OFF = /^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)/m;

function autostartEntry(path: string, program: string, args: string[]): LoginItem {
  const exec = [program, ...args].map(quoteForDesktopEntry).join(' ');
  return {
    enabled() {
      const entry = existsSync(path) ? readFileSync(path, 'utf8') : '';
      // An entry for a place that the app has left starts nothing.
      return entry.includes(quoteForDesktopEntry(program).slice(1, -1)) && !SWITCHED_OFF.test(entry);
    },
    set(enabled) {
      if (!enabled) return rmSync(path, { force: true });
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, `[Desktop Entry]\nType=Application\nName=Frame Companion\nExec=${exec}\n`);
    },
  };
}

function macLoginItem(app: Electron['app']): LoginItem {
  return {
    enabled: () => app.getLoginItemSettings().openAtLogin,
    set(openAtLogin) {
      app.setLoginItemSettings({ openAtLogin });
      if (!openAtLogin || app.getLoginItemSettings().status !== 'requires-approval') return;
      const fix = 'Allow Frame Companion in System Settings > General > Login Items.';
      throw new AppError('login.approval-needed', 'macOS needs your approval for this.', fix);
    },
  };
}

function windowsLoginItem(app: Electron['app'], execPath: string, args: string[]): LoginItem {
  // `openAtLogin` ignores Task Manager's switch. `launchItems` shows it, but finds a path with spaces only in quotes.
  const isSwitchedOff = (): boolean =>
    app.getLoginItemSettings({ path: `"${execPath}"` }).launchItems.some(({ enabled }) => !enabled);
  return {
    enabled: () => app.getLoginItemSettings({ args }).openAtLogin && !isSwitchedOff(),
    set: (openAtLogin) => app.setLoginItemSettings({ openAtLogin, args }),
  };
}

/** The system keeps the choice, so it is off until it is made, and outlives updates. */
export function loginItem({ app }: Electron, { platform, execPath }: Launch): LoginItem | undefined {
  // macOS passes no arguments, so from a checkout it would start a bare Electron.
  if (platform === 'darwin') return app.isPackaged ? macLoginItem(app) : undefined;
  const words = [...(app.isPackaged ? [] : [app.getAppPath()]), HIDDEN_FLAG];
  if (platform === 'win32') return windowsLoginItem(app, execPath, words);
  return autostartEntry(join(app.getPath('appData'), 'autostart', 'frame-companion.desktop'), execPath, words);
}
