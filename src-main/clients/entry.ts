import { existsSync } from 'node:fs';
import { isAbsolute, win32 } from 'node:path';
import { AppError } from '../base/errors.ts';
import { isTable, type Table } from './format.ts';

/** This copy of the product: the program that runs the launcher, the launcher, and the data folder. */
export type Installation = { runtime: string; isElectron: boolean; launcher: string; dataFolder: string };

export type Variables = Record<string, string>;

const HIDDEN = '(hidden)';

const TEMPORARY_PLACES: [pattern: RegExp, place: string, fix: string][] = [
  [
    /^\/Volumes\/Frame Companion[^/]*\/[^/]+\.app\/|\/AppTranslocation\//,
    'its disk image or download folder',
    'Drag Frame Companion into Applications, open it from there and connect again.',
  ],
  [/\/\.mount_[^/]+\//, 'a mounted AppImage', 'Install the .deb package and connect again.'],
  [
    /[\\/](_npx|dlx(-\w+)?|bunx-[^\\/]+)[\\/].*node_modules[\\/]/,
    "a package runner's cache",
    'Install it with `npm install -g` and run `frame-mcp connect`.',
  ],
];

/** Homebrew and Snap delete a version's folder when they upgrade, and keep a link that follows. */
const lastingPath = (runtime: string): string =>
  runtime.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/').replace(/^(\/snap\/[^/]+)\/\d+\//, '$1/current/');

/** On macOS the app's main executable would put an icon in the Dock for each client. Electron runs scripts on its helper too. */
const windowless = (runtime: string): string =>
  runtime.replace(
    /\/Contents\/MacOS\/([^/]+)(?<! Helper)$/,
    '/Contents/Frameworks/$1 Helper.app/Contents/MacOS/$1 Helper',
  );

/** How a client starts us with no PATH, shell or HOME of its own. */
export function launchOf({ runtime, isElectron, launcher }: Installation): Table & { env: Variables } {
  if (isElectron) return { command: windowless(runtime), args: [launcher], env: { ELECTRON_RUN_AS_NODE: '1' } };
  return { command: lastingPath(runtime), args: [launcher], env: {} };
}

export function refuseTemporary({ runtime, launcher }: Installation): void {
  const temporary = TEMPORARY_PLACES.find(([pattern]) => pattern.test(launcher) || pattern.test(runtime));
  if (!temporary) return;
  const [, place, fix] = temporary;
  throw new AppError('client.temporary-path', `Frame Companion is running from ${place}, which will not last.`, fix);
}

/** The command and its arguments. */
export const wordsOf = (entry: unknown): string[] =>
  isTable(entry) ? [entry.command, entry.args].flat().filter((word) => typeof word === 'string') : [];

const RUNNER_WORD = /^(\/c|-y|--yes|dlx|exec)$|(^|[\\/])(cmd|npx|npm|pnpm|bunx|node)(\.exe|\.cmd)?$/i;

/** A runner and what it runs. Anything more, such as `env KEY=...` or `op run --`, may bring settings and secrets. */
export function hasPlainCommand(entry: unknown): boolean {
  const words = wordsOf(entry).flatMap((word) => (win32.isAbsolute(word) ? word : word.split(' ')));
  if (words.some((word) => /(^| )[\w-]+=/.test(word))) return false;
  return words.length <= 2 || words.filter((word) => !RUNNER_WORD.test(word)).length <= 1;
}

export const isSwitchedOff = (entry: unknown): boolean =>
  isTable(entry) && (entry.disabled === true || entry.enabled === false);

/** Clients refuse an `env` that holds anything but text. */
export function variablesOf(entry: unknown): Variables {
  const pairs = Object.entries(isTable(entry) && isTable(entry.env) ? entry.env : {});
  return Object.fromEntries(pairs.map(([name, value]) => [name, String(value ?? '')]));
}

const PREDECESSOR = /(?:^|[\\/\s])(@iolloyd[\\/]brain-mcp|@framexyz[\\/]frame-(?:skills-)?mcp)(?:$|[@\\/\s])/;

/** A bare `frame-mcp` may be either product's command. It counts as the older one, whose brain is checked first. */
export function predecessorPackage(entry: unknown): string | undefined {
  const words = wordsOf(entry);
  if (/(^|[\\/])frame-mcp(\.cmd)?$/.test(words[0] ?? '')) return 'frame-mcp';
  // Unrelated packages have a `brain-mcp` command too.
  if (/(^|[\\/])brain-mcp(\.cmd)?$/.test(words[0] ?? '') && variablesOf(entry).BRAIN_URL) return 'brain-mcp';
  return PREDECESSOR.exec(words.join(' '))?.[1]?.replace('\\', '/');
}

/** Whatever its name, and whichever copy of the product it starts. */
export function isOurs(entry: unknown): boolean {
  const words = wordsOf(entry);
  const byPackageName = /^(npx (-y |--yes )?)?frame-companion(@\S+)?$/.test(words.join(' '));
  return byPackageName || /(^|[\\/])frame-mcp\.cjs$/.test(words.at(-1) ?? '');
}

export const missingFileOf = (entry: unknown): string | undefined =>
  wordsOf(entry).find((word) => isAbsolute(word) && !existsSync(word));

export const withoutCredentials = (url: string): string => url.replace(/\/\/[^/]*@/, '//').replace(/[?#].*/, '');

/** An entry fit for a screen or a bug report. A variable that we do not know may be a secret under any name. */
export function masked(entry: unknown): unknown {
  const shown = Object.entries(variablesOf(entry)).map(([name, value]) => {
    if (!/^(FRAME|BRAIN|ELECTRON)_/.test(name) || /KEY|TOKEN(?!_STORE)|SECRET|PASS/.test(name)) return [name, HIDDEN];
    return [name, name.includes('URL') ? withoutCredentials(value) : value];
  });
  return {
    ...(entry as Table),
    ...(!hasPlainCommand(entry) && { command: HIDDEN, args: HIDDEN }),
    ...(shown.length > 0 && { env: Object.fromEntries(shown) }),
  };
}
