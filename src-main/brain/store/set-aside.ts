import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { moveDatabase } from '../../base/sqlite-repair.ts';

const SET_ASIDE = /\.replaced-\d+\.db$/;

/** Moves a closed database to the name returned, so that a repair destroys nothing. */
export function setAside(path: string): string | undefined {
  const keptAs = existsSync(path) ? path.replace(/\.db$/, `.replaced-${Date.now()}.db`) : undefined;
  moveDatabase(path, keptAs);
  return keptAs;
}

/** The copies of this brain, and of its backup, that repairs have left. Forgetting does not reach them. */
export function setAsideFiles(brainPath: string): string[] {
  const folder = dirname(brainPath);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names
    .filter((name) => name.startsWith(basename(brainPath, 'db')) && SET_ASIDE.test(name))
    .map((name) => join(folder, name));
}

/** What the reply to an erasure must say while there are such copies. */
export function setAsideWarning({ path }: { path?: string }): { warning?: string } {
  const warning =
    'A copy of the brain that a repair set aside may still hold this text. Delete that copy in Frame Companion, under Diagnostics.';
  return path && setAsideFiles(path).length > 0 ? { warning } : {};
}
