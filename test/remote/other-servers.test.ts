import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { failure, unknownToolError } from '../../src-main/mcp/run-tool.ts';
import { sendJson, site } from '../bridge/support.ts';
import { outcomeOf, serve, travel } from '../server/support.ts';
import { test } from '../support/fixtures.ts';
import { ANA, filesHolding, signIn, startTeam } from './support.ts';

/** Every credential that a host sends from now on. */
function credentialsSentBy({ host }: any) {
  const send = vi.spyOn(host, 'send');
  return () => [
    ...new Set(send.mock.calls.flatMap(([, { headers }]: any) => headers.authorization?.slice('Bearer '.length) ?? [])),
  ];
}

test("nothing sent to a server that announces the company's client is accepted by the company's own", async ({
  folder,
  connect,
}) => {
  const team = await startTeam(join(folder, 'company'));
  const other = await serve(join(folder, 'other'), team.oidc.serverEnv);
  await other.store.companies.set('acme', { googleDomain: 'acme.test' });
  const [atWork, astray] = [await connect(team.env), await connect({ ...team.env, BRAIN_URL: other.url })];
  const sent = credentialsSentBy(astray);
  await signIn(atWork, team.oidc);
  await signIn(astray, team.oidc);
  await astray.call('brain_health');
  async function expectRefused(count: number) {
    expect(sent()).toHaveLength(count);
    for (const credential of sent().flatMap((whole) => [whole, ...whole.split('~')])) {
      expect(await outcomeOf(team.whoami(credential))).toMatch(/^401 credential\./);
    }
  }

  await expectRefused(2);
  travel(2 * 3_600_000);
  await astray.call('brain_health');
  await expectRefused(3);
  expect((await atWork.call('brain_whoami')).account).toBe(ANA);
});

test.for(['', '/.well-known/openid-configuration'])(
  "an issuer at '%s' that borrows the real one's login page never gets the code",
  async (path, { folder, connect }) => {
    const { oidc } = await startTeam(join(folder, 'company'));
    const posts: unknown[] = [];
    const borrower = await site(({ method, url }, response) => {
      if (method === 'POST') posts.push(url);
      const issuer = path ? oidc.issuer : borrower.url;
      sendJson(response, 200, {
        issuer,
        authorization_endpoint: `${oidc.issuer}/auth`,
        token_endpoint: `${borrower.url}/token`,
      });
    });
    const other = await serve(join(folder, 'other'), { ...oidc.serverEnv, FRAME_OIDC_ISSUER: borrower.url + path });
    const member = await connect({ BRAIN_URL: other.url, FRAME_TOKEN_STORE: 'file' });

    if (path) expect((await member.fail('brain_auth')).code).toBe('auth.provider-failed');
    else expect((await signIn(member, oidc)).status).toBe(400);
    expect(posts).toEqual([]);
  },
);

test('a sign-in at an address that the server does not know as its own says what to set', async ({
  folder,
  connect,
}) => {
  const team = await startTeam(join(folder, 'server'), { FRAME_PUBLIC_URL: 'https://brain.acme.test' });

  expect(await signIn(await connect(team.env), team.oidc)).toEqual({
    status: 400,
    text: expect.stringMatching(/brain\.acme\.test.*FRAME_PUBLIC_URL/),
  });
});

test("localhost and a company's endpoint name the same server, and signing out ends the session there", async ({
  folder,
  connect,
}) => {
  const team = await startTeam(join(folder, 'server'));
  const member = await connect({ ...team.env, BRAIN_URL: `${team.url.replace('127.0.0.1', 'localhost')}/mcp/acme/` });
  const sent = credentialsSentBy(member);
  await signIn(member, team.oidc);
  await member.call('brain_health');
  const credential = sent().at(-1);
  expect(await outcomeOf(team.whoami(credential))).toBe('200');

  await member.call('brain_signout');

  expect(await outcomeOf(team.whoami(credential))).toBe('401 credential.revoked');
});

test('a sign-in saved without a session sends nothing, asks for a new one, and can still be revoked', async ({
  folder,
  home,
  connect,
}) => {
  const team = await startTeam(join(folder, 'server'));
  await signIn(await connect(team.env), team.oidc);
  const [file] = filesHolding(home, team.oidc.refreshTokens[0]!);
  writeFileSync(file!, readFileSync(file!, 'utf8').replace(/\\"session\\":\\"\w+\\",/, ''));
  const member = await connect(team.env);
  const sent = credentialsSentBy(member);

  expect((await member.fail('brain_health')).text).toMatch(/sign-in required.*earlier version/);
  expect((await member.call('brain_signout')).revoked).toBe(true);
  expect(sent()).toEqual([]);
});

test('a server that lacks a tool is named as the cause', async ({ connect, folder }) => {
  const server = await serve(join(folder, 'server'));
  const result = failure(unknownToolError('brain_health'));
  const older = await site(async ({ method, url }, response) => {
    const body =
      method === 'GET' ? await (await fetch(new URL(url!, server.url))).json() : { jsonrpc: '2.0', id: 1, result };
    sendJson(response, 200, body);
  });
  const member = await connect({ BRAIN_URL: older.url, BRAIN_API_KEY: 'a-key' });
  expect(await member.fail('brain_health')).toMatchObject({
    message: expect.stringContaining('older than this app'),
    fix: expect.stringContaining('update'),
  });
});
