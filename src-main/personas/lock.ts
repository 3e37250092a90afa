import { createHash } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import { AppError, systemCode } from '../base/errors.ts';
import { readTextFile, writeFileAtomic } from '../base/files.ts';
import { isPersonaFile } from './location.ts';

export const LOCK_FILE = 'personas.lock.json';
export const SHARED_FILE_MODE = 0o644;
const MAX_LOCK_BYTES = 5_000_000;

/** Texts by file name. */
export type Texts = Map<string, string>;

export const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

// The text is kept beside its hash so that a change can be shown and undone without Git.
const pin = z.object({ sha256: z.string(), text: z.string() }).refine((entry) => sha256(entry.text) === entry.sha256);
const lockFile = z.object({ version: z.literal(1), personas: z.record(z.string().refine(isPersonaFile), pin) });

/** The pinned texts; none if the folder has no lock yet. */
export async function readLock(folder: string): Promise<Texts> {
  const path = join(folder, LOCK_FILE);
  try {
    const { personas } = lockFile.parse(JSON.parse(await readTextFile(path, MAX_LOCK_BYTES)));
    return new Map(Object.entries(personas).map(([file, { text }]) => [file, text]));
  } catch (cause) {
    if (systemCode(cause) === 'ENOENT') return new Map();
    if (!(cause instanceof SyntaxError || cause instanceof z.ZodError || cause instanceof AppError)) throw cause;
    throw new AppError(
      'persona.lock-damaged',
      `${path} is damaged or was edited by hand.`,
      'Restore it from version control, or review the personas and run `frame-mcp personas sync` to write it again.',
      { cause },
    );
  }
}

export function writeLock(folder: string, texts: Texts): Promise<void> {
  const pins = [...texts]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([file, text]) => [file, { sha256: sha256(text), text }]);
  const json = JSON.stringify({ version: 1, personas: Object.fromEntries(pins) }, null, 2);
  return writeFileAtomic(join(folder, LOCK_FILE), `${json}\n`, SHARED_FILE_MODE);
}
