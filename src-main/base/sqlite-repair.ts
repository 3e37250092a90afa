// Several processes share each database, so they tell each other of trouble through two empty files beside it.
// Whoever meets damage leaves `.damaged`, which the app shows. Whoever replaces the database leaves `.replacing`:
// every connection then closes, waits for that file to go, and opens whatever has taken the database's place.

import { existsSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { AppError, isDamage } from './errors.ts';
import { freeClosedFiles, isBusy, openSqliteFile } from './sqlite.ts';

export const LOOK_FOR_REQUEST_MS = 500;

const DATABASE_SUFFIXES = ['', '-wal', '-shm'];
const LET_GO_LIMIT_MS = 10_000;
/** A process that died while replacing must not keep the others waiting. */
const REQUEST_LASTS_MS = LET_GO_LIMIT_MS + 5_000;
const RETRY_MS = 50;

const damageMark = (path: string): string => `${path}.damaged`;
const request = (path: string): string => `${path}.replacing`;
const modifiedAt = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;

/** When a process first met damage in this database. Undefined if none has. */
export const damagedAt = (path: string): number | undefined =>
  existsSync(path) ? modifiedAt(damageMark(path)) : undefined;

export const clearDamage = (path: string): void => rmSync(damageMark(path), { force: true });

/** Throws the error, having announced it if it is damage. */
export function announceDamage(path: string, error: unknown): never {
  try {
    if (isDamage(error)) writeFileSync(damageMark(path), '', { mode: 0o600, flag: 'wx' });
  } catch {
    // The marker exists already, or cannot be written. Either way, the original error is the one to throw.
  }
  throw error;
}

/** Whether a file that one process leaves for the others is there, and is not the leftover of one that died. */
export function isRecent(sign: string): boolean {
  try {
    return Math.abs(Date.now() - (modifiedAt(sign) ?? 0)) < REQUEST_LASTS_MS;
  } catch {
    // This runs on a timer. A folder that cannot be read is for the next call to report.
    return false;
  }
}

export const isBeingReplaced = (path: string): boolean => isRecent(request(path));

export async function untilReplaced(path: string): Promise<void> {
  while (isBeingReplaced(path)) await sleep(RETRY_MS);
}

function isOpenElsewhere(path: string): boolean {
  if (!existsSync(path)) return false;
  const file = openSqliteFile(path);
  try {
    file.exec('pragma locking_mode = exclusive; begin exclusive');
    return false;
  } catch (error) {
    // Other failures are expected, since the file that is being replaced is damaged.
    return isBusy(error);
  } finally {
    file.close();
  }
}

/** Moves a closed database and its log. With no `to`, deletes them. */
export function moveDatabase(from: string, to?: string): void {
  for (const suffix of DATABASE_SUFFIXES.toReversed()) {
    if (to && existsSync(from + suffix)) renameSync(from + suffix, to + suffix);
    else rmSync(from + suffix, { force: true });
  }
}

/** Runs `swap` once every process has closed the database, and before any opens it again. */
export async function replaceDatabase<Value>(path: string, swap: () => Value): Promise<Value> {
  writeFileSync(request(path), '', { mode: 0o600 });
  freeClosedFiles();
  try {
    for (const deadline = Date.now() + LET_GO_LIMIT_MS; Date.now() < deadline; ) {
      // The first pause lets a process that has just found no request finish opening the file.
      await sleep(RETRY_MS * 2);
      if (isOpenElsewhere(path)) continue;
      const value = swap();
      clearDamage(path);
      return value;
    }
  } finally {
    rmSync(request(path), { force: true });
  }
  throw new AppError(
    'backup.in-use',
    `${path} is in use by a program that does not let go of it, so nothing was changed.`,
    'Quit any AI app that has been open since before Frame Companion was updated, and any database viewer. Then try again.',
  );
}
