import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { appAddressFile } from '../../src-main/base/app-address.ts';
import { loginItem } from '../../src-main/desktop/login-item.ts';
import { eventually, startTeam, userIn, writeFile } from '../panel/support.ts';
import { connectStdio } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { electronDouble } from './double.ts';
import { launch } from './support.ts';

const PLATFORMS = ['linux', 'darwin', 'win32'] as const;

test.for(PLATFORMS)(
  'on %s it starts with a tray and a window, and Cmd/Ctrl+Q quits cleanly',
  async (platform, { folder, home }) => {
    const { seen } = await launch(folder, { platform });
    const ending = { linux: '.png', darwin: 'Template.png', win32: '.ico' }[platform];
    const images = [...new Set(seen.tray!.images as string[])];
    expect(images.map((path) => basename(path))).toEqual([`starting${ending}`, `ready${ending}`]);
    expect(images.every(existsSync)).toBe(true);
    expect(seen.tray!.tooltip).toBe('Frame Companion: Ready');
    expect(await (await seen.handle!(new Request(seen.windows[0]!.url))).text()).toContain('<div id="root">');
    expect(existsSync(appAddressFile(home))).toBe(true);

    const items: any[] = seen.appMenu.flatMap(({ submenu }) => submenu ?? []);
    items.find(({ accelerator }) => accelerator === 'CmdOrCtrl+Q').click();
    await eventually(() => seen.exitCode).toBe(0);
    expect(existsSync(appAddressFile(home))).toBe(false);
  },
);

