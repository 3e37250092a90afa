import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Writes files below a folder, and returns the folder. */
export function put(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** The passages that a search finds. */
export const found = async (call, query: string): Promise<string[]> =>
  (await call('brain_doc_search', { query })).results.map(({ passage }) => passage);

export const paths = async (call): Promise<string[]> => (await call('brain_doc_list')).docs.map(({ path }) => path);

export const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
