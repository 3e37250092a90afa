import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type * as Real from 'electron';
import type { Electron, Menu } from '../../src-main/desktop/electron.ts';

type Template = Real.MenuItemConstructorOptions[];
type FakeMenu = Menu & { template: Template };
type Contents = InstanceType<Electron['BrowserWindow']>['webContents'];

/** Electron's `on` returns the whole object, which a double of one part cannot be. */
function eventsOf(emitter: EventEmitter) {
  return {
    on: (name: string, listener: (...args: any[]) => void): any => emitter.on(name, listener),
    once: (name: string, listener: (...args: any[]) => void): any => emitter.once(name, listener),
  };
}

/** Records what the shell asks of Electron, and throws where Electron's documentation says that it would. */
export function electronDouble(folder: string, { hasLock = true } = {}) {
  const appEvents = new EventEmitter();
  let dockIsVisible = true;
  const seen = {
    ready: false,
    exitCode: undefined as number | undefined,
    paths: {} as Record<string, string>,
    schemes: [] as Real.CustomScheme[],
    handle: undefined as ((request: Request) => Response | Promise<Response>) | undefined,
    permits: undefined as Parameters<Real.Session['setPermissionCheckHandler']>[0] | undefined,
    login: {} as Real.Settings,
    /** What the user chose in the system's own settings. */
    loginRefused: false,
    dockShows: 0,
    opened: [] as string[],
    /** Error boxes, which stop the whole process until they are dismissed. */
    errors: [] as string[],
    messages: [] as string[],
    buttonPressed: 0,
    dialogs: [] as { parent: unknown; options: object }[],
    /** What the user will choose in the next file and save dialogs. With none left, they cancel. */
    picks: [] as string[],
    appMenu: [] as Template,
    windows: [] as FakeWindow[],
    tray: undefined as FakeTray | undefined,
    notifications: [] as FakeNotification[],
  };

  function requireReady(ready: boolean, what: string): void {
    if (seen.ready !== ready) throw new Error(`${what} must come ${ready ? 'after' : 'before'} the app is ready.`);
  }

  class FakeWindow {
    events = new EventEmitter();
    once = eventsOf(this.events).once;
    url = '';
    shown = 0;
    openWindow?: Parameters<Contents['setWindowOpenHandler']>[0];
    webContents: Contents = {
      on: eventsOf(this.events).on,
      setWindowOpenHandler: (handler) => {
        this.openWindow = handler;
      },
    };
    constructor(readonly options: Real.BrowserWindowConstructorOptions) {
      requireReady(true, 'A window');
      seen.windows.push(this);
    }
    async loadURL(url: string) {
      this.url = url;
    }
    show() {
      this.shown++;
    }
    isFocused = () => seen.windows.at(-1) === this;
    destroy = () => this.close();
    restore() {}
    isMinimized = () => false;
    close() {
      seen.windows.splice(seen.windows.indexOf(this), 1);
      this.events.emit('closed');
      if (seen.windows.length === 0 && !appEvents.emit('window-all-closed')) electron.app.quit();
    }
  }

  class FakeTray {
    on = eventsOf(new EventEmitter()).on;
    images: unknown[];
    tooltip = '';
    items: Template = [];
    constructor(image: string) {
      requireReady(true, 'A tray');
      this.images = [image];
      seen.tray = this;
    }
    setImage = (image: unknown) => void this.images.push(image);
    setToolTip(text: string) {
      this.tooltip = text;
    }
    setContextMenu(menu: Menu | null) {
      this.items = (menu as FakeMenu).template;
    }
  }

  class FakeNotification {
    events = new EventEmitter();
    on = eventsOf(this.events).on;
    constructor(readonly options: Real.NotificationConstructorOptions) {}
    show = () => void seen.notifications.push(this);
  }

  const electron: Electron = {
    app: {
      on: eventsOf(appEvents).on,
      isPackaged: true,
      dock: {
        isVisible: () => dockIsVisible,
        hide() {
          dockIsVisible = false;
        },
        async show() {
          dockIsVisible = true;
          seen.dockShows++;
        },
      },
      quit() {
        let prevented = false;
        appEvents.emit('will-quit', { preventDefault: () => (prevented = true) });
        if (!prevented) seen.exitCode = 0;
      },
      exit(code) {
        seen.exitCode = code;
      },
      async whenReady() {
        seen.ready = true;
      },
      requestSingleInstanceLock: () => hasLock,
      setPath(name, path) {
        seen.paths[name] = path;
      },
      getPath: (name) => (name === 'home' ? folder : join(folder, name)),
      getAppPath: () => folder,
      setAppUserModelId() {},
      getLoginItemSettings: (options) => ({
        openAtLogin: seen.login.openAtLogin === true && String(options?.args) === String(seen.login.args),
        wasOpenedAtLogin: false,
        status: seen.loginRefused ? 'requires-approval' : 'enabled',
        executableWillLaunchAtLogin: false,
        launchItems: options?.path?.startsWith('"')
          ? [{ name: '', path: '', args: [], scope: 'user', enabled: !seen.loginRefused }]
          : [],
      }),
      setLoginItemSettings(settings) {
        seen.login = settings;
      },
    },
    protocol: {
      registerSchemesAsPrivileged(schemes) {
        requireReady(false, 'Registering a scheme');
        seen.schemes = schemes;
      },
      handle(_scheme, handler) {
        requireReady(true, 'Handling a scheme');
        seen.handle = handler as typeof seen.handle;
      },
    },
    session: {
      defaultSession: {
        setPermissionRequestHandler: () => requireReady(true, 'The default session'),
        setPermissionCheckHandler(handler) {
          seen.permits = handler;
        },
        setSpellCheckerEnabled() {},
        resolveProxy: async () => 'DIRECT',
      },
    },
    shell: {
      openExternal: async (url) => void seen.opened.push(url),
      async openPath(path) {
        seen.opened.push(path);
        return '';
      },
      showItemInFolder: (path) => void seen.opened.push(`folder of ${path}`),
    },
    dialog: {
      async showOpenDialog(parent, options) {
        seen.dialogs.push({ parent, options });
        return { canceled: seen.picks.length === 0, filePaths: seen.picks.splice(0, 1) };
      },
      async showSaveDialog(parent, options) {
        seen.dialogs.push({ parent, options });
        return { canceled: seen.picks.length === 0, filePath: seen.picks.shift() ?? '' };
      },
      async showMessageBox(_parent, { message, detail }) {
        seen.messages.push(`${message} ${detail}`);
        return { response: seen.buttonPressed };
      },
      showErrorBox: (title, content) => void seen.errors.push(`${title}: ${content}`),
    },
    nativeTheme: { themeSource: 'system', shouldUseDarkColors: false },
    Menu: {
      buildFromTemplate: (template): FakeMenu => ({ template, popup() {} }),
      setApplicationMenu(menu) {
        seen.appMenu = (menu as FakeMenu).template;
      },
    },
    BrowserWindow: FakeWindow,
    Tray: FakeTray,
    Notification: FakeNotification,
  };
  return { electron, seen, appEvents };
}
