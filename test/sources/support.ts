import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { zipSync } from 'fflate';
import { afterAll } from 'vitest';
import { Sources } from '../../src-main/sources/sources.ts';

type Files = Record<string, string | Uint8Array>;

const scratch = mkdtempSync(join(tmpdir(), 'frame-test-sources-'));
export const sources = new Sources();

afterAll(async () => {
  await sources.release();
  rmSync(scratch, { recursive: true, force: true });
});

export function folderOf(files: Files) {
  const folder = mkdtempSync(join(scratch, 'source-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export const zipOf = (files: Files) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]))),
  );

export async function readAll(root: string, from = sources) {
  const listing = await from.list(root);
  const docs: any[] = [];
  const problems = [...listing.skipped];
  await from.reading(root, { long: true }, async (read) => {
    for (const file of listing.files) {
      for await (const found of read(file)) 'doc' in found ? docs.push(found.doc) : problems.push(found.problem);
    }
  });
  return { docs, problems, reasons: Object.fromEntries(problems.map(({ origin, reason }) => [origin, reason])) };
}

export const readFiles = (files: Files) => readAll(folderOf(files));

export const docOf = async (name: string, content: string | Uint8Array) =>
  (await readFiles({ [name]: content })).docs[0];
