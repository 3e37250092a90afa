import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, test } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';

/** Where scripts/install-parts.sh puts what is not a system package. */
export const partsFolder = process.env.FRAME_PARTS_DIR ?? packagePath('.parts');

export function findProgram(...names: string[]): string | undefined {
  const installed = ['tools', 'hosting'].map((part) => join(partsFolder, part, 'bin'));
  const folders = [...installed, ...(process.env.PATH ?? '').split(delimiter)];
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
}

/** A suite that needs a system part. Without the part it is skipped by name, and in CI it fails. */
export function describeWith(part: string, present: unknown, title: string, suite: () => void) {
  if (present) return describe(title, suite);
  const absence = `${title}: needs ${part}, which scripts/install-parts.sh installs`;
  if (process.env.CI) {
    return test(absence, () => {
      throw new Error(absence);
    });
  }
  console.warn(`Skipped ${absence}`);
  return test.skip(absence, () => {});
}
