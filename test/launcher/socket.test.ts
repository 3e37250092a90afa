import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { appAddressFile } from '../../src-main/base/app-address.ts';
import { readEnvironment } from '../../src-main/base/environment.ts';
import { readLine } from '../../src-main/base/lines.ts';
import { Host } from '../../src-main/host/host.ts';
import { createAppSocket } from '../../src-main/host/socket.ts';
import { connectStdio, runCommand, startService, stopProcess } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';

const unixOnly = test.skipIf(process.platform === 'win32');
const addressIn = (home: string) => JSON.parse(readFileSync(appAddressFile(home), 'utf8'));
const servedBy = async (env) => /served by (.*)/.exec((await runCommand([], { env })).stderr)?.[1];

unixOnly('only this user can reach the socket, and a clean quit removes it', async ({ home }) => {
  const app = await startService(['ui'], { env: { FRAME_HOME: home } });
  const { path } = addressIn(home);
  expect(statSync(dirname(path)).mode & 0o777).toBe(0o700);
  expect(statSync(appAddressFile(home)).mode & 0o777).toBe(0o600);
  await stopProcess(app.child);
  expect([existsSync(path), existsSync(appAddressFile(home))]).toEqual([false, false]);
});

test('the app says nothing to a caller without the secret from the data folder', async ({ home }) => {
  await startService(['ui'], { env: { FRAME_HOME: home } });
  const stranger = connect(addressIn(home).path);
  stranger.write('a guess\n');
  expect(await text(stranger)).toBe('');
});

unixOnly('a launcher tells its settings only to the real app', async ({ home }) => {
  mkdirSync(dirname(appAddressFile(home)), { recursive: true });
  const path = join(home, 'other.sock');
  let heard = '';
  const other = createServer((socket) =>
    socket.on('data', (chunk) => {
      heard += chunk;
      socket.write('a guess\n');
    }),
  );
  await once(other.listen(path), 'listening');
  writeFileSync(appAddressFile(home), JSON.stringify({ path, knock: 'knock', answer: 'answer' }));
  expect(await servedBy({ FRAME_HOME: home, BRAIN_API_KEY: 'private' })).toBe('this process');
  other.close();
  expect(heard).toBe('knock\n');
});

for (const [name, depth] of [
  ['short', 1],
  ['long', 150],
] as const) {
  test(`a stale socket under a ${name} data path sorts itself out`, async ({ folder }) => {
    const env = { FRAME_HOME: join(folder, 'd'.repeat(depth)) };
    await stopProcess((await startService(['ui'], { env })).child, 'SIGKILL');
    expect(await servedBy(env)).toBe('this process');
    const app = await startService(['ui'], { env });
    expect(await servedBy(env)).toBe('the app');
    await stopProcess(app.child);
  });
}

test('of two apps started at once, one serves and the other takes over', async ({ home }) => {
  const env = { FRAME_HOME: home };
  const apps = await Promise.all([startService(['ui'], { env }), startService(['ui'], { env })]);
  const served = () => expect.poll(() => servedBy(env), { timeout: 20_000 }).toBe('the app');
  await served();
  await stopProcess(apps[0].child, 'SIGKILL');
  await served();
});

test('a launcher that lost the app goes back to it after a restart', async ({ home, folder }) => {
  const env = { FRAME_HOME: home };
  const app = await startService(['ui'], { env });
  const { client } = await connectStdio({ env });
  await stopProcess(app.child, 'SIGKILL');
  await client.ping();

  const host = new Host(readEnvironment(env, folder), { isApp: true });
  const socket = createAppSocket(host);
  await socket.open();
  await expect.poll(() => client.ping().then(() => socket.clientCount), { timeout: 15_000 }).toBe(1);
  await socket.close();
  await host.close();
});

test.runIf(process.platform === 'linux')('back with the app, a launcher lets go of the brain', async ({ home }) => {
  const env = { FRAME_HOME: home };
  const app = await startService(['ui'], { env });
  const { client, pid } = await connectStdio({ env });
  const holdsBrain = () =>
    readdirSync(`/proc/${pid}/fd`).some((fd) => {
      const file = statSync(`/proc/${pid}/fd/${fd}`, { throwIfNoEntry: false });
      return file?.ino === statSync(join(home, 'brain.db')).ino;
    });
  await stopProcess(app.child, 'SIGKILL');
  await client.ping();
  await client.callTool({ name: 'brain_remember', arguments: { content: 'The kiln is fired on Fridays.' } });
  expect(holdsBrain()).toBe(true);

  await startService(['ui'], { env });
  await expect.poll(() => client.ping().then(holdsBrain), { timeout: 15_000 }).toBe(false);
});

test('the app declines a launcher of another version or proxy', async ({ home }) => {
  await startService(['ui'], { env: { FRAME_HOME: home } });
  const { path, knock } = addressIn(home);
  const older = connect(path);
  older.write(`${knock}\n${JSON.stringify({ version: '0.0.1', cwd: home, settings: {}, network: {} })}\n`);
  await readLine(older);
  expect(await readLine(older)).toBe('{}');
  older.destroy();
  expect(await servedBy({ FRAME_HOME: home, HTTPS_PROXY: 'http://127.0.0.1:1' })).toBe('this process');
});

unixOnly('a frozen app does not hold up a new client', async ({ home }) => {
  const app = await startService(['ui'], { env: { FRAME_HOME: home } });
  app.child.kill('SIGSTOP');
  expect(await servedBy({ FRAME_HOME: home })).toBe('this process');
});

test("clients of one app keep their own settings, and get none of the app's", async ({ home }) => {
  await startService(['ui'], { env: { FRAME_HOME: home, BRAIN_DEFAULT_DOMAIN: 'app' } });
  const first = await connectStdio({ env: { FRAME_HOME: home, BRAIN_DEFAULT_DOMAIN: 'first' } });
  const second = await connectStdio({ env: { FRAME_HOME: home } });
  expect([(await first.call('brain_health')).domain, (await second.call('brain_health')).domain]).toEqual([
    'first',
    'default',
  ]);
});
