import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { SettingValues } from '../base/environment.ts';
import { AppError } from '../base/errors.ts';
import { packagePath } from '../base/paths.ts';

export const MAX_KIT_FILE_BYTES = 2_000_000;

export const bundledFile = (name: string): string => packagePath('assets', 'brand', name);

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** A team's brand folder laid over ours. */
export class Kit {
  readonly folder: string | undefined;

  constructor({ FRAME_BRAND_DIR }: SettingValues) {
    this.folder = FRAME_BRAND_DIR;
    if (this.folder && !isFolder(this.folder)) {
      throw new AppError(
        'brand.kit-missing',
        `FRAME_BRAND_DIR names ${this.folder}, which is not a folder.`,
        'Correct it, or unset it to use the bundled brand kit.',
      );
    }
  }

  /** The first of these that the team has, in any letter case, so that a kit made on a Mac works on Linux. */
  own(...names: string[]): string | undefined {
    for (const name of names) {
      const path = this.ownFilesIn(dirname(name)).find((own) => basename(own).toLowerCase() === basename(name));
      if (path) return path;
    }
    return undefined;
  }

  ownFilesIn(subfolder: string): string[] {
    const folder = subfolder === '.' ? this.folder : this.own(subfolder);
    if (!folder || !isFolder(folder)) return [];
    return readdirSync(folder)
      .filter((name) => !name.startsWith('.'))
      .map((name) => join(folder, name));
  }

  file(name: string, ...otherNames: string[]): string {
    return this.own(name, ...otherNames) ?? bundledFile(name);
  }

  /** Every file that a document may take from the team's folder. */
  ownFiles(): string[] {
    return ['.', 'templates', 'fonts'].flatMap((subfolder) => this.ownFilesIn(subfolder));
  }

  guide(): string {
    const checkout = join(homedir(), 'code', 'frame-visuals', 'BRAND.md');
    return this.own('brand.md') ?? (existsSync(checkout) ? checkout : bundledFile('BRAND.md'));
  }
}
