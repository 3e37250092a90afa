import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export const REDIRECT = 'https://app.test/callback';

async function listening(server: ReturnType<typeof createServer>) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Sends each request to the next of `replicas`, which the test fills in. */
export async function startBalancer() {
  const replicas: string[] = [];
  let turn = 0;
  const balancer = createServer((incoming, outgoing) => {
    const { method, headers } = incoming;
    const onward = request(replicas[turn++ % replicas.length]! + incoming.url, { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  return { url: await listening(balancer), replicas };
}

/** Where a browser lands when it returns to an app. */
export const startAppPage = () => listening(createServer((_, response) => response.end('Back in the app')));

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
  return go;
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
