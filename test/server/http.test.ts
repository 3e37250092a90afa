import { once } from 'node:events';
import { request } from 'node:http';
import { expect } from 'vitest';
import { RateLimit } from '../../src-main/server/rate-limit.ts';
import { MAX_MESSAGE_BYTES } from '../../src-main/server/routes.ts';
import { MAX_FILE_BYTES } from '../../src-main/server/shared-files.ts';
import { test } from '../support/fixtures.ts';
import { bearer, outcomeOf, post, serve } from './support.ts';

test('without a credential the server says what it is and how it is, and nothing more', async ({ home }) => {
  const { url, whoami } = await serve(home);

  expect(await (await fetch(`${url}/health`)).json()).toEqual({ status: 'ok' });
  expect(Object.keys(await (await fetch(`${url}/.well-known/frame-brain`)).json())).toEqual(['product', 'version']);
  expect((await whoami()).headers.get('www-authenticate')).toMatch(/^Bearer/);
  expect(await outcomeOf(post(`${url}/mcp`, undefined, 'initialize'))).toBe('401 credential.missing');
  expect(await outcomeOf(fetch(`${url}/mcp/acme`))).toBe('405 request.method');
  expect(await outcomeOf(fetch(`${url}/other`))).toBe('404 request.not-found');
});

test('MCP answers with or without the company or a trailing slash, but not to a web page', async ({ home }) => {
  const { url, key } = await serve(home);
  const reader = await key('acme', 'read');

  for (const path of ['/mcp', '/mcp/', '/mcp/acme', '/mcp/acme/']) {
    expect(await (await post(url + path, reader, 'ping')).json()).toEqual({ jsonrpc: '2.0', id: 1, result: {} });
  }
  const fromPage = post(`${url}/mcp`, reader, 'ping', {}, { origin: 'https://page.example' });
  expect(await outcomeOf(fromPage)).toBe('403 access.origin');
});

test('a body that is not one JSON-RPC message gets a protocol error', async ({ home }) => {
  const { url, key } = await serve(home);
  const headers = {
    ...bearer(await key('acme', 'read')),
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };

  for (const body of ['', '{', 'null', '7', '{}', '[{"jsonrpc":"2.0","id":1,"method":"ping"}]', Buffer.of(0xff)]) {
    expect(await outcomeOf(fetch(`${url}/mcp`, { method: 'POST', headers, body }))).toMatch(/^400 -32[67]00$/);
  }
});

test('a body over the limit is refused before it has all arrived, whether or not it declares its length', async ({
  home,
}) => {
  const { url, key } = await serve(home);
  const headers = bearer(await key('acme', 'write'));
  async function statusOf(path: string, declared: object, sent: number) {
    const outgoing = request(url + path, { method: 'POST', headers: { ...headers, ...declared }, agent: false });
    outgoing.on('error', () => {}).write(Buffer.alloc(sent, ' '));
    const [response] = await once(outgoing, 'response');
    outgoing.destroy();
    return response.statusCode;
  }

  expect(await statusOf('/mcp', { 'content-length': MAX_MESSAGE_BYTES + 1 }, 1)).toBe(413);
  expect(await statusOf('/mcp', {}, MAX_MESSAGE_BYTES + 1)).toBe(413);
  expect(await statusOf('/files', { 'content-length': MAX_FILE_BYTES + 1 }, 1)).toBe(413);
});

test('a caller past the rate limit is told when to return, and others are not held up', async ({ home }) => {
  const { key, whoami } = await serve(home, { FRAME_RATE_LIMIT: '2' });
  const [busy, quiet] = [await key('acme', 'read'), await key('acme', 'read')];
  for (const credential of [busy, busy, 'brain_wrong', 'brain_wrong']) await whoami(credential);

  const refused = await whoami(busy);

  expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
  expect(await outcomeOf(refused)).toBe('429 request.too-many');
  expect(await outcomeOf(whoami('brain_wrong'))).toBe('429 request.too-many');
  expect(await outcomeOf(whoami(quiet))).toBe('200');
});

test('the allowance returns when Retry-After says', () => {
  const limit = new RateLimit(1);
  limit.spend('a', 0);

  expect(() => limit.spend('a', 15_000)).toThrow(expect.objectContaining({ retryAfterSeconds: 45 }));
  expect(() => limit.spend('a', 60_000)).not.toThrow();
});
