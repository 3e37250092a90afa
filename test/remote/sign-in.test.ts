import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, vi } from 'vitest';
import { Provider } from '../../src-main/remote/sign-in/provider.ts';
import { Members } from '../../src-main/server/members.ts';
import { serve, travel } from '../server/support.ts';
import { runCommand } from '../support/commands.ts';
import { test as base } from '../support/fixtures.ts';
import { ANA, filesHolding, signIn, startTeam } from './support.ts';

const test = base.extend<{ team: Awaited<ReturnType<typeof startTeam>> }>({
  team: async ({ folder }, use) => use(await startTeam(join(folder, 'server'))),
});

const statusOf = async ({ host }: any) => (await host.remote()).status(host.caller(host.origin('window')).settings);

describe('signing in', () => {
  test('with the local brain, the three tools say that none is needed and how to join a team', async ({ call }) => {
    for (const tool of ['brain_auth', 'brain_whoami', 'brain_signout']) {
      expect(await call(tool)).toEqual({ signed_in: false, message: expect.stringMatching(/no sign-in.*BRAIN_URL/) });
    }
  });

  test('a member needs only the URL, and what they write is recorded as theirs', async ({ team, connect }) => {
    const opened: string[] = [];
    const member = await connect(team.env, { openUrl: async (url) => void opened.push(url) });
    expect((await member.fail('brain_recall', { query: 'lease' })).text).toMatch(/sign-in required.*brain_auth/);
    expect(opened).toEqual([]);

    const { url, signed_in } = await member.call('brain_auth');

    expect([signed_in, opened]).toEqual([false, [url]]);
    expect(Object.fromEntries(new URL(url).searchParams)).toMatchObject({
      hd: 'acme.test',
      code_challenge_method: 'S256',
      state: expect.any(String),
      nonce: expect.any(String),
      redirect_uri: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+\/callback$/),
    });
    expect(await team.oidc.completeSignIn(url, ANA)).toMatchObject({ status: 200, text: expect.stringContaining(ANA) });
    const who = await member.call('brain_whoami');
    expect(who).toMatchObject({ signed_in: true, account: ANA, company: 'acme', scope: 'write', kept_in: 'file' });
    expect(Date.parse(who.expires_at)).toBeGreaterThan(Date.now());
    const { id } = await member.call('brain_remember', { content: 'The lease ends in May.' });
    expect((await member.call('brain_list', { id })).memories[0].created_by).toBe(ANA);
  });

  test('calls made while the user types a password join the one sign-in', async ({ team, connect }) => {
    const openUrl = vi.fn(async () => {});
    const member = await connect(team.env, { openUrl });

    const links = await Promise.all([1, 2, 3].map(async () => (await member.call('brain_auth')).url));

    expect(new Set(links).size).toBe(1);
    expect((await member.fail('brain_health')).message).toContain(links[0]);
    expect(await statusOf(member)).toMatchObject({ state: 'pending', url: links[0] });
    expect((await team.oidc.completeSignIn(links[0], ANA)).status).toBe(200);
    expect(openUrl).toHaveBeenCalledOnce();
    expect((await member.call('brain_health')).status).toBe('ok');
  });

  test('two servers sign in at once, and each keeps its own account', async ({ team, folder, connect }) => {
    const other = await startTeam(join(folder, 'other'));
    const [first, second] = [await connect(team.env), await connect(other.env)];

    await Promise.all([signIn(first, team.oidc), signIn(second, other.oidc, 'bo@acme.test')]);
    await second.call('brain_signout');

    expect((await first.call('brain_whoami')).account).toBe(ANA);
    expect([team.oidc.counts.revocations, other.oidc.counts.revocations]).toEqual([0, 1]);
  });

  test('a refused token exchange is shown in the browser, and nothing is saved', async ({ folder, connect }) => {
    const team = await startTeam(join(folder, 'server'), { GOOGLE_CLIENT_SECRET: 'mistyped' });
    const member = await connect(team.env);

    const page = await signIn(member, team.oidc);

    expect(page).toMatchObject({ status: 400, text: expect.stringContaining('Sign-in failed') });
    expect(await statusOf(member)).toMatchObject({ state: 'signed-out', problem: { code: 'auth.provider-failed' } });
    expect((await member.call('brain_whoami')).message).toContain('The last attempt to sign in failed');
  });

  test('the wrong account is turned away by name, and the earlier sign-in stays', async ({ team, connect }) => {
    const member = await connect(team.env);
    await signIn(member, team.oidc);
    await new Members(team.store.db, await team.store.companies.choose()).update('cy@acme.test', { blocked: 1 });

    for (const [account, words] of [
      ['eve@other.test', 'not an account of acme.test'],
      [{ email: 'eve@acme.test', hd: null }, 'not an account of acme.test'],
      [{ email: 'eve@acme.test', email_verified: false }, 'not verified'],
      ['<b>@other.test', '&lt;b&gt;@other.test'],
      ['cy@acme.test', 'blocked'],
      [null, 'declined'],
    ] as const) {
      expect(await signIn(member, team.oidc, account)).toEqual({ status: 400, text: expect.stringContaining(words) });
    }
    expect((await member.call('brain_whoami')).account).toBe(ANA);
  });

  test('a stray request to the callback neither signs in nor ends the sign-in', async ({ team, connect }) => {
    const member = await connect(team.env);
    const callback = await team.oidc.callbackUrl((await member.call('brain_auth')).url, ANA);
    const stale = new URL(callback);
    stale.searchParams.set('state', 'from-an-older-tab');

    expect((await fetch(stale)).status).toBe(400);
    expect((await fetch(new URL('/favicon.ico', callback))).status).toBe(400);
    expect((await fetch(callback)).status).toBe(200);
    await expect(fetch(callback)).rejects.toThrow();
  });

  test('an ID token made for another nonce is refused', async ({ team, connect }) => {
    const link = new URL((await (await connect(team.env)).call('brain_auth')).url);
    link.searchParams.set('nonce', 'another');

    expect((await team.oidc.completeSignIn(link.href, ANA)).status).toBe(400);
  });

  test('with no browser to open, the link still works', async ({ team, connect }) => {
    const member = await connect(team.env, { openUrl: () => Promise.reject(new Error('no display')) });

    const { url, message } = await member.call('brain_auth');

    expect(message).toContain('Open the url');
    expect((await team.oidc.completeSignIn(url, ANA)).status).toBe(200);
  });

  test.for([
    ['https://accounts.google.com', ['openid'], { scope: 'openid email', prompt: 'select_account consent' }],
    ['https://id.test', ['openid', 'offline_access'], { scope: 'openid email offline_access', prompt: 'consent' }],
  ] as const)('%s is asked for a lasting sign-in in its own terms', async ([issuer, scopes_supported, expected]) => {
    // The issuer is only a string here: this stands in for the network.
    const fetch = async () => Response.json({ issuer, scopes_supported, authorization_endpoint: `${issuer}/auth` });
    const provider = await Provider.discover({ issuer, client_id: 'desktop' }, fetch);

    const { link } = await provider.authorize('http://127.0.0.1:1234/callback', { address: 'https://brain.test' });

    expect(Object.fromEntries(new URL(link).searchParams)).toMatchObject(expected);
  });

  test('a server with keys only says so', async ({ folder, connect }) => {
    const member = await connect({ BRAIN_URL: (await serve(join(folder, 'server'))).url, FRAME_TOKEN_STORE: 'file' });

    for (const tool of ['brain_auth', 'brain_health']) expect((await member.fail(tool)).code).toBe('auth.key-required');
  });

  test('the command asks for a key there, even with no keychain', async ({ folder, home }) => {
    const env = { FRAME_HOME: home, BRAIN_URL: (await serve(join(folder, 'server'))).url, NODE_OPTIONS: '--no-addons' };

    expect((await runCommand(['auth'], { env })).stderr).toContain('auth.key-required');
  });
});

