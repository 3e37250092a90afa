import { statSync } from 'node:fs';
import { join } from 'node:path';
import { loadRoster, personaFiles } from './folder.ts';
import { LOCK_FILE } from './lock.ts';
import type { Roster } from './roster.ts';

/** The coarsest clock of a common file system. Two saves closer than this can leave the same stamp. */
const SETTLING_MS = 2_000;

/** Changes with any file of the folder. Undefined when it cannot be trusted to. */
function stampOf(folder: string): string | undefined {
  let stamp = '';
  for (const file of [LOCK_FILE, ...personaFiles(folder)]) {
    const stats = statSync(join(folder, file), { throwIfNoEntry: false });
    if (!stats || Math.abs(Date.now() - stats.ctimeMs) < SETTLING_MS) return undefined;
    stamp += `${file}:${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}/`;
  }
  return stamp;
}

/** Looks at the files on every call, and reads them again only when they may have changed. */
export class Rosters {
  readonly #verified = new Map<string, { stamp?: string; roster: Roster }>();

  async of(folder: string): Promise<Roster> {
    const stamp = stampOf(folder);
    const known = this.#verified.get(folder);
    if (stamp && known?.stamp === stamp) return known.roster;
    const roster = await loadRoster(folder);
    this.#verified.set(folder, { stamp, roster });
    return roster;
  }
}
