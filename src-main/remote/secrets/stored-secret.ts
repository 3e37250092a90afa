import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { AppError } from '../../base/errors.ts';
import { makePrivateFolder, writeFileAtomic } from '../../base/files.ts';
import { parseJson } from '../../base/json.ts';
import { KeychainError, keychain } from './keychain.ts';
import type { KeptIn } from './storage.ts';

/** What the data folder says of a secret. With no `kept_in`, it records that the secret was cleared. */
const noteSchema = z
  .object({
    id: z.string(),
    kept_in: z.enum(['keychain', 'file', 'memory']).optional(),
    account: z.string().optional(),
    keychain_entry: z.string().optional(),
    secret: z.string().optional(),
  })
  .refine(({ kept_in, keychain_entry, secret }) => Boolean(kept_in) === Boolean(keychain_entry ?? secret));

type Note = z.infer<typeof noteSchema>;

/** Stands for a note that cannot be read. */
const DAMAGED: Note = { id: 'damaged' };

/** `id` changes whenever any process replaces the secret. */
export type SecretInfo = { id: string; kept_in: KeptIn; account?: string };

export type Place = { home: string; isApp: boolean };

function explain(error: unknown, isApp: boolean): unknown {
  if (!(error instanceof KeychainError)) return error;
  if (error.reason === 'locked') {
    const message = 'The keychain that holds your brain credential is locked. You are not signed out.';
    return new AppError('auth.keychain-locked', message, 'Unlock the keychain, then try again.');
  }
  const message = 'Your brain credential is in the keychain, which this program cannot reach.';
  return isApp
    ? new AppError('auth.keychain-unreachable', message, "Start the system's keyring service, or sign in again.")
    : new AppError('auth.app-needed', message, 'Open the Frame Companion app, if it is closed, then try again.');
}

/**
 * One secret of one server. A note in the data folder says where it is kept, which is how every process learns of
 * a change, and how one that cannot reach the keychain knows that the user is not simply signed out.
 */
export class StoredSecret {
  readonly #path: string;
  /** A secret that had nowhere to go. It lapses when the note that it hides is replaced. */
  #held: { note: Note; hides: string | undefined } | undefined;

  constructor(
    private readonly name: string,
    private readonly place: Place,
  ) {
    const file = `${createHash('sha256').update(name).digest('hex').slice(0, 32)}.json`;
    this.#path = join(place.home, 'credentials', file);
  }

  /** Never touches the keychain. */
  info(): SecretInfo | undefined {
    const note = this.#current();
    return note?.kept_in && { id: note.id, kept_in: note.kept_in, account: note.account };
  }

  /** Says so in words if the note cannot be read. Saving or clearing the secret replaces it. */
  damage(): string | undefined {
    return this.#current() === DAMAGED ? `the file ${this.#path} is damaged` : undefined;
  }

  async read(): Promise<string | undefined> {
    const note = this.#current();
    return note?.keychain_entry ? this.#explained(keychain.get(note.keychain_entry)) : note?.secret;
  }

  async save(secret: string, { account, toFile }: { account?: string; toFile: boolean }): Promise<SecretInfo> {
    const saved = this.#saved();
    const info = { id: randomUUID(), account };
    if (toFile) {
      await this.#write({ ...info, kept_in: 'file', secret });
      if (saved?.keychain_entry) await keychain.delete(saved.keychain_entry).catch(() => {});
      return { ...info, kept_in: 'file' };
    }
    const entry = saved?.keychain_entry ?? this.#ownEntry;
    try {
      await keychain.set(entry, secret);
    } catch {
      this.#held = { note: { ...info, kept_in: 'memory', secret }, hides: saved?.id };
      return { ...info, kept_in: 'memory' };
    }
    await this.#write({ ...info, kept_in: 'keychain', keychain_entry: entry });
    return { ...info, kept_in: 'keychain' };
  }

  /** Moves the secret after the user has chosen another store. */
  async move(toFile: boolean): Promise<void> {
    const info = this.info();
    if (!info || info.kept_in === (toFile ? 'file' : 'keychain')) return;
    const secret = await this.read();
    if (!secret) return;
    // A user who has turned the file off must not find the secret still in it.
    if (info.kept_in === 'file') await this.clear();
    await this.save(secret, { account: info.account, toFile });
  }

  async clear(): Promise<void> {
    this.#held = undefined;
    const saved = this.#saved();
    if (saved?.keychain_entry) await this.#explained(keychain.delete(saved.keychain_entry));
    // A damaged note no longer says whether the keychain holds the secret.
    if (saved === DAMAGED) await keychain.delete(this.#ownEntry).catch(() => {});
    await this.#write({ id: randomUUID() });
  }

  /** Two data folders may use the same server as different people. */
  get #ownEntry(): string {
    return `${this.name} (${this.place.home})`;
  }

  #current(): Note | undefined {
    const saved = this.#saved();
    if (this.#held && this.#held.hides !== saved?.id) this.#held = undefined;
    return this.#held?.note ?? saved;
  }

  #saved(): Note | undefined {
    if (!existsSync(this.#path)) return undefined;
    return noteSchema.safeParse(parseJson(new TextDecoder().decode(readFileSync(this.#path)))).data ?? DAMAGED;
  }

  async #write(note: Note): Promise<void> {
    makePrivateFolder(dirname(this.#path));
    await writeFileAtomic(this.#path, `${JSON.stringify({ name: this.name, ...note }, null, 2)}\n`);
  }

  #explained<Value>(work: Promise<Value>): Promise<Value> {
    return work.catch((error: unknown) => Promise.reject(explain(error, this.place.isApp)));
  }
}
