import type * as Real from 'electron';

export type Menu = Pick<Real.Menu, 'popup'>;

export type Window = Pick<
  Real.BrowserWindow,
  'loadURL' | 'show' | 'restore' | 'isMinimized' | 'isFocused' | 'destroy' | 'once'
> & {
  webContents: Pick<Real.WebContents, 'on' | 'setWindowOpenHandler'>;
};

type Parent = Pick<Real.BaseWindow, 'isFocused'>;

export type Tray = Pick<Real.Tray, 'setImage' | 'setToolTip' | 'on'> & { setContextMenu(menu: Menu | null): void };

/** All of Electron that we use. The compiler holds both the real module and the tests' double to it. */
export type Electron = {
  app: Pick<
    Real.App,
    | 'on'
    | 'quit'
    | 'exit'
    | 'whenReady'
    | 'requestSingleInstanceLock'
    | 'setPath'
    | 'getPath'
    | 'getAppPath'
    | 'isPackaged'
    | 'setAppUserModelId'
    | 'getLoginItemSettings'
    | 'setLoginItemSettings'
  > & { dock?: Pick<Real.Dock, 'show' | 'hide' | 'isVisible'> };
  protocol: Pick<Real.Protocol, 'registerSchemesAsPrivileged' | 'handle'>;
  session: {
    defaultSession: Pick<
      Real.Session,
      'setPermissionRequestHandler' | 'setPermissionCheckHandler' | 'setSpellCheckerEnabled' | 'resolveProxy'
    >;
  };
  shell: Pick<Real.Shell, 'openExternal' | 'openPath' | 'showItemInFolder'>;
  dialog: Pick<Real.Dialog, 'showErrorBox'> & {
    showOpenDialog(parent: Parent, options: Real.OpenDialogOptions): Promise<Real.OpenDialogReturnValue>;
    showSaveDialog(parent: Parent, options: Real.SaveDialogOptions): Promise<Real.SaveDialogReturnValue>;
    showMessageBox(parent: Parent, options: Real.MessageBoxOptions): Promise<{ response: number }>;
  };
  nativeTheme: Pick<Real.NativeTheme, 'themeSource' | 'shouldUseDarkColors'>;
  Menu: {
    buildFromTemplate(template: Real.MenuItemConstructorOptions[]): Menu;
    setApplicationMenu(menu: Menu | null): void;
  };
  BrowserWindow: new (options: Real.BrowserWindowConstructorOptions) => Window;
  Tray: new (icon: string) => Tray;
  Notification: new (options: Real.NotificationConstructorOptions) => Pick<Real.Notification, 'show' | 'on'>;
};

/** What the entry point learns from its process. */
export type Launch = {
  platform: NodeJS.Platform;
  execPath: string;
  args: string[];
  variables: Record<string, string | undefined>;
};
