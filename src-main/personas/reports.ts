// The `personas` commands, each giving the text to print.
import { existsSync } from 'node:fs';
import { AppError } from '../base/errors.ts';
import { DRIFT_FIX, describeDrift, inspect, loadRoster, personaFiles, readPersonas, rosterOf } from './folder.ts';
import { bundledFolder } from './location.ts';
import { readLock, type Texts, writeLock } from './lock.ts';
import { type Change, patchOf, readSource, Upkeep } from './upkeep.ts';

const describeChange = ({ file, action, keptAt }: Change): string =>
  `${action === 'written' ? 'Wrote' : 'Removed'} ${file}${keptAt ? `; its earlier text is in ${keptAt}` : ''}.`;

async function driftFrom(folder: string, pins: Texts, reference: string, fix: string): Promise<string[]> {
  const drifted = (await inspect(folder, pins)).filter(({ state }) => state !== 'pinned');
  const lines = drifted.flatMap((entry) => [
    describeDrift(folder, entry, reference),
    ...(entry.state === 'edited' ? [patchOf(entry)] : []),
  ]);
  return lines.length > 0 ? [...lines, fix] : [];
}

export async function check(folder: string, source?: string): Promise<{ clean: boolean; text: string }> {
  const findings = await driftFrom(folder, await readLock(folder), 'the lock', DRIFT_FIX);
  if (source) {
    findings.push(
      ...(await driftFrom(folder, await readSource(source), 'the source', 'Sync to copy the source again.')),
    );
  }
  if (findings.length > 0) return { clean: false, text: findings.join('\n') };
  const { personas } = await loadRoster(folder);
  return {
    clean: true,
    text: `${personas.length} personas in ${folder} match the lock${source ? ' and the source' : ''}.`,
  };
}

export async function sync(folder: string, home: string, source?: string): Promise<string> {
  if (source) {
    const texts = await readSource(source);
    const changes = await new Upkeep(folder, home).sync(texts);
    return [...changes.map(describeChange), `Pinned ${texts.size} personas in ${folder}, from ${source}.`].join('\n');
  }
  const texts = await readPersonas(folder);
  rosterOf(folder, texts);
  await writeLock(folder, texts);
  return `Pinned ${texts.size} personas in ${folder} as they are now: ${[...texts.keys()].join(', ')}.`;
}

export async function restore(folder: string, home: string, file?: string): Promise<string> {
  const changes = await new Upkeep(folder, home).restore(file);
  return changes.map(describeChange).join('\n') || 'Nothing differs from the lock.';
}

export async function init(folder: string, home: string): Promise<string> {
  if (existsSync(folder) && personaFiles(folder).length > 0) {
    throw new AppError(
      'persona.foreign-folder',
      `${folder} already holds Markdown files.`,
      'Name a new or empty folder.',
    );
  }
  await new Upkeep(folder, home).sync(await readLock(bundledFolder()));
  return `Copied the bundled personas to ${folder}. To use them, choose that folder in the settings or set FRAME_PERSONAS_DIR.`;
}
