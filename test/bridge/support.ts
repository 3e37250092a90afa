import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo, Server as NetServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { McpServer, ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { SubscribeRequestSchema, UnsubscribeRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { onTestFinished } from 'vitest';
import * as z from 'zod';

export const KEY = 'brain_key-for-tests';

/** Listens on loopback until the test ends. It can go down, and come back on the same port. */
export async function listen(server: NetServer) {
  const sockets = new Set<{ destroy(): void }>();
  server.on('connection', (socket) => sockets.add(socket));
  const up = (port: number) => once(server.listen(port, '127.0.0.1'), 'listening');
  async function down() {
    for (const socket of sockets) socket.destroy();
    if (server.listening) await once(server.close(), 'close');
  }
  await up(0);
  onTestFinished(down);
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}`, down, up: () => up(port) };
}

export const site = (listener: RequestListener) => listen(createServer(listener));

export const sendJson = (response: ServerResponse, status: number, body: unknown, headers = {}) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

const said = (text: string) => ({ content: [{ type: 'text' as const, text }] });

function createBrain(cancelled: unknown[]) {
  const brain = new McpServer({ name: 'remote', version: '9.9.9' }, { instructions: 'Search before you answer.' });
  brain.registerTool('echo', { inputSchema: { text: z.string() } }, ({ text }, { _meta }) => ({
    ...said(text),
    structuredContent: { text, meta: _meta },
    _meta: { cost: 1 },
    unknownField: true,
  }));
  brain.registerTool('work', { inputSchema: { steps: z.number() } }, async ({ steps }, { _meta, sendNotification }) => {
    for (let progress = 1; progress <= steps; progress++) {
      await sendNotification({
        method: 'notifications/progress',
        params: { progressToken: _meta!.progressToken!, progress },
      });
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    return said('done');
  });
  brain.registerTool('hang', {}, async ({ signal }) => {
    if (!signal.aborted) await once(signal, 'abort');
    cancelled.push(signal.reason);
    return said('cancelled');
  });
  brain.registerTool('grow', {}, () => {
    brain.registerTool('grown', {}, () => said('new'));
    return said('grown');
  });
  brain.registerTool('ping_back', {}, async () => said(JSON.stringify(await brain.server.ping())));
  const entities = new ResourceTemplate('brain://entity/{id}', { list: undefined });
  brain.registerResource('entity', entities, {}, (uri, { id }) => ({
    contents: [{ uri: uri.href, text: `entity ${id}` }],
  }));
  brain.server.registerCapabilities({ resources: { subscribe: true } });
  for (const schema of [SubscribeRequestSchema, UnsubscribeRequestSchema])
    brain.server.setRequestHandler(schema, () => ({}));
  brain.registerPrompt('recap', {}, () => ({
    messages: [{ role: 'user', content: { type: 'text', text: 'Recap.' } }],
  }));
  return brain;
}

type Seen = Pick<IncomingMessage, 'method' | 'url' | 'headers'> & { message?: any };

/** Someone else's brain: the SDK's own server with event-stream replies, with or without sessions. */
export async function startRemote({ sessions = true } = {}) {
  const transports = new Map<unknown, StreamableHTTPServerTransport>();
  const faults: ((response: ServerResponse, message: any) => void)[] = [];
  const requests: Seen[] = [];
  const cancelled: unknown[] = [];

  const listener: RequestListener = async (request, response) => {
    const { method, url, headers } = request;
    const message = method === 'POST' ? JSON.parse(await text(request)) : undefined;
    requests.push({ method, url, headers, message });
    if (headers.authorization !== `Bearer ${KEY}`) {
      return sendJson(response, 401, { message: `Unknown key in "${headers.authorization}" for ${url}` });
    }
    const fault = message?.method === 'tools/call' && faults.shift();
    if (fault) return fault(response, message);
    let transport = transports.get(headers['mcp-session-id']);
    if (!transport && headers['mcp-session-id']) return sendJson(response, 404, { message: 'No such session' });
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: sessions ? randomUUID : undefined,
        onsessioninitialized: (id) => void transports.set(id, transport!),
      });
      await createBrain(cancelled).connect(transport);
    }
    return transport.handleRequest(request, response, message);
  };
  const listening = await site(listener);
  return {
    ...listening,
    listener,
    env: { BRAIN_API_KEY: KEY, BRAIN_MCP_URL: `${listening.url}/mcp/acme` },
    requests,
    cancelled,
    sent: (method: string) => requests.filter(({ message }) => message?.method === method),
    /** Answers the next tool call in place of the server. */
    failNext: (fault: (typeof faults)[number]) => void faults.push(fault),
    forgetSessions: () => transports.clear(),
  };
}
