import { expect, onTestFinished } from 'vitest';
import { test } from '../support/fixtures.ts';
import { startOidc } from '../support/oidc.ts';
import { appAt, browserAt, REDIRECT, registerAt } from './oauth-client.ts';
import { startBalancer } from './oauth-support.ts';
import { bearer, connectHttp, onBothDatabases, outcomeOf, post, serve, travel } from './support.ts';

const DAY = 86_400_000;
const INVALID_GRANT = { error: 'invalid_grant' };

const ping = (url: string, token: string) => outcomeOf(post(`${url}/mcp`, token, 'ping'));

onBothDatabases('connected apps', (database) => {
  /** Two replicas, which take each request in turn. */
  async function team(home: string, variables = {}) {
    const { url, replicas } = await startBalancer();
    const settings = { ...(await database()), FRAME_PUBLIC_URL: url, ...variables };
    const [one, two] = [await serve(home, settings), await serve(home, settings)];
    replicas.push(one.url, two.url);
    const key = await one.key('acme', 'write', 'ana');
    return { url, settings, store: one.store, key, app: await appAt(url), logs: () => [one.logs, two.logs] };
  }

  test('an app works as the key that was pasted, and no token is stored or logged', async ({ home }) => {
    const { url, store, key, app, logs } = await team(home);
    const code = await app.codeFor(` ${url}/join/acme#${key} `);
    const tokens = await app.redeem(code);
    expect(tokens).toMatchObject({ expires_in: 3600, token_type: 'Bearer' });
    expect(tokens.id_token).toBeUndefined();

    const { call } = await connectHttp(`${url}/mcp/acme`, tokens.access_token);
    await call('brain_remember', { content: 'The offsite is in Lisbon.' });
    expect((await call('brain_list')).memories).toMatchObject([{ created_by: 'key:ana', client: 'Claude' }]);
    expect(await outcomeOf(post(`${url}/mcp/globex`, tokens.access_token, 'ping'))).toBe('403 access.wrong-company');
    expect(await outcomeOf(fetch(`${url}/team`, { headers: bearer(tokens.access_token) }))).toBe('403 access.scope');
    expect(await ping(url, tokens.refresh_token)).toBe('401 credential.invalid');
    const kept = JSON.stringify([await store.db.selectFrom('oauth_records').selectAll().execute(), logs()]);
    for (const secret of [code, key, tokens.access_token, tokens.refresh_token]) expect(kept).not.toContain(secret);

    await store.keys.revoke('ana');
    expect(await ping(url, tokens.access_token)).toBe('401 credential.revoked');
    expect(await app.refresh(tokens.refresh_token)).toMatchObject(INVALID_GRANT);
  });

  test('a reused code or refresh token is refused, and ends what it gave', async ({ home }) => {
    const { url, key, app } = await team(home);
    const code = await app.codeFor(key);
    const fromCode = await app.redeem(code);
    expect(await app.redeem(code)).toMatchObject(INVALID_GRANT);
    expect(await ping(url, fromCode.access_token)).toBe('401 credential.revoked');

    const first = await app.connect(key);
    const second = await app.refresh(first.refresh_token);
    expect(second.refresh_token).not.toBe(first.refresh_token);
    expect(await ping(url, second.access_token)).toBe('200');
    expect(await app.refresh(first.refresh_token)).toMatchObject(INVALID_GRANT);
    expect(await ping(url, second.access_token)).toBe('401 credential.revoked');
    expect(await app.refresh(second.refresh_token)).toMatchObject(INVALID_GRANT);
  });

  test('of several requests at once with one code or refresh token, one at most succeeds', async ({ home }) => {
    const { key, app } = await team(home);
    const [code, { refresh_token }] = [await app.codeFor(key), await app.connect(key)];
    for (const use of [() => app.redeem(code), () => app.refresh(refresh_token)]) {
      const answers = await Promise.all([1, 2, 3, 4, 5, 6].map(use));
      expect(answers.filter(({ error }) => error === 'invalid_grant').length).toBeGreaterThanOrEqual(5);
    }
  });

  test('a code is for one client, verifier, redirect and server', async ({ home }) => {
    const { url, key, app, settings } = await team(home);
    const other = await appAt(url);
    for (const wrong of [
      { client_id: other.client_id },
      { code_verifier: 'x'.repeat(43) },
      { redirect_uri: `${REDIRECT}2` },
    ]) {
      expect(await app.redeem(await app.codeFor(key), wrong)).toMatchObject(INVALID_GRANT);
    }
    const resource = 'https://other.test/mcp';
    expect(await app.redeem(await app.codeFor(key), { resource })).toMatchObject({ error: 'invalid_target' });

    const { access_token, refresh_token } = await app.connect(key);
    const copy = await serve(home, { ...settings, FRAME_PUBLIC_URL: 'https://other.test' });
    expect(await ping(copy.url, access_token)).toBe('401 credential.other-server');
    const body = new URLSearchParams({ client_id: app.client_id, grant_type: 'refresh_token', refresh_token });
    expect(await (await fetch(`${copy.url}/token`, { method: 'POST', body })).json()).toMatchObject({
      error: 'invalid_target',
    });
    expect(await ping((await serve(`${home}2`, await database())).url, access_token)).toBe('401 credential.invalid');
  });

  test('a token lasts an hour, and an app that is left unused or revokes its token is forgotten', async ({ home }) => {
    const { url, key, app, store } = await team(home);
    const revoked = await app.connect(key);
    const body = new URLSearchParams({ client_id: app.client_id, token: revoked.refresh_token });
    expect((await fetch(`${url}/revoke`, { method: 'POST', body })).status).toBe(200);
    expect(await ping(url, revoked.access_token)).toBe('401 credential.revoked');

    await appAt(url, 'Never consented to');
    let tokens = await app.connect(key);
    travel(3_601_000);
    expect(await ping(url, tokens.access_token)).toBe('401 credential.invalid');
    for (const _ of [1, 2]) {
      travel(29 * DAY);
      tokens = await app.refresh(tokens.refresh_token);
      expect(await ping(url, tokens.access_token)).toBe('200');
    }
    travel(31 * DAY);
    expect(await app.refresh(tokens.refresh_token)).toMatchObject(INVALID_GRANT);
    await store.connections.removeExpired();
    await store.oauth.removeExpired();
    expect(await store.db.selectFrom('oauth_records').select('kind').execute()).toEqual([{ kind: 'Client' }]);
  });

  test('a sign-in follows its member’s rights, needs the consenting browser, and lasts 30 days', async ({ home }) => {
    const oidc = await startOidc();
    onTestFinished(oidc.close);
    const { url, store, app } = await team(home, oidc.webServerEnv);
    await store.companies.set('acme', { googleDomain: 'acme.test' });
    const members = await store.members('acme');
    async function signIn(account: string | null, returning?: ReturnType<typeof browserAt>) {
      const go = browserAt(url);
      const { leftFor } = await go((await go(app.link())).url, { choice: 'google' });
      return (returning ?? go)((await oidc.callbackUrl(leftFor!.href, account)).href);
    }
    const connect = async () => app.redeem((await signIn('bo@acme.test')).leftFor!.searchParams.get('code')!);
    const whoami = async ({ access_token }) => (await fetch(`${url}/whoami`, { headers: bearer(access_token) })).json();

    expect((await signIn('bo@acme.test', browserAt(url))).text).toContain('opened in another browser');
    expect((await signIn('eve@other.test')).text).toContain('not in the Google Workspace domain');
    expect((await signIn(null)).text).toContain('The sign-in was declined.');

    let tokens = await connect();
    await members.update('bo@acme.test', { scope: 'read' });
    expect(await whoami(tokens)).toEqual({ company: 'acme', account: 'bo@acme.test', scope: 'read' });
    await members.update('bo@acme.test', { blocked: 1 });
    expect((await signIn('bo@acme.test')).text).toContain('is blocked');
    await members.update('bo@acme.test', { blocked: 0 });
    expect(await ping(url, tokens.access_token)).toBe('401 credential.revoked');

    tokens = await connect();
    await store.companies.set('acme', { googleDomain: null });
    expect(await ping(url, tokens.access_token)).toBe('401 credential.revoked');
    await store.companies.set('acme', { googleDomain: 'acme.test' });
    travel(29 * DAY);
    tokens = await app.refresh(tokens.refresh_token);
    expect(await ping(url, tokens.access_token)).toBe('200');
    travel(2 * DAY);
    expect(await app.refresh(tokens.refresh_token)).toMatchObject(INVALID_GRANT);
    expect(oidc.counts.refreshes).toBe(0);
  });
});