describe('staying signed in', () => {
  test('three calls that meet an expired token share one silent refresh', async ({ team, connect }) => {
    const member = await connect(team.env);
    await signIn(member, team.oidc);
    travel(2 * 3_600_000);

    await Promise.all([1, 2, 3].map(() => member.call('brain_health')));

    expect(team.oidc.counts.refreshes).toBe(1);
  });

  test('when that refresh fails, they ask for sign-in and open no window', async ({ team, connect }) => {
    await signIn(await connect(team.env), team.oidc);
    await team.oidc.revokeAll();
    const openUrl = vi.fn(async () => {});
    const member = await connect(team.env, { openUrl });

    const failures = await Promise.all([1, 2, 3].map(() => member.fail('brain_health')));

    for (const { text } of failures) expect(text).toMatch(/sign-in required.*expired.*brain_auth/);
    expect((await member.call('brain_whoami')).signed_in).toBe(false);
    expect(team.oidc.counts.refusedGrants).toBe(1);
    expect(openUrl).not.toHaveBeenCalled();
    expect(await statusOf(member)).toMatchObject({ state: 'expired', account: ANA });
    await signIn(member, team.oidc);
    expect(await statusOf(member)).toMatchObject({ state: 'signed-in', problem: undefined });
  });

  test('a token that the server refuses early is renewed, and the write happens once', async ({ team, connect }) => {
    const member = await connect(team.env);
    const { send } = member.host;
    const requests = vi.spyOn(member.host, 'send');
    await signIn(member, team.oidc);
    const authorization = `Bearer ${await team.oidc.idToken(ANA, { exp: 1 })}`;
    requests.mockImplementationOnce((url, options) => send(url, { ...options, headers: { authorization } }));

    expect((await member.call('brain_remember', { content: 'Once.' })).created).toBe(true);
    expect(team.oidc.counts.refreshes).toBe(1);
  });

  test('an outage of the provider is not a sign-out', async ({ team, connect }) => {
    await signIn(await connect(team.env), team.oidc);
    const member = await connect(team.env);

    team.oidc.options.tokenEndpointDown = true;
    expect((await member.fail('brain_health')).code).toBe('auth.provider-failed');
    team.oidc.options.tokenEndpointDown = false;
    expect((await member.call('brain_whoami')).signed_in).toBe(true);
  });

  test('a second process follows the first one in, to another account and out', async ({ team, connect }) => {
    const [first, second] = [await connect(team.env), await connect({ ...team.env, BRAIN_URL: `${team.url}/mcp/` })];

    for (const account of [ANA, 'bo@acme.test']) {
      await signIn(first, team.oidc, account);
      expect((await second.call('brain_whoami')).account).toBe(account);
    }
    await first.call('brain_signout');
    expect((await second.fail('brain_health')).code).toBe('auth.sign-in-required');
  });

  test('the chosen file is for its owner only, and damage to it asks for sign-in', async ({ team, home, connect }) => {
    await signIn(await connect(team.env), team.oidc);
    const [file, ...others] = filesHolding(home, team.oidc.refreshTokens[0]!);
    expect([statSync(file!).mode & 0o077, others]).toEqual([0, []]);

    writeFileSync(file!, `\uFEFF${readFileSync(file!, 'utf8').replaceAll('\n', '\r\n')}`);
    expect((await (await connect(team.env)).call('brain_whoami')).signed_in).toBe(true);
    const failure = async () => (await connect(team.env)).fail('brain_health');
    const code = 'auth.sign-in-required';
    writeFileSync(file!, readFileSync(file!, 'utf8').replace('issuer', 'isuer'));
    expect(await failure()).toMatchObject({ code, message: expect.stringContaining(`${ANA} is damaged`) });
    writeFileSync(file!, readFileSync(file!, 'utf8').replace('kept_in', 'kept'));
    expect(await failure()).toMatchObject({ code, message: expect.stringContaining(`${file} is damaged`) });
    writeFileSync(file!, readFileSync(file!).subarray(0, 90));
    expect(await failure()).toMatchObject({ code, message: expect.stringContaining(`${file} is damaged`) });

    const member = await connect(team.env);
    await signIn(member, team.oidc);
    expect((await member.call('brain_whoami')).signed_in).toBe(true);
  });

  test('a damaged saved key is named, and does not give way to a sign-in', async ({ team, home, host, connect }) => {
    await host.savedSettings.update(team.env);
    const member = await connect();
    await signIn(member, team.oidc);
    const key = await team.key('globex', 'write');
    await (await host.remote()).saveKey(host.caller(host.origin('window')).settings, key);
    const [file] = filesHolding(home, key);
    writeFileSync(file!, '');

    expect(await member.fail('brain_remember', { content: 'For globex' })).toMatchObject({
      code: 'auth.key-required',
      message: expect.stringContaining(`${file} is damaged`),
    });
  });
});

