import { packagePath } from '../base/paths.ts';
import type { Settings } from '../base/settings.ts';

export const bundledFolder = (): string => packagePath('personas');

export const personasFolder = (settings: Settings): string => settings.FRAME_PERSONAS_DIR ?? bundledFolder();

/** A README describes the folder, and editors leave hidden files in it. */
export const isPersonaFile = (file: string): boolean => /^(?![.~]|readme\.)[^/\\]+\.md$/i.test(file);
