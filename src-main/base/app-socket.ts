import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { type AppAddress, appAddressFile, type Hello, runFolder } from './app-address.ts';
import { messageOf } from './errors.ts';
import { makePrivateFolder, writeFileAtomic } from './files.ts';
import { readLine } from './lines.ts';
import type { Log } from './log.ts';
import { tryLock } from './sqlite.ts';

const MAX_SOCKET_PATH_BYTES = 100;
const SHORT_FOLDER_PREFIX = '/tmp/frame-mcp-';
const GREETING_LIMIT_MS = 5_000;
const TAKEOVER_INTERVAL_MS = 500;

const secret = (): string => randomBytes(24).toString('hex');
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

function newSocketPath(home: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\frame-mcp-${secret()}`;
  const path = join(runFolder(home), 'app.sock');
  return Buffer.byteLength(path) < MAX_SOCKET_PATH_BYTES ? path : join(mkdtempSync(SHORT_FOLDER_PREFIX), 'app.sock');
}

/** Removes our own socket, or the one that a crashed app left. Only the holder of the lock may. */
function removeSocket(home: string): void {
  try {
    const { path } = JSON.parse(readFileSync(appAddressFile(home), 'utf8')) as AppAddress;
    if (path.startsWith(SHORT_FOLDER_PREFIX)) {
      rmSync(path, { force: true });
      rmdirSync(dirname(path));
    }
  } catch {
    // There was no app before us, or the system has cleared its temporary folder.
  }
  for (const path of [appAddressFile(home), join(runFolder(home), 'app.sock')]) rmSync(path, { force: true });
}

/** Where the app listens for launchers. If another app has it, this one waits and takes over when that one ends. */
export class AppSocket {
  readonly #connections = new Set<Socket>();
  #stop: (() => void) | undefined;
  #retry: NodeJS.Timeout | undefined;
  #attempt: Promise<void> = Promise.resolve();

  /** `serve` is given each launcher that has shown the secret. */
  constructor(
    private readonly owner: { home: string; log: Log },
    private readonly serve: (hello: Hello, socket: Socket) => Promise<void>,
  ) {}

  get listening(): boolean {
    return this.#stop !== undefined;
  }

  get clientCount(): number {
    return this.#connections.size;
  }

  open(): Promise<void> {
    this.#attempt = this.#listen();
    return this.#attempt;
  }

  /** Launchers notice, and carry on by themselves. */
  async close(): Promise<void> {
    await this.#attempt.catch(() => {});
    clearTimeout(this.#retry);
    this.#stop?.();
    this.#stop = undefined;
    for (const connection of this.#connections) connection.destroy();
  }

  async #listen(): Promise<void> {
    const { home, log } = this.owner;
    makePrivateFolder(home);
    const lock = tryLock(join(runFolder(home), 'app.lock'));
    if (!lock) {
      const retry = (): unknown => this.open().catch((error) => log('socket.failed', { reason: messageOf(error) }));
      this.#retry = setTimeout(retry, TAKEOVER_INTERVAL_MS * (0.5 + Math.random())).unref();
      return;
    }
    removeSocket(home);
    const address: AppAddress = { path: newSocketPath(home), knock: secret(), answer: secret() };
    const server = createServer((socket) => this.#greet(socket, address).catch(() => socket.destroy()));
    this.#stop = () => {
      server.close();
      removeSocket(home);
      lock.release();
    };
    await once(server.listen(address.path), 'listening');
    // A connection that cannot be accepted, as when the system is out of file handles, must not end the app.
    server.on('error', (error) => log('socket.failed', { reason: messageOf(error) }));
    await writeFileAtomic(appAddressFile(home), JSON.stringify(address));
  }

  async #greet(socket: Socket, { knock, answer }: AppAddress): Promise<void> {
    this.#connections.add(socket);
    socket.on('close', () => this.#connections.delete(socket)).on('error', () => {});
    socket.setTimeout(GREETING_LIMIT_MS, () => socket.destroy());
    if (!timingSafeEqual(digest((await readLine(socket)) ?? ''), digest(knock))) throw new Error('Not our user.');
    socket.write(`${answer}\n`);

    const hello = JSON.parse((await readLine(socket)) ?? '') as Hello;
    socket.setTimeout(0);
    await this.serve(hello, socket);
  }
}