describe('signing out', () => {
  test('revokes the token and leaves it in no file', async ({ team, home, connect }) => {
    const member = await connect(team.env);
    await signIn(member, team.oidc);

    expect(await member.call('brain_signout')).toMatchObject({ signed_in: false, revoked: true });

    expect(team.oidc.counts.revocations).toBe(1);
    expect(filesHolding(home, team.oidc.refreshTokens[0]!)).toEqual([]);
    expect((await member.call('brain_signout')).message).toBe('Nobody was signed in.');
  });

  test('with the provider out of reach, it clears and says that nothing was revoked', async ({ team, connect }) => {
    const member = await connect(team.env);
    await signIn(member, team.oidc);
    vi.spyOn(member.host, 'fetch').mockRejectedValue(new TypeError('fetch failed'));

    expect(await member.call('brain_signout')).toMatchObject({ signed_in: false, revoked: false });
    expect((await statusOf(member)).state).toBe('signed-out');
  });

  test('ends a sign-in that is waiting in the browser', async ({ team, connect }) => {
    const member = await connect(team.env);
    const { url } = await member.call('brain_auth');

    await member.call('brain_signout');

    await expect(team.oidc.completeSignIn(url, ANA)).rejects.toThrow();
    expect((await member.call('brain_auth')).url).not.toBe(url);
  });
});
