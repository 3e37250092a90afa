import { chmodSync, closeSync, fsync, mkdirSync, openSync, statSync } from 'node:fs';
import { open, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { AppError } from './errors.ts';

/** Creates a folder that only this user can enter, or closes an existing one to others. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const { mode } = statSync(path);
  if (process.platform !== 'win32' && mode & 0o077) chmodSync(path, mode & 0o700);
}

export const notUtf8Error = (path: string, cause: unknown): AppError =>
  new AppError(
    'file.not-utf8',
    `${path} is not UTF-8 text.`,
    /\.(?:pdf|docx?|pptx?|xlsx?|odt|pages)$/i.test(path)
      ? 'This kind of file is not read here. Copy its text into a .txt or .md file, and name that.'
      : 'Save it again as UTF-8.',
    { cause },
  );

export const notRegularError = (path: string): AppError =>
  new AppError('file.not-regular', `${path} is not an ordinary file.`, 'Name a file, not a folder, pipe or device.');

/** Reads a UTF-8 file that a user named, without its BOM. */
export async function readTextFile(path: string, maxBytes: number): Promise<string> {
  const file = await stat(path);
  // A pipe or a device would block the read for ever.
  if (!file.isFile()) throw notRegularError(path);
  if (file.size > maxBytes) {
    const sizes = `${file.size.toLocaleString('en')} bytes; the limit is ${maxBytes.toLocaleString('en')}`;
    throw new AppError('file.too-large', `${path} is ${sizes}.`, 'Split it into smaller files.');
  }
  const bytes = await readFile(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw notUtf8Error(path, cause);
  }
}

/** Makes a rename in this folder survive a power cut. Windows cannot open a folder, and needs no such step. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = openSync(path, 'r');
  await promisify(fsync)(folder).finally(() => closeSync(folder));
}

/** Readers see the old file or the whole new one, never a part. */
export async function writeFileAtomic(
  path: string,
  data: string | Uint8Array | AsyncIterable<string | Uint8Array>,
  mode = 0o600,
): Promise<void> {
  const temporary = join(dirname(path), `.frame-${crypto.randomUUID()}.tmp`);
  try {
    const file = await open(temporary, 'wx', mode);
    try {
      await file.chmod(mode);
      await writeFile(file, data);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    // The user knows the file by its real name.
    throw Object.assign(error as Error, { path });
  }
  await syncFolder(dirname(path));
}
