import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { AppError, isDamage, messageOf, rethrowDamageAs } from '../../base/errors.ts';
import type { Log } from '../../base/log.ts';
import { isBusy, openSqliteFile, tryLock } from '../../base/sqlite.ts';
import { IdleWorker } from '../../base/worker.ts';
import type { BackupJobs } from './backup.worker.ts';
import { DamageWatch } from './damage-watch.ts';
import type { BrainDatabase } from './database.ts';
import { holdingExit } from './exit-gate.ts';
import { Eraser } from './sqlite-erasure.ts';

const DAY_MS = 86_400_000;
const DELAY_AFTER_WRITE_MS = 10_000;
const RETRY_AFTER_FAILURE_MS = 3_600_000;
const LOCK_WAIT_MS = 50_000;
const DATABASE_SUFFIXES = ['', '-wal', '-shm'];

/** One copy of the local brain, renewed after the first write of each day. Forgetting reaches into it too. */
export class DailyBackup {
  readonly path: string;
  readonly damage: DamageWatch;
  readonly #draft: string;
  readonly #eraser: Eraser;
  readonly #worker = new IdleWorker<BackupJobs>('backup', 1_000);
  #timer: NodeJS.Timeout | undefined;
  #jobs: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(
    readonly brainPath: string,
    private readonly log: Log,
  ) {
    this.path = brainPath.replace(/\.db$/, '.backup.db');
    this.damage = new DamageWatch(brainPath, async () => (this.#closed ? undefined : this.verifyBrain()));
    this.#draft = `${this.path}.new`;
    this.#eraser = new Eraser({
      brainPath,
      backupPath: this.path,
      log,
      locked: (work) => this.#locked(work),
      inWorker: (job, path) => this.#inWorker(job, path),
    });
  }

  get madeAt(): Date | undefined {
    return statSync(this.path, { throwIfNoEntry: false })?.mtime;
  }

  /** The same database, with writes that keep the backup fresh and erasures that reach it. */
  watch(database: BrainDatabase): BrainDatabase {
    this.#eraser.finishSoon();
    return {
      ...database,
      write: (company, work) => {
        this.#renewSoon();
        return database.write(company, work);
      },
      erase: (company, work) => {
        this.#renewSoon();
        return this.#eraser.erase(database, company, work);
      },
      isErasing: () => this.#eraser.pending,
    };
  }

  async renewIfDue(): Promise<void> {
    const isDue = (): boolean => Date.now() - (this.madeAt?.getTime() ?? 0) > DAY_MS;
    if (isDue())
      await this.#locked(async () => {
        if (isDue() && !this.#closed)
          await this.#inWorker('copy', { from: this.brainPath, to: this.path, draft: this.#draft });
      });
    await this.#eraser.finish();
  }

  /** Reads every page of the brain, and throws if any is damaged. */
  verifyBrain(): Promise<void> {
    return this.#inWorker('verify', this.brainPath);
  }

  /** Puts the backup in the brain's place. The file that it replaces is kept, under the name returned. */
  restore(): Promise<{ madeAt: Date; keptAs?: string }> {
    return this.#locked(async () => {
      const { madeAt, brainPath } = this;
      const fix =
        `To start anew, move ${brainPath} to another folder, with any files that add -wal or -shm to its name. ` +
        'Then import an export, if you have one.';
      if (!madeAt) throw new AppError('backup.missing', `There is no backup at ${this.path}.`, fix);
      const ready = `${brainPath}.restored`;
      refuseIfOpen(brainPath);
      await this.#inWorker('copy', { from: this.path, to: ready, draft: this.#draft }).catch(
        rethrowDamageAs({
          code: 'backup.damaged',
          message: `The backup at ${this.path} is damaged, so nothing was changed.`,
          fix,
        }),
      );
      const keptAs = existsSync(brainPath) ? brainPath.replace(/\.db$/, `.replaced-${Date.now()}.db`) : undefined;
      for (const suffix of DATABASE_SUFFIXES.toReversed()) {
        if (keptAs && existsSync(brainPath + suffix)) renameSync(brainPath + suffix, keptAs + suffix);
        else rmSync(brainPath + suffix, { force: true });
      }
      renameSync(ready, brainPath);
      return { madeAt, keptAs };
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#eraser.close();
    // Ending a thread that is inside the SQLite addon aborts the whole process.
    await this.#jobs;
    await this.#worker.release();
  }

  #inWorker<Job extends keyof BackupJobs>(job: Job, input: Parameters<BackupJobs[Job]>[0]['input']): Promise<void> {
    const running = holdingExit((gate) => this.#worker.run(job, { gate, input } as never));
    this.#jobs = Promise.allSettled([this.#jobs, running]).then(() => {});
    return running;
  }

  #renewSoon(): void {
    this.#timer ??= setTimeout(() => this.#renewInBackground(), DELAY_AFTER_WRITE_MS).unref();
  }

  async #renewInBackground(): Promise<void> {
    try {
      await this.renewIfDue();
    } catch (error) {
      this.log('backup.failed', { reason: messageOf(error) });
      if (isDamage(error)) this.damage.review(Date.now());
      await sleep(RETRY_AFTER_FAILURE_MS, undefined, { ref: false });
    }
    this.#timer = undefined;
  }

  /** A copy that began before an erasure must not land after it. */
  async #locked<Value>(work: () => Promise<Value>): Promise<Value> {
    for (const deadline = Date.now() + LOCK_WAIT_MS; Date.now() < deadline; await sleep(2 + Math.random() * 10)) {
      const lock = tryLock(`${this.path}.lock`);
      if (lock) return work().finally(lock.release);
    }
    throw new AppError('database.busy', 'The daily backup is still being written.', 'Try again in a minute.');
  }
}

function refuseIfOpen(path: string): void {
  if (!existsSync(path)) return;
  const file = openSqliteFile(path);
  try {
    file.exec('pragma locking_mode = exclusive; begin exclusive');
  } catch (error) {
    // Any other failure is the damage that the restore is for.
    if (isBusy(error))
      throw new AppError(
        'backup.in-use',
        'The brain is in use.',
        'Quit Frame Companion and your MCP clients, then run this again.',
      );
  } finally {
    file.close();
  }
}
