import { parentPort, type ResourceLimits, Worker } from 'node:worker_threads';
import { AppError, cancelledError, type ErrorReport, expectedError } from './errors.ts';
import { endNativeCalls, type NativeCalls, newNativeCalls } from './native-calls.ts';
import { packagePath } from './paths.ts';

type Jobs = Record<string, (input: never) => unknown>;
type Order = { id: number; job: string; input: unknown };
type Outcome = { id: number; value?: unknown; expected?: ErrorReport; bug?: unknown };
type Thread = {
  worker: Worker;
  nativeCalls: NativeCalls;
  waiting: Map<number, { resolve(value: unknown): void; reject(error: unknown): void }>;
};

/** `process.exit` kills these threads, so their native calls are waited for first. */
const liveThreads = new Set<Thread>();
process.on('exit', () => {
  for (const { nativeCalls } of liveThreads) endNativeCalls(nativeCalls);
});

/** In `<name>.worker.ts`: answers the jobs that an `IdleWorker` sends. */
export function serveJobs(jobs: Jobs): void {
  // What a library prints must stay off stdout, which carries the protocol.
  if (parentPort) process.stdout.write = process.stderr.write.bind(process.stderr);
  parentPort?.on('message', async ({ id, job, input }: Order) => {
    try {
      parentPort?.postMessage({ id, value: await jobs[job]?.(input as never) } satisfies Outcome);
    } catch (error) {
      const expected = expectedError(error)?.toJSON();
      parentPort?.postMessage((expected ? { id, expected } : { id, bug: error }) satisfies Outcome);
    }
  });
}

/** A thread that starts with its first job and ends when it has been idle, giving its memory back. */
export class IdleWorker<Served extends Jobs> {
  #thread: Thread | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #lastId = 0;

  constructor(
    private readonly name: string,
    private readonly idleMs = 120_000,
    private readonly resourceLimits?: ResourceLimits,
  ) {}

  get running(): boolean {
    return this.#thread !== undefined;
  }

  run<Job extends keyof Served & string>(
    job: Job,
    input: Parameters<Served[Job]>[0],
  ): Promise<Awaited<ReturnType<Served[Job]>>> {
    clearTimeout(this.#idleTimer);
    this.#thread ??= this.#start();
    const { worker, waiting } = this.#thread;
    const id = ++this.#lastId;
    worker.ref();
    return new Promise((resolve, reject) => {
      worker.postMessage({ id, job, input } satisfies Order);
      waiting.set(id, { resolve, reject });
    });
  }

  /** Ends the thread now. Its jobs fail, and the next job starts a new one. */
  async release(): Promise<void> {
    clearTimeout(this.#idleTimer);
    const thread = this.#thread;
    this.#thread = undefined;
    if (!thread) return;
    endNativeCalls(thread.nativeCalls);
    await thread.worker.terminate();
  }

  #start(): Thread {
    const nativeCalls = newNativeCalls();
    const script = packagePath('dist', 'workers', `${this.name}.mjs`);
    const worker = new Worker(script, {
      execArgv: [],
      workerData: { nativeCalls },
      resourceLimits: this.resourceLimits,
    });
    const thread: Thread = { worker, nativeCalls, waiting: new Map() };
    liveThreads.add(thread);
    worker.on('message', (outcome: Outcome) => this.#settle(thread, outcome));
    let cause: unknown;
    worker.on('error', (error) => {
      cause = error;
    });
    worker.on('exit', () => {
      liveThreads.delete(thread);
      if (this.#thread === thread) this.#thread = undefined;
      const stopped = new AppError('worker.stopped', `The ${this.name} worker stopped.`, 'Try again.', { cause });
      for (const { reject } of thread.waiting.values()) reject(stopped);
    });
    return thread;
  }

  #settle(thread: Thread, { id, value, expected, bug }: Outcome): void {
    const job = thread.waiting.get(id);
    thread.waiting.delete(id);
    if (expected) job?.reject(new AppError(expected.code, expected.message, expected.fix));
    else if (bug) job?.reject(bug);
    else job?.resolve(value);
    if (thread.waiting.size > 0 || thread !== this.#thread) return;
    thread.worker.unref();
    this.#idleTimer = setTimeout(() => this.release(), this.idleMs).unref();
  }
}

/** `long` is the caller's estimate from the size of the input: more than a second or so. */
export type Turn = { long: boolean; signal?: AbortSignal };

type Lane<Served extends Jobs> = { free: IdleWorker<Served>[]; waiting: Set<(worker: IdleWorker<Served>) => void> };

const THREADS = { short: 1, long: 2 };

/**
 * Threads for the work of calls. Each piece of work has a thread to itself, so cancelling it ends that thread and harms
 * no other call. Short work has a lane of its own, and never waits behind long work.
 */
export class Workers<Served extends Jobs> {
  readonly #all: IdleWorker<Served>[] = [];
  readonly #lanes: Record<keyof typeof THREADS, Lane<Served>>;
  #closed = new AbortController();

  constructor(name: string, idleMs?: number, resourceLimits?: ResourceLimits) {
    const laneOf = (length: number): Lane<Served> => {
      const free = Array.from({ length }, () => new IdleWorker<Served>(name, idleMs, resourceLimits));
      this.#all.push(...free);
      return { free, waiting: new Set() };
    };
    this.#lanes = { short: laneOf(THREADS.short), long: laneOf(THREADS.long) };
  }

  get running(): boolean {
    return this.#all.some((worker) => worker.running);
  }

  async lend<Value>(turn: Turn, work: (worker: IdleWorker<Served>) => Promise<Value>): Promise<Value> {
    const lane = this.#lanes[turn.long ? 'long' : 'short'];
    const closed = this.#closed.signal;
    const worker = lane.free.pop() ?? (await this.#waitIn(lane, turn.signal));
    const stop = (): void => void worker.release();
    turn.signal?.addEventListener('abort', stop);
    try {
      closed.throwIfAborted();
      if (turn.signal?.aborted) throw cancelledError();
      return await work(worker);
    } catch (error) {
      // A cancelled job fails because its thread was ended. Report the cancellation, not that.
      throw turn.signal?.aborted ? cancelledError() : error;
    } finally {
      turn.signal?.removeEventListener('abort', stop);
      const [next] = lane.waiting;
      if (next) next(worker);
      else lane.free.push(worker);
    }
  }

  /** Ends every thread now. Work that is running or waiting fails. */
  async release(): Promise<void> {
    this.#closed.abort(new AppError('worker.stopped', 'The work was stopped before it began.', 'Try again.'));
    this.#closed = new AbortController();
    await Promise.all(this.#all.map((worker) => worker.release()));
  }

  #waitIn({ waiting }: Lane<Served>, signal?: AbortSignal): Promise<IdleWorker<Served>> {
    if (signal?.aborted) throw cancelledError();
    return new Promise((resolve, reject) => {
      const take = (worker: IdleWorker<Served>): void => {
        waiting.delete(take);
        resolve(worker);
      };
      waiting.add(take);
      signal?.addEventListener('abort', () => waiting.delete(take) && reject(cancelledError()), { once: true });
    });
  }
}
