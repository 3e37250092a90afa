import { accessSync, constants } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { AppError } from './errors.ts';

/** A file that ships with us. Sources and bundles both sit two folders below the package's root. */
export const packagePath = (...parts: string[]): string => join(import.meta.dirname, '..', '..', ...parts);

/** A library's run-time file, copied by the build because a domain's `vendor.json` lists it. */
export const vendorPath = (name: string): string => packagePath('dist', 'vendor', name);

/** A path as a user wrote it, made absolute. No shell stands between a client and us to expand `~`. */
export function resolveUserPath(path: string, cwd: string): string {
  if (path.includes('\0')) throw new AppError('file.path-invalid', 'The path holds a NUL character.', 'Remove it.');
  return /^~([/\\]|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(cwd, path);
}

/** Where Windows starts programs. `access` calls every folder there writable, and an update deletes a program's own. */
const PROGRAM_FOLDERS = /^[a-z]:\\(Windows|Program Files[^\\]*|.*\\AppData\\Local\\(Programs|AnthropicClaude))(\\|$)/i;

/** Where a client's relative paths start. Desktop clients start us in `/` or some other place that holds no work. */
export function clientFolder(cwd: string): string {
  if (dirname(cwd) === cwd || PROGRAM_FOLDERS.test(cwd)) return homedir();
  try {
    accessSync(cwd, constants.W_OK);
    return cwd;
  } catch {
    return homedir();
  }
}
