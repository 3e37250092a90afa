import { type FSWatcher, watch } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isLeftOut } from '../left-out.ts';
import { pathInside } from './listing.ts';

/** Elsewhere Node imitates it with a watch on every file, and Linux has few of those to give. */
const WATCHES_WHOLE_TREES = process.platform === 'darwin' || process.platform === 'win32';

export type FolderWatch = { close(): void; isWhole: boolean };

type Request = { root: string; isFolder: boolean; dataFolder: string; onChange(): void };

/**
 * Says that something in a source may have changed, and not what: editors save in too many ways for events to be
 * trusted, so the files are listed again. It watches the folders that are there now.
 */
export async function watchFolder({ root, isFolder, dataFolder, onChange }: Request): Promise<FolderWatch> {
  const watchers: FSWatcher[] = [];
  let isWhole = true;
  const isOurs = (path: string): boolean => path === dataFolder || pathInside(dataFolder, path) !== undefined;

  function add(folder: string, matters: (name: string) => boolean, recursive = false): void {
    try {
      const watcher = watch(folder, { persistent: false, recursive }, (_event, name) => {
        if (!name || matters(name)) onChange();
      });
      watchers.push(watcher.on('error', onChange));
    } catch {
      isWhole = false;
    }
  }

  async function addTree(folder: string): Promise<void> {
    add(folder, (name) => !name.split(/[/\\]/).some(isLeftOut) && !isOurs(join(folder, name)), WATCHES_WHOLE_TREES);
    if (WATCHES_WHOLE_TREES) return;
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !isLeftOut(entry.name) && !isOurs(path)) await addTree(path);
    }
  }

  // The folder above sees the source itself replaced, or come back.
  add(dirname(root), (name) => name === basename(root));
  if (isFolder) {
    isWhole = true;
    await addTree(root);
  }
  return {
    isWhole,
    close() {
      for (const watcher of watchers) watcher.close();
    },
  };
}
