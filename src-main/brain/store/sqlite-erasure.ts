// Deleting a row takes it out of every result, but its words stay in four places: the backup, the keyword index, the
// free space of the file and the write-ahead log. So an erasure has two steps. First the rows are deleted from the brain
// and its backup, and a mark is left beside the brain. Then comes the wipe: for each file, backup.worker.ts builds the
// keyword index anew from the passages that remain, writes the file anew with VACUUM, and empties the log. Only then is
// the mark removed. An erasure is `pending` while the mark is there, and `done` when it is gone.
//
// A small brain is wiped before the reply. A large one is wiped once nobody has written for a while, by any process that
// finds the mark, so a run of erasures shares one wipe. Writes wait for a wipe, and do not time out (`asUpkeep`). A new
// erasure would need a wipe of its own, so it touches the mark, which tells the one under way to stop and start later.

import { existsSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { expectedError, isDamage, messageOf } from '../../base/errors.ts';
import type { Log } from '../../base/log.ts';
import { moveDatabase } from '../../base/sqlite-repair.ts';
import { asUpkeep } from '../../base/sqlite-waiting.ts';
import type { Rewrite } from './backup.worker.ts';
import type { BrainDatabase, Db, Erasure } from './database.ts';
import { bytesOf, openSqliteBrain, SMALL_BRAIN_BYTES } from './sqlite.ts';

/** How long nobody must have written before a wipe starts. It is longer for a larger brain, whose wipe blocks writes longer. */
const MIN_QUIET_MS = 2_000;
const BYTES_PER_QUIET_MS = 10_000;
/** A brain that is never quiet is wiped all the same, this many such waits after its last erasure. */
const MAX_QUIET_WAITS = 10;
const ASK_EVERY_MS = 50;
const RETRY_AFTER_FAILURE_MS = 600_000;
/** Written into the mark once the files are rewritten, and only the write-ahead log remains to be emptied. */
const REWRITTEN = 'rewritten';

type Parts = {
  brainPath: string;
  backupPath: string;
  log: Log;
  /** Keeps backups and other erasures out, in every process. */
  locked<Value>(work: () => Promise<Value>): Promise<Value>;
  rewrite(order: Rewrite): Promise<void>;
  emptyLog(path: string): Promise<void>;
};

const ageOf = (path: string): number =>
  Math.abs(Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0));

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

  async erase<Value>(
    database: BrainDatabase,
    company: string,
    work: (transaction: Db) => Promise<Value>,
  ): Promise<{ value: Value; erasure: Erasure }> {
    const asking = setInterval(() => this.#askWipeToStop(), ASK_EVERY_MS);
    try {
      return await this.parts.locked(async () => {
        clearInterval(asking);
        const { value } = await database.erase(company, async (transaction) => {
          const value = await work(transaction);
          writeFileSync(this.#mark, '', { mode: 0o600, flush: true });
          // Before the brain's own commit, so that a crash cannot leave the text in the backup alone.
          await this.#deleteFromBackup(company, work);
          return value;
        });
        this.#hasErased = true;
        if (this.#isSmall) await this.#wipe().catch((error) => this.#retry(error));
        return { value, erasure: this.pending ? 'pending' : 'done' };
      });
    } finally {
      clearInterval(asking);
      this.finishSoon();
    }
  }

  /** Plans the wipe, if an erasure waits for one and none is planned. */
  finishSoon(delayMs = MIN_QUIET_MS): void {
    if (this.#timer || !this.pending || this.#closed) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#finishIfQuiet().catch((error) => this.#retry(error));
    }, delayMs).unref();
  }

  /** A one-off command finishes its own erasure, since no other process may come. */
  async close(): Promise<void> {
    if (this.#hasErased) await this.#finish().catch((error) => this.#retry(error));
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  get #isSmall(): boolean {
    return bytesOf(this.parts.brainPath) <= SMALL_BRAIN_BYTES;
  }

  async #finishIfQuiet(): Promise<void> {
    const { brainPath } = this.parts;
    const quietMs = Math.max(MIN_QUIET_MS, bytesOf(brainPath) / BYTES_PER_QUIET_MS);
    const [sinceErasure, sinceWrite] = [ageOf(this.#mark), ageOf(`${brainPath}-wal`)];
    const isQuiet = Math.min(sinceErasure, sinceWrite) >= quietMs;
    if (this.#isSmall || isQuiet || sinceErasure >= MAX_QUIET_WAITS * quietMs) await this.#finish();
    else this.finishSoon();
  }

  async #finish(): Promise<void> {
    if (this.pending && !this.#closed) await this.parts.locked(() => this.#wipe());
  }

  #askWipeToStop(): void {
    // With no mark, there is no wipe to stop.
    utimes(this.#mark, new Date(), new Date()).catch(() => {});
  }

  #retry(error: unknown): void {
    const isBusy = expectedError(error)?.code === 'database.busy';
    if (!isBusy) this.parts.log('erasure.failed', { reason: messageOf(error) });
    this.finishSoon(isBusy ? MIN_QUIET_MS : RETRY_AFTER_FAILURE_MS);
  }

  async #wipe(): Promise<void> {
    const { brainPath, backupPath, rewrite, emptyLog } = this.parts;
    if (!this.pending || this.#closed) return;
    const unlessTouched = this.#isSmall ? undefined : { path: this.#mark, at: statSync(this.#mark).mtimeMs };
    if (readFileSync(this.#mark, 'utf8') !== REWRITTEN) {
      await this.#inBackup(async () => {
        await rewrite({ path: backupPath, unlessTouched });
        if (!this.#closed) await emptyLog(backupPath);
      }).catch((error: unknown) => (isDamage(error) ? this.#dropBackup(error) : Promise.reject(error)));
      if (this.#closed) return;
      await asUpkeep(brainPath, () => rewrite({ path: brainPath, unlessTouched }));
      writeFileSync(this.#mark, REWRITTEN);
    }
    if (this.#closed) return;
    await asUpkeep(brainPath, () => emptyLog(brainPath));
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

  /** Changes the backup and keeps its modification time, which is shown as the backup's date. */
  async #inBackup(change: () => Promise<void>): Promise<void> {
    const { backupPath } = this.parts;
    const madeAt = statSync(backupPath, { throwIfNoEntry: false })?.mtime;
    if (madeAt) await change().finally(() => utimesSync(backupPath, madeAt, madeAt));
  }

  /** A backup that the text cannot be erased from is deleted. The next write makes a new one. */
  #dropBackup(error: unknown): void {
    this.parts.log('backup.dropped', { reason: messageOf(error) });
    moveDatabase(this.parts.backupPath);
  }
}
