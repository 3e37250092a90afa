import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname, isAbsolute, join, posix, relative, sep } from 'node:path';
import { AppError, expectedError } from '../../base/errors.ts';
import { isLeftOut } from '../left-out.ts';
import { problemOf, Unread } from '../problems.ts';
import type { Listing } from '../shapes.ts';
import type { Sources } from '../sources.ts';
import type { Source } from './registry.ts';
import { isWithin } from './sync.ts';

const SAMPLE_SIZE = 20;

/** The way from a folder down to something inside it, with `/`. Undefined if it is not inside. */
export function pathInside(folder: string, path: string): string | undefined {
  const way = relative(folder, path).split(sep).join('/');
  return way && !isWithin(way, '..') && !isAbsolute(way) ? way : undefined;
}

/** The nearest source that takes this path in. They are sorted by path, so that is the last. */
export const sourceAround = (sources: Source[], path: string): Source | undefined =>
  sources.findLast((source) => pathInside(source.path, path)?.split('/').some(isLeftOut) === false);

const folderIdOf = ({ path, kind }: Pick<Source, 'path' | 'kind'>): Promise<string | undefined> =>
  stat(kind === 'folder' ? path : dirname(path), { bigint: true }).then(
    ({ dev, ino }) => `${dev} ${ino}`,
    () => undefined,
  );

const unreachable = (path: string, cause: string): AppError =>
  new AppError(
    'source.unreachable',
    `${path} ${cause}, so its docs were left as they are.`,
    'Connect its drive, or add it from its new place. If it is gone for good, remove the source.',
  );

const unmounted = new Unread(
  'unreadable',
  'It is empty, as when a drive is not mounted.',
  'Connect the drive, or delete the folder.',
);

/** The folders with files that are on another drive than the folder above them, and those that were and are now out of reach. */
export async function mountsIn({ path, mounts = [] }: Source, { kind, files, unreadable }: Listing): Promise<string[]> {
  if (kind !== 'folder') return [];
  const devices = new Map<string, number | undefined>();
  for (const file of files) {
    for (let folder = posix.dirname(file.path); !devices.has(folder); folder = posix.dirname(folder))
      devices.set(folder, (await stat(join(path, folder)).catch(() => undefined))?.dev);
  }
  return [
    ...[...devices.keys()].filter((folder) => devices.get(folder) !== devices.get(posix.dirname(folder))),
    ...mounts.filter((mount) => unreadable.some(({ origin }) => isWithin(mount, origin))),
  ];
}

/** A source's files. One that may only be out of reach is an error, never an empty list, which would retire every doc. */
export async function listSource(
  readers: Sources,
  source: Source,
  signal?: AbortSignal,
): Promise<Pick<Source, 'kind' | 'folderId'> & { listing: Listing }> {
  const { path, folderId, kind } = source;
  const listing = await readers.list(path, signal).catch(async (error: unknown): Promise<Listing> => {
    if (!kind || expectedError(error)?.code !== 'file.missing') throw error;
    // One file that is missing from the very folder that held it has been deleted.
    if (kind === 'file' && folderId === (await folderIdOf(source)))
      return { kind, files: [], skipped: [], unreadable: [] };
    throw unreachable(path, 'is not there');
  });
  const now = await folderIdOf({ path, kind: listing.kind });
  if (listing.files.length === 0 && folderId && folderId !== now && source.sample?.length)
    throw unreachable(path, 'is empty, as when a drive is not mounted');
  for (const mount of source.mounts ?? []) {
    if (existsSync(join(path, mount)) && !listing.files.some((file) => isWithin(file.path, mount)))
      listing.unreadable.push(problemOf(mount, unmounted));
  }
  return { listing, kind: listing.kind, folderId: now };
}

const marksOf = (files: Listing['files']): string[] => files.map(({ path, size }) => `${size} ${path}`);

export const sampleOf = ({ files }: Listing): string[] => marksOf(files.slice(0, SAMPLE_SIZE));

/** True if most of the files that a source had are in this listing. */
export function isSameSource({ sample = [] }: Source, { files }: Listing): boolean {
  const marks = new Set(marksOf(files));
  return sample.filter((mark) => marks.has(mark)).length > sample.length / 2;
}