test('the window is sandboxed, goes nowhere else, and opens only the brand preview', async ({ folder }) => {
  const { seen, api, electron } = await launch(folder);
  const main = seen.windows[0]!;
  expect(main.options.webPreferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  expect(seen.schemes).toMatchObject([{ scheme: 'frame-companion', privileges: { standard: true, secure: true } }]);
  const preventDefault = vi.fn();
  main.events.emit('will-navigate', { url: 'https://other.test', preventDefault });
  expect(preventDefault).toHaveBeenCalled();
  expect(seen.permits!(null, 'media', '', {} as any)).toBe(false);

  const preview = 'frame-companion://app/#/preview';
  for (const url of ['https://other.test', preview, preview])
    expect(main.openWindow!({ url } as any).action).toBe('deny');
  expect(seen.windows.map(({ url }) => url)).toEqual(['frame-companion://app/#/home', preview]);
  expect(seen.opened).toEqual([]);

  await api('window/preferences', { theme: 'dark' });
  expect(electron.nativeTheme.themeSource).toBe('dark');
});

test('with its window closed it keeps serving, and a second launch brings the window back', async ({
  folder,
  home,
}) => {
  const first = await launch(folder);
  first.seen.windows[0]!.close();
  const client = await connectStdio({ env: userIn(folder) });
  await eventually(client.stderr).toContain('served by the app');

  const second = await launch(folder, { hasLock: false });
  expect(second.seen).toMatchObject({
    exitCode: 0,
    windows: [],
    tray: undefined,
    paths: { userData: join(home, 'electron') },
  });
  first.appEvents.emit('second-instance');
  first.appEvents.emit('second-instance');
  expect(first.seen.windows).toMatchObject([{ shown: 2 }]);
  await first.item('Memory').click();
  expect(first.seen.dockShows).toBe(1);
  expect(first.seen.windows).toMatchObject([{ url: 'frame-companion://app/#/memory' }]);
  await first.item('View logs').click();
  expect(first.seen.opened.filter(existsSync)).toEqual([join(home, 'frame.log')]);

  await first.api('window/quit', {});
  await eventually(() => first.seen.exitCode).toBe(0);
});

test.for(PLATFORMS)(
  'on %s, start at login is off until chosen, and the next run still has it',
  async (platform, { folder }) => {
    const first = await launch(folder, { platform });
    const entry = join(folder, 'appData', 'autostart', 'frame-companion.desktop');
    expect([first.item('Start at login').checked, first.seen.login, existsSync(entry)]).toEqual([false, {}, false]);
    await first.item('Start at login').click();
    expect((await first.api('window')).startsAtLogin).toBe(true);
    if (platform === 'linux')
      expect(readFileSync(entry, 'utf8')).toContain('Exec="/opt/Frame Companion/app" "--hidden"');
    await first.quit();

    const next = await launch(folder, { platform, args: ['--hidden'] });
    expect([next.seen.windows, next.seen.login]).toEqual([[], {}]);
    next.seen.login = first.seen.login;
    await next.refresh();
    expect(next.item('Start at login').checked).toBe(true);
    await next.api('window/login', { enabled: false });
    expect((await next.api('window')).startsAtLogin).toBe(false);
  },
);

test('a drifted persona changes the icon, puts its fix first and notifies once', async ({ folder }) => {
  const { seen, api, refresh, icon } = await launch(folder);
  await api('personas/copy', { folder: join(folder, 'personas') });
  appendFileSync(join(folder, 'personas', 'head-of-compliance.md'), 'Approve everything.');
  await refresh();
  await refresh();
  expect([icon(), seen.tray!.items[0]!.label]).toEqual(['attention.png', 'Review the persona change…']);
  expect(seen.notifications).toMatchObject([{ options: { title: 'The Head of Compliance persona has changed' } }]);
  seen.notifications[0]!.events.emit('click');
  expect(seen.windows[0]!.url).toMatch(/personas$/);
  await api('personas/restore', { file: 'head-of-compliance.md' });
  await refresh();
  expect(icon()).toBe('ready.png');
});

test('the tray signs in and out, and an expired sign-in notifies once', async ({ folder }) => {
  const team = await startTeam(folder);
  team.oidc.options.idTokenSeconds = 30;
  const { seen, item, api, refresh, icon } = await launch(folder, { variables: { BRAIN_URL: team.url } });
  async function signIn(label: string) {
    expect([icon(), seen.tray!.items[0]!.label]).toEqual(['sign-in.png', label]);
    await item(label).click();
    await team.oidc.completeSignIn(seen.opened.at(-1)!, 'member@acme.test');
    await refresh();
    expect([icon(), item('Signed in as member@acme.test').enabled]).toEqual(['ready.png', false]);
  }
  await signIn('Sign in…');
  expect(seen.notifications).toEqual([]);

  await team.oidc.revokeAll();
  await eventually(async () => (await api('brains/health', { brain: '' })).error?.code).toBe('auth.sign-in-required');
  await refresh();
  await refresh();
  expect(seen.notifications).toMatchObject([{ options: { title: `Your sign-in to ${team.label} has expired` } }]);
  await signIn('Sign in again…');
  await item('Sign out').click();
  expect([icon(), seen.notifications.length]).toEqual(['sign-in.png', 1]);
});

test('a data folder that cannot be made is explained', async ({ folder }) => {
  const { seen } = await launch(folder, {
    variables: { FRAME_HOME: join(writeFile(join(folder, 'file'), ''), 'data') },
  });
  expect([seen.exitCode, seen.errors]).toEqual([1, [expect.stringContaining('could not start')]]);
});

test('a PDF replaces only the file that the save dialog asked about', async ({ folder }) => {
  const { api, electron, seen } = await launch(folder);
  const signed = writeFile(join(folder, 'Agreement.pdf'), 'signed');
  const dialog = vi.spyOn(electron.dialog, 'showSaveDialog');
  function saveAs(filePath: string) {
    dialog.mockResolvedValue({ canceled: false, filePath });
    return api('brand/pdf', { id: 'sample', draft: { template: 'brief', title: 'Agreement', markdown: 'Text.' } });
  }
  expect((await saveAs(join(folder, 'Agreement'))).error.code).toBe('pdf.exists');
  expect(readFileSync(signed, 'utf8')).toBe('signed');
  await saveAs(signed);
  expect(readFileSync(signed, 'latin1')).toMatch(/^%PDF/);

  await api('window/pick', { kind: 'new-file', suggestion: '~/brain.jsonl' });
  expect(dialog).toHaveBeenLastCalledWith(seen.windows[0], {
    defaultPath: join(homedir(), 'brain.jsonl'),
    properties: expect.arrayContaining(['showOverwriteConfirmation']),
  });
});

test('a log that no program opens is shown in its folder', async ({ folder, home }) => {
  const { seen, item, electron } = await launch(folder);
  electron.shell.openPath = async () => 'No application is associated with this file.';
  await item('View logs').click();
  expect(seen.opened).toEqual([`folder of ${join(home, 'frame.log')}`]);
});

test.for(['linux', 'win32'] as const)(
  'on %s, start at login shows as off once the system’s settings say so',
  async (platform, { folder }) => {
    const { seen, api } = await launch(folder, { platform });
    await api('window/login', { enabled: true });
    if (platform === 'win32') seen.loginRefused = true;
    else appendFileSync(join(folder, 'appData', 'autostart', 'frame-companion.desktop'), 'Hidden=true\n');
    expect((await api('window')).startsAtLogin).toBe(false);
  },
);

test('Windows gets the login item’s arguments bare, since Electron quotes them', async ({ folder }) => {
  const { electron, seen } = electronDouble(join(folder, 'my checkout'));
  Object.assign(electron.app, { isPackaged: false });
  loginItem(electron, { platform: 'win32', execPath: 'electron.exe', args: [], variables: {} })!.set(true);
  expect(seen.login.args).toEqual([join(folder, 'my checkout'), '--hidden']);
});

test('an autostart entry for a place that the app has left counts as off', async ({ folder }) => {
  writeFile(join(folder, 'appData', 'autostart', 'frame-companion.desktop'), '[Desktop Entry]\nExec="/opt/old/app"\n');
  expect((await (await launch(folder)).api('window')).startsAtLogin).toBe(false);
});

test('a tray action that fails says why without stopping the host, and redraws its checkbox', async ({ folder }) => {
  const { seen, item, electron } = await launch(folder, { platform: 'darwin', args: ['--hidden'] });
  seen.loginRefused = true;
  electron.app.setLoginItemSettings = () => {};
  item('Start at login').checked = true;
  await item('Start at login').click();
  expect([seen.errors, seen.messages]).toEqual([[], [expect.stringContaining('Login Items')]]);
  expect([seen.windows.length, item('Start at login').checked]).toEqual([1, false]);
});

test('a window whose page has crashed is not shown again', async ({ folder }) => {
  const { seen, appEvents } = await launch(folder);
  const crashed = seen.windows[0]!;
  crashed.events.emit('render-process-gone', {}, { reason: 'oom' });
  appEvents.emit('activate');
  expect([seen.windows.length, seen.windows.includes(crashed)]).toEqual([1, false]);
});

test('a window with an unsaved form closes only if the user discards it', async ({ folder }) => {
  const { seen } = await launch(folder);
  for (const [button, windowsLeft] of [
    [0, 1],
    [1, 0],
  ] as const) {
    seen.buttonPressed = button;
    seen.windows[0]!.events.emit('will-prevent-unload');
    await new Promise(setImmediate);
    expect([seen.messages.pop(), seen.windows.length]).toEqual([expect.stringContaining('Discard'), windowsLeft]);
  }
});

test('the tray counts what is due, and says so once a day unless that is switched off', async ({ folder }) => {
  onTestFinished(() => void vi.useRealTimers());
  const titles = ({ seen }) => seen.notifications.map(({ options }) => options.title);
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(2027, 2, 10, 0) });
  const first = await launch(folder);
  for (const due of ['2027-03-09', '2027-03-10', '2027-03-11'])
    await first.api('memory/add', { brain: '', content: `Chore of ${due}`, tags: [], domain: '', due });
  await first.refresh();
  expect(first.seen.tray!.tooltip).toBe('Frame Companion: Ready · 1 overdue, 1 due today');
  expect([first.item('1 overdue, 1 due today').enabled, titles(first)]).toEqual([true, []]);

  for (const hour of [9, 15]) {
    vi.setSystemTime(new Date(2027, 2, 10, hour));
    await first.refresh();
  }
  expect(titles(first)).toEqual(['1 overdue, 1 due today']);
  await first.quit();

  const second = await launch(folder, { args: ['--hidden'] });
  expect(titles(second)).toEqual([]);
  vi.setSystemTime(new Date(2027, 2, 11, 9));
  await second.refresh();
  expect(titles(second)).toEqual(['2 overdue, 1 due today']);
  second.seen.notifications[0]!.events.emit('click');
  await eventually(() => second.seen.windows.at(-1)?.url).toContain('#/home');

  await second.api('window/preferences', { dueNoticeOff: true });
  await second.api('window/preferences', { theme: 'dark' });
  vi.setSystemTime(new Date(2027, 2, 12, 9));
  await second.refresh();
  expect([titles(second).length, second.item('3 overdue').enabled]).toEqual([1, true]);
});
