import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings, type SettingValues } from './environment.ts';
import { AppError } from './errors.ts';
import { makePrivateFolder, writeFileAtomic } from './files.ts';

export const GROUP_NAMES = ['brain', 'brand', 'team', 'design'] as const;
export type GroupName = (typeof GROUP_NAMES)[number];

export type Settings = SettingValues & {
  /** The window chose the server, whose key is then in the keychain. */
  brainUrlSaved?: boolean;
  /** The caller names a brand folder of its own, so saving another changes nothing for it. */
  brandDirIsOwn?: boolean;
};

/** Secrets go to the keychain, never to the settings file. */
export type SavedValues = Omit<SettingValues, 'BRAIN_API_KEY' | 'FRAME_LLM_API_KEY'>;

/** A client's own values win, and a URL and its key always come from the same place. */
export function mergeSettings(saved: SavedValues, own: SettingValues): Settings {
  const merged: Settings = { ...saved, ...own };
  if (!own.BRAIN_URL) {
    delete merged.BRAIN_API_KEY;
    if (saved.BRAIN_URL) merged.brainUrlSaved = true;
  }
  if (!own.FRAME_LLM_URL) delete merged.FRAME_LLM_API_KEY;
  if (own.FRAME_BRAND_DIR) merged.brandDirIsOwn = true;
  return merged;
}

export function enabledGroups({ FRAME_SURFACES }: SettingValues): GroupName[] {
  if (!FRAME_SURFACES) return [...GROUP_NAMES];
  const named = FRAME_SURFACES.toLowerCase().split(/[\s,]+/);
  const unknown = named.find((name) => name && !GROUP_NAMES.includes(name as GroupName));
  if (unknown) {
    throw new AppError(
      'settings.invalid',
      `FRAME_SURFACES names "${unknown}", which is not a surface.`,
      `Use any of ${GROUP_NAMES.join(', ')}, separated by commas.`,
    );
  }
  return GROUP_NAMES.filter((name) => named.includes(name));
}

const textOf = (values?: SavedValues): string => `${JSON.stringify(values, null, 2)}\n`;

function unlessInvalid<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof AppError) return undefined;
    throw error;
  }
}

/** What the window saved. Every process notices a change at its next call. */
export class SavedSettings {
  readonly path: string;
  /** A copy of the last settings that were sound. */
  readonly #backupPath: string;
  #cached: { stamp: string; values: SavedValues } | undefined;

  constructor(private readonly home: string) {
    this.path = join(home, 'settings.json');
    this.#backupPath = join(home, 'settings.backup.json');
  }

  read(): SavedValues {
    const file = statSync(this.path, { throwIfNoEntry: false });
    if (!file) return {};
    const stamp = `${file.ino}:${file.mtimeMs}:${file.size}`;
    if (this.#cached?.stamp !== stamp) this.#cached = { stamp, values: this.#parse(this.path) };
    return this.#cached.values;
  }

  /** A blank value removes the setting. */
  async update(changes: SavedValues): Promise<void> {
    makePrivateFolder(this.home);
    const values = this.#withoutSecrets({ ...this.read(), ...changes });
    enabledGroups(values);
    for (const path of [this.path, this.#backupPath]) await writeFileAtomic(path, textOf(values));
  }

  /** Backs up settings that `update` did not write, such as those edited by hand. Damaged ones are not backed up. */
  async backUp(): Promise<void> {
    const values = existsSync(this.path) ? this.ifSound() : undefined;
    const text = values && textOf(this.#withoutSecrets(values));
    if (text && text !== textOf(this.backup()?.values)) await writeFileAtomic(this.#backupPath, text);
  }

  ifSound(): SavedValues | undefined {
    return unlessInvalid(() => this.read());
  }

  backup(): { madeAt: Date; values: SavedValues } | undefined {
    const madeAt = statSync(this.#backupPath, { throwIfNoEntry: false })?.mtime;
    return madeAt && unlessInvalid(() => ({ madeAt, values: this.#parse(this.#backupPath) }));
  }

  /** Puts these values in a damaged file's place. That file is kept, under the name returned. */
  async replace(values: SavedValues): Promise<string> {
    const keptAs = join(this.home, `settings.replaced-${Date.now()}.json`);
    // Copy, do not rename: while the file was missing, a team member's calls would go to the local brain.
    await writeFileAtomic(keptAs, readFileSync(this.path));
    for (const path of [this.path, this.#backupPath]) await writeFileAtomic(path, textOf(values));
    return keptAs;
  }

  #withoutSecrets(values: SavedValues): SavedValues {
    return readSettings({ ...values, BRAIN_API_KEY: '', FRAME_LLM_API_KEY: '' }, this.home);
  }

  #parse(path: string): SavedValues {
    const text = new TextDecoder().decode(readFileSync(path)).trim();
    try {
      // A file that once held settings and is now blank has lost them.
      const parsed = JSON.parse(text || (existsSync(this.#backupPath) ? '' : '{}'));
      if (parsed?.constructor !== Object) throw new TypeError('Not an object.');
      const values = readSettings(parsed, this.home);
      enabledGroups(values);
      return values;
    } catch (cause) {
      // Carrying on with defaults would send a team's notes to the local brain.
      throw new AppError(
        'settings.invalid',
        `${path} is damaged: it is not a JSON object of valid settings.`,
        'Open Frame Companion and choose Restore on its Home page, or correct the file.',
        { cause },
      );
    }
  }
}
