import { once } from 'node:events';
import { cpSync, existsSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';
import { commandPath, connectStdio, runCommand, spawnCommand, startService, stopProcess } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { jsonLines } from '../support/import.ts';

const clientInfo = { name: 'pipe', version: '1' };
const initialize = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2024-11-05', capabilities: {}, clientInfo },
};
const toolCall = (id, name, input = {}) => ({
  jsonrpc: '2.0',
  id,
  method: 'tools/call',
  params: { name, arguments: input },
});
const replies = (stdout: string) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

async function story(call, midway = async () => {}) {
  const { id } = await call('brain_remember', { content: 'The kiln fires on Tuesdays' });
  expect((await call('brain_recall', { query: 'kiln' })).results).toMatchObject([{ id }]);
  await midway();
  expect((await call('brain_ask', { question: 'When does the kiln fire?' })).citations).toMatchObject([{ id }]);
  await call('brain_forget', { id });
  expect((await call('brain_recall', { query: 'kiln' })).results).toEqual([]);
}

test('the brain works with the app down', async ({ home }) => {
  const { call, stderr } = await connectStdio({ env: { FRAME_HOME: home } });
  await story(call);
  expect(stderr()).toMatch(/^\[frame-mcp\] \d+ tools; brain: local; auth: .*; brand: .*; personas: .*this process\n/);
});

test('the brain works with the app up', async ({ home }) => {
  await startService(['ui'], { env: { FRAME_HOME: home } });
  const { call, stderr } = await connectStdio({ env: { FRAME_HOME: home } });
  await story(call);
  expect(stderr()).toContain('served by the app');
});

test('the brain works on when the app is killed midway, and still knows the client', async ({ home }) => {
  const app = await startService(['ui'], { env: { FRAME_HOME: home } });
  const { call, client } = await connectStdio({ env: { FRAME_HOME: home }, client: 'loyal' });
  await story(call, async () => {
    await stopProcess(app.child, 'SIGKILL');
    await client.ping();
  });
  await call('brain_remember', { content: 'after' });
  expect((await call('brain_list')).memories).toMatchObject([{ client: 'loyal' }]);
});

test.skipIf(process.platform === 'win32')(
  'a call in flight when the app dies gets an error and is not repeated',
  async ({ home }) => {
    const app = await startService(['ui'], { env: { FRAME_HOME: home } });
    const { call, fail, client } = await connectStdio({ env: { FRAME_HOME: home } });
    app.child.kill('SIGSTOP');
    const inFlight = fail('brain_remember', { content: 'maybe' });
    const listing = client.listTools();
    // The launcher answers a malformed request itself, which shows that it has passed on the earlier ones.
    await expect(client.request({ method: 'ping', params: [] } as any, undefined as any)).rejects.toThrow(
      'Not a JSON-RPC',
    );
    app.child.kill('SIGKILL');
    expect((await inFlight).code).toBe('app.stopped');
    expect((await listing).tools.length).toBeGreaterThan(20);
    expect((await call('brain_list')).total).toBe(0);
  },
);

for (const appIs of ['down', 'up']) {
  test(`piped requests are answered before it exits, with the app ${appIs}`, async ({ home }) => {
    const env = { FRAME_HOME: home };
    if (appIs === 'up') await startService(['ui'], { env });
    const input = jsonLines([
      initialize,
      { jsonrpc: '2.0', id: 2, method: 'tools/list' },
      toolCall(3, 'brain_health'),
    ]).trimEnd();
    const { stdout, code } = await runCommand([], { env, input });
    expect(replies(stdout)).toMatchObject([
      { id: 1 },
      { id: 2, result: { tools: expect.any(Array) } },
      { id: 3, result: {} },
    ]);
    expect(code).toBe(0);
  });
}

test('junk and an overlong message are refused, and the session goes on', async ({ home }) => {
  const input = `not json\r\n[1]\n\n${jsonLines([toolCall(5, 'brain_remember', { content: 'x'.repeat(17_000_000) }), initialize])}`;
  expect(replies((await runCommand([], { env: { FRAME_HOME: home }, input })).stdout)).toMatchObject([
    { id: null, error: { code: -32700 } },
    { id: null, error: { code: -32600 } },
    { id: 5, error: { message: expect.stringContaining('16,000,000') } },
    { id: 1, result: {} },
  ]);
});