test('a faulty request is shown on the server, and sends the browser nowhere', async ({ home }) => {
  const { url } = await serve(home);
  const app = await appAt(url);
  for (const [wrong, words] of [
    [{ redirect_uri: 'https://elsewhere.test/callback' }, 'redirect_uri'],
    [{ redirect_uri: `${REDIRECT}/more` }, 'redirect_uri'],
    [{ client_id: 'https://app.test/client.json' }, 'client is invalid'],
    [{ code_challenge: '', code_challenge_method: '' }, 'PKCE'],
    [{ code_challenge_method: 'plain' }, 'code_challenge_method'],
    [{ response_type: 'token' }, 'response_type'],
    [{ resource: 'https://other.test/mcp' }, 'another server'],
    [{ prompt: 'none' }, 'authentication is required'],
  ] as const) {
    const page = await browserAt(url)(app.link(wrong));
    expect(page).toMatchObject({ leftFor: undefined, text: expect.stringContaining(words) });
    expect(page.text).toContain('was not connected');
  }
});

test('consent is asked for each time, and counts only from this browser and this site', async ({ home }) => {
  const { url, key } = await serve(home);
  const form = { choice: 'key', key: await key('acme', 'write') };
  const app = await appAt(url, '<b>Claude</b>\u202e');
  const go = browserAt(url);
  const page = await go(app.link({ scope: 'openid offline_access other', resource: `${url}/mcp/acme` }));
  expect(page.text).toContain('“&lt;b&gt;Claude&lt;/b&gt;”');
  expect(page.text).toContain('<strong>app.test</strong>');
  expect(page.text).not.toContain('Google');

  expect(await browserAt(url)(page.url, form)).toMatchObject({ status: 400, leftFor: undefined });
  expect(await go(page.url, form, 'https://elsewhere.test')).toMatchObject({ status: 403, leftFor: undefined });
  expect((await go(page.url, { ...form, key: 'brain_wrong' })).text).toContain('does not know that key');
  expect((await go(page.url, { ...form, key: await key('globex', 'write') })).text).toContain('names another');
  const back = (await go(page.url, form)).leftFor!;
  expect(Object.fromEntries(back.searchParams)).toEqual({ code: expect.any(String), state: 'kept', iss: url });

  const again = await go(app.link());
  expect(again.leftFor).toBeUndefined();
  expect((await go(again.url, { choice: 'cancel' })).leftFor!.searchParams.get('error')).toBe('access_denied');
});

