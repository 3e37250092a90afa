// The notes that wait for a server, one file each, so that any process can add one or deliver them.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { AppError, systemCode } from '../base/errors.ts';
import { makePrivateFolder, syncFolder, writeFileAtomic } from '../base/files.ts';
import { parseJson } from '../base/json.ts';
import { tryLock } from '../base/sqlite.ts';

const MAX_NOTES = 2_000;
const LOCK_WAIT_MS = 2_000;
const RECEIPT_LASTS_MS = 30 * 86_400_000;

const FILE_NAME = /^(\d{15})-(queued-[\da-f-]{36})\.json$/;

/** The server gives a note its id. Until then it has one of these, which goes on working afterwards. */
export const isQueuedId = (value: unknown): value is string =>
  typeof value === 'string' && /^queued-[\da-f-]{36}$/.test(value);

const savedNote = z.object({
  /** Stands for one account on one server. Only a caller with the same one may deliver the note, or find it. */
  sender: z.string().regex(/^\w*$/),
  server: z.string(),
  client: z.string(),
  queued_at: z.string(),
  /** Tells the server that this is the note of an earlier try. A refused note loses it, so that it can be sent anew. */
  key: z.string().optional(),
  /** The arguments of brain_remember. */
  input: z.record(z.string(), z.unknown()),
  refusal: z.object({ code: z.string(), message: z.string(), fix: z.string() }).optional(),
});

export type QueuedNote = z.infer<typeof savedNote> & { id: string; file: string };

/** In ms. Unlike `queued_at`, it rises from each note to the next even if the clock is put back. */
export const writtenAt = ({ file }: QueuedNote): number => Number.parseInt(file, 10);

const unreadable = (content: string): z.infer<typeof savedNote> => ({
  ...{ sender: '', server: 'an unknown server', client: '', queued_at: new Date().toISOString(), input: { content } },
  refusal: { code: 'outbox.damaged', message: 'Its file is damaged.', fix: 'Copy what you need, and discard it.' },
});

/** Undefined if another process has removed the file meanwhile. */
function textOf(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (systemCode(error) !== 'ENOENT') throw error;
    return undefined;
  }
}

export class Outbox {
  readonly #folder: string;
  readonly #receipts: string;

  constructor(home: string) {
    this.#folder = join(home, 'outbox');
    this.#receipts = join(this.#folder, 'delivered');
  }

  /** For every server and account, oldest first. */
  notes(): QueuedNote[] {
    return this.#files().flatMap((file) => {
      const text = textOf(join(this.#folder, file));
      if (text === undefined) return [];
      const note = savedNote.safeParse(parseJson(text)).data ?? unreadable(text);
      return { ...note, file, id: FILE_NAME.exec(file)?.[2] ?? '' };
    });
  }

  /** It is on disk when this returns. */
  async add(note: Pick<QueuedNote, 'sender' | 'server' | 'client' | 'input' | 'key'>): Promise<string> {
    const files = this.#files();
    if (files.length >= MAX_NOTES) {
      const message = `${MAX_NOTES.toLocaleString('en')} notes already wait for a server, so this one was not stored.`;
      throw new AppError('outbox.full', message, 'Store it with private: true, or when the server is back.');
    }
    // The clock may have been put back since the last one.
    const order = Math.max(Date.now(), Number.parseInt(files.at(-1) ?? '0', 10) + 1);
    const id = `queued-${crypto.randomUUID()}`;
    makePrivateFolder(this.#folder);
    const file = `${String(order).padStart(15, '0')}-${id}.json`;
    await this.save({ ...note, id, file, queued_at: new Date().toISOString() });
    return id;
  }

  save({ id: _, file, ...note }: QueuedNote): Promise<void> {
    return writeFileAtomic(join(this.#folder, file), JSON.stringify(note));
  }

  /** A power cut must not bring it back, to be sent again after later ones. */
  async remove({ file }: QueuedNote): Promise<void> {
    rmSync(join(this.#folder, file), { force: true });
    await syncFolder(this.#folder);
  }

  /** Swaps a note for a receipt, which holds only the id that the server gave it. */
  async markDelivered(note: QueuedNote, serverId: string): Promise<void> {
    mkdirSync(this.#receipts, { recursive: true });
    await writeFileAtomic(join(this.#receipts, note.id), serverId);
    await this.remove(note);
  }

  deliveredAs(id: string): string | undefined {
    return textOf(join(this.#receipts, id));
  }

  dropOldReceipts(): void {
    for (const name of existsSync(this.#receipts) ? readdirSync(this.#receipts) : []) {
      const path = join(this.#receipts, name);
      const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
      if (age > RECEIPT_LASTS_MS) rmSync(path, { force: true });
    }
  }

  /** Keeps every other process away from a sender's notes. The system frees the lock if this one dies. */
  async locked<Value>(sender: string, work: () => Promise<Value>): Promise<Value> {
    for (const deadline = Date.now() + LOCK_WAIT_MS; Date.now() < deadline; await sleep(5 + Math.random() * 20)) {
      const lock = tryLock(join(this.#folder, `sender-${sender}.lock`));
      if (lock) return work().finally(lock.release);
    }
    throw new AppError('outbox.busy', 'Earlier notes are still being sent.', 'Try again in a moment.');
  }

  #files(): string[] {
    return existsSync(this.#folder)
      ? readdirSync(this.#folder)
          .filter((name) => FILE_NAME.test(name))
          .sort()
      : [];
  }
}