test('a request that the SDK would drop is answered, and a BOM is passed over', async ({ home }) => {
  const ping = { jsonrpc: '2.0', method: 'ping' };
  const dropped = [
    { params: { _meta: null } },
    { params: { _meta: { progressToken: {} } } },
    { result: {} },
    { method: undefined },
  ];
  const input = `\ufeff${jsonLines([initialize, ...dropped.map((more, at) => ({ ...ping, id: at + 2, ...more }))])}`;
  const answers = replies((await runCommand([], { env: { FRAME_HOME: home }, input })).stdout);
  expect(answers.sort((a, b) => a.id - b.id)).toMatchObject([
    { result: {} },
    ...dropped.map(() => ({ error: { code: -32600 } })),
  ]);
});

test('launchers leave when their input closes, and the app stays', async ({ home }) => {
  const env = { FRAME_HOME: home };
  const app = await startService(['ui'], { env });
  const launchers = Array.from({ length: 10 }, () => spawnCommand([], { env }));
  await Promise.all(launchers.map((launcher) => once(launcher.stderr, 'data')));
  const exits = launchers.map((launcher) => once(launcher, 'exit'));
  for (const launcher of launchers) launcher.stdin.end();
  expect((await Promise.all(exits)).map(([code]) => code)).toEqual(Array(10).fill(0));
  expect(app.child.exitCode).toBeNull();
  await stopProcess(app.child, 'SIGKILL');
  expect(await runCommand([], { env })).toMatchObject({ code: 0, stdout: '' });
});

test('what a library prints stays off stdout', async ({ home, folder }) => {
  const noisy = join(folder, 'noisy.cjs');
  writeFileSync(
    noisy,
    `const Module = require('node:module'); const load = Module._load;
     Module._load = (name, ...rest) => { if (name.includes('brain')) console.log('Loading!'); return load(name, ...rest); };`,
  );
  const input = jsonLines([initialize, toolCall(2, 'brain_health')]);
  const { stdout, stderr } = await runCommand([], { env: { FRAME_HOME: home }, input, nodeArgs: ['--require', noisy] });
  expect(replies(stdout).map(({ jsonrpc }) => jsonrpc)).toEqual(['2.0', '2.0']);
  expect(stderr).toContain('Loading!');
});

test('the data folder may start with ~ and hold spaces', async ({ folder }) => {
  const { call } = await connectStdio({ env: { HOME: folder, USERPROFILE: folder, FRAME_HOME: '~/a b/new' } });
  expect((await call('brain_health')).path).toBe(join(folder, 'a b', 'new', 'brain.db'));
});

test('notes outlive the install folder', async ({ folder }) => {
  const install = join(folder, 'install');
  cpSync(packagePath('dist', 'main'), join(install, 'dist', 'main'), { recursive: true });
  cpSync(packagePath('dist', 'catalog.json'), join(install, 'dist', 'catalog.json'));
  symlinkSync(packagePath('node_modules'), join(install, 'node_modules'), 'junction');
  const env = { HOME: folder, USERPROFILE: folder };
  const script = join(install, 'dist', 'main', 'frame-mcp.cjs');
  expect((await runCommand(['call', 'brain_remember', '{"content":"still here"}'], { env, script })).code).toBe(0);
  rmSync(install, { recursive: true });
  expect(existsSync(join(folder, '.frame-mcp', 'brain.db'))).toBe(true);
  expect((await runCommand(['call', 'brain_list'], { env })).stdout).toContain('still here');
});

test('a client that probes for a newer protocol falls back and works', async ({ home }) => {
  const client = new Client(clientInfo, { versionNegotiation: { mode: 'auto' } });
  const env = { FRAME_HOME: home, FRAME_EMBEDDINGS: 'off' };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [commandPath()], env, stderr: 'ignore' }),
  );
  const result = await client.callTool({ name: 'brain_health', arguments: {} }).finally(() => client.close());
  expect(result.structuredContent).toMatchObject({ status: 'ok' });
});