test('an app may refresh with all the scopes that the server lists', async ({ home }) => {
  const { url, key } = await serve(home);
  const { scopes_supported } = await (await fetch(`${url}/.well-known/oauth-authorization-server`)).json();
  const app = await appAt(url);
  const { refresh_token } = await app.connect(await key('acme', 'read'));
  expect(await app.refresh(refresh_token, { scope: scopes_supported.join(' ') })).toMatchObject({ scope: 'brain' });
});

test('behind TLS, the cookie of a Google sign-in is one that no other host can set', async ({ home }) => {
  const oidc = await startOidc();
  onTestFinished(oidc.close);
  const origin = 'https://brain.acme.test';
  const { url } = await serve(home, { ...oidc.webServerEnv, FRAME_PUBLIC_URL: origin });
  const go = browserAt(url);
  const { pathname } = (await go((await appAt(url)).link({ resource: origin }))).leftFor!;
  const { searchParams } = (await go(url + pathname, { choice: 'google' }, origin)).leftFor!;
  expect(searchParams.get('redirect_uri')).toBe(`${origin}/google/callback`);
  expect([...go.cookies.keys()]).toContain('__Host-frame_sign_in');

  const declined = new URLSearchParams({ error: 'access_denied', state: searchParams.get('state')!, iss: oidc.issuer });
  expect((await go(`${url}/google/callback?${declined}`)).text).toContain('The sign-in was declined.');
});

test('registration takes safe redirects only, gives no secret, and is rate-limited', async ({ home }) => {
  const { url } = await serve(home);
  for (const unsafe of ['http://app.test/back', 'javascript:alert(1)', 'https://app.test/#part', 'nowhere']) {
    expect(await (await registerAt(url, { redirect_uris: [unsafe] })).json()).toMatchObject({
      error: 'invalid_redirect_uri',
    });
  }
  expect((await registerAt(url, {})).status).toBe(400);
  const redirect_uris = [REDIRECT, 'http://localhost:5000/back', 'cursor://editor/oauth'];
  const metadata = { redirect_uris, token_endpoint_auth_method: 'client_secret_post', jwks_uri: `${url}/keys` };
  expect(await (await registerAt(url, metadata)).json()).toEqual({
    client_id: expect.any(String),
    client_name: 'An unnamed app',
    redirect_uris,
    token_endpoint_auth_method: 'none',
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
  });

  async function accepted(headersOf: (turn: number) => object) {
    let turn = 0;
    while ((await outcomeOf(registerAt(url, metadata, headersOf(turn)))) !== '429 request.too-many') turn++;
    return turn;
  }
  expect(await accepted(() => ({}))).toBe(20 - 6);
  expect(await accepted((turn) => ({ 'x-forwarded-for': `caller-${turn}` }))).toBe(100 - 20);
});
