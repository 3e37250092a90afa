import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;

const NOBODY = 65_534;

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

/** The rows of one statement, on a connection of its own. */
export async function queryPostgres(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url);
  client.on('error', () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** The URL of a new, empty database on the same server as `url`. */
export async function createDatabase(url: string) {
  const name = `brain_${crypto.randomUUID().replaceAll('-', '')}`;
  await queryPostgres(url, `create database ${name}`);
  return new URL(name, url).href;
}

/** A throwaway PostgreSQL on loopback. `initdb` is that program's path. The benchmarks use this too. */
export async function startPostgres(initdb: string, { durable = false, socket = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'frame-postgres-'));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { LC_ALL: 'C' } };
  await promisify(execFile)(initdb, ['-D', folder, '-U', 'brain', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);

  const port = await freePort();
  const url = `postgres://brain@127.0.0.1:${port}/postgres`;
  // The data folder is closed to others, which the socket's must not be.
  const socketFolder = socket ? `${folder}-socket` : '';
  if (socket) chmodSync(mkdirSync(socketFolder, { recursive: true })!, 0o777);
  const settings = [
    `port=${port}`,
    'listen_addresses=127.0.0.1',
    `unix_socket_directories=${socketFolder}`,
    `fsync=${durable}`,
  ];
  let halt = async (_signal: NodeJS.Signals) => {};

  async function start() {
    const args = ['-D', folder, ...settings.flatMap((setting) => ['-c', setting])];
    const child = spawn(join(initdb, '..', 'postgres'), args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
    const exited = once(child, 'exit');
    // A test worker that is killed runs no exit handler, but its pipes close.
    const cleanUp = 'read stopped || { kill -QUIT "$0"; sleep 1; rm -rf "$1"; }';
    const watchdog = spawn('sh', ['-c', cleanUp, String(child.pid), folder], {
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    });
    child.once('exit', () => watchdog.stdin.end('\n'));
    let log = '';
    child.stderr.on('data', (chunk) => {
      log = `${log}${chunk}`.slice(-2_000);
    });
    halt = async (signal) => {
      child.kill(signal);
      await exited;
    };
    while (!(await queryPostgres(url, 'select 1').catch(() => undefined))) {
      if (child.exitCode !== null) throw new Error(`PostgreSQL did not start: ${log}`);
      await sleep(25);
    }
  }

  await start();
  return {
    url,
    folder,
    socketFolder,
    createDatabase: () => createDatabase(url),
    /** Ends it with no checkpoint, so that the next `start` has to recover from the log. */
    crash: () => halt('SIGQUIT'),
    start,
    async remove() {
      await halt('SIGQUIT');
      rmSync(folder, { recursive: true, force: true });
      if (socket) rmSync(socketFolder, { recursive: true });
    },
  };
}
