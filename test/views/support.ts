import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import axe from 'axe-core';
import type { Browser } from 'playwright-core';
import { build } from 'vite';
import { afterAll, expect, onTestFinished } from 'vitest';
import { chromiumPath, launchChromium } from '../../bench/support/chromium.ts';
import { lazy } from '../../src-main/base/lazy.ts';
import { packagePath } from '../../src-main/base/paths.ts';
import { userIn } from '../panel/support.ts';
import { connectStdio } from '../support/commands.ts';
import { describeWith } from '../support/parts.ts';

export const DRAWS_VIEWS = {
  extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } },
};

/** What the specification makes a client apply to a view that declares no policy. */
const DEFAULT_POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; media-src 'self' data:; connect-src 'none'";

const CHAT_HTML = `<!doctype html><html lang="en"><title>Chat</title>
<style>body{margin:0;padding:12px}iframe{display:block;box-sizing:content-box;width:680px;border:1px solid #8884;border-radius:12px}</style><main></main>`;

const browser = lazy<Browser>(launchChromium);

const chatScript = lazy(async () => {
  const input = packagePath('test', 'views', 'chat-page.ts');
  const options = { write: false, minify: false, rolldownOptions: { input, output: { format: 'iife' as const } } };
  const { output } = (await build({ configFile: false, logLevel: 'error', build: options })) as any;
  return output[0].code as string;
});

export function describeViews(title: string, suite: () => void) {
  describeWith('Chromium', chromiumPath, title, () => {
    afterAll(async () => (await browser.started)?.close());
    suite();
  });
}

/** The built launcher, for a client that draws views. */
export const connectDrawing = (folder: string, env = {}, command?: string) =>
  connectStdio({ env: { ...userIn(folder), ...env }, cwd: folder, capabilities: DRAWS_VIEWS, command });

async function serve(html: () => string, headers = {}) {
  const server = createServer((_, response) =>
    response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(html()),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/** A chat in Chromium, on a real MCP client. `calls` are those that its views made, and `told` is what they told the model. */
export async function openChat(client: Client, hostContext: object = { theme: 'light' }) {
  const { tools } = await client.listTools();
  const calls: { name: string; arguments: any }[] = [];
  const told: string[] = [];
  const faults: string[] = [];
  let html = '';
  const url = await serve(() => html, { 'content-security-policy': DEFAULT_POLICY });

  const context = await (await browser()).newContext({
    viewport: { width: 706, height: 1000 },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  context.on('weberror', (error) => faults.push(error.error().message));
  context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.exposeFunction('callTool', (call: (typeof calls)[number]) => {
    if (!tools.some(({ name }) => name === call.name)) throw new Error(`${call.name} is not listed.`);
    calls.push(call);
    return client.callTool(call);
  });
  await page.exposeFunction('tellModel', ({ content }: any) => ({ length: told.push(content[0].text) }));
  await page.goto(await serve(() => CHAT_HTML));
  await page.addScriptTag({ content: await chatScript() });

  /** Draws a call's view, as on opening a saved chat. Without a result, the call was cancelled. */
  async function draw(name: string, input: object, result?: object) {
    const { resourceUri } = tools.find((tool) => tool.name === name)!._meta!.ui as any;
    const [resource] = (await client.readResource({ uri: resourceUri })).contents as any[];
    html = resource.text;
    expect(resource._meta.ui.csp).toBeUndefined();
    const { permissions } = resource._meta.ui;
    await page.evaluate((shown) => (window as any).showView(shown), { url, permissions, hostContext, input, result });
  }

  const inView = () => page.frames().at(-1)!;
  const setContext = (changed: object) =>
    page.evaluate((given) => (window as any).bridge.setHostContext(given), changed);
  return {
    page,
    view: page.frameLocator('iframe').locator('body'),
    calls,
    told,
    draw,
    setContext,
    /** The model calls a tool, and the chat draws its view. */
    async ask(name: string, input: object): Promise<any> {
      const result = await client.callTool({ name, arguments: { ...input } });
      await draw(name, input, result);
      return result;
    },
    /** Runs axe in both themes. With VIEW_PICTURES set to a folder, it also saves a picture of each. */
    async expectAccessible(name: string) {
      await inView().evaluate(axe.source);
      for (const theme of ['dark', 'light']) {
        await setContext({ ...hostContext, theme });
        await inView().locator(`html[data-theme=${theme}]`).waitFor();
        const { violations } = await inView().evaluate(() => (window as any).axe.run({ preload: false }));
        expect(violations.map(({ id, nodes }: any) => `${theme} ${id}: ${nodes[0].html}`)).toEqual([]);
        const folder = process.env.VIEW_PICTURES;
        if (folder) await page.locator('iframe').screenshot({ path: `${folder}/${name}-${theme}.png` });
      }
    },
  };
}

/** By keyboard: while the chat resizes a view's frame, Chromium may send a click to the page around it. */
export async function press(scope, name: string | RegExp) {
  const button = scope.getByRole('button', { name, exact: true });
  await button.click({ trial: true });
  await button.press('Enter');
}
