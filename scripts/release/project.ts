import { existsSync, readFileSync } from 'node:fs';
import { AppError } from '../../src-main/base/errors.ts';
import { git } from './shell.ts';

/** What is being released: the working folder's package, at its current commit. */
export type Release = {
  name: string;
  version: string;
  tag: string;
  bundle: string;
  commit: string;
  isPrerelease: boolean;
};

export const bundleName = (version: string): string => `frame-mcp-${version}.mcpb`;

const readJson = (path: string): { name: string; version: string } => JSON.parse(readFileSync(path, 'utf8'));

export function readRelease(): Release {
  const { name, version } = readJson('package.json');
  const commit = git('rev-parse', 'HEAD');
  return {
    name,
    version,
    commit,
    tag: `v${version}`,
    bundle: bundleName(version),
    isPrerelease: version.includes('-'),
  };
}

export function checkVersionsAgree(version: string, manifest: { version: string }): void {
  if (manifest.version === version) return;
  const message = `package.json is at ${version}, but manifest.json is at ${manifest.version}.`;
  throw new AppError('release.versions-differ', message, 'Give both the same version.');
}

/** The checks that need no network. */
export function checkWorkingCopy({ version }: Release): void {
  const branch = git('branch', '--show-current');
  if (branch !== 'main') {
    throw new AppError('release.not-main', `This is ${branch || 'a detached commit'}, not main.`, 'Release from main.');
  }
  // npm records the commit, which a rerun needs, only when it finds a real .git folder.
  if (!existsSync('.git/HEAD')) {
    throw new AppError('release.not-a-clone', 'This is a linked worktree.', 'Release from an ordinary clone.');
  }
  const changes = git('status', '--porcelain', '--untracked-files=normal');
  if (changes)
    throw new AppError('release.not-clean', `There are uncommitted changes:\n${changes}`, 'Commit or stash them.');
  checkVersionsAgree(version, readJson('manifest.json'));
}

export function readBundle({ bundle }: Release): Buffer<ArrayBuffer> {
  if (existsSync(bundle)) return readFileSync(bundle);
  throw new AppError('release.no-bundle', `${bundle} has not been built.`, 'Run `npm run build:mcpb`.');
}

export const installNote = ({ version, bundle }: Release): string =>
  `Frame Companion ${version} is out. To add it to Claude Desktop, download ${bundle}, ` +
  `double-click it and choose Install. Every field of the form is optional.`;

export const versionTaken = (where: string): AppError =>
  new AppError(
    'release.version-taken',
    `${where} from another commit.`,
    'Raise the version in package.json and manifest.json.',
  );
