// What a person does to a personas folder, from the window or a terminal. No tool reaches this file.
import { existsSync, realpathSync } from 'node:fs';
import { copyFile, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { AppError } from '../base/errors.ts';
import { makePrivateFolder, writeFileAtomic } from '../base/files.ts';
import { assertUsable, type Entry, inspect, type PersonaState, readPersonas, rosterOf } from './folder.ts';
import { bundledFolder } from './location.ts';
import { LOCK_FILE, readLock, SHARED_FILE_MODE, sha256, type Texts, writeLock } from './lock.ts';
import { parsePersona, REQUIRED_ROLES, roleOf } from './roster.ts';

export type PersonaStatus = {
  file: string;
  role: string;
  title: string;
  summary: string;
  state: PersonaState;
  pinnedHash: string | null;
  actualHash: string | null;
  /** Why an unreadable file cannot be read. */
  problem?: string;
};

export type Overview = { folder: string; own: boolean; personas: PersonaStatus[] };
export type Difference = PersonaStatus & { pinnedText: string | null; actualText: string | null; patch: string };

/** `keptAt` is where the text that was replaced can still be found. */
export type Change = { file: string; action: 'written' | 'removed'; keptAt?: string };

const hashOf = (text?: string): string | null => (text === undefined ? null : sha256(text));

function statusOf({ file, state, pinned, actual, problem }: Entry): PersonaStatus {
  const { role, title, summary } = parsePersona(file, pinned ?? actual ?? '');
  return {
    file,
    role,
    title,
    summary,
    state,
    pinnedHash: hashOf(pinned),
    actualHash: hashOf(actual),
    problem: problem?.message,
  };
}

export const patchOf = ({ file, pinned = '', actual = '' }: Entry): string =>
  createTwoFilesPatch(`expected/${file}`, `actual/${file}`, pinned, actual);

/** The personas of a checkout, or of a personas folder named directly. */
export async function readSource(source: string): Promise<Texts> {
  const folder = existsSync(join(source, 'personas')) ? join(source, 'personas') : source;
  const texts = await readPersonas(folder);
  rosterOf(folder, texts);
  return texts;
}

export class Upkeep {
  constructor(
    private readonly folder: string,
    private readonly home: string,
  ) {}

  async overview(): Promise<Overview> {
    const personas = (await inspect(this.folder)).map(statusOf);
    return { folder: this.folder, own: this.#isOwn(), personas };
  }

  async difference(file: string): Promise<Difference> {
    const entry = await this.#entry(file);
    return {
      ...statusOf(entry),
      pinnedText: entry.pinned ?? null,
      actualText: entry.actual ?? null,
      patch: patchOf(entry),
    };
  }

  /** Puts back the pinned text of one file, or of all. A file that was never pinned is moved out of the folder. */
  async restore(file?: string): Promise<Change[]> {
    const entries = file === undefined ? await inspect(this.folder) : [await this.#entry(file)];
    if ((await readLock(this.folder)).size === 0) {
      throw new AppError('persona.unpinned', `${this.folder} has no lock to restore from.`, 'Pin its personas first.');
    }
    return this.#conform(entries);
  }

  /** Pins one file, only if it still has the hash whose difference a person saw. Null confirms a removal. */
  async repin(file: string, confirmedHash: string | null): Promise<void> {
    const { actual, problem } = await this.#entry(file);
    if (!this.#isOwn()) {
      throw new AppError(
        'persona.bundled',
        'The bundled personas cannot be pinned again from here.',
        'Restore the file. To change a persona, choose a folder of your own in the settings (FRAME_PERSONAS_DIR).',
      );
    }
    if (problem) throw problem;
    if (hashOf(actual) !== confirmedHash) {
      throw new AppError(
        'persona.changed',
        `${file} changed after its difference was shown.`,
        'Review the difference again.',
      );
    }
    if (actual === undefined && REQUIRED_ROLES.includes(roleOf(file))) {
      throw new AppError('persona.required', `Every team needs ${file}.`, 'Restore it instead.');
    }
    const pins = await readLock(this.folder);
    if (actual === undefined) pins.delete(file);
    else pins.set(file, actual);
    assertUsable(this.folder, pins);
    await writeLock(this.folder, pins);
  }

  /** Makes the folder a copy of `texts`, and pins them. */
  async sync(texts: Texts): Promise<Change[]> {
    await mkdir(this.folder, { recursive: true });
    const entries = await inspect(this.folder, texts);
    const stranger = entries.find(({ pinned }) => pinned === undefined);
    if (stranger && !existsSync(join(this.folder, LOCK_FILE))) {
      throw new AppError(
        'persona.foreign-folder',
        `${this.folder} has no lock and holds ${stranger.file}, which a sync would remove.`,
        'Name an empty folder, or move that file away.',
      );
    }
    const changes = await this.#conform(entries);
    await writeLock(this.folder, texts);
    return changes;
  }

  #isOwn(): boolean {
    return this.folder !== bundledFolder() && realpathSync(this.folder) !== realpathSync(bundledFolder());
  }

  async #entry(file: string): Promise<Entry> {
    const entries = await inspect(this.folder);
    const entry = entries.find((candidate) => candidate.file === file);
    if (entry) return entry;
    const files = entries.map((candidate) => candidate.file).join(', ');
    throw new AppError(
      'persona.not-found',
      `${this.folder} has no persona file named ${file}.`,
      `Use one of: ${files}.`,
    );
  }

  async #conform(entries: Entry[]): Promise<Change[]> {
    const changes: Change[] = [];
    // Removals go first: where letter case is ignored, a renamed file is both unlisted and missing.
    const ordered = entries.toSorted((a, b) => Number(a.pinned !== undefined) - Number(b.pinned !== undefined));
    for (const { file, state, pinned } of ordered) {
      if (state === 'pinned') continue;
      const path = join(this.folder, file);
      const keptAt = existsSync(path) ? await this.#keep(file) : undefined;
      await (pinned === undefined ? rm(path) : writeFileAtomic(path, pinned, SHARED_FILE_MODE));
      changes.push({ file, action: pinned === undefined ? 'removed' : 'written', keptAt });
    }
    return changes;
  }

  async #keep(file: string): Promise<string> {
    const backups = join(this.home, 'replaced-personas');
    makePrivateFolder(this.home);
    makePrivateFolder(backups);
    const path = join(backups, `${new Date().toISOString().slice(0, 10)}-${crypto.randomUUID().slice(0, 8)}-${file}`);
    await copyFile(join(this.folder, file), path);
    return path;
  }
}
