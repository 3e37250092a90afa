import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { html } from 'hono/html';

export type Page = { status: number; title: string; text: string };

export type Callback = { redirectUri: string; close(): void };

const NOT_OURS: Page = {
  status: 400,
  title: 'This is not the sign-in in progress',
  text: 'Use the newest sign-in link, or say "reconnect brain" for a fresh one.',
};

function show(response: ServerResponse, { status, title, text }: Page): void {
  response.writeHead(status, {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'",
    'cache-control': 'no-store',
    'referrer-policy': 'no-referrer',
    connection: 'close',
  });
  response.end(
    html`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>${title}</title>
<style>
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  main { max-width: 30rem; margin: 22vh auto 0; padding: 0 1.5rem; overflow-wrap: anywhere }
  h1 { margin: 0; font-size: 1.6rem; line-height: 1.3 }
</style>
<main><small>Frame Companion</small><h1>${title}</h1><p>${text}</p></main>
</html>`.toString(),
  );
}

/** Listens on a free loopback port for the browser's return. `answer` gives no page for a request that is not it. */
export async function listenForCallback(answer: (url: URL) => Promise<Page> | undefined): Promise<Callback> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const redirectUri = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`;
  // Browsers open spare connections, which must not keep a finished command alive.
  server.on('connection', (socket) => socket.unref());
  server.on('request', async (request, response) => {
    const url = new URL(redirectUri);
    url.search = URL.parse(request.url ?? '', redirectUri)?.search ?? '';
    show(response, (await answer(url)) ?? NOT_OURS);
  });
  return { redirectUri, close: () => server.close() };
}
