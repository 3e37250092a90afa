import { isAbsolute } from 'node:path';
import type { AppError } from '../../base/errors.ts';
import { lazy } from '../../base/lazy.ts';
import { type Log, reportError } from '../../base/log.ts';
import { IdleWorker } from '../../base/worker.ts';
import type { Store } from '../store/store.ts';
import { type Download, downloadFolder, downloadModel, isDownloaded } from './download.ts';
import type { Embedder } from './embedder.ts';
import type { EmbedderJobs, QueryVector } from './embedder.worker.ts';
import { Indexer } from './indexer.ts';
import { type ModelFiles, readModelFolder } from './model-files.ts';

const IDLE_MS = 10 * 60_000;
const FIRST_RETRY_MS = 2_000;
const LAST_RETRY_MS = 5 * 60_000;

/** An embedding model: its files, the thread that runs it, and an indexer for each company that uses it. */
export class Model implements Embedder {
  /** Bytes of the weights, while they are being downloaded. */
  progress: { done: number; total?: number } | undefined;
  /** Why the last attempt to use it failed. */
  failure: AppError | undefined;
  hasRun = false;
  /** True while its thread is up and has answered, so that a query costs no loading. */
  #isWarm = false;

  readonly #worker = new IdleWorker<EmbedderJobs>('embedder', IDLE_MS, { maxYoungGenerationSizeMb: 2 });
  readonly #indexers = new Map<string, Indexer>();
  readonly #closing = new AbortController();
  #lastBatch: Promise<unknown> = Promise.resolve();
  #retry = { at: 0, afterMs: FIRST_RETRY_MS };

  readonly #files = lazy(async () => {
    if (isAbsolute(this.name)) return readModelFolder(this.name);
    const onProgress = (done: number, total?: number): void => {
      this.progress = { done, total };
    };
    const folder = await downloadModel({ ...this.source, signal: this.#closing.signal, onProgress }).finally(() => {
      this.progress = undefined;
    });
    return readModelFolder(folder);
  });

  constructor(
    private readonly source: Omit<Download, 'signal' | 'onProgress'>,
    readonly log: Log,
  ) {}

  get name(): string {
    return this.source.name;
  }

  get isLoaded(): boolean {
    return this.#isWarm && this.#worker.running;
  }

  /** False if using it means waiting for the network. */
  get isLocal(): boolean {
    if (isAbsolute(this.name)) return true;
    try {
      return isDownloaded(downloadFolder(this.source));
    } catch {
      // A name that cannot be downloaded fails at once.
      return true;
    }
  }

  /** Downloads them if need be. */
  files(): Promise<ModelFiles> {
    return this.#attempt(async (files) => files);
  }

  embedQuery(text: string): Promise<QueryVector & { model: string }> {
    return this.#attempt(async (files) => ({
      ...this.#succeeded(await this.#worker.run('query', { files, text })),
      model: files.key,
    }));
  }

  /** One batch at a time, so that a query never has more than one window of text ahead of it. */
  embedPassages(texts: string[]): Promise<(Float32Array | undefined)[]> {
    const batch = this.#lastBatch.then(() =>
      this.#attempt(async (files) => this.#succeeded(await this.#worker.run('passages', { files, texts }))),
    );
    this.#lastBatch = batch.catch(() => {});
    return batch;
  }

  indexerOf(store: Store): Indexer {
    const indexer = this.#indexers.get(store.company) ?? new Indexer(store, this, this.#closing.signal);
    this.#indexers.set(store.company, indexer);
    return indexer;
  }

  /** Gives the thread's memory back. The next use loads the model again. */
  release(): Promise<void> {
    return this.#worker.release();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.release();
    await Promise.all([...this.#indexers.values()].map((indexer) => indexer.running));
  }

  /** After a failure, attempts fail at once for a while, so that a broken model costs a search nothing. */
  async #attempt<Value>(work: (files: ModelFiles) => Promise<Value>): Promise<Value> {
    if (Date.now() < this.#retry.at) throw this.failure;
    this.#isWarm = this.isLoaded;
    try {
      const files = await this.#files();
      this.#closing.signal.throwIfAborted();
      return await work(files);
    } catch (error) {
      if (this.#closing.signal.aborted || Date.now() < this.#retry.at) throw error;
      this.failure = reportError(error, this.log);
      this.log('semantic.unavailable', { code: this.failure.code, reason: this.failure.message });
      const { afterMs } = this.#retry;
      this.#retry = { at: Date.now() + afterMs, afterMs: Math.min(LAST_RETRY_MS, 2 * afterMs) };
      // The files may have been put right by the next attempt.
      this.#files.started = undefined;
      await this.release();
      throw this.failure;
    }
  }

  #succeeded<Value>(value: Value): Value {
    this.hasRun = true;
    this.#isWarm = true;
    this.failure = undefined;
    this.#retry.afterMs = FIRST_RETRY_MS;
    return value;
  }
}
