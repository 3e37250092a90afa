// How locking fits together. Before an edit, every Brings program creates NAME.brings.lock beside the document, and gives
// up if that file already exists. This file makes, reads and removes it. Calls within one process never meet at the lock,
// because store.ts queues them. If the process exits or gets a signal during an edit, sidecars.ts removes the lock on the
// way out. A process that is killed outright leaves its lock behind, and neither its age nor its process id proves that
// the owner is dead. So each of our processes also holds an operating-system lock on a marker file (presence.ts), and
// starts its lock tokens with that marker's name, the "mark". Once the marker is free, the owner has certainly ended and
// its lock is removed. Any other lock stays until the user removes it.
import { existsSync, linkSync, lstatSync, readdirSync, readFileSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { systemCode } from '../../base/errors.ts';
import { type DesignError, fileError } from '../errors.ts';
import { reasonOf, stampOf } from './document-file.ts';
import type { CleanUp, Presence } from './presence.ts';
import { lockPathOf, temporaryPrefixOf, untilDone } from './sidecars.ts';

const MAX_LOCK_BYTES = 4096;

const lockContent = z.object({
  token: z.string(),
  pid: z.int().positive(),
  hostname: z.string(),
  startedAt: z.string(),
});

/** A lock file that cannot be parsed gives only `lockPath` and `stamp`. `running` is known only for an owner on this computer. */
export type LockOwner = {
  lockPath: string;
  stamp: string;
  pid?: number;
  hostname?: string;
  startedAt?: string;
  running?: boolean;
};

function readLock(lockPath: string): z.infer<typeof lockContent> | undefined {
  try {
    const file = lstatSync(lockPath);
    if (file.isFile() && file.size <= MAX_LOCK_BYTES)
      return lockContent.parse(JSON.parse(readFileSync(lockPath, 'utf8')));
  } catch {
    // A lock file that cannot be read still locks the document. Only its owner is unknown.
  }
  return undefined;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === 'EPERM';
  }
}

export function lockOwner(path: string): LockOwner | undefined {
  const lockPath = lockPathOf(path);
  const stamp = stampOf(lockPath);
  if (!stamp) return undefined;
  const content = readLock(lockPath);
  if (!content) return { lockPath, stamp };
  const { token: _, ...owner } = content;
  return { lockPath, stamp, ...owner, running: owner.hostname === hostname() ? isRunning(owner.pid) : undefined };
}

function removeTemporaryFiles(path: string, mark = ''): void {
  const prefix = temporaryPrefixOf(path) + mark;
  for (const name of readdirSync(dirname(path))) {
    if (name.startsWith(prefix)) rmSync(join(dirname(path), name), { force: true });
  }
}

/** Removes the lock that the user was shown, with its owner's unfinished save. False if another has taken its place. */
export function removeLock(path: string, stamp: string): boolean {
  if (stampOf(lockPathOf(path)) !== stamp) return false;
  removeTemporaryFiles(path);
  rmSync(lockPathOf(path), { force: true });
  return true;
}

export const removeLeftovers: CleanUp = (path, mark) => {
  const stamp = stampOf(lockPathOf(path));
  const left = readLock(lockPathOf(path));
  // On a data folder that two computers share, the other one's marker can look free while its editor is alive.
  if (stamp && left?.token.startsWith(mark) && left.hostname === hostname()) removeLock(path, stamp);
  else removeTemporaryFiles(path, mark);
};

export const removalAdvice = (lockPath: string): string =>
  `remove the lock in the Frame Companion window, or delete ${lockPath}`;

function lockedError(path: string): DesignError {
  const owner = lockOwner(path);
  const who = owner?.pid ? `process ${owner.pid} on ${owner.hostname} since ${owner.startedAt}` : 'another program';
  const state = owner?.running === false ? ', which is no longer running' : '';
  const fix = `Try again in a moment. If nothing is editing the file, ask the user to ${removalAdvice(lockPathOf(path))}.`;
  return fileError('document.locked', `The document is locked by ${who}${state}.`, fix);
}

/** There is no fsync: other programs see the file without one, and a lock has no reason to survive a power cut. */
function writeNew(path: string, line: string): void {
  try {
    writeFileSync(path, line, { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall !== 'open') rmSync(path, { force: true });
    throw error;
  }
}

/** Writes the lock under a temporary name and links it into place, so that a kill never leaves an empty lock with no owner. */
function placeLock(path: string, token: string): void {
  const content = { version: 1, token, pid: process.pid, hostname: hostname(), startedAt: new Date().toISOString() };
  const line = `${JSON.stringify(content)}\n`;
  const draft = join(dirname(path), temporaryPrefixOf(path) + token);
  writeNew(draft, line);
  try {
    linkSync(draft, lockPathOf(path));
  } catch {
    // FAT and some network drives have no hard links. If linking failed because the lock exists, so will this.
    writeNew(lockPathOf(path), line);
  } finally {
    removeIfPossible(draft);
  }
}

function removeIfPossible(path: string): boolean {
  try {
    unlinkSync(path);
    return true;
  } catch {
    return false;
  }
}

/** Takes the lock that every Brings program honours. The returned function frees it, and says whether it could. */
export function acquireLock(path: string, presence: Presence): () => boolean {
  const lockPath = lockPathOf(path);
  const token = presence.newToken(path);
  if (existsSync(lockPath)) presence.cleanUpAfterTheDead();
  const release = (): boolean => {
    done();
    return readLock(lockPath)?.token === token && removeIfPossible(lockPath);
  };
  const done = untilDone(release);
  try {
    placeLock(path, token);
    return release;
  } catch (error) {
    done();
    if (systemCode(error) === 'EEXIST') throw lockedError(path);
    const message = `No lock file could be made in ${dirname(path)}: ${reasonOf(error)}.`;
    const fix = 'Check that the folder exists, is writable and has free space.';
    throw fileError('document.lock-failed', message, fix, error);
  }
}
