import { messageOf } from '../base/errors.ts';
import type { Log } from '../base/log.ts';
import { packagePath } from '../base/paths.ts';
import type { Page } from '../panel/pages.ts';
import type { Electron, Window } from './electron.ts';
import { EDIT_MENU } from './menus.ts';

export const SCHEME = 'frame-companion';

const urlOf = (page: Page): string => `${SCHEME}://app/#/${page}`;

const SIZES = { main: { width: 1120, height: 760 }, preview: { width: 1320, height: 860 } };

type Role = keyof typeof SIZES;

export function restrictSession({ session: { defaultSession } }: Electron): void {
  const allowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(allowed(permission)));
  defaultSession.setPermissionCheckHandler((_contents, permission) => allowed(permission));
  // It would download dictionaries from Google.
  defaultSession.setSpellCheckerEnabled(false);
}

/** The main window and the brand preview. A closed window is destroyed, so that the tray alone costs little memory. */
export class Windows {
  readonly #open = new Map<Role, Window>();

  constructor(
    private readonly electron: Electron,
    private readonly log: Log,
  ) {}

  /** Without a page, an open window stays where the user left it. */
  open(page?: Page): Window {
    const role = page === 'preview' ? 'preview' : 'main';
    const existing = this.#open.get(role);
    const window = existing ?? this.#create(role);
    if (!existing || (page && role === 'main')) {
      window.loadURL(urlOf(page ?? 'home')).catch((error) => this.log('window.unloaded', { reason: messageOf(error) }));
    }
    const { dock } = this.electron.app;
    // Showing the icon of an active app hands the focus to the Dock for a moment.
    if (dock && !dock.isVisible()) void dock.show();
    if (window.isMinimized()) window.restore();
    window.show();
    return window;
  }

  /** The parent for a dialog. Without one it can get lost behind the window, and on macOS a message box stops the host. */
  inFront(): Window {
    return [...this.#open.values()].find((window) => window.isFocused()) ?? this.open();
  }

  async #askToDiscard(window: Window): Promise<void> {
    const { response } = await this.electron.dialog.showMessageBox(window, {
      message: 'Discard what you typed?',
      detail: 'It has not been saved.',
      buttons: ['Keep editing', 'Discard'],
      cancelId: 0,
    });
    if (response === 1) window.destroy();
  }

  #create(role: Role): Window {
    const { BrowserWindow, Menu, nativeTheme } = this.electron;
    const window = new BrowserWindow({
      ...SIZES[role],
      minWidth: 760,
      minHeight: 520,
      title: 'Frame Companion',
      icon: packagePath('assets', 'icons', 'icon.png'),
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#fbfbfc',
      webPreferences: {
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
        preload: packagePath('dist', 'main', 'preload.cjs'),
      },
    });
    this.#open.set(role, window);
    window.once('closed', () => this.#open.delete(role));
    // A blank window would stay, and every later `open` would show it again.
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      if (reason === 'clean-exit') return;
      this.log('window.crashed', { reason });
      window.destroy();
    });
    // Electron would keep a window with an unsaved form open, and not say why.
    window.webContents.on('will-prevent-unload', () => void this.#askToDiscard(window));
    // Pages change by their fragment, which raises no such event.
    window.webContents.on('will-navigate', (event) => event.preventDefault());
    window.webContents.setWindowOpenHandler(({ url }) => {
      if (url === urlOf('preview')) this.open('preview');
      return { action: 'deny' };
    });
    window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
      if (isEditable || selectionText) Menu.buildFromTemplate(EDIT_MENU).popup();
    });
    return window;
  }
}
