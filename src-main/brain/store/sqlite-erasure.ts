// Deleting a row takes it out of every result, but its words stay in four places: the backup, the keyword index, the
// free space of the file and the write-ahead log. So an erasure goes in two steps. First the rows are deleted from the
// brain and its backup, and a mark is left beside the brain. Then a worker wipes each file: it builds the keyword index
// anew from the passages that remain, writes the file anew with VACUUM, and empties the log. Only then is the mark
// removed and the erasure `done`. A small brain is wiped before the reply. A large one, or one that another program is
// reading, answers `pending` and is wiped soon after, by this process or by the next one that finds the mark.

import { existsSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { expectedError, isDamage, messageOf } from '../../base/errors.ts';
import type { Log } from '../../base/log.ts';
import { moveDatabase } from '../../base/sqlite-repair.ts';
import type { BrainDatabase, Db, Erasure } from './database.ts';
import { openSqliteBrain } from './sqlite.ts';

const QUICK_WIPE_BYTES = 16_000_000;
/** Long enough for the next batch of a large erasure to share the wipe. */
const WIPE_DELAY_MS = 2_000;
const RETRY_AFTER_FAILURE_MS = 600_000;
/** What the mark says once only the log is left. */
const REWRITTEN = 'rewritten';

type Parts = {
  brainPath: string;
  backupPath: string;
  log: Log;
  /** Keeps backups and other erasures out, in every process. */
  locked<Value>(work: () => Promise<Value>): Promise<Value>;
  inWorker(job: 'rewrite' | 'emptyLog', path: string): Promise<void>;
};

export class Eraser {
  readonly #mark: string;
  #timer: NodeJS.Timeout | undefined;
  #hasErased = false;
  #closed = false;

  constructor(private readonly parts: Parts) {
    this.#mark = `${parts.brainPath}.erased`;
  }

  get pending(): boolean {
    return existsSync(this.#mark);
  }

  erase<Value>(
    database: BrainDatabase,
    company: string,
    work: (transaction: Db) => Promise<Value>,
  ): Promise<{ value: Value; erasure: Erasure }> {
    return this.parts.locked(async () => {
      const { value } = await database.erase(company, async (transaction) => {
        const value = await work(transaction);
        writeFileSync(this.#mark, '', { mode: 0o600, flush: true });
        // Before the brain's own commit, so that a crash cannot leave the text in the backup alone.
        await this.#deleteFromBackup(company, work);
        return value;
      });
      this.#hasErased = true;
      if (statSync(this.parts.brainPath).size <= QUICK_WIPE_BYTES)
        await this.#wipe().catch((error) => this.#retry(error));
      else this.finishSoon();
      return { value, erasure: this.pending ? 'pending' : 'done' };
    });
  }

  /** Wipes now, if an erasure waits for it. A failure is tried again later. */
  async finish(): Promise<void> {
    if (this.pending && !this.#closed) await this.parts.locked(() => this.#wipe()).catch((error) => this.#retry(error));
  }

  finishSoon(delayMs = WIPE_DELAY_MS): void {
    clearTimeout(this.#timer);
    if (this.pending && !this.#closed) this.#timer = setTimeout(() => this.finish(), delayMs).unref();
  }

  /** A one-off command finishes its own erasure, since no other process may come. */
  async close(): Promise<void> {
    if (this.#hasErased) await this.finish();
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  #retry(error: unknown): void {
    const isBusy = expectedError(error)?.code === 'database.busy';
    if (!isBusy) this.parts.log('erasure.failed', { reason: messageOf(error) });
    this.finishSoon(isBusy ? WIPE_DELAY_MS : RETRY_AFTER_FAILURE_MS);
  }

  async #wipe(): Promise<void> {
    const { brainPath, backupPath, inWorker } = this.parts;
    if (!this.pending || this.#closed) return;
    if (readFileSync(this.#mark, 'utf8') !== REWRITTEN) {
      await this.#inBackup(async () => {
        await inWorker('rewrite', backupPath);
        if (!this.#closed) await inWorker('emptyLog', backupPath);
      }).catch((error: unknown) => (isDamage(error) ? this.#dropBackup(error) : Promise.reject(error)));
      if (this.#closed) return;
      await inWorker('rewrite', brainPath);
      writeFileSync(this.#mark, REWRITTEN);
    }
    if (this.#closed) return;
    await inWorker('emptyLog', brainPath);
    rmSync(this.#mark, { force: true });
  }

  async #deleteFromBackup(company: string, work: (transaction: Db) => Promise<unknown>): Promise<void> {
    // What a crash left of a backup in the making.
    rmSync(`${this.parts.backupPath}.new`, { force: true });
    await this.#inBackup(async () => {
      const backup = await openSqliteBrain(this.parts.backupPath);
      await backup.erase(company, work).finally(() => backup.close());
    }).catch((error: unknown) => this.#dropBackup(error));
  }

  /** The file's time is when the backup was made, so it is put back. */
  async #inBackup(change: () => Promise<void>): Promise<void> {
    const { backupPath } = this.parts;
    const madeAt = statSync(backupPath, { throwIfNoEntry: false })?.mtime;
    if (madeAt) await change().finally(() => utimesSync(backupPath, madeAt, madeAt));
  }

  /** The text must go. The next write makes a new backup. */
  #dropBackup(error: unknown): void {
    this.parts.log('backup.dropped', { reason: messageOf(error) });
    moveDatabase(this.parts.backupPath);
  }
}
