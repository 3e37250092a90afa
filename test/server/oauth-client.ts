import { createHash, randomBytes } from 'node:crypto';

export const REDIRECT = 'https://app.test/callback';

/** A browser's cookies and redirects, as far as it stays on this server. */
export function browserAt(server: string) {
  const { origin } = new URL(server);
  const cookies = new Map<string, string>();
  async function go(url: string, form?: Record<string, string>, from = origin) {
    const response = await fetch(url, {
      redirect: 'manual',
      headers: { accept: 'text/html', cookie: [...cookies.values()].join('; '), ...(form && { origin: from }) },
      ...(form && { method: 'POST', body: new URLSearchParams(form) }),
    });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split('=')[0]!, cookie.split(';')[0]!);
    const [text, location] = [await response.text(), response.headers.get('location')];
    if (location?.startsWith(`${origin}/`)) return go(location);
    return { url, status: response.status, text, leftFor: location ? new URL(location) : undefined };
  }
  return Object.assign(go, { cookies });
}

export const registerAt = (server: string, metadata: object, headers = {}) =>
  fetch(`${server}/register`, { method: 'POST', headers, body: JSON.stringify(metadata) });

/** An OAuth client that takes each step by hand, so that a test can take a wrong one. */
export async function appAt(server: string, client_name = 'Claude') {
  const { client_id } = await (await registerAt(server, { client_name, redirect_uris: [REDIRECT] })).json();
  const code_verifier = randomBytes(32).toString('base64url');
  const link = (changes = {}) =>
    `${server}/authorize?${new URLSearchParams({
      client_id,
      response_type: 'code',
      redirect_uri: REDIRECT,
      state: 'kept',
      resource: `${server}/mcp`,
      code_challenge: createHash('sha256').update(code_verifier).digest('base64url'),
      code_challenge_method: 'S256',
      ...changes,
    })}`;
  async function token(fields: object) {
    const body = new URLSearchParams({ client_id, ...fields });
    return (await fetch(`${server}/token`, { method: 'POST', body })).json();
  }
  async function codeFor(key: string, changes = {}) {
    const go = browserAt(server);
    const { leftFor } = await go((await go(link(changes))).url, { choice: 'key', key });
    return leftFor!.searchParams.get('code')!;
  }
  const redeem = (code: string, changes = {}) =>
    token({ grant_type: 'authorization_code', code, code_verifier, redirect_uri: REDIRECT, ...changes });
  return {
    client_id,
    link,
    codeFor,
    redeem,
    refresh: (refresh_token: string, changes = {}) => token({ grant_type: 'refresh_token', refresh_token, ...changes }),
    connect: async (key: string) => redeem(await codeFor(key)),
  };
}
