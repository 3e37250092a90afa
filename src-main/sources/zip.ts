// Nothing is unpacked. A zip's directory states each entry's size, the limits are checked against those before any is
// read, and yauzl stops an entry that runs past what it stated.
import { isUtf8 } from 'node:buffer';
import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { damaged, encrypted, MB, megabytes, tooLarge, Unread } from './problems.ts';
import type { Zip } from './tree.ts';

const MAX_ENTRIES = 200_000;
const MAX_DEPTH = 4;
const MAX_EXPANDED = 20_000 * MB;
const MAX_RATIO = 200;
const ALWAYS_ALLOWED = 100 * MB;
const IN_MEMORY = 32 * MB;

const OPTIONS = { lazyEntries: true, autoClose: false, decodeStrings: false };

/** Shared by a zip and all the zips inside it. */
type Allowance = { limit: number; bytes: number; entries: number; scratch: string };

const unsafe = (message: string): Unread =>
  new Unread('unsafe-zip', message, 'If you trust it, unpack it yourself and add the folder.');

function nameOf({ fileNameRaw, generalPurposeBitFlag, extraFields }: Entry): string {
  // macOS writes UTF-8 names without the flag that says so.
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? 0x800 : 0);
  return yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, false).replace(/^\.\//, '');
}

async function entriesOf(zip: ZipFile, allowance: Allowance): Promise<Map<string, Entry>> {
  allowance.entries += zip.entryCount;
  if (allowance.entries > MAX_ENTRIES) throw unsafe(`It holds over ${MAX_ENTRIES.toLocaleString('en')} files.`);
  const entries = new Map<string, Entry>();
  for await (const entry of zip.eachEntry()) {
    const name = nameOf(entry);
    // Dropbox's zips begin with an entry for the root.
    if (name === '/' || name === '') continue;
    if (yauzl.validateFileName(name)) throw unsafe(`It names a path outside itself: ${name.slice(0, 200)}`);
    allowance.bytes += entry.uncompressedSize;
    if (allowance.bytes > allowance.limit) throw unsafe(`It expands past its limit of ${megabytes(allowance.limit)}.`);
    if (!name.endsWith('/')) entries.set(name, entry);
  }
  return entries;
}

async function treeOf(zip: ZipFile, allowance: Allowance, depth: number, spooled?: string): Promise<Zip> {
  const close = async (): Promise<void> => {
    zip.close();
    // Windows may still hold it. The scratch folder goes when the reading ends.
    if (spooled) await rm(spooled).catch(() => {});
  };
  const entries = await entriesOf(zip, allowance).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  const entryAt = (path: string): Entry => {
    const entry = entries.get(path);
    if (!entry) throw damaged(`${path} is missing`);
    if (entry.isEncrypted()) throw encrypted();
    return entry;
  };
  const tree: Zip = {
    close,
    files: Array.from(entries, ([path, entry]) => ({
      path,
      size: entry.uncompressedSize,
      mtimeMs: entry.getLastModDate({ timezone: 'UTC' }).getTime(),
    })),
    has: (path) => entries.has(path),
    stream: async (path) => zip.openReadStreamPromise(entryAt(path)),
    async bytes(path, limit) {
      if (entryAt(path).uncompressedSize > limit) throw tooLarge(`Unpacked, ${path}`, limit);
      const bytes = Buffer.concat(await (await tree.stream(path)).toArray());
      if (crc32(bytes) !== entryAt(path).crc32) throw damaged(`${path} fails its checksum`);
      return bytes;
    },
    async zip(path) {
      if (depth >= MAX_DEPTH) throw unsafe(`It lies inside ${MAX_DEPTH} other zips.`);
      if (entryAt(path).uncompressedSize <= IN_MEMORY) {
        return treeOf(await yauzl.fromBufferPromise(await tree.bytes(path, IN_MEMORY), OPTIONS), allowance, depth + 1);
      }
      // A zip is read from its end, so a large one has to lie on disk.
      await mkdir(allowance.scratch, { recursive: true, mode: 0o700 });
      const copy = join(allowance.scratch, crypto.randomUUID());
      await pipeline(await tree.stream(path), createWriteStream(copy, { mode: 0o600 }));
      return treeOf(await yauzl.openPromise(copy, OPTIONS), allowance, depth + 1, copy);
    },
  };
  return tree;
}

export async function openZip(path: string, scratch: string): Promise<Zip> {
  const zip = await yauzl.openPromise(path, OPTIONS);
  const limit = Math.min(MAX_EXPANDED, Math.max(ALWAYS_ALLOWED, zip.fileSize * MAX_RATIO));
  return treeOf(zip, { limit, bytes: 0, entries: 0, scratch }, 1);
}
