import { createRequire } from 'node:module';
import { messageOf } from '../../base/errors.ts';

const SERVICE = 'Frame Companion';
const PROBE_ENTRY = 'availability check';
// An unlock prompt waits for ever, and clients give up on a call after a minute.
const PROMPT_LIMIT_MS = 20_000;

type Keytar = {
  getPassword(service: string, entry: string): Promise<string | null>;
  setPassword(service: string, entry: string, secret: string): Promise<void>;
  deletePassword(service: string, entry: string): Promise<boolean>;
};

export class KeychainError extends Error {
  constructor(readonly reason: 'locked' | 'unreachable') {
    super(`The keychain is ${reason}.`);
  }
}

/** Settles when the last call has, even one that was given up on. */
let idle: Promise<unknown> = Promise.resolve();

async function withKeytar<Value>(use: (keytar: Keytar) => Promise<Value>, { mayPrompt = true } = {}): Promise<Value> {
  let timer: NodeJS.Timeout | undefined;
  const unanswered = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new KeychainError('locked')), PROMPT_LIMIT_MS);
  });
  // One at a time: a call that waits at a prompt holds one of the four threads that Node reads files with.
  const turn = mayPrompt ? idle : undefined;
  const work = Promise.race([turn, unanswered]).then(() => use(createRequire(import.meta.filename)('keytar')));
  if (mayPrompt) idle = Promise.allSettled([turn, work]).then(() => {});
  try {
    return await Promise.race([work, unanswered]);
  } catch (error) {
    // keytar passes on only the system's words, which differ between Linux and macOS.
    const isLocked = /\blocked|cancel|dismissed|interaction is not allowed|passphrase/i.test(messageOf(error));
    throw new KeychainError(isLocked ? 'locked' : 'unreachable');
  } finally {
    clearTimeout(timer);
  }
}

/** A locked keyring on Linux says that it holds nothing. Only a write tells that from an entry that is gone. */
async function requireUnlocked(keytar: Keytar): Promise<void> {
  await keytar.setPassword(SERVICE, PROBE_ENTRY, 'unlocked');
  await keytar.deletePassword(SERVICE, PROBE_ENTRY);
}

/** The system's keychain. Each function rejects with a `KeychainError`. */
export const keychain = {
  get: (entry: string): Promise<string | undefined> =>
    withKeytar(async (keytar) => {
      const secret = await keytar.getPassword(SERVICE, entry);
      if (secret === null) await requireUnlocked(keytar);
      return secret ?? undefined;
    }),
  set: (entry: string, secret: string): Promise<void> =>
    withKeytar((keytar) => keytar.setPassword(SERVICE, entry, secret)),
  delete: (entry: string): Promise<void> =>
    withKeytar(async (keytar) => {
      if (!(await keytar.deletePassword(SERVICE, entry))) await requireUnlocked(keytar);
    }),
};

/** Only reads an entry that does not exist, so it never makes the system ask for a password. */
export const hasKeychain = (): Promise<boolean> =>
  withKeytar((keytar) => keytar.getPassword(SERVICE, PROBE_ENTRY), { mayPrompt: false }).then(
    () => true,
    (error: KeychainError) => error.reason === 'locked',
  );
