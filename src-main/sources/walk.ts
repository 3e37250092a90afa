// These calls block, which makes a rescan several times faster. They belong in the worker.
import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { notRegularError } from '../base/files.ts';
import { arrange } from './exports/arrange.ts';
import { isLeftOut } from './left-out.ts';
import { asUnread, problemOf, tooLarge, Unread } from './problems.ts';
import type { Listing } from './shapes.ts';
import type { Tree, Zip } from './tree.ts';

const openZip = async (path: string, scratch: string): Promise<Zip> =>
  (await import('./zip.ts')).openZip(path, scratch);

const folderTree = (folder: string, scratch: string): Tree => ({
  has: (path) => existsSync(join(folder, path)),
  stream: async (path) => createReadStream(join(folder, path)),
  zip: (path) => openZip(join(folder, path), scratch),
  async bytes(path, limit) {
    if (statSync(join(folder, path)).size > limit) throw tooLarge('It', limit);
    return readFileSync(join(folder, path));
  },
});

const notFollowed = new Unread('link', 'It is a link or a device, not a file.', 'Add what it points to as a source.');

function listFolder(root: string): Listing {
  const listing: Listing = { kind: 'folder', files: [], skipped: [], unreadable: [] };
  const visit = (folder: string, below: string): void => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (isLeftOut(entry.name)) continue;
      const [path, whole] = [below + entry.name, folder + sep + entry.name];
      try {
        if (entry.isDirectory()) visit(whole, `${path}/`);
        else if (entry.isFile()) {
          const { size, mtimeMs } = statSync(whole);
          listing.files.push({ path, size, mtimeMs });
        } else listing.skipped.push(problemOf(path, notFollowed));
      } catch (error) {
        listing.unreadable.push(problemOf(path, error));
      }
    }
  };
  visit(root, '');
  return arrange(listing);
}

export function listZip({ files }: Zip): Listing {
  const shown = files.filter(({ path }) => !path.split('/').some(isLeftOut));
  return arrange({ kind: 'zip', files: shown, skipped: [], unreadable: [] });
}

export type Source = { tree: Tree; list(): Listing; close?(): Promise<void> };

/** Throws if the root itself is missing, unreadable or a bad zip. */
export async function openSource(root: string, scratch: string): Promise<Source> {
  const found = statSync(root);
  if (found.isDirectory()) return { tree: folderTree(root, scratch), list: () => listFolder(root) };
  if (!found.isFile()) throw notRegularError(root);
  if (/\.zip$/i.test(root)) {
    const zip = await openZip(root, scratch).catch((error: unknown) => {
      const { reason, message, fix } = asUnread(error);
      throw new Unread(reason, `${root}: ${message}`, fix);
    });
    return { tree: zip, list: () => listZip(zip), close: zip.close };
  }
  const files = [{ path: basename(root), size: found.size, mtimeMs: found.mtimeMs }];
  return {
    tree: folderTree(dirname(root), scratch),
    list: () => ({ kind: 'file', files, skipped: [], unreadable: [] }),
  };
}
