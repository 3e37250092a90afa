// Quick file operations are synchronous here, because handing them to Node's thread pool would take longer than they do.
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { getSystemErrorMap, promisify } from 'node:util';
import { messageOf, systemCode } from '../../base/errors.ts';
import { DesignError, fileError } from '../errors.ts';
import { byteLength } from './serialise.ts';
import { temporaryPrefixOf, untilDone } from './sidecars.ts';

const MAX_FILE_BYTES = 256 * 1024 * 1024;
const QUICK_WRITE_BYTES = 1024 * 1024;
const OPEN_ATTEMPTS = 5;
const { O_RDONLY, O_NOFOLLOW = 0, O_NONBLOCK = 0 } = fs.constants;

const writev = promisify(fs.writev);
const fsync = promisify(fs.fsync);
const scratch = Buffer.allocUnsafeSlow(128 * 1024);

export const reasonOf = (error: unknown): string =>
  getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);

// The stamp leaves out ctime, which sync and backup tools change without touching the content.
const stampFrom = (file: fs.BigIntStats): string => `${file.dev}:${file.ino}:${file.size}:${file.mtimeNs}`;

/** Changes when the file does, as far as one `lstat` can tell. Undefined if there is no file. */
export function stampOf(path: string): string | undefined {
  try {
    return stampFrom(fs.lstatSync(path, { bigint: true }));
  } catch {
    return undefined;
  }
}

function checkKind(path: string, file: fs.BigIntStats): void {
  const refuse = (kind: string, fix: string): never => {
    throw fileError('document.file-kind', `${path} ${kind}.`, fix);
  };
  if (file.isSymbolicLink()) refuse('is a symbolic link', 'Name the file that it points to.');
  if (!file.isFile()) refuse('is not an ordinary file', 'Name a Brings document.');
  if (file.nlink > 1)
    refuse('has several hard links, which saving would part', 'Work on a copy, or remove the other links.');
  if (file.size > MAX_FILE_BYTES)
    throw fileError('document.too-large', `${path} is over 256 MiB.`, 'Split it into smaller documents.');
}

function readError(path: string, error: unknown): DesignError {
  if (error instanceof DesignError) return error;
  if (systemCode(error) === 'ENOENT') {
    return fileError(
      'document.not-found',
      `There is no file at ${path}.`,
      'Check the path, or call brings_create_document.',
    );
  }
  return fileError(
    'document.read-failed',
    `${path} cannot be read: ${reasonOf(error)}.`,
    'Check the path and its permissions.',
    error,
  );
}

export const writeError = (path: string, error: unknown): DesignError =>
  error instanceof DesignError
    ? error
    : fileError(
        'document.write-failed',
        `${path} was not saved: ${reasonOf(error)}.`,
        "Check the folder's permissions and free space.",
        error,
      );

