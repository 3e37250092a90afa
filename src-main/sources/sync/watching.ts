import { type FSWatcher, watch } from 'node:fs';
import { makePrivateFolder } from '../../base/files.ts';
import { type Log, reportError } from '../../base/log.ts';
import type { Caller } from '../../base/tool.ts';
import { type FolderWatch, watchFolder } from './folder-watch.ts';
import { isUsable, type Library } from './library.ts';
import type { Source } from './registry.ts';

/** A pass begins when the source has been quiet this long, or has been busy this long. */
const QUIET_MS = 700;
const BUSY_MS = 2_000;
const SETTLE_MS = 600;
const RETRY_MS = { first: 2_000, most: 30_000 };
/** A network drive tells nobody of other people's changes. */
const RESCAN_MS = 900_000;

type Parts = { library: Library; log: Log; caller(): Caller };

/** Keeps one source in step with its files. Passes never overlap, and a change during one leads to another. */
class WatchedSource {
  readonly #stopped = new AbortController();
  #watch: FolderWatch | undefined;
  #timer: NodeJS.Timeout | undefined;
  #busySince: number | undefined;
  #passes: Promise<void> = Promise.resolve();
  #isQueued = false;
  #failures = 0;

  constructor(
    readonly source: Source,
    private readonly parts: Parts,
  ) {
    this.#passIn(0);
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.#passes;
    clearTimeout(this.#timer);
    this.#watch?.close();
  }

  #onChange(): void {
    this.#busySince ??= Date.now();
    this.#passIn(Math.min(QUIET_MS, this.#busySince + BUSY_MS - Date.now()));
  }

  #passIn(delayMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => {
        if (!this.#isQueued) this.#passes = this.#passes.then(() => this.#pass());
        this.#isQueued = true;
      },
      Math.max(0, delayMs),
    ).unref();
  }

  async #pass(): Promise<void> {
    [this.#isQueued, this.#busySince] = [false, undefined];
    if (this.#stopped.signal.aborted) return;
    const wait = await this.#syncOnce().catch((error: unknown) => {
      // The source's record holds the problem, for the window to show.
      if (!this.#stopped.signal.aborted && this.#failures === 0)
        this.parts.log('source.failed', { code: reportError(error, this.parts.log).code });
      return this.#backOff(RETRY_MS.most);
    });
    if (this.#busySince === undefined) this.#passIn(wait);
  }

  /** It returns how long the next pass can wait if nothing happens. */
  async #syncOnce(): Promise<number> {
    const { library, caller } = this.parts;
    const { id, path: root, kind } = this.source;
    // Before the listing, so that no change falls between the two.
    const earlier = this.#watch;
    this.#watch = await watchFolder({
      root,
      isFolder: kind === 'folder',
      dataFolder: library.parts.home,
      onChange: () => this.#onChange(),
    });
    earlier?.close();
    const { waiting } = await library.sync(id, caller(), { signal: this.#stopped.signal, settleMs: SETTLE_MS });
    if (waiting === 'unreadable') return this.#backOff(RESCAN_MS);
    this.#failures = 0;
    return waiting ? SETTLE_MS : this.#watch.isWhole ? RESCAN_MS : RETRY_MS.most;
  }

  #backOff(mostMs: number): number {
    return Math.min(mostMs, RETRY_MS.first * 2 ** this.#failures++);
  }
}

/** Keeps watched sources fresh without being asked: all the time in the app, and once in a client that has no app. */
export class Watching {
  readonly #watched = new Map<string, WatchedSource>();
  readonly #stopped = new AbortController();
  #registryWatch: FSWatcher | undefined;
  #work: Promise<void> = Promise.resolve();

  constructor(private readonly parts: Parts) {}

  /** Other processes add sources too, so their records are watched as well. */
  start(): void {
    this.#then(async () => {
      const { folder } = this.parts.library.registry;
      makePrivateFolder(folder);
      this.#then(() => this.#follow());
      this.#registryWatch = watch(folder, { persistent: false }, (_event, name) => {
        if (!name?.startsWith('.')) this.#then(() => this.#follow());
      }).on('error', () => {});
    });
  }

  catchUp(): void {
    const { library, caller } = this.parts;
    this.#then(async () => {
      for (const source of await library.registry.all()) {
        if (source.watch && isUsable(source, caller()))
          this.#then(() => library.sync(source.id, caller(), { signal: this.#stopped.signal }));
      }
    });
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.#work;
    this.#registryWatch?.close();
    await Promise.all([...this.#watched.values()].map((watched) => watched.stop()));
  }

  #then(step: () => Promise<unknown>): void {
    const { signal } = this.#stopped;
    this.#work = this.#work.then(async () => {
      if (!signal.aborted) await step().catch((error: unknown) => signal.aborted || reportError(error, this.parts.log));
    });
  }

  async #follow(): Promise<void> {
    const wanted = (await this.parts.library.registry.all()).filter(({ watch }) => watch);
    for (const [id, watched] of this.#watched) {
      if (wanted.some((source) => source.id === id && source.path === watched.source.path)) continue;
      this.#watched.delete(id);
      await watched.stop();
    }
    for (const source of wanted)
      if (!this.#watched.has(source.id)) this.#watched.set(source.id, new WatchedSource(source, this.parts));
  }
}
