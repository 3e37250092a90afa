import { join } from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { expect } from 'vitest';
import { userIn } from '../panel/support.ts';
import { connectHttp, serve } from '../server/support.ts';
import { connectStdio, startService, stopProcess } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { connectDrawing, DRAWS_VIEWS } from './support.ts';

const ANSWER = 'ui://frame/answer.html';

async function viewsOf(client: Client) {
  const { tools } = await client.listTools();
  return Object.fromEntries(tools.flatMap(({ name, _meta }) => (_meta ? [[name, _meta.ui]] : [])));
}

const ALL_VIEWS = {
  brain_ask: { resourceUri: ANSWER },
  frame_pdf_preview_html: { resourceUri: 'ui://frame/document.html' },
  frame_pdf_generate: { resourceUri: 'ui://frame/document.html' },
  brings_compose: { resourceUri: 'ui://frame/design.html' },
  brings_render: { resourceUri: 'ui://frame/design.html' },
  frame_pdf_pages: { visibility: ['app'] },
  brings_picture: { visibility: ['app'] },
};

test('only a client that draws views hears of them, and its model gets the same tools and results', async ({
  folder,
}) => {
  const options = { env: userIn(folder), cwd: folder };
  const otherKind = { extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/uri-list'] } } };
  const [drawing, plain, other] = await Promise.all([
    connectDrawing(folder),
    connectStdio(options),
    connectStdio({ ...options, capabilities: otherKind }),
  ]);

  for (const { client } of [plain, other]) {
    expect(client.getServerCapabilities()).toEqual({ tools: {}, prompts: {} });
    expect(await viewsOf(client)).toEqual({});
    await expect(client.readResource({ uri: ANSWER })).rejects.toThrow('no resource');
  }
  expect(drawing.client.getServerCapabilities()).toEqual({ tools: {}, prompts: {}, resources: {} });
  expect(await viewsOf(drawing.client)).toEqual(ALL_VIEWS);
  expect((await drawing.client.listResources()).resources).toHaveLength(3);
  await expect(drawing.client.readResource({ uri: 'ui://frame/other.html' })).rejects.toThrow('no resource');

  const forModel = (await drawing.client.listTools()).tools.filter(({ _meta }: any) => !_meta?.ui.visibility);
  expect(forModel.map(({ _meta, ...tool }) => tool)).toEqual((await plain.client.listTools()).tools);
  const call = { name: 'brain_ask', arguments: { question: 'Who prints our brochures?' } };
  expect(await drawing.client.callTool(call)).toEqual(await plain.client.callTool(call));
});

test('a group that is off has no view, and brings-mcp has the design view alone', async ({ folder }) => {
  const { client } = await connectDrawing(folder, { FRAME_SURFACES: 'brain' });
  expect(await viewsOf(client)).toEqual({ brain_ask: ALL_VIEWS.brain_ask });
  expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual([ANSWER]);

  const brings = await connectDrawing(folder, {}, 'brings-mcp');
  expect(Object.keys(await viewsOf(brings.client))).toEqual(['brings_compose', 'brings_render', 'brings_picture']);
});

test('the views outlast the app, whose stand-in learns of them from the replayed handshake', async ({ folder }) => {
  const app = await startService(['ui'], { env: userIn(folder) });
  const { client, stderr } = await connectDrawing(folder);
  const page = await client.readResource({ uri: ANSWER });
  expect(stderr()).not.toContain('served by this process');

  await stopProcess(app.child, 'SIGKILL');
  expect(await Promise.all([viewsOf(client), client.readResource({ uri: ANSWER })])).toEqual([ALL_VIEWS, page]);
});

test('a server, which keeps no sessions, still tells the two kinds of client apart', async ({ folder }) => {
  const { url, key } = await serve(join(folder, 'server'));
  const credential = await key('acme', 'write');
  const drawing = await connectHttp(`${url}/mcp`, credential, DRAWS_VIEWS);
  const plain = await connectHttp(`${url}/mcp`, credential);

  expect(await viewsOf(drawing.client)).toEqual({ brain_ask: ALL_VIEWS.brain_ask });
  expect(await viewsOf(plain.client)).toEqual({});
  expect(await plain.client.listResources()).toEqual({ resources: [] });
  expect(plain.client.transport?.sessionId).toBeUndefined();
});
