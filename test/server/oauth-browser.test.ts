import * as nextSdk from '@modelcontextprotocol/client';
import { type OAuthClientProvider, UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { chromiumPath, launchChromium } from '../../bench/support/chromium.ts';
import { withCalls } from '../support/calls.ts';
import { test } from '../support/fixtures.ts';
import { startOidc } from '../support/oidc.ts';
import { describeWith } from '../support/parts.ts';
import { expectAccessible, press, see } from '../window/support.ts';
import { startAppPage, startBalancer } from './oauth-support.ts';
import { onBothDatabases, serve, travel } from './support.ts';

let browser: Browser;

/** The SDK's own OAuth client, which is told nothing but the address. `consent` is what its user does in the browser. */
async function connect(
  address: string,
  consent: (page: Page) => Promise<void>,
  sdk: any = { Client, StreamableHTTPClientTransport },
) {
  const redirectUrl = `${await startAppPage()}/callback`;
  const kept: any = {};
  const keep = (values: object) => void Object.assign(kept, values);
  const authProvider: OAuthClientProvider = {
    redirectUrl,
    clientMetadata: { client_name: 'Claude', redirect_uris: [redirectUrl] },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => keep({ client }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => keep({ tokens }),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => keep({ verifier }),
    redirectToAuthorization: (link) => keep({ link: link.href }),
    invalidateCredentials: () => keep({ tokens: undefined }),
  };
  const transport = () => new sdk.StreamableHTTPClientTransport(new URL(address), { authProvider });
  const refused = transport();
  await expect(new sdk.Client({ name: 'sdk', version: '1' }).connect(refused)).rejects.toThrow('Unauthorized');

  const page = await browser.newPage({ viewport: { width: 390, height: 760 } });
  onTestFinished(() => page.close());
  await page.goto(kept.link);
  await consent(page);
  await see(page, 'Back in the app');
  const returned = new URL(page.url()).searchParams;
  await refused.finishAuth(returned.get('code'), returned.get('iss'));

  const client = new sdk.Client({ name: 'sdk', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(transport());
  return { ...withCalls(client), kept };
}

describeWith('Chromium', chromiumPath, 'the SDK’s OAuth client', () => {
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  onBothDatabases('with two replicas', (database) => {
    test('signs in with Google, calls a tool, refreshes, and is cut off by a block', async ({ home }) => {
      const [oidc, { url, replicas }] = [await startOidc(), await startBalancer()];
      onTestFinished(oidc.close);
      const settings = { ...(await database()), ...oidc.webServerEnv, FRAME_PUBLIC_URL: url };
      const [one, two] = [await serve(home, settings), await serve(home, settings)];
      replicas.push(one.url, two.url);
      await one.store.companies.set('acme', { googleDomain: 'acme.test' });
      oidc.signInBrowsersAs('ana@acme.test');

      const { call, kept } = await connect(url, async (page) => {
        await see(page, 'a program on the same computer');
        await expectAccessible(page);
        await press(page, 'Allow and sign in with Google');
      });
      await call('brain_remember', { content: 'The offsite is in Lisbon.' });

      const first = kept.tokens;
      travel(3_601_000);
      expect((await call('brain_list')).memories).toMatchObject([{ created_by: 'ana@acme.test', client: 'Claude' }]);
      expect(kept.tokens.refresh_token).not.toBe(first.refresh_token);

      await (await two.store.members('acme')).update('ana@acme.test', { blocked: 1 });
      await expect(call('brain_list')).rejects.toThrow(UnauthorizedError);
      expect(kept.tokens).toBeUndefined();
    });
  });

  test.for([
    { path: '/mcp/acme', line: 1, sdk: undefined },
    { path: '', line: 1, sdk: undefined },
    { path: '/mcp', line: 2, sdk: nextSdk },
  ])('version $line takes a pasted key at a server under a path, ending in $path', async ({ path, sdk }, { home }) => {
    const { url, replicas } = await startBalancer();
    const server = await serve(home, { FRAME_PUBLIC_URL: `${url}/brain` });
    replicas.push(server.url);
    const key = await server.key('acme', 'read');

    const { call } = await connect(
      `${url}/brain${path}`,
      async (page) => {
        await page.getByLabel('Your key').fill(key.slice(0, -1));
        await page.keyboard.press('Enter');
        await see(page, 'does not know that key');
        await page.getByLabel('Your key').fill(key);
        await press(page, 'Allow with this key');
      },
      sdk,
    );
    expect((await call('brain_list')).total).toBe(0);
  });
});
