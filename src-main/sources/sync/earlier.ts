import { existsSync } from 'node:fs';
import type { Sources } from '../sources.ts';
import { isDropped } from './dropped.ts';
import { marksAt } from './export-marks.ts';
import { isSameSource } from './listing.ts';
import type { Source } from './registry.ts';

type Search = { readers: Sources; home: string; signal?: AbortSignal };

/** The source that a new path continues: a folder that has moved or is dropped again, or an export's last download. */
export async function earlierSource(
  path: string,
  others: Source[],
  { readers, home, signal }: Search,
): Promise<Source | undefined> {
  const isCopy = await isDropped(home, path);
  const missing = [];
  for (const other of others)
    if (!existsSync(other.path) || (isCopy && (await isDropped(home, other.path)))) missing.push(other);
  const exports = others.filter(({ exported }) => exported);
  if (missing.length + exports.length === 0) return;

  const listing = await readers.list(path, signal);
  const moved = missing.find((other) => isSameSource(other, listing));
  if (moved || exports.length === 0) return moved;
  const marks = await marksAt(readers, path, listing, signal);
  return exports.find(({ exported }) => exported && marks.follows(exported));
}
