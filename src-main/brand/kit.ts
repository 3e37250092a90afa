import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import type { SettingValues } from '../base/environment.ts';
import { AppError } from '../base/errors.ts';
import { packagePath } from '../base/paths.ts';
import { FONT_FILE, guideAmong, KIT_FOLDER, logoAmong, stylesheetAmong } from './kit/discovery.ts';

export const MAX_KIT_FILE_BYTES = 2_000_000;
/** As in fonts/Lato/static. */
const MAX_DEPTH = 3;
const MAX_FILES = 2_000;

export const bundledFile = (name: string): string => packagePath('assets', 'brand', name);

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Nearest first. A folder that is not looked into is listed in place of its files. */
function contentsOf(kit: string): string[] {
  const found: string[] = [];
  const waiting = readdirSync(kit, { withFileTypes: true }).map((entry) => ({ entry, folder: kit, depth: 0 }));
  for (const { entry, folder, depth } of waiting) {
    if (found.length === MAX_FILES) break;
    if (entry.name.startsWith('.')) continue;
    const path = join(folder, entry.name);
    const isOpened =
      !entry.isFile() && depth < MAX_DEPTH && (depth > 0 || KIT_FOLDER.test(entry.name)) && isFolder(path);
    if (!isOpened) found.push(path);
    else
      for (const inner of readdirSync(path, { withFileTypes: true }))
        waiting.push({ entry: inner, folder: path, depth: depth + 1 });
  }
  return found;
}

/** A team's brand folder laid over ours. Make one for each call: it lists the folder once. */
export class Kit {
  readonly folder: string | undefined;
  #contents: string[] | undefined;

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
    return folder && isFolder(folder)
      ? readdirSync(folder).flatMap((name) => (name.startsWith('.') ? [] : join(folder, name)))
      : [];
  }

  file(name: string, ...otherNames: string[]): string {
    return this.own(name, ...otherNames) ?? bundledFile(name);
  }

  /** Every file that a document may take from the team's folder. */
  ownFiles(): string[] {
    this.#contents ??= this.folder ? contentsOf(this.folder) : [];
    return this.#contents;
  }

  /** Ours is never shown under a team's kit. */
  logo(): string | undefined {
    return this.folder ? this.#find(logoAmong) : bundledFile('logo.svg');
  }

  ownStylesheet(): string | undefined {
    return this.#find(stylesheetAmong);
  }

  ownGuide(): string | undefined {
    return this.#find(guideAmong);
  }

  ownFonts(): string[] {
    return this.ownFiles().filter((path) => FONT_FILE.test(path));
  }

  /** The guide that the drift check reads. */
  guide(): string {
    const checkout = join(homedir(), 'code', 'frame-visuals', 'BRAND.md');
    return this.ownGuide() ?? (existsSync(checkout) ? checkout : bundledFile('BRAND.md'));
  }

  /** The stylesheet that the drift check reads. */
  stylesheet(): string {
    const [own, guide] = [this.ownStylesheet(), this.ownGuide()];
    if (own || !guide) return own ?? bundledFile('brand.css');
    throw new AppError(
      'brand.no-stylesheet',
      `The kit has no stylesheet to compare. Documents take their colours from ${guide}.`,
      'Name a stylesheet, or add one to the kit.',
    );
  }

  #find(choose: (paths: string[]) => string | undefined): string | undefined {
    const { folder = '' } = this;
    const chosen = choose(this.ownFiles().map((path) => relative(folder, path)));
    return chosen && join(folder, chosen);
  }
}
