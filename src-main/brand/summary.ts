import { messageOf } from '../base/errors.ts';
import type { Settings } from '../base/settings.ts';
import { bundledFile, Kit } from './kit.ts';

/** For the launcher's line on stderr. It runs before the handshake, so it only looks for files. */
export function brandSummary(settings: Settings): string {
  try {
    const kit = new Kit(settings);
    const own = [kit.guide(), kit.ownStylesheet()].filter((path) => path && !path.startsWith(bundledFile('')));
    return own.join(' and ') || (kit.folder ?? 'bundled');
  } catch (error) {
    return `not found (${messageOf(error)})`;
  }
}
