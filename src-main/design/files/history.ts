import { createHash } from 'node:crypto';
import {
  appendFileSync,
  closeSync,
  createReadStream,
  existsSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder } from '../../base/files.ts';
import { parseJson } from '../../base/json.ts';
import { readLine } from '../../base/lines.ts';
import type { Reversal } from '../edits/undo.ts';

export const MAX_UNDO_STEPS = 100;
const MAX_DOCUMENTS = 50;
const KEPT_BYTES = 16 * 1024 * 1024;
const FIRST_READ_BYTES = 16 * 1024;
const NO_REVISION = -1;

export type RecentFile = { path: string; editedAt: string };

/** Each entry starts with a line break, so that it gets its own line even if a crash left the last one unfinished. */
const asEntries = (lines: string[]): string => lines.map((line) => `\n${line}`).join('');

/** Undefined for a line torn by a crash. */
const reversalIn = (line = ''): Reversal | undefined => (parseJson(line) ?? undefined) as Reversal | undefined;

const sizeOf = (journal: string): number => statSync(journal, { throwIfNoEntry: false })?.size ?? 0;

/** Reads little more of the journal than these entries take. */
function lastLines(journal: string, count: number): string[] {
  const size = sizeOf(journal);
  if (size === 0) return [];
  const descriptor = openSync(journal, 'r');
  try {
    for (let length = FIRST_READ_BYTES; ; length *= 4) {
      const end = Buffer.alloc(Math.min(length, size));
      readSync(descriptor, end, { position: size - end.length });
      const lines = end.toString().split('\n').slice(1).filter(Boolean);
      if (lines.length >= count || length >= size) return lines.slice(-count);
    }
  } finally {
    closeSync(descriptor);
  }
}

const append = (journal: string, line: string): void => appendFileSync(journal, asEntries([line]), { mode: 0o600 });

/** A change to a journal, worked out while the document is being synced and made once it is in place. */
export type JournalWrite = () => void;

/**
 * Our recent edits, for undo and for the window: a JSON Lines file for each document, which starts with its path and a blank line.
 * Only the holder of a document's lock writes its journal.
 */
export class History {
  readonly #folder: string;

  constructor(private readonly home: string) {
    this.#folder = join(home, 'design-history');
  }

  /** Newest first. A line torn by a crash ends the history. */
  read(path: string, most: number): Reversal[] {
    const reversals = lastLines(this.#journal(path), most).reverse().map(reversalIn);
    const torn = reversals.indexOf(undefined);
    return reversals.slice(0, torn === -1 ? undefined : torn) as Reversal[];
  }

  adding(path: string, reversal: Reversal): JournalWrite {
    const journal = this.#journal(path);
    const line = JSON.stringify(reversal);
    const size = sizeOf(journal);
    const trimNow = size === 0 || size > 2 * KEPT_BYTES || reversal.to % MAX_UNDO_STEPS === 0;
    if (!trimNow) return () => append(journal, line);
    const kept = [...lastLines(journal, MAX_UNDO_STEPS - 1), line];
    return () => this.#write(path, kept);
  }

  /** Drops the undone edits. The undo saved the older content as `revision`, so the edit before them now ends at that revision. */
  undoing(path: string, reversals: Reversal[], revision: number): JournalWrite {
    const journal = this.#journal(path);
    const tail = lastLines(journal, reversals.length + 1);
    const keptBytes = sizeOf(journal) - Buffer.byteLength(asEntries(tail));
    const previous = tail.length > reversals.length ? reversalIn(tail[0]) : undefined;
    // A gap between the two entries means that another program edited there. NO_REVISION keeps undo from ever crossing it.
    const to = previous?.to === reversals.at(-1)?.from ? revision : NO_REVISION;
    const line = previous && JSON.stringify({ ...previous, to });
    return () => {
      truncateSync(journal, keptBytes);
      if (line) append(journal, line);
    };
  }

  begin(path: string): void {
    this.#write(path, []);
  }

  /** Newest first, without those that have since gone. */
  async recentFiles(): Promise<RecentFile[]> {
    const files = this.#journals().map(async ({ journal, mtime }) => {
      const stream = createReadStream(journal).on('error', () => {});
      const path = (parseJson((await readLine(stream)) ?? '') as { path: string } | undefined)?.path;
      stream.destroy();
      return path && existsSync(path) ? [{ path, editedAt: mtime.toISOString() }] : [];
    });
    return (await Promise.all(files)).flat();
  }

  #journal(path: string): string {
    return join(this.#folder, `${createHash('sha256').update(path).digest('hex').slice(0, 32)}.jsonl`);
  }

  #journals(): { journal: string; mtime: Date }[] {
    const journals = (existsSync(this.#folder) ? readdirSync(this.#folder) : []).flatMap((name) => {
      const journal = join(this.#folder, name);
      const file = name.endsWith('.jsonl') && statSync(journal, { throwIfNoEntry: false });
      return file ? [{ journal, mtime: file.mtime }] : [];
    });
    return journals.sort((a, b) => b.mtime.getTime() - a.mtime.getTime());
  }

  #write(path: string, kept: string[]): void {
    let size = kept.reduce((sum, line) => sum + Buffer.byteLength(line), 0);
    while (kept.length > 1 && size > KEPT_BYTES) size -= Buffer.byteLength(kept.shift() as string);
    if (!existsSync(this.#journal(path))) {
      makePrivateFolder(this.home);
      makePrivateFolder(this.#folder);
      for (const { journal } of this.#journals().slice(MAX_DOCUMENTS - 1)) rmSync(journal, { force: true });
    }
    writeFileSync(this.#journal(path), `${JSON.stringify({ path })}\n${asEntries(kept)}`, { mode: 0o600 });
  }
}
