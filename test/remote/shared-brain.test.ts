import { existsSync, readFileSync } from 'node:fs';
import { request as forward } from 'node:http';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { sendJson, site } from '../bridge/support.ts';
import { serve } from '../server/support.ts';
import { connectStdio, runCommand } from '../support/commands.ts';
import { test as base } from '../support/fixtures.ts';
import { filesHolding } from './support.ts';

const PDF = Buffer.from('%PDF-1.7\n%%EOF\n');

/** The real server behind a reverse proxy under /team, which can go down or lose an answer. */
async function startShared(folder: string) {
  const server = await serve(join(folder, 'server'));
  const faults = { loseAnswers: false };
  const front = await site((request, response) => {
    const { method, headers } = request;
    const onward = forward(server.url + request.url!.replace('/team', ''), { method, headers }, (answer) =>
      faults.loseAnswers ? response.destroy() : answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  const env = {
    BRAIN_URL: `${front.url}/team`,
    BRAIN_API_KEY: await server.key('acme', 'write', 'ana'),
    FRAME_TOKEN_STORE: 'file',
  };
  return { server, front, faults, env };
}

const test = base.extend<{ shared: Awaited<ReturnType<typeof startShared>> }>({
  shared: async ({ folder }, use) => use(await startShared(folder)),
});

async function remoteOf({ host }: any) {
  return { ...(await host.remote()), caller: host.caller(host.origin('window')) };
}

test('two members share a brain, by either form of its URL, and the local one stays empty', async ({
  shared,
  connect,
  call,
}) => {
  const ana = await connect({ ...shared.env, BRAIN_DEFAULT_DOMAIN: 'legal' });
  const bo = await connect({ ...shared.env, BRAIN_URL: `${shared.env.BRAIN_URL}/mcp/acme/` });

  const { id } = await ana.call('brain_remember', { content: 'The lease ends in May.', domain: '' });

  expect((await bo.call('brain_recall', { query: 'lease', domain: 'legal' })).results).toMatchObject([{ id }]);
  expect((await bo.call('brain_recall', { query: 'lease' })).results).toEqual([]);
  expect((await call('brain_health')).memory_count).toBe(0);
  expect(await bo.call('brain_whoami')).toMatchObject({ signed_in: true, company: 'acme', kept_in: 'environment' });
});

test('dates, cursors and failures mean the same through a server as they do locally', async ({ shared, connect }) => {
  async function story({ call, fail }: any) {
    for (const day of ['2026-03-01', '31 March 2026', '2026-04-01T10:00:00Z']) {
      await call('brain_remember', { content: `Audit on ${day}`, occurred_at: day, author: '' });
    }
    const { results } = await call('brain_recall', { query: 'audit', since: '2026-03', until: '2026-03' });
    const first = await call('brain_list', { limit: 2 });
    const second = await call('brain_list', { limit: 2, cursor: first.next_cursor });
    const shown = (memories: any[]) => memories.map(({ content, occurred_at }) => [content, occurred_at]).sort();
    return [
      shown(results),
      shown([...first.memories, ...second.memories]),
      await fail('brain_doc_read', { path: 'no.such' }),
    ];
  }

  const remote = await story(await connect(shared.env));

  expect(remote).toEqual(await story(await connect()));
  expect([remote[0].length, remote[1].length]).toEqual([2, 3]);
});

test('while the server is down, brain calls name it and other tools work', async ({ shared, connect }) => {
  const member = await connect(shared.env);
  const { status, caller } = await remoteOf(member);
  await shared.front.down();

  expect(await member.fail('brain_doc_write', { path: 'plan', content: 'Not kept anywhere.' })).toMatchObject({
    code: 'bridge.unreachable',
    message: expect.stringContaining(shared.front.url),
  });
  expect(await status(caller.settings)).toMatchObject({ state: 'signed-in', reachable: false });
  expect((await member.call('frame_team_route', { task: 'Plan the launch' })).roster).toBeDefined();
  await shared.front.up();
  expect((await member.call('brain_health')).memory_count).toBe(0);
  expect(await status(caller.settings)).toMatchObject({ reachable: true, problem: undefined });
});

test('a write whose answer is lost is sent once, and the caller is told to check', async ({ shared, connect }) => {
  const member = await connect(shared.env);
  await member.call('brain_health');

  shared.faults.loseAnswers = true;
  expect((await member.fail('brain_doc_write', { path: 'plan', content: 'Ship.' })).code).toBe(
    'bridge.outcome-unknown',
  );
  expect((await member.fail('brain_doc_read', { path: 'plan' })).code).toBe('bridge.dropped');
  shared.faults.loseAnswers = false;

  expect((await member.call('brain_doc_read', { path: 'plan' })).revision).toBe(1);
});

test("the server's refusals arrive in its own words", async ({ shared, connect }) => {
  const reader = await connect({ ...shared.env, BRAIN_API_KEY: await shared.server.key('acme', 'read') });
  const stranger = await connect({ ...shared.env, BRAIN_API_KEY: 'brain_mistyped' });

  expect((await reader.fail('brain_remember', { content: 'No.' })).code).toBe('access.scope');
  expect((await stranger.fail('brain_health')).code).toBe('credential.invalid');
  expect((await stranger.call('brain_whoami')).signed_in).toBe(false);
});

test.for([
  ['a web page', (response: any) => response.end('<h1>Welcome</h1>')],
  ['another API', (response: any) => sendJson(response, 200, { status: 'ok' })],
  ['a missing page', (response: any) => sendJson(response, 404, { error: { code: 'a.b', message: 'No.', fix: '' } })],
  ['another MCP server', (response: any) => sendJson(response, 401, { message: 'Unauthorized' })],
] as const)('%s is called not our server, and is sent no key', async ([, answer], { connect }) => {
  const seen: unknown[] = [];
  const { url } = await site(({ method, headers }, response) => {
    seen.push([method, headers.authorization]);
    answer(response);
  });
  const member = await connect({ BRAIN_URL: url, BRAIN_API_KEY: 'brain_secret' });

  expect((await member.fail('brain_remember', { content: 'Private.' })).text).toContain('not a Frame Companion server');
  expect(seen).toEqual([['GET', undefined]]);
});

test('plain HTTP beyond loopback is refused before anything is sent', async ({ connect }) => {
  const member = await connect({ BRAIN_URL: 'http://brain.test', FRAME_TOKEN_STORE: 'file' });
  const send = vi.spyOn(member.host, 'send').mockRejectedValue(new Error('Nothing may be sent.'));

  for (const tool of ['brain_health', 'brain_auth'])
    expect((await member.fail(tool)).fix).toContain('BRAIN_ALLOW_HTTP');
  expect(send).not.toHaveBeenCalled();
});

test('a key saved in the window serves its own server only, until sign-out', async ({
  shared,
  folder,
  home,
  connect,
  host,
}) => {
  const { BRAIN_API_KEY: key, ...saved } = shared.env;
  await host.savedSettings.update(saved);
  const member = await connect();
  const { saveKey, status, caller } = await remoteOf(member);

  expect(await saveKey(caller.settings, ` ${key}\n`)).toMatchObject({ company: 'acme', kept_in: 'file' });
  await expect(saveKey(caller.settings, 'brain_mistyped')).rejects.toMatchObject({ code: 'credential.invalid' });
  expect(await status(caller.settings)).toMatchObject({ state: 'signed-in', method: 'key' });
  expect((await (await connect()).call('brain_health')).status).toBe('ok');
  expect((await (await connect(saved)).fail('brain_health')).code).toBe('auth.key-required');

  await host.savedSettings.update({ BRAIN_URL: (await serve(join(folder, 'other'))).url });
  expect((await member.fail('brain_health')).code).toBe('auth.key-required');
  await host.savedSettings.update(saved);
  await member.call('brain_signout');
  expect(filesHolding(home, key)).toEqual([]);
});

test('a local brain moves to the server with its ids, authors, links and revisions', async ({
  shared,
  folder,
  home,
  call,
  connect,
}) => {
  const first = await call('brain_remember', { content: 'The lease ends in May.', author: 'ana' });
  const second = await call('brain_remember', { content: 'Notice is due in March.' });
  await call('brain_link', { from_id: first.id, to_id: second.id, relation: 'extends' });
  for (const content of ['Draft.', 'Final.']) await call('brain_doc_write', { path: 'plan', content });
  const file = join(folder, 'brain.jsonl');

  await runCommand(['export', file], { env: { FRAME_HOME: home } });
  await runCommand(['import', file, '--company', 'acme'], { env: { FRAME_HOME: join(folder, 'server') } });

  const member = await connect(shared.env);
  expect((await member.call('brain_list', { id: first.id })).memories).toMatchObject([{ author: 'ana' }]);
  expect((await member.call('brain_traverse', { id: first.id })).links).toMatchObject([{ to_id: second.id }]);
  expect((await member.call('brain_doc_read', { path: 'plan', revision: 1 })).content).toBe('Draft.');
});

test('a shared PDF can be downloaded from its link, by the address that the member uses', async ({
  shared,
  connect,
}) => {
  const { sharePdf, caller } = await remoteOf(await connect(shared.env));

  const { url, expires_at } = await sharePdf(PDF, 'Q1 & Q2 – plan.pdf', caller);

  expect(url).toContain(`${shared.env.BRAIN_URL}/files/`);
  const download = await fetch(url);
  expect(Buffer.from(await download.arrayBuffer())).toEqual(PDF);
  expect(decodeURIComponent(download.headers.get('content-disposition')!)).toContain('Q1 & Q2 – plan.pdf');
  expect(Date.parse(expires_at)).toBeGreaterThan(Date.now());
});

test('frame_pdf_generate gives a link, or else the file and the reason', async ({ shared, folder, connect }) => {
  const { call } = await connect({ ...shared.env, BRAIN_URL: shared.server.url });
  const cutOff = await connect(shared.env);
  await shared.front.down();
  const memo = { template: 'memo', title: 'Lease', markdown: 'It ends in May.', share: true };

  const { url, path } = await call('frame_pdf_generate', { ...memo, output_path: join(folder, 'shared.pdf') });
  const unshared = await cutOff.call('frame_pdf_generate', { ...memo, output_path: join(folder, 'kept.pdf') });

  expect(Buffer.from(await (await fetch(url)).arrayBuffer()).equals(readFileSync(path))).toBe(true);
  expect([unshared.url, existsSync(unshared.path)]).toEqual([undefined, true]);
  expect(JSON.stringify(unshared)).toContain(`Cannot reach ${shared.front.url}`);
});

test('brain-mcp works with our own server too', async ({ shared }) => {
  const { BRAIN_URL, BRAIN_API_KEY } = shared.env;
  const env = { BRAIN_API_KEY, BRAIN_BASE_URL: BRAIN_URL, BRAIN_COMPANY_ID: 'acme' };
  const { call } = await connectStdio({ command: 'brain-mcp', env });

  const { id } = await call('brain_remember', { content: 'The lease ends in May.' });

  expect((await call('brain_recall', { query: 'lease' })).results).toMatchObject([{ id }]);
});
