import { join } from 'node:path';
import type { OpenDialogOptions, SaveDialogOptions } from 'electron';
import { readEnvironment } from '../base/environment.ts';
import { expectedError, messageOf } from '../base/errors.ts';
import { makePrivateFolder } from '../base/files.ts';
import { fileLog } from '../base/log.ts';
import { type App, createApp } from '../panel/app.ts';
import type { Shell } from '../panel/shell.ts';
import type { Electron, Launch } from './electron.ts';
import { HIDDEN_FLAG, loginItem } from './login-item.ts';
import { applicationMenu } from './menus.ts';
import { TrayIcon } from './tray.ts';
import { restrictSession, SCHEME, Windows } from './windows.ts';

// Windows shows notifications only under the installer's `appId`.
const APP_ID = 'app.frame-companion.desktop';
const CLOSE_LIMIT_MS = 5_000;

// Unless told to, macOS offers no New Folder button and Linux may not ask before it replaces a file.
const OPEN_PROPERTIES: Record<'file' | 'folder', OpenDialogOptions['properties']> = {
  file: ['openFile'],
  folder: ['openDirectory', 'createDirectory'],
};
const SAVE_PROPERTIES: SaveDialogOptions['properties'] = ['createDirectory', 'showOverwriteConfirmation'];

function desktopShell(electron: Electron, launch: Launch, windows: Windows): Shell {
  const { app, dialog, nativeTheme, shell } = electron;
  return {
    quit: () => app.quit(),
    openUrl: (url) => shell.openExternal(url),
    async pickPath(kind, defaultPath) {
      const parent = windows.inFront();
      if (kind !== 'new-file') {
        return (await dialog.showOpenDialog(parent, { defaultPath, properties: OPEN_PROPERTIES[kind] })).filePaths[0];
      }
      return (await dialog.showSaveDialog(parent, { defaultPath, properties: SAVE_PROPERTIES })).filePath || undefined;
    },
    showFile: (path) => shell.showItemInFolder(path),
    applyTheme(theme) {
      nativeTheme.themeSource = theme;
    },
    loginItem: loginItem(electron, launch),
  };
}

/** Running calls may finish and the databases close, but a stuck call cannot keep the app from quitting. */
function closeOnQuit({ app }: Electron, companion: App, tray: TrayIcon): void {
  app.on('will-quit', (event) => {
    event.preventDefault();
    tray.stop();
    const limit = setTimeout(() => app.exit(0), CLOSE_LIMIT_MS);
    void companion.close().finally(() => {
      clearTimeout(limit);
      app.exit(0);
    });
  });
}

async function start(electron: Electron, launch: Launch): Promise<void> {
  const { app, protocol, Menu } = electron;
  const environment = readEnvironment(launch.variables, app.getPath('home'));

  // The single-instance lock lives in this folder, so there is one app for each data folder.
  const profile = join(environment.home, 'electron');
  for (const folder of [environment.home, profile]) makePrivateFolder(folder);
  app.setPath('userData', profile);
  if (!app.requestSingleInstanceLock()) return app.quit();

  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
  if (launch.platform === 'win32') app.setAppUserModelId(APP_ID);
  await app.whenReady();

  const windows = new Windows(electron, fileLog(environment.home));
  const findProxy = (url: URL): Promise<string> => electron.session.defaultSession.resolveProxy(url.href);
  const companion = createApp({ ...environment, findProxy }, desktopShell(electron, launch, windows), launch.variables);
  const tray = new TrayIcon(electron, launch.platform, companion, windows);
  protocol.handle(SCHEME, companion.handle);
  restrictSession(electron);
  Menu.setApplicationMenu(Menu.buildFromTemplate(applicationMenu(electron, launch.platform)));

  // Some Linux desktops show no tray, and then a second launch is the only way back to the window.
  app.on('second-instance', () => windows.open());
  app.on('window-all-closed', () => app.dock?.hide());
  closeOnQuit(electron, companion, tray);

  await companion.open();
  const atLogin = launch.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin;
  if (atLogin || launch.args.includes(HIDDEN_FLAG)) app.dock?.hide();
  else windows.open();
  // macOS may raise this for the launch itself, which at login must open nothing.
  app.on('activate', () => windows.open());
  await tray.watch();
}

export function startDesktop(electron: Electron, launch: Launch): Promise<void> {
  return start(electron, launch).catch((error: unknown) => {
    const expected = expectedError(error);
    const reason = expected ? `${expected.message}\n${expected.fix}` : messageOf(error);
    electron.dialog.showErrorBox('Frame Companion could not start', reason);
    electron.app.exit(1);
  });
}
