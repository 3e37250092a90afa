import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import axe from 'axe-core';
import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { chromiumPath, launchChromium } from '../../bench/support/chromium.ts';
import { readEnvironment } from '../../src-main/base/environment.ts';
import { type App, createApp } from '../../src-main/panel/app.ts';
import { serveOnLoopback } from '../../src-main/panel/loopback.ts';
import { startTeam, userIn } from '../panel/support.ts';
import { connectStdio } from '../support/commands.ts';
import { test as base } from '../support/fixtures.ts';
import { describeWith } from '../support/parts.ts';

export { eventually, startTeam, writeFile } from '../panel/support.ts';

export const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

let browser: Promise<Browser> | undefined;

export function describeWindow(title: string, suite: () => void) {
  describeWith('Chromium', chromiumPath, title, () => {
    afterAll(async () => (await browser)?.close());
    suite();
  });
}

export type Team = Awaited<ReturnType<typeof startTeam>>;

type Fixtures = {
  /** The real app on loopback. `links` are those that it would have opened in the user's browser. */
  app: App & { url: string; links: string[]; stopServing(): void };
  page: Page;
  visit(route: string): Promise<void>;
  /** Calls a tool on this computer's brain, whichever one the settings choose. */
  local(tool: string, input?: object): Promise<any>;
  /** A team's server, which the app has not joined. */
  team: Team;
  /** A real MCP client on the built launcher, announcing this name. */
  agent(name?: string): ReturnType<typeof connectStdio>;
};

export const test = base.extend<Fixtures>({
  async app({ folder }, use) {
    const links: string[] = [];
    const variables = userIn(folder);
    const shell = { quit() {}, openUrl: async (url: string) => void links.push(url) };
    const app = createApp(readEnvironment(variables, folder), shell, variables);
    const server = await serveOnLoopback(app.handle, 0);
    await app.open();
    await use({ ...app, url: server.url, links, stopServing: server.close });
    server.close();
    await app.close();
  },
  async page({ app: _ }, use) {
    browser ??= launchChromium();
    const context = await (await browser).newContext({
      viewport: { width: 1120, height: 760 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    const faults: string[] = [];
    context.on('weberror', (error) => faults.push(error.error().message));
    context.on('console', (message) => {
      if (/Content Security Policy/.test(message.text())) faults.push(message.text());
    });
    await use(await context.newPage());
    await context.close();
    expect(faults).toEqual([]);
  },
  visit: ({ app, page }, use) => use(async (route) => void (await page.goto(`${app.url}#/${route}`))),
  local: ({ app }, use) =>
    use(async (tool, input = {}) => {
      const origin = app.host.origin('test');
      return app.host.callAs({ ...origin, settings: { ...origin.settings, BRAIN_URL: '' } })(tool, input);
    }),
  team: async ({ folder }, use) => use(await startTeam(folder)),
  agent: ({ folder, app: _ }, use) =>
    use((client = 'claude-ai') => connectStdio({ env: userIn(folder), cwd: folder, client })),
});

export const skipFirstRun = (app: App) => app.kept.preferences.set({ theme: 'system', brainChosen: true, setUp: true });

export async function joinTeam(app: App, address: string, key = '') {
  const body = JSON.stringify({ address, key });
  const response = await app.handle(new Request('http://window/api/settings/join', { method: 'POST', body }));
  expect(await response.json()).toEqual({});
}

/** Stands in front of a server, and holds back the requests for one path until it is released. */
export async function slowGateway(server: string, path: string) {
  let release = () => {};
  let hold = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const holding = new Promise<void>((resolve) => (hold = resolve));
  const gateway = createServer(async (incoming, outgoing) => {
    if (incoming.url?.startsWith(path)) await Promise.all([hold(), released]);
    const { method, headers } = incoming;
    const onward = request(server + incoming.url, { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  }).listen(0, '127.0.0.1');
  await once(gateway, 'listening');
  onTestFinished(() => gateway.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(gateway.address() as AddressInfo).port}`, holding, release };
}

type Scope = Page | Locator;

export const press = (scope: Scope, name: string | RegExp) => scope.getByRole('button', { name, exact: true }).click();
export const choose = (scope: Scope, name: string) => scope.getByRole('radio', { name, exact: true }).click();
export const flip = (scope: Scope, name: string) => scope.getByRole('switch', { name }).click();
export const see = (scope: Scope, text: string | RegExp) => scope.getByText(text).first().waitFor();
export const gone = (scope: Scope, text: string | RegExp) =>
  scope.getByText(text).first().waitFor({ state: 'detached' });
/** The Markdown in the editor, as far as it is on screen. */
export const written = (editor: Locator) =>
  editor.evaluate((content) =>
    content.querySelector('.cm-placeholder')
      ? ''
      : [...content.querySelectorAll('.cm-line')].map((line) => line.textContent).join('\n'),
  );
/** The editor draws only what is on screen, so `fill` would not select all of it. */
export async function rewrite(editor: Locator, text: string) {
  await editor.press('Control+a');
  await editor.page().keyboard.insertText(text);
}
export const dialog = (page: Page) => page.getByRole('dialog').last();
export const region = (scope: Scope, name: string) => scope.getByRole('region', { name, exact: true });

/** Runs axe in full, and its contrast rule again in the dark theme. The branded page is the user's own content. */
export async function expectAccessible(page: Page) {
  if (await page.evaluate('!window.axe')) await page.evaluate(axe.source);
  for (const [colorScheme, rules] of [
    ['dark', { runOnly: ['color-contrast'] }],
    ['light', {}],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    const options = { ...rules, iframes: false, preload: false, resultTypes: ['violations'] };
    const { violations } = await page.evaluate((given) => (window as any).axe.run(given), options);
    const serious = (violations as axe.Result[]).filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(
      serious.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`),
    ).toEqual([]);
  }
}
