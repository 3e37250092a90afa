import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import Provider from 'oidc-provider';

/** `hd` defaults to the address's domain; null leaves it out, as for a personal account. */
export type Account = string | { email: string; hd?: string | null; email_verified?: boolean };

export type Oidc = Awaited<ReturnType<typeof startOidc>>;

const CLIENT_ID = 'desktop-client';
const CLIENT_SECRET = 'desktop-secret';
const WEB_CLIENT = { client_id: 'web-client', client_secret: 'web-secret' };
const DAY = 86_400;

function claimsOf(account: Account) {
  const given = typeof account === 'string' ? { email: account } : account;
  const { email, hd = email.split('@')[1], email_verified = true } = given;
  return { sub: `id-${Buffer.from(email).toString('hex')}`, email, email_verified, ...(hd && { hd }) };
}

/**
 * A real OpenID provider on loopback, set up as Google sets up a desktop client. Close it when done.
 * `publicUrl` is that of a proxy which passes requests on to `url`, with `X-Forwarded-Proto`.
 */
export async function startOidc(publicUrl?: string) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const ownUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const issuer = publicUrl ?? ownUrl;
  const { host, protocol } = new URL(issuer);
  const forwarded = { 'x-forwarded-host': host, 'x-forwarded-proto': protocol.slice(0, -1) };
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const accounts = new Map<string, ReturnType<typeof claimsOf>>();
  const grants = new Set<string>();
  /** Change these at any time. */
  const options = { idTokenSeconds: 3600, tokenEndpointDown: false };
  const counts = { refreshes: 0, refusedGrants: 0, revocations: 0 };
  const refreshTokens: string[] = [];
  let inBrowser: string | undefined;

  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT_ID,
        client_secret: CLIENT_SECRET,
        application_type: 'native',
        token_endpoint_auth_method: 'client_secret_post',
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: ['http://127.0.0.1/callback'],
      },
      {
        ...WEB_CLIENT,
        // Only so that any port matches.
        application_type: 'native',
        token_endpoint_auth_method: 'client_secret_post',
        redirect_uris: ['http://127.0.0.1/google/callback'],
      },
    ],
    jwks: { keys: [{ ...(await exportJWK(privateKey)), kid: 'test-key', alg: 'RS256', use: 'sig' }] },
    cookies: { keys: ['test-cookie-key'] },
    claims: { openid: ['sub', 'hd'], email: ['email', 'email_verified'] },
    scopes: ['openid'],
    conformIdTokenClaims: false,
    features: { devInteractions: { enabled: false }, revocation: { enabled: true, allowedPolicy: () => true } },
    interactions: { url: (_, { uid }) => `/interaction/${uid}` },
    pkce: { required: () => true },
    issueRefreshToken: () => true,
    rotateRefreshToken: false,
    expiresWithSession: () => false,
    clientBasedCORS: () => false,
    ttl: {
      IdToken: () => options.idTokenSeconds,
      AccessToken: 3600,
      RefreshToken: DAY,
      Interaction: DAY,
      Session: DAY,
      Grant: DAY,
    },
    findAccount: (_, accountId) => ({ accountId, claims: () => accounts.get(accountId)! }),
  });
  provider.proxy = true;
  provider.on('grant.success', ({ oidc, body }) => {
    if (oidc.params?.grant_type === 'refresh_token') counts.refreshes++;
    else refreshTokens.push((body as any).refresh_token);
  });
  provider.on('grant.error', () => counts.refusedGrants++);
  provider.on('grant.revoked', () => counts.revocations++);

  // Stands in for the login page: the query says who signs in, and no account means that they declined.
  async function interact(request: IncomingMessage, response: ServerResponse) {
    const accountId = new URL(request.url!, issuer).searchParams.get('account') ?? inBrowser;
    if (!accountId) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId, clientId: String(params.client_id) });
    grant.addOIDCScope('openid email');
    const grantId = await grant.save();
    grants.add(grantId);
    const result = { login: { accountId }, consent: { grantId } };
    return provider.interactionFinished(request, response, result);
  }
  const answer: RequestListener = provider.callback();
  server.on('request', (request, response) => {
    if (request.url?.startsWith('/interaction/')) interact(request, response).catch(() => response.destroy());
    else if (request.url === '/token' && options.tokenEndpointDown) response.writeHead(503).end();
    else answer(request, response);
  });

  /** Follows a sign-in link as a browser would, up to the address that the provider sends it back to. */
  async function callbackUrl(link: string, account: Account | null) {
    const claims = account ? claimsOf(account) : undefined;
    if (claims) accounts.set(claims.sub, claims);
    const cookies = new Map<string, string>();
    let url = new URL(link);
    if (url.origin !== issuer) throw new Error(`The link leads to ${url.origin}, not to this provider.`);
    while (url.origin === issuer) {
      if (claims && url.pathname.startsWith('/interaction/')) url.searchParams.set('account', claims.sub);
      const response = await fetch(url.href.replace(issuer, ownUrl), {
        redirect: 'manual',
        headers: { ...forwarded, cookie: [...cookies.values()].join('; ') },
      });
      for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split('=')[0]!, cookie.split(';')[0]!);
      const body = await response.text();
      const next = response.headers.get('location');
      if (!next) throw new Error(`The provider answered ${response.status}: ${body}`);
      url = new URL(next, url);
    }
    return url;
  }

  return {
    url: ownUrl,
    issuer,
    clientId: CLIENT_ID,
    clientSecret: CLIENT_SECRET,
    /** The settings that make `frame-mcp serve` use this provider. */
    serverEnv: { FRAME_OIDC_ISSUER: issuer, GOOGLE_CLIENT_ID: CLIENT_ID, GOOGLE_CLIENT_SECRET: CLIENT_SECRET },
    /** The same, for signing in on the server's own pages. */
    webServerEnv: {
      FRAME_OIDC_ISSUER: issuer,
      GOOGLE_WEB_CLIENT_ID: WEB_CLIENT.client_id,
      GOOGLE_WEB_CLIENT_SECRET: WEB_CLIENT.client_secret,
    },
    /** Who a real browser signs in as. */
    signInBrowsersAs(account: Account) {
      const claims = claimsOf(account);
      accounts.set(claims.sub, claims);
      inBrowser = claims.sub;
    },
    options,
    counts,
    /** Each refresh token issued so far. */
    refreshTokens,
    callbackUrl,
    /** Completes a sign-in link as `account` (null declines), and gives the page that the browser ends on. */
    async completeSignIn(link: string, account: Account | null) {
      const response = await fetch(await callbackUrl(link, account));
      return { status: response.status, text: await response.text() };
    },
    /** An ID token signed with this provider's key. `overrides` replaces any claim, such as `aud` or `exp`. */
    idToken(account: Account, overrides: Record<string, unknown> = {}) {
      const iat = Math.floor(Date.now() / 1000);
      const claims = { iss: issuer, aud: CLIENT_ID, iat, exp: iat + options.idTokenSeconds, ...claimsOf(account) };
      return new SignJWT({ ...claims, ...overrides })
        .setProtectedHeader({ alg: 'RS256', kid: 'test-key' })
        .sign(privateKey);
    },
    /** Signs in to one of our servers without the app, and gives the session. */
    async sessionAt(server: string, account: Account): Promise<string> {
      const headers = { authorization: `Bearer ${await this.idToken(account, { nonce: `${server}#1` })}` };
      return (await (await fetch(`${server}/session`, { method: 'POST', headers })).json()).session;
    },
    /** Ends every sign-in, as when users withdraw access in their Google account. */
    async revokeAll() {
      for (const id of grants) await (await provider.Grant.find(id))?.destroy();
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
