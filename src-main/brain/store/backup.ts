import { renameSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { AppError, damagedDatabaseError, messageOf, rethrowDamageAs } from '../../base/errors.ts';
import type { Log } from '../../base/log.ts';
import { tryLock } from '../../base/sqlite.ts';
import { announceDamage, moveDatabase, replaceDatabase } from '../../base/sqlite-repair.ts';
import { IdleWorker } from '../../base/worker.ts';
import type { BackupJobs } from './backup.worker.ts';
import type { Comparison } from './backup-comparison.ts';
import { DamageWatch } from './damage-watch.ts';
import type { BrainDatabase } from './database.ts';
import { setAside } from './set-aside.ts';
import { openSqliteBrain } from './sqlite.ts';
import { Eraser } from './sqlite-erasure.ts';

const DAY_MS = 86_400_000;
const DELAY_AFTER_WRITE_MS = 10_000;
const RETRY_AFTER_FAILURE_MS = 3_600_000;
const LOCK_WAIT_MS = 50_000;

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
    this.damage = new DamageWatch(brainPath, async () => {
      if (this.#closed) throw damagedDatabaseError();
      await this.verifyBrain();
    });
    this.#draft = `${this.path}.new`;
    this.#eraser = new Eraser({
      brainPath,
      backupPath: this.path,
      log,
      locked: (work) => this.#locked(work),
      rewrite: (order) => this.#inWorker('rewrite', order).catch((error: unknown) => announceDamage(order.path, error)),
      emptyLog: (path) => this.#inWorker('emptyLog', path).catch((error: unknown) => announceDamage(path, error)),
    });
  }

  get madeAt(): Date | undefined {
    return statSync(this.path, { throwIfNoEntry: false })?.mtime;
  }

  /** SQLite takes a file that has lost all its bytes for a new brain, which would then replace the backup. */
  refuseEmptied(): void {
    const isEmpty = statSync(this.brainPath, { throwIfNoEntry: false })?.size === 0;
    if (isEmpty && this.madeAt) announceDamage(this.brainPath, damagedDatabaseError());
  }

  /** The same database, with writes that keep the backup fresh and erasures that reach it. */
  watch(database: BrainDatabase): BrainDatabase {
    this.#eraser.finishSoon();
    return {
      ...database,
      write: (company, work, options) => {
        this.#renewSoon();
        // A wipe leaves a log as large as the brain, and the next commit may be the one that copies it into the file.
        return database.write(company, work, this.#eraser.pending ? { long: true } : options);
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
        if (isDue() && !this.#closed) await this.#onBrain(() => this.#copy(this.brainPath, this.path));
      });
    this.#eraser.finishSoon();
  }

  /** Reads every page of the brain, and throws if any is damaged. */
  verifyBrain(): Promise<void> {
    return this.#onBrain(() => this.#inWorker('verify', this.brainPath));
  }

  /** What a restore would keep and lose, with at most `named` of the losses named. */
  compare(named: number): Promise<Comparison> {
    return this.#inWorker('compare', { brainPath: this.brainPath, backupPath: this.path, named });
  }

  /** Puts the backup in the brain's place, under any running clients. The file that it replaces is kept as `keptAs`. */
  restore(): Promise<{ madeAt: Date; keptAs?: string }> {
    return this.#locked(async () => {
      const { madeAt, brainPath } = this;
      const fix =
        'Choose Start anew in Frame Companion, or run `frame-mcp doctor --start-anew`. Then import an export, if you have one.';
      if (!madeAt) throw new AppError('backup.missing', `There is no backup at ${this.path}.`, fix);
      const [staged, ready] = [`${brainPath}.staged`, `${brainPath}.restored`];
      await this.#copy(this.path, staged).catch(
        rethrowDamageAs({
          code: 'backup.damaged',
          message: `The backup at ${this.path} is damaged, so nothing was changed.`,
          fix,
        }),
      );
      try {
        // The backup may be from before an upgrade, and running clients bring a brain up to date only when they start.
        await (await openSqliteBrain(staged)).close();
        await this.#copy(staged, ready);
        return await replaceDatabase(brainPath, () => {
          const keptAs = setAside(brainPath);
          renameSync(ready, brainPath);
          return { madeAt, keptAs };
        });
      } finally {
        for (const path of [staged, ready]) moveDatabase(path);
      }
    });
  }

  /** Leaves an empty brain. The backup is set aside with the old one, or the empty brain would replace it within a day. */
  startAnew(): Promise<string[]> {
    return this.#locked(() =>
      replaceDatabase(this.brainPath, () => [this.path, this.brainPath].flatMap((path) => setAside(path) ?? [])),
    );
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#eraser.close();
    // `release` would wait for a running job too, but by blocking this thread.
    await this.#jobs;
    await this.#worker.release();
  }

  async #onBrain(job: () => Promise<void>): Promise<void> {
    this.refuseEmptied();
    await job().catch((error: unknown) => announceDamage(this.brainPath, error));
  }

  #copy(from: string, to: string): Promise<void> {
    return this.#inWorker('copy', { from, to, draft: this.#draft });
  }

  #inWorker<Job extends keyof BackupJobs>(
    job: Job,
    input: Parameters<BackupJobs[Job]>[0],
  ): Promise<Awaited<ReturnType<BackupJobs[Job]>>> {
    const running = this.#worker.run(job, input);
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
