import { readdirSync } from 'node:fs';
import type { Settings } from '../base/settings.ts';
import { isPersonaFile, personasFolder } from './location.ts';

/** For the launcher's line on stderr. It runs before the handshake, so it only looks for files. */
export function personasSummary(settings: Settings): string {
  const folder = personasFolder(settings);
  try {
    const count = readdirSync(folder).filter(isPersonaFile).length;
    return settings.FRAME_PERSONAS_DIR ? `${count} in ${folder}` : `${count} bundled`;
  } catch {
    return `not found at ${folder}`;
  }
}
