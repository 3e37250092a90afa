import { AppError, expectedError } from '../base/errors.ts';
import type { Progress } from '../base/tool.ts';

export const JOB_NAMES = ['join', 'copy', 'forget', 'clear', 'import', 'export', 'sync', 'save'] as const;
export type JobName = (typeof JOB_NAMES)[number];

/**
 * Work stops where it reports progress, which throws once Cancel is pressed. The message says what has been changed so
 * far, and is what the user reads after a Cancel or a failure. `signal` is for ending a wait.
 */
export type Work = { signal: AbortSignal; progress: Progress };

export type JobProgress = { share?: number; soFar?: string; secondsLeft?: number };

/** An estimate from less than this would jump about. */
const ESTIMATE_AFTER_MS = 2_000;

type Running = { controller: AbortController; state: JobProgress; ended: Promise<unknown> };

function withHowFar(error: unknown, { controller, state: { soFar } }: Omit<Running, 'ended'>): unknown {
  const failure = expectedError(error);
  if (controller.signal.aborted && (!failure || !soFar)) {
    return soFar
      ? new AppError('job.stopped', `Stopped. ${soFar}`, 'The rest was left as it was.')
      : new AppError('job.cancelled', 'Cancelled. Nothing was changed.', '');
  }
  return failure && soFar ? new AppError(failure.code, `Stopped. ${soFar} ${failure.message}`, failure.fix) : error;
}

/** The window's long work, one of each kind at a time. A request has no abort signal in Electron, so Cancel is another. */
export class Jobs {
  readonly #running = new Map<JobName, Running>();
  readonly #lastFailures = new Map<JobName, AppError | undefined>();

  async run<Result>(name: JobName, work: (work: Work) => Promise<Result>): Promise<Result> {
    if (this.#running.has(name)) {
      throw new AppError('job.running', `Another ${name} is still running.`, 'Wait for it to finish, or cancel it.');
    }
    this.#lastFailures.delete(name);
    const controller = new AbortController();
    const state: JobProgress = {};
    const began = performance.now();
    const progress: Progress = (done, total, soFar) => {
      const [share, spent] = [total ? done / total : undefined, performance.now() - began];
      const secondsLeft = share && spent > ESTIMATE_AFTER_MS ? (spent / share - spent) / 1_000 : undefined;
      Object.assign(state, { share, soFar, secondsLeft });
      // Work that is complete is not called stopped.
      if (done !== total) controller.signal.throwIfAborted();
    };
    const result = work({ signal: controller.signal, progress });
    this.#running.set(name, { controller, state, ended: result.catch(() => {}) });
    try {
      return await result;
    } catch (error) {
      const failure = withHowFar(error, { controller, state });
      this.#lastFailures.set(name, expectedError(failure));
      throw failure;
    } finally {
      this.#running.delete(name);
    }
  }

  /** Undefined when none is running. */
  progressOf(name: JobName): JobProgress | undefined {
    return this.#running.get(name)?.state;
  }

  /** For a window that was opened after the job began, and so has no request of its own to be answered. */
  lastFailureOf(name: JobName): AppError | undefined {
    return this.#lastFailures.get(name);
  }

  cancel(name: JobName): void {
    this.#running.get(name)?.controller.abort();
  }

  async close(): Promise<void> {
    for (const name of this.#running.keys()) this.cancel(name);
    await Promise.all([...this.#running.values()].map(({ ended }) => ended));
  }
}
