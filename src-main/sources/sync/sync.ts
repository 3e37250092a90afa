// One pass over a source. The listing is compared with the stamps that the shelf holds, by size and time. Files that are
// gone are named first, so that a new file can turn out to be one of them renamed. Then changed files are read and
// stored in batches, links are brought up to date, and what is still gone is retired. Every step can be repeated.

import { createHash } from 'node:crypto';
import { basename, dirname } from 'node:path';
import { counted } from '../../base/counted.ts';
import { AppError } from '../../base/errors.ts';
import type { Progress } from '../../base/tool.ts';
import type { Listing, SourceDoc, SourceFile } from '../shapes.ts';
import type { ReadFile, Sources } from '../sources.ts';
import { ExportMarks } from './export-marks.ts';
import { noteOf, Outgoing, withoutSecrets } from './outgoing.ts';
import { relink } from './relink.ts';
import { reportOf, type SyncReport } from './report.ts';
import type { Again, Counts, Mask, Note, Shelf, ShelfState } from './shelf.ts';

/** For progress: opening a file takes about as long as reading this many bytes of it. */
const BYTES_PER_FILE = 20_000;
const MAX_ORIGIN_LENGTH = 2_000;
const MAX_NOTES_PER_FILE = 2_000;
/** Of a file's path or a doc's key, which PostgreSQL has to index. */
const MAX_NAME_BYTES = 1_200;
const CLAIM_SAMPLE = 200;

export type SyncOptions = {
  again?: Again[];
  /** Only this file or folder of the source, from its root. */
  only?: string;
  /** Files that changed more recently than this may be half written, and wait for the next pass. */
  settleMs?: number;
  /** If the team has these files from another source, this one takes its place. */
  takeOver?: boolean;
  signal?: AbortSignal;
  progress?: Progress;
};

export type Pass = SyncOptions & {
  root: string;
  listing: Listing;
  /** Paths inside it that are not its own: other sources, whose files would come in twice, and the data folder. */
  apart?: string[];
  shelf: Shelf;
  /** The shelf's state, if it was asked for while the files were being listed. */
  state?: Promise<ShelfState>;
  readers: Sources;
  mask: Mask;
  /** The docs go to a team. */
  isShared: boolean;
  /** It is an error if the shelf has never held this source. */
  mustBeKnown: boolean;
  /** The shelf has taken the first write. */
  onBegun(): Promise<void>;
};

/** `waiting` says why another pass is due, although nothing more may happen to the files. Only a pass that read every file has `marks`. */
export type Synced = { report: SyncReport; waiting?: 'unsettled' | 'unreadable'; marks?: ExportMarks };

export const isWithin = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

const digest = (text: string): string => createHash('sha1').update(text).digest('base64url');

/** With this unchanged, a rescan need not fetch each file's stamp. Numbers are hashed as they are, which is quicker than as text. */
function stampOfAll(files: SourceFile[], salt: string): string {
  const hash = createHash('sha1').update(files.map(({ path }) => path).join('\0') + salt);
  for (const field of ['size', 'mtimeMs'] as const) hash.update(new Float64Array(files.map((file) => file[field])));
  return hash.digest('base64url');
}

/** What people call the source, and what a citation puts before a file's path. */
function namesOf({ root, listing, mask }: Pass): { name: string; prefix: string } {
  const name = mask(basename(listing.kind === 'file' ? dirname(root) : root)).text.trim() || 'Files';
  return { name, prefix: listing.kind === 'file' ? '' : `${name}/` };
}

async function knownStamps(shelf: Shelf): Promise<Map<string, string>> {
  const stamps = new Map<string, string>();
  let after: string | undefined;
  do {
    const page = await shelf.files({ after });
    for (const { file, stamp } of page.files) stamps.set(file, stamp);
    after = page.next;
  } while (after !== undefined);
  return stamps;
}

/** A team's brain gets a folder once, however many members have it. */
async function claim(pass: Pass, files: SourceFile[], stampOf: (file: SourceFile) => string): Promise<void> {
  const step = Math.ceil(files.length / CLAIM_SAMPLE);
  const sample = files
    .filter(({ path }, at) => at % step === 0 && Buffer.byteLength(path) <= MAX_NAME_BYTES)
    .map((file) => ({ file: file.path, stamp: stampOf(file) }));
  if (sample.length > 0) await pass.shelf.claim({ sample, files: files.length, take_over: pass.takeOver ?? false });
}

const soFar = ({ added, updated }: Counts): string =>
  `Added ${counted(added, 'doc')}${updated ? ` and updated ${updated}` : ''}.`;

const keptPrivate = (file: string): Note => ({
  list: 'skipped',
  file,
  reason: 'private',
  message: 'It is a private conversation, or is tagged private, so it was not shared with the team.',
});

const keptApart = (file: string): Note => ({
  list: 'skipped',
  file,
  reason: 'other-source',
  message: 'It is a source of its own, or the data folder.',
});

