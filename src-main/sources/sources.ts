import { rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { AppError, cancelledError } from '../base/errors.ts';
import { notRegularError } from '../base/files.ts';
import { type IdleWorker, type Turn, Workers } from '../base/worker.ts';
import { unpack } from './packed.ts';
import { problemOf, Unread } from './problems.ts';
import type { Found, Listing, SourceDoc, SourceFile } from './shapes.ts';
import type { Batch, SourceJobs } from './sources.worker.ts';

/** One file at a time: finish or leave one loop before starting the next. */
export type ReadFile = (file: SourceFile) => AsyncGenerator<Found>;

/** A small file can parse into a vast tree. Past this, its thread ends and the app goes on. */
const MAX_HEAP_MB = 1_000;

const stopped = new Unread('stopped', 'Reading it took too much time or memory.', 'Split it, or save it again.');

/** Lists and reads sources in worker threads. It never writes into one. */
export class Sources {
  readonly #workers = new Workers<SourceJobs>('sources', undefined, { maxOldGenerationSizeMb: MAX_HEAP_MB });
  #released = new AbortController();

  /** `patienceMs` is how long a file may take to give its next doc. */
  constructor(private readonly patienceMs = 300_000) {}

  /** The files of a folder or a zip, or the one file named. Throws if the root is missing, unreadable or a bad zip. */
  list(root: string, signal?: AbortSignal): Promise<Listing> {
    return this.#workers
      .lend({ long: false, signal }, (worker) => worker.run('list', { root, scratch: '' }))
      .then(unpack);
  }

  /** Lends `work` a way to read the listed files. A bad file is a problem that it yields; only cancelling throws. */
  reading<Value>(root: string, turn: Turn, work: (read: ReadFile) => Promise<Value>): Promise<Value> {
    const scratch = join(tmpdir(), `frame-sources-${crypto.randomUUID()}`);
    const released = this.#released.signal;
    const isCancelled = (): boolean => released.aborted || Boolean(turn.signal?.aborted);
    return this.#workers.lend(turn, async (worker) => {
      const step = this.#stepper(worker, isCancelled);
      try {
        return await work(async function* read(file) {
          let batch = await step(file, () => worker.run('read', { root, scratch, file }));
          for (yield* batch.found; !batch.done; yield* batch.found)
            batch = await step(file, () => worker.run('more', undefined));
        });
      } finally {
        if (worker.running) await worker.run('close', undefined).catch(() => worker.release());
        await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
      }
    });
  }

  /** The docs of one file, for a caller that stores nothing. Any problem with it is thrown. */
  async readWhole(path: string, signal?: AbortSignal): Promise<SourceDoc[]> {
    const file = await stat(path);
    if (!file.isFile()) throw notRegularError(path);
    const { size, mtimeMs } = file;
    return this.reading(path, { long: true, signal }, async (read) => {
      const docs: SourceDoc[] = [];
      for await (const found of read({ path: basename(path), size, mtimeMs })) {
        if ('problem' in found) {
          const { reason, message, fix } = found.problem;
          throw new AppError(`source.${reason}`, `${path} was not read. ${message}`, fix);
        }
        docs.push(found.doc);
      }
      return docs;
    });
  }

  /** Ends the threads now, and cancels what they were doing. */
  release(): Promise<void> {
    this.#released.abort();
    this.#released = new AbortController();
    return this.#workers.release();
  }

  /** A file that hangs or ends the thread fails alone: the next one starts a new thread. */
  #stepper(worker: IdleWorker<SourceJobs>, isCancelled: () => boolean) {
    return async (file: SourceFile, run: () => Promise<Batch>): Promise<Batch> => {
      if (isCancelled()) throw cancelledError();
      const timer = setTimeout(() => worker.release(), this.patienceMs);
      const batch = await run().catch(() => undefined);
      clearTimeout(timer);
      if (isCancelled()) throw cancelledError();
      return batch ?? { found: [{ problem: problemOf(file.path, stopped) }], done: true };
    };
  }
}
