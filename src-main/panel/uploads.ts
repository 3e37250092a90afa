import { hash } from 'node:crypto';
import { join, parse } from 'node:path';
import { makePrivateFolder, writeFileAtomic } from '../base/files.ts';

const simple = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-|-$/g, '');

/**
 * Keeps a file that was pasted, dropped or picked, since a page has its bytes but not its path. The same file is kept
 * once, under a name that Markdown can refer to as it is.
 */
export async function keepUpload(home: string, name: string, bytes: Uint8Array): Promise<string> {
  const folder = join(home, 'window', 'files', hash('sha256', bytes).slice(0, 12));
  const { name: stem, ext } = parse(name);
  const path = join(
    folder,
    `${[...simple(stem)].slice(0, 50).join('') || 'file'}.${simple(ext).slice(0, 10) || 'bin'}`,
  );
  makePrivateFolder(folder);
  await writeFileAtomic(path, bytes);
  return path;
}
