import { appendFile, realpath, rename, rm, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { AppError } from '../../base/errors.ts';
import { makePrivateFolder } from '../../base/files.ts';
import { pathInside } from './listing.ts';

/** A browser never tells a page where a dropped file is, so the page sends a copy, which is kept here as the source. */
export const droppedFolder = (home: string): string => join(home, 'dropped');

export const isDropped = async (home: string, path: string): Promise<boolean> =>
  pathInside(await realpath(droppedFolder(home)).catch(() => path), path) !== undefined;

const arrivingFolder = (home: string): string => join(droppedFolder(home), '.arriving');

function below(folder: string, path: string): string {
  const names = path.split('/');
  if (names.some((name) => /^\.{0,2}$|[\\\0]/.test(name) || (process.platform === 'win32' && name.includes(':'))))
    throw new AppError('file.path-invalid', `"${path.slice(0, 200)}" is not a name that can be kept.`, 'Rename it.');
  return join(folder, ...names);
}

/** Clears what a drop that was cancelled left behind. */
export const clearArriving = (home: string): Promise<void> =>
  rm(arrivingFolder(home), { recursive: true, force: true });

/** A file comes in pieces, in order. */
export async function receivePiece(home: string, path: string, bytes: Uint8Array, modified: Date): Promise<void> {
  const file = below(arrivingFolder(home), path);
  makePrivateFolder(dirname(file));
  await appendFile(file, bytes, { mode: 0o600 });
  await utimes(file, modified, modified);
}

/** Puts a file or folder that has arrived whole in its place. Two with one name are two sources, as they are on a disk. */
export async function keepDropped(home: string, name: string): Promise<string> {
  const kept = below(join(droppedFolder(home), crypto.randomUUID().slice(0, 8), 'Dropped'), name);
  makePrivateFolder(dirname(kept));
  await rename(below(arrivingFolder(home), name), kept);
  return kept;
}