/** Sends a file's docs, then its stamp. False if it could not be reached, and is worth another try. */
async function takeFile(
  pass: Pass,
  file: SourceFile,
  stamp: string,
  read: ReadFile,
  outgoing: Outgoing,
  onDoc: (doc: SourceDoc) => void,
): Promise<boolean> {
  const { prefix } = namesOf(pass);
  // A copy gives files times that differ by moments, which would make one seem the later.
  const modified =
    file.mtimeMs > 0 ? new Date(Math.min(file.mtimeMs, Date.now())).toISOString().slice(0, 10) : undefined;
  const notes = new Map<string, Note>();
  const note = (one: Note): unknown => notes.set(JSON.stringify(one), one);
  for await (const found of read(file)) {
    if ('doc' in found) onDoc(found.doc);
    if ('problem' in found) note(noteOf(found.problem));
    else if (pass.isShared && found.doc.tags.some((tag) => tag.toLowerCase() === 'private'))
      note(keptPrivate(found.doc.origin));
    else {
      const { doc, notes } = withoutSecrets(found.doc, pass.mask);
      notes.forEach(note);
      const key = Buffer.byteLength(doc.key) > MAX_NAME_BYTES ? digest(doc.key) : doc.key;
      await outgoing.addDoc({
        ...doc,
        key,
        origin: (prefix + doc.origin).slice(0, MAX_ORIGIN_LENGTH).toWellFormed(),
        file: file.path,
        stamp,
        modified,
      });
    }
  }
  const all = [...notes.values()].sort((a, b) => Number(b.list === 'failed') - Number(a.list === 'failed'));
  const more = all.splice(MAX_NOTES_PER_FILE).length;
  if (more > 0)
    all.push({
      list: 'warnings',
      file: file.path,
      reason: 'more',
      message: `${more} more notes on it are not listed.`,
    });
  const wasReached = !all.some(({ reason }) => reason === 'unreadable');
  const whole = !all.some(({ list }) => list === 'failed');
  await outgoing.addFile({ file: file.path, stamp: wasReached ? stamp : '', notes: all, whole });
  return wasReached;
}

async function takeFiles(
  pass: Pass,
  files: SourceFile[],
  stampOf: (file: SourceFile) => string,
  outgoing: Outgoing,
  marks: ExportMarks,
): Promise<boolean> {
  const { root, readers, signal, progress } = pass;
  const total = files.reduce((sum, { size }) => sum + size + BYTES_PER_FILE, 1);
  let [done, allReached] = [0, true];
  const tell = (): void => progress?.(done, total, soFar(outgoing.counts));
  try {
    await readers.reading(root, { long: true, signal }, async (read) => {
      for (const file of files) {
        tell();
        const onDoc = (doc: SourceDoc): void => {
          marks.add(doc, file);
          tell();
        };
        allReached = (await takeFile(pass, file, stampOf(file), read, outgoing, onDoc)) && allReached;
        done += file.size + BYTES_PER_FILE;
      }
    });
    await outgoing.flush();
    return allReached;
  } catch (error) {
    await outgoing.settled();
    tell();
    throw error;
  }
}

export async function sync(pass: Pass): Promise<Synced> {
  const { listing, shelf, only, apart = [], again = [], settleMs = 0 } = pass;
  const files = apart.reduce((files, place) => files.filter(({ path }) => !isWithin(path, place)), listing.files);
  const { name, prefix } = namesOf(pass);
  // Origins hold the folder's name, so renaming that changes every file.
  const salt = digest(prefix).slice(0, 4);
  const stampOf = ({ size, mtimeMs }: SourceFile): string => `${size} ${Math.round(mtimeMs)} ${salt}`;
  const isWanted = (path: string): boolean => !only || isWithin(path, only);
  const ofListing = [...listing.unreadable, ...listing.skipped].filter(({ origin }) => isWanted(origin)).map(noteOf);
  ofListing.push(...apart.map(keptApart));
  const wholeStamp = stampOfAll(files, salt);

  const before = await (pass.state ?? shelf.state({ again }));
  if (pass.mustBeKnown && before.stamp === undefined) {
    const message = `${pass.root} is now synced by someone else, or was shared under another account or company. Nothing was sent.`;
    throw new AppError('source.other-account', message, 'Remove it here and keep its docs, or add it again.');
  }
  if (pass.isShared && before.stamp === undefined) await claim(pass, files, stampOf);
  if (before.stamp === wholeStamp && before.again.length === 0)
    return { report: reportOf({ added: 0, updated: 0, moved: 0, retired: 0 }, before, ofListing) };

  const known = await knownStamps(shelf);
  for (const file of before.again) if (known.has(file)) known.set(file, '');
  const changed: SourceFile[] = [];
  let isSettling = false;
  for (const file of files.filter(({ path }) => isWanted(path))) {
    const isChanged = known.get(file.path) !== stampOf(file);
    known.delete(file.path);
    if (Buffer.byteLength(file.path) > MAX_NAME_BYTES)
      ofListing.push({
        list: 'failed',
        file: file.path,
        reason: 'too-large',
        message: 'Its path is too long. Shorten it.',
      });
    else if (isChanged && Math.abs(Date.now() - file.mtimeMs) < settleMs) isSettling = true;
    else if (isChanged) changed.push(file);
  }

  const choices = { name, revive: again.includes('deleted'), overwrite: again.includes('edited') };
  const outgoing = new Outgoing((batch) => shelf.put({ ...batch, ...choices }));
  const mayBeThere = (path: string): boolean =>
    !isWanted(path) || listing.unreadable.some(({ origin }) => isWithin(path, origin));
  for (const path of known.keys()) if (!mayBeThere(path)) await outgoing.addGone(path);
  await outgoing.flush();
  await pass.onBegun();
  const marks = new ExportMarks();
  const allReached = changed.length === 0 || (await takeFiles(pass, changed, stampOf, outgoing, marks));

  await relink(shelf, prefix);
  const waiting = isSettling ? 'unsettled' : allReached ? undefined : 'unreadable';
  const isWhole = !waiting && !only && listing.unreadable.length === 0;
  const { retired } = await shelf.finish({ stamp: isWhole ? wholeStamp : '' });
  pass.progress?.(1, 1);
  const report = reportOf({ ...outgoing.counts, retired }, await shelf.state({ again: [] }), ofListing);
  return { report, waiting, marks: changed.length === files.length ? marks : undefined };
}
