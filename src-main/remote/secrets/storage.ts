import type { SettingValues } from '../../base/environment.ts';
import { AppError } from '../../base/errors.ts';
import { hasKeychain } from './keychain.ts';

export type KeptIn = 'keychain' | 'file' | 'memory';

export type SecretStorage = { kept_in: KeptIn; detail: string; fix?: string };

export const STORAGE: Record<KeptIn, SecretStorage> = {
  keychain: { kept_in: 'keychain', detail: "kept in the system's keychain" },
  file: { kept_in: 'file', detail: 'kept in a file in the data folder that only you can read' },
  memory: {
    kept_in: 'memory',
    detail: 'kept only until this program quits, because no unlocked keychain can be reached',
    fix:
      'To stay signed in, unlock the keychain and sign in from the Frame Companion app, or choose an owner-only file: ' +
      'tick it in the settings of the app or extension, or set FRAME_TOKEN_STORE=file.',
  },
};

export function wantsFile({ FRAME_TOKEN_STORE = 'keychain' }: SettingValues): boolean {
  const store = FRAME_TOKEN_STORE.toLowerCase();
  // The checkbox in the Claude Desktop extension's settings can only send true or false.
  if (store === 'file' || store === 'true') return true;
  if (store === 'keychain' || store === 'false') return false;
  throw new AppError('settings.invalid', 'FRAME_TOKEN_STORE is neither "file" nor "keychain".', 'Correct or unset it.');
}

/** Where a new secret would go. */
export async function secretStorage(settings: SettingValues): Promise<SecretStorage> {
  if (wantsFile(settings)) return STORAGE.file;
  return (await hasKeychain()) ? STORAGE.keychain : STORAGE.memory;
}
