import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { Client as NextClient } from '@modelcontextprotocol/client';
import { StdioClientTransport as NextStdio } from '@modelcontextprotocol/client/stdio';
import { SUPPORTED_PROTOCOL_VERSIONS, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { PROTOCOL_VERSIONS } from '../../src-main/bridge/upstream.ts';
import { commandPath, connectStdio, runCommand, spawnCommand } from '../support/commands.ts';
import { KEY, sendJson, site, startRemote } from './support.ts';

const command = 'brain-mcp';
const PATIENT = { timeout: 30_000 };
const echo = { name: 'echo', arguments: { text: 'héllo 🌍' } };
const line = (message: object) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;

async function bridgeTo(options: { sessions?: boolean } = {}, env: Record<string, string> = {}) {
  const remote = await startRemote(options);
  const { client, stderr } = await connectStdio({ command, env: { ...remote.env, ...env } });
  const failure = (): Promise<any> =>
    client.callTool(echo).then(
      () => expect.unreachable(),
      (error) => error,
    );
  return { remote, client, stderr, failure };
}

async function startReady(args: string[] = []) {
  const remote = await startRemote();
  const child = spawnCommand(args, { command, env: remote.env });
  const exited = once(child, 'exit');
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  await vi.waitUntil(() => stderr.includes('ready') && remote.requests.some(({ method }) => method === 'GET'), PATIENT);
  return { remote, child, exited };
}

describe('what it relays', () => {
  test('it stands in for a stateless server, and passes tools, resources and prompts untouched', async () => {
    const { remote, client } = await bridgeTo({ sessions: false });

    expect(client.getServerVersion()).toEqual({ name: 'brain', version: '9.9.9' });
    expect(client.getInstructions()).toBe('Search before you answer.');
    expect(client.getServerCapabilities()?.tools).toEqual({ listChanged: true });
    expect((await client.listTools({ cursor: 'page-2' })).tools.map(({ name }) => name)).toContain('echo');
    expect(await client.callTool({ ...echo, _meta: { trace: 't' } })).toEqual({
      content: [{ type: 'text', text: 'héllo 🌍' }],
      structuredContent: { text: 'héllo 🌍', meta: { trace: 't' } },
      _meta: { cost: 1 },
      unknownField: true,
    });
    expect((await client.listResourceTemplates()).resourceTemplates).toHaveLength(1);
    expect((await client.readResource({ uri: 'brain://entity/7' })).contents).toMatchObject([{ text: 'entity 7' }]);
    expect((await client.getPrompt({ name: 'recap' })).messages).toHaveLength(1);
    await client.ping();

    expect(remote.sent('initialize').map(({ message }) => message.params.capabilities)).toEqual([{}]);
    expect(remote.sent('tools/list')).toMatchObject([
      { headers: { 'mcp-protocol-version': PROTOCOL_VERSIONS[0] }, message: { params: { cursor: 'page-2' } } },
    ]);
    expect(remote.sent('ping')).toEqual([]);
    expect(remote.requests.filter(({ method }) => method === 'GET')).toHaveLength(1);
  });

  test('progress and list changes reach the host, and cancellation reaches the server', async () => {
    const { remote, client } = await bridgeTo();
    const changed = new Promise((resolve) => client.setNotificationHandler(ToolListChangedNotificationSchema, resolve));
    const onprogress = vi.fn();

    await client.callTool({ name: 'work', arguments: { steps: 3 } }, undefined, { onprogress });
    expect(onprogress).toHaveBeenCalledWith({ progress: 1 });
    await client.callTool({ name: 'grow' });
    await changed;
    expect((await client.callTool({ name: 'ping_back' })).content).toMatchObject([{ text: '{}' }]);

    const controller = new AbortController();
    const hanging = client.callTool({ name: 'hang' }, undefined, controller).catch(() => {});
    await vi.waitUntil(() => remote.sent('tools/call').length === 4, PATIENT);
    controller.abort('no longer wanted');
    await hanging;
    await vi.waitFor(() => expect(remote.cancelled).toEqual(['no longer wanted']), PATIENT);
  });

  test('it speaks every revision that the SDK does, and a newer client falls back', async () => {
    expect(PROTOCOL_VERSIONS).toEqual(SUPPORTED_PROTOCOL_VERSIONS);
    const { env } = await startRemote();
    const client = new NextClient({ name: 'next', version: '1' }, { versionNegotiation: { mode: 'auto' } });
    onTestFinished(() => client.close());

    await client.connect(
      new NextStdio({ command: process.execPath, args: [commandPath(command)], env, stderr: 'ignore' }),
    );

    expect((await client.callTool(echo)).content).toMatchObject([{ text: 'héllo 🌍' }]);
  });
});

describe('when the server fails', () => {
  test('a lost session is renewed once and the refused calls resent, but a 500 is not', async () => {
    const { remote, client, failure } = await bridgeTo();
    remote.forgetSessions();

    await Promise.all([1, 2, 3].map(() => client.callTool(echo)));
    expect(remote.sent('initialize')).toHaveLength(2);

    const before = remote.sent('tools/call').length;
    remote.failNext((response) => sendJson(response, 500, {}));
    expect(await failure()).toMatchObject({ code: 500, message: expect.stringContaining('outcome is unknown') });
    expect(remote.sent('tools/call')).toHaveLength(before + 1);
  });

  test('a new session is told of the subscriptions that still stand', async () => {
    const { remote, client } = await bridgeTo();
    for (const uri of ['brain://entity/kept', 'brain://entity/dropped']) await client.subscribeResource({ uri });
    await client.unsubscribeResource({ uri: 'brain://entity/dropped' });
    remote.forgetSessions();

    await client.callTool(echo);

    const renewed = remote.sent('resources/subscribe').slice(2);
    expect(renewed.map(({ message }) => message.params.uri)).toEqual(['brain://entity/kept']);
    expect(renewed[0]?.headers['mcp-session-id']).toBe(remote.sent('tools/call').at(-1)?.headers['mcp-session-id']);
  });

  test('a 400 starts a new session only if it is about the session', async () => {
    const { remote, client, failure } = await bridgeTo();
    const refuse = (message: string) =>
      remote.failNext((response) => sendJson(response, 400, { error: { code: -32000, message } }));

    refuse('Wrong company');
    expect((await failure()).code).toBe(400);
    refuse('Bad Request: No valid session ID provided');
    await client.callTool(echo);

    expect(remote.sent('initialize')).toHaveLength(2);
  });

  test('each call names a server that is down, and works when it returns', async () => {
    const { remote, client, failure } = await bridgeTo({ sessions: false });

    await remote.down();
    await vi.waitFor(async () => expect((await failure()).message).toContain(`Cannot reach ${remote.url}`), PATIENT);
    await client.ping();
    await remote.up();

    expect((await client.callTool(echo)).isError).toBeUndefined();
  });

  test('a line that drops before the reply is never retried, and the outcome is called unknown', async () => {
    const { remote, failure } = await bridgeTo();
    const stream = { 'content-type': 'text/event-stream' };
    remote.failNext((response) => response.destroy());
    remote.failNext((response) => response.writeHead(200, stream).write('data: {"jsonrpc"', () => response.destroy()));
    remote.failNext((response) => response.writeHead(200, stream).end(': nothing more\n\n'));

    for (const calls of [1, 2, 3]) {
      expect((await failure()).message).toMatch(/outcome is unknown.*check before repeating/);
      expect(remote.sent('tools/call')).toHaveLength(calls);
    }
  });

  test('refusals keep their status and are put in words; protocol errors pass as they are', async () => {
    const { remote, failure } = await bridgeTo();

    for (const [status, words] of [
      [400, 'company'],
      [401, 'BRAIN_API_KEY'],
      [403, 'scope'],
      [413, 'too large'],
      [429, 'Try again in 17 seconds'],
    ] as const) {
      remote.failNext((response) => sendJson(response, status, { message: 'As said' }, { 'retry-after': '17' }));
      expect(await failure()).toMatchObject({
        code: status,
        message: expect.stringMatching(`(?=.*As said).*${words}`),
      });
    }
    const error = { code: -32050, message: 'Policy says no', data: { rule: 4 } };
    remote.failNext((response, { id }) => sendJson(response, 200, { jsonrpc: '2.0', id, error }));
    expect(await failure()).toMatchObject({ ...error, message: 'MCP error -32050: Policy says no' });
    remote.failNext((response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Hotel Wi-Fi</h1>'));
    expect((await failure()).message).toContain('not as a brain server');
  });

  test('a silent call times out and is cancelled, while one that reports progress runs on', async () => {
    const { remote, client } = await bridgeTo({}, { BRAIN_TIMEOUT_MS: '2500' });

    const [silent, working] = await Promise.all([
      client.callTool({ name: 'hang' }).catch((error) => error),
      client.callTool({ name: 'work', arguments: { steps: 28 } }, undefined, { onprogress() {} }),
    ]);

    expect(silent).toMatchObject({ code: -32001, message: expect.stringContaining('BRAIN_TIMEOUT_MS') });
    expect(working.content).toMatchObject([{ text: 'done' }]);
    await vi.waitUntil(() => remote.cancelled.length === 1, PATIENT);
  });

  test('the key follows a redirect within the origin, and no other', async () => {
    const { remote, client, failure } = await bridgeTo();
    const visits = vi.fn();
    const elsewhere = await site(visits);

    remote.failNext((response) => response.writeHead(308, { location: '/moved' }).end());
    expect((await client.callTool(echo)).isError).toBeUndefined();
    remote.failNext((response) => response.writeHead(307, { location: elsewhere.url }).end());
    expect((await failure()).message).toContain(`redirects to ${elsewhere.url}`);
    expect(visits).not.toHaveBeenCalled();
  });
});

describe('starting and stopping', () => {
  test('a missing setting exits 1, naming it, with nothing on stdout', async () => {
    const { code, stdout, stderr } = await runCommand([], { command, env: {} });

    expect([code, stdout, stderr]).toEqual([1, '', expect.stringMatching(/^\[brain-mcp\] BRAIN_API_KEY/)]);
  });

  test('a refused first connection exits 1, with neither the key nor the query in its log', async () => {
    const { url } = await startRemote();
    const env = { BRAIN_API_KEY: `${KEY}-mistyped`, BRAIN_MCP_URL: `${url}/mcp/acme?token=hush-hush` };

    const { code, stdout, stderr } = await runCommand([], { command, env });

    expect([code, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(new RegExp(`${url}/mcp/acme\\n.*401.*BRAIN_API_KEY`));
    expect(stderr).not.toMatch(/mistyped"|for-tests|hush/);
  });

  test('a handshake refused in words that quote the key keeps it out of the log too', async () => {
    const { url } = await site(({ headers }, response) => {
      const error = { code: -32000, message: `No plan for ${headers.authorization}` };
      sendJson(response, 200, { jsonrpc: '2.0', id: 'brain-mcp-hello', error });
    });

    const { code, stderr } = await runCommand([], { command, env: { BRAIN_API_KEY: KEY, BRAIN_MCP_URL: url } });

    expect([code, stderr]).toEqual([1, expect.stringContaining('No plan for Bearer [hidden]')]);
  });

  test('piped requests are answered, a stuck one is given up, and it exits 0', async () => {
    const { env } = await startRemote();
    const input =
      line({ id: 1, method: 'server/discover' }) + line({ id: 2, method: 'tools/call', params: { name: 'hang' } });

    const { code, stdout } = await runCommand([], { command, env, input });

    const errors = stdout
      .trim()
      .split('\n')
      .map((answer) => JSON.parse(answer).error);
    expect([code, errors]).toMatchObject([0, [{ code: -32601 }, { data: { code: 'bridge.outcome-unknown' } }]]);
  });

  test.for(['stdin', 'SIGTERM', 'SIGINT'] as const)('it ends its session and exits 0 on %s', async (how) => {
    const { remote, child, exited } = await startReady();

    if (how === 'stdin') child.stdin.end();
    else child.kill(how);

    expect(await exited).toEqual([0, null]);
    await vi.waitUntil(() => remote.requests.at(-1)?.method === 'DELETE', PATIENT);
  });

  test('--exit-on-disconnect exits 1 when an idle server goes away', async () => {
    const { remote, exited } = await startReady(['--exit-on-disconnect']);

    await remote.down();

    expect(await exited).toEqual([1, null]);
  });

  test('--exit-on-disconnect answers the failed call first', async () => {
    const { remote, child, exited } = await startReady(['--exit-on-disconnect']);
    remote.failNext((response) => response.destroy());

    child.stdin.write(line({ id: 1, method: 'tools/call', params: echo }));

    expect(await Promise.all([text(child.stdout), exited])).toEqual([expect.stringContaining('unknown'), [1, null]]);
  });
});
