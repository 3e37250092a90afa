import { existsSync } from 'node:fs';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { makePrivateFolder, writeFileAtomic } from '../base/files.ts';
import { draftInput } from './document/draft.ts';

const KEPT_PREVIEWS = 30;

const record = z.object({ at: z.string(), client: z.string(), cwd: z.string(), draft: draftInput });
export type SavedPreview = z.output<typeof record> & { id: string };

/** Preview files in the data folder, each with its input beside it for the window. */
export class Previews {
  readonly #folder: string;
  /** A record never changes, and the window asks for the list every second. */
  #known = new Map<string, Promise<SavedPreview | undefined>>();

  constructor(home: string) {
    this.#folder = join(home, 'previews');
  }

  async save(html: string, name: string, origin: Omit<SavedPreview, 'at' | 'id'>): Promise<string> {
    makePrivateFolder(this.#folder);
    const at = new Date().toISOString();
    const stem = join(this.#folder, `${at.replace(/\D/g, '')}-${crypto.randomUUID().slice(0, 4)}-${name}`);
    const files = (await readdir(this.#folder)).sort();
    const oldest = (kind: RegExp): string[] => files.filter((file) => kind.test(file)).slice(0, 1 - KEPT_PREVIEWS);
    await Promise.all([
      writeFile(`${stem}.html`, html, { mode: 0o600 }),
      writeFileAtomic(`${stem}.json`, JSON.stringify({ at, ...origin })),
      ...[/^\d{17}-.*\.html$/, /^\d{17}-.*\.json$/]
        .flatMap(oldest)
        .map((file) => rm(join(this.#folder, file), { force: true })),
    ]);
    return `${stem}.html`;
  }

  /** Newest first. A damaged record is no preview. */
  async list(): Promise<SavedPreview[]> {
    const files = existsSync(this.#folder)
      ? (await readdir(this.#folder)).filter((file) => file.endsWith('.json'))
      : [];
    this.#known = new Map(files.map((file) => [file, this.#known.get(file) ?? this.#read(file)]));
    const previews = (await Promise.all(this.#known.values())).filter((preview) => preview !== undefined);
    return previews.sort((a, b) => b.at.localeCompare(a.at)).slice(0, KEPT_PREVIEWS);
  }

  #read(id: string): Promise<SavedPreview | undefined> {
    return readFile(join(this.#folder, id), 'utf8')
      .then((json) => ({ id, ...record.parse(JSON.parse(json)) }))
      .catch(() => undefined);
  }
}
