import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readlinkSync,
  realpathSync,
  renameSync,
  statSync,
} from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { AppError } from '../base/errors.ts';
import { readTextFile, syncFolder, writeFileAtomic } from '../base/files.ts';
import { type ConfigFormat, isTable, SyntaxFault, sameValue, type Table } from './format.ts';
import { namesIn } from './known-clients.ts';

// Claude Code keeps project history in the same file, which can reach tens of megabytes.
const MAX_CONFIG_BYTES = 100_000_000;
const RECENT_BACKUPS_KEPT = 4;

/** `stamp` changes with any write to the file. */
export type ConfigFile = { path: string; stamp: string; text: string; settings: Table; servers: Table };

/** Server names with their new entries; undefined removes one. */
export type Edits = Map<string, Table | undefined>;

export function stampOf(path: string): string {
  const file = statSync(path, { throwIfNoEntry: false, bigint: true });
  return file ? `${file.ino}:${file.mtimeNs}:${file.size}` : '';
}

export async function readConfig(path: string, format: ConfigFormat): Promise<ConfigFile> {
  const malformed = (problem: string): AppError =>
    new AppError(
      'client.config-malformed',
      `${path} ${problem}, so it was left alone.`,
      'Correct it in a text editor. Until then the client may load none of its settings.',
    );
  const stamp = stampOf(path);
  const text = stamp ? await readTextFile(path, MAX_CONFIG_BYTES) : '';
  let settings: unknown;
  try {
    settings = format.parse(text);
  } catch (error) {
    if (error instanceof RangeError) throw malformed('is nested too deeply');
    if (!(error instanceof SyntaxFault)) throw error;
    throw malformed(`is not valid ${format.language.toUpperCase()} on line ${error.line}`);
  }
  if (!isTable(settings)) throw malformed('does not hold an object of settings');
  const { [format.key]: servers = {} } = settings;
  if (!isTable(servers)) throw malformed(`has a "${format.key}" that is not an object of servers`);
  return { path, stamp, text, settings, servers };
}

/** For a file that cannot be parsed: whether its text starts our launcher, in an entry that someone may have pasted. */
export const namesUs = (path: string): Promise<boolean> =>
  readTextFile(path, MAX_CONFIG_BYTES).then(
    (text) => text.includes('frame-mcp.cjs'),
    () => false,
  );

/** The file's new text, read back to prove that nothing else in it changed. */
export function editedText({ path, text, settings, servers }: ConfigFile, format: ConfigFormat, edits: Edits): string {
  const expected = Object.fromEntries([...Object.entries(servers), ...edits].filter(([name]) => !isRemoved(name)));
  function isRemoved(name: string): boolean {
    return edits.has(name) && !edits.get(name);
  }
  try {
    const edited = [...edits].reduce((soFar, [name, entry]) => format.setServer(soFar, name, entry), text);
    const found = { [format.key]: {}, ...(format.parse(edited) as Table) };
    if (sameValue(found, { ...settings, [format.key]: expected })) return edited;
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
  }
  throw new AppError(
    'client.config-unsupported',
    `${path} lists its servers in a form that cannot be edited safely, so it was left alone.`,
    'Edit it by hand; `frame-mcp connect CLIENT --snippet` prints the entry.',
  );
}

/** Keeps the first backup, which shows the file before we ever touched it, and the latest few. */
async function backUp(path: string): Promise<string> {
  const prefix = `${basename(path)}.frame-backup-`;
  const older = namesIn(dirname(path)).filter((name) => name.startsWith(prefix));
  const backup = join(dirname(path), prefix + new Date().toISOString().replace(/[:.]/g, '-'));
  await writeFileAtomic(backup, await readFile(path));
  for (const name of older.sort().slice(1, 1 - RECENT_BACKUPS_KEPT))
    await rm(join(dirname(path), name), { force: true });
  return backup;
}

/** People link these files into a dotfiles folder, and the link must survive. */
function linkTarget(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const dangles = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return dangles ? resolve(dirname(path), readlinkSync(path)) : path;
}

/** Replaces the file in one step. Writes nothing, and returns undefined, if it has changed since it was read. */
export async function saveConfig({ path, stamp }: ConfigFile, text: string): Promise<{ backup?: string } | undefined> {
  const target = linkTarget(path);
  await mkdir(dirname(target), { recursive: true });
  if (stamp) accessSync(target, constants.W_OK);
  const backup = stamp ? await backUp(path) : undefined;
  const staged = `${target}.${crypto.randomUUID()}.tmp`;
  try {
    await writeFileAtomic(staged, text, stamp ? statSync(target).mode & 0o777 : 0o600);
    // Clients take no lock that we could share, so nothing slow may come between this check and the rename.
    if (stampOf(path) !== stamp) return undefined;
    renameSync(staged, target);
  } finally {
    await rm(staged, { force: true });
  }
  await syncFolder(dirname(target));
  return { backup };
}
