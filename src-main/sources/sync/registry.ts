import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { ErrorReport } from '../../base/errors.ts';
import { makePrivateFolder, writeFileAtomic } from '../../base/files.ts';
import { parseJson } from '../../base/json.ts';
import type { ExportSample } from './export-marks.ts';
import type { ShortReport } from './report.ts';

export type Source = {
  id: string;
  path: string;
  domain: string;
  /** The `BRAIN_URL` of the team that it is shared with. */
  server?: string;
  watch: boolean;
  kind?: 'folder' | 'file' | 'zip';
  /** The device and number of its folder. An empty folder with others is where a drive used to be mounted. */
  folderId?: string;
  /** The folders in it that were on a drive of their own. */
  mounts?: string[];
  /** A few of its files, by which it is known again after a move. */
  sample?: string[];
  /** If it is an export: what a newer download of it will hold too. */
  exported?: ExportSample;
  /** Its docs hold text that its files no longer do. */
  hasHistory?: boolean;
  /** Unset until a sync has finished. */
  synced_at?: string;
  report?: ShortReport;
  /** Why the last sync failed. */
  problem?: ErrorReport;
};

export const sourcesFolder = (home: string): string => join(home, 'sources');

/** The sources of this computer, a file for each, so that processes which sync different ones never meet. */
export class Registry {
  readonly folder: string;

  constructor(home: string) {
    this.folder = sourcesFolder(home);
  }

  /** A damaged record reads as none. Adding its path again finds the same docs. */
  async get(id: string): Promise<Source | undefined> {
    const source = parseJson(await readFile(this.#fileOf(id), 'utf8').catch(() => '')) as Source | undefined;
    return source?.id === id && typeof source.path === 'string' ? source : undefined;
  }

  async all(): Promise<Source[]> {
    const ids = (await readdir(this.folder).catch(() => [])).flatMap((name) => /^(\w+)\.json$/.exec(name)?.[1] ?? []);
    const sources = await Promise.all(ids.map((id) => this.get(id)));
    return sources.filter((source) => source !== undefined).sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  save(source: Source): Promise<void> {
    makePrivateFolder(this.folder);
    return writeFileAtomic(this.#fileOf(source.id), JSON.stringify(source));
  }

  delete(id: string): Promise<void> {
    return rm(this.#fileOf(id), { force: true });
  }

  #fileOf(id: string): string {
    return join(this.folder, `${id.replace(/\W/g, '')}.json`);
  }
}
