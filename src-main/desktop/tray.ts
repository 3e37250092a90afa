import type { MenuItemConstructorOptions } from 'electron';
import { logPath, reportError } from '../base/log.ts';
import { packagePath } from '../base/paths.ts';
import type { App } from '../panel/app.ts';
import { type AppState, STARTING, type Status } from '../panel/app-state.ts';
import { type DueCount, dueInWords } from '../panel/due.ts';
import type { Problem } from '../panel/problems/problem.ts';
import { type TrayAction, type TrayItem, trayMenu } from '../panel/tray-menu.ts';
import type { Electron, Tray } from './electron.ts';
import type { Windows } from './windows.ts';

const REFRESH_MS = 5_000;
const ICON_ENDINGS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'Template.png', win32: '.ico' };

export class TrayIcon {
  readonly #tray: Tray;
  /** Problems already announced. A notification that nothing refers to loses its click handler. */
  #announced = new Map<string, unknown>();
  #due: DueCount | undefined;
  readonly #dueNotice: { last?: unknown } = {};
  #status = STARTING;
  #drawn = '';
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly electron: Electron,
    private readonly platform: NodeJS.Platform,
    private readonly companion: App,
    private readonly windows: Windows,
  ) {
    this.#tray = new electron.Tray(this.#iconOf('starting'));
    // Elsewhere a click opens the menu.
    if (platform === 'win32') this.#tray.on('click', () => windows.open());
    this.#draw(STARTING);
  }

  watch(): Promise<void> {
    this.#timer = setInterval(() => this.#refresh(), REFRESH_MS);
    return this.#refresh();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  async #refresh(): Promise<void> {
    const status = await this.companion.status();
    this.#draw(status);
    const urgent = status.problems.filter(({ notify }) => notify);
    this.#announced = new Map(
      urgent.map((problem) => [problem.id, this.#announced.get(problem.id) ?? this.#announce(problem)]),
    );
    await this.#showDue(status);
  }

  /** A server may be slow to count, so this follows the status and never holds it up. */
  async #showDue({ brains: [usual] }: Status): Promise<void> {
    const due = await this.companion.due.count(usual);
    this.#due = due;
    this.#draw(this.#status);
    if (!due || !(await this.companion.due.takeNotice(due))) return;
    // Only counts: a notification may be shown on a locked screen.
    const remedy = { kind: 'open', page: 'home' } as const;
    this.#dueNotice.last = this.#announce({ title: dueInWords(due), detail: 'Open Home to see them.', remedy });
  }

  #announce({ title, detail, remedy }: Pick<Problem, 'title' | 'detail' | 'remedy'>): unknown {
    const notification = new this.electron.Notification({ title, body: detail });
    notification.on('click', () => this.#choose(remedy));
    notification.show();
    return notification;
  }

  #draw(status: Status): void {
    this.#status = status;
    const menu = trayMenu(status, this.companion.shell.loginItem?.enabled(), this.#due);
    // Replacing a menu closes it under the user's pointer.
    if (JSON.stringify(menu) === this.#drawn) return;
    this.#drawn = JSON.stringify(menu);
    const template = menu.groups.flatMap((group) => [
      { type: 'separator' as const },
      ...group.map((item) => this.#itemOf(item)),
    ]);
    this.#tray.setImage(this.#iconOf(menu.state));
    this.#tray.setToolTip(menu.tooltip);
    this.#tray.setContextMenu(this.electron.Menu.buildFromTemplate(template.slice(1)));
  }

  #itemOf({ label, action, checked }: TrayItem): MenuItemConstructorOptions {
    return {
      // A single & marks a shortcut letter.
      label: label.replaceAll('&', '&&'),
      enabled: action !== undefined,
      ...(checked !== undefined && { type: 'checkbox', checked }),
      ...(action && { click: () => this.#choose(action) }),
    };
  }

  #iconOf(state: AppState): string {
    return packagePath('assets', 'icons', 'tray', `${state}${ICON_ENDINGS[this.platform] ?? '.png'}`);
  }

  async #choose(action: TrayAction): Promise<void> {
    if (action.kind === 'quit') return this.electron.app.quit();
    try {
      await this.#perform(action);
    } catch (thrown) {
      const { message, fix } = reportError(thrown, this.companion.host.log);
      // `showErrorBox` would hold up every client's calls until it was dismissed.
      void this.electron.dialog.showMessageBox(this.windows.inFront(), { type: 'error', message, detail: fix });
    }
    // Electron ticks a clicked checkbox by itself, whether or not the action worked.
    this.#drawn = '';
    await this.#refresh();
  }

  #perform(action: Exclude<TrayAction, { kind: 'quit' }>): unknown {
    const { companion } = this;
    switch (action.kind) {
      case 'open':
        return this.windows.open(action.page);
      // The window first shows the notes, or what a repair would lose.
      case 'outbox':
      case 'repair':
        return this.windows.open('home');
      case 'sign-in':
        return companion.brains.signIn(action.brain);
      case 'sign-out':
        return companion.brains.signOut(action.brain);
      case 'start-at-login':
        return companion.shell.loginItem?.set(action.enabled);
      case 'view-logs':
        return this.#viewLogs();
    }
  }

  async #viewLogs(): Promise<void> {
    const { shell } = this.electron;
    const path = logPath(this.companion.host.home);
    // Where no program opens .log files, it answers with the reason and does not throw.
    if (await shell.openPath(path)) shell.showItemInFolder(path);
  }
}