/** Makes a file that must not exist yet, and removes it again unless all of it reaches the disk. */
async function writeNewFile(path: string, pieces: Buffer[], like?: fs.BigIntStats): Promise<void> {
  const descriptor = fs.openSync(path, 'wx', like ? 0o600 : 0o666);
  try {
    if (like) copyOwnerAndMode(descriptor, like);
    const size = byteLength(pieces);
    const written =
      size < QUICK_WRITE_BYTES ? fs.writevSync(descriptor, pieces) : (await writev(descriptor, pieces)).bytesWritten;
    if (written !== size) throw new Error('the disk took only part of it');
    await fsync(descriptor);
  } catch (error) {
    fs.rmSync(path, { force: true });
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Makes a file and any missing folders. False if the name is taken. */
export async function createFile(path: string, pieces: Buffer[]): Promise<boolean> {
  try {
    // If part of the folder's path is a file, opening the document fails next, with a clearer error than this one.
    if (!fs.existsSync(dirname(path))) fs.mkdirSync(dirname(path), { recursive: true });
    await writeNewFile(path, pieces);
    return true;
  } catch (error) {
    if (systemCode(error) === 'EEXIST') return false;
    throw writeError(path, error);
  }
}

function copyOwnerAndMode(descriptor: number, { uid, gid, mode }: fs.BigIntStats): void {
  // Only root may give a file away, but any member of a group may keep it in that group.
  for (const owner of [Number(uid), -1]) {
    try {
      fs.fchownSync(descriptor, owner, Number(gid));
      break;
    } catch {}
  }
  fs.fchmodSync(descriptor, Number(mode) & 0o7777);
}

/** An open document, known to be an ordinary file with one name. */
export class DocumentFile {
  #open = true;
  #replaced = false;

  private constructor(
    private readonly path: string,
    private readonly descriptor: number,
    private readonly status: fs.BigIntStats,
  ) {}

  static open(path: string): DocumentFile {
    try {
      // A reader holds no lock, so an ordinary save may replace the file between the look and the opening.
      for (let attempt = 0; attempt < OPEN_ATTEMPTS; attempt++) {
        const named = fs.lstatSync(path, { bigint: true });
        checkKind(path, named);
        const descriptor = fs.openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
        const opened = fs.fstatSync(descriptor, { bigint: true });
        // Some versions of Node on Windows give no device for a path.
        const sameDevice = opened.dev === named.dev || named.dev === 0n;
        if (opened.isFile() && sameDevice && opened.ino === named.ino) return new DocumentFile(path, descriptor, named);
        fs.closeSync(descriptor);
      }
      throw fileError(
        'document.file-kind',
        `${path} keeps being replaced.`,
        'Try again when the other program has finished.',
      );
    } catch (error) {
      throw readError(path, error);
    }
  }

  get size(): number {
    return Number(this.status.size);
  }

  read(): Buffer {
    return this.#reading(() => fs.readFileSync(this.descriptor));
  }

  /** True if the file is these bytes and no more. */
  holds(pieces: Buffer[]): boolean {
    return this.#reading(() => {
      let [position, compared, filled] = [0, 0, 0];
      const readMore = (): number => {
        [compared, filled] = [0, fs.readSync(this.descriptor, scratch, 0, scratch.length, position)];
        position += filled;
        return filled;
      };
      for (const piece of pieces) {
        for (let start = 0; start < piece.length; ) {
          if (compared === filled && readMore() === 0) return false;
          const count = Math.min(filled - compared, piece.length - start);
          if (scratch.compare(piece, start, start + count, compared, compared + count) !== 0) return false;
          start += count;
          compared += count;
        }
      }
      return compared === filled && readMore() === 0;
    });
  }

  /** Swaps in the new bytes at one stroke, unless the file is no longer the `old` ones. */
  async replace(old: Buffer[], pieces: Buffer[]): Promise<void> {
    const temporary = join(dirname(this.path), temporaryPrefixOf(this.path) + crypto.randomUUID());
    const done = untilDone(() => fs.rmSync(temporary, { force: true }));
    try {
      await writeNewFile(temporary, pieces, this.status);
      // File times are too coarse to show every write, so the bytes are compared. The stamp catches a write during that comparison.
      if (!this.holds(old) || stampOf(this.path) !== stampFrom(this.status)) {
        const message = 'Another program saved the file during this edit. Its version was kept, and this edit was not.';
        throw fileError('document.changed', message, 'Read the document again, then repeat the edit.');
      }
      // Windows cannot replace an open file.
      if (process.platform === 'win32') this.close();
      fs.renameSync(temporary, this.path);
      this.#replaced = true;
    } catch (error) {
      await fs.promises.rm(temporary, { force: true }).catch(() => {});
      throw writeError(this.path, error);
    } finally {
      done();
    }
  }

  close(): void {
    if (!this.#open) return;
    this.#open = false;
    // Closing a replaced file frees its blocks, which is slow and need not be waited for.
    if (this.#replaced) fs.close(this.descriptor, () => {});
    else fs.closeSync(this.descriptor);
  }

  #reading<Value>(read: () => Value): Value {
    try {
      return read();
    } catch (error) {
      throw readError(this.path, error);
    }
  }
}
