import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { AppError, expectedError, systemCode } from '../base/errors.ts';
import { readTextFile } from '../base/files.ts';
import { isPersonaFile } from './location.ts';
import { readLock, type Texts } from './lock.ts';
import { parsePersona, REQUIRED_ROLES, Roster, roleOf } from './roster.ts';

const MAX_PERSONA_BYTES = 20_000;
const MAX_PERSONAS = 40;

export type PersonaState = 'pinned' | 'edited' | 'missing' | 'unlisted' | 'unreadable';

/** A persona's file beside the text that it should have. */
export type Entry = { file: string; state: PersonaState; pinned?: string; actual?: string; problem?: AppError };

export function personaFiles(folder: string): string[] {
  try {
    return readdirSync(folder).filter(isPersonaFile).sort();
  } catch (cause) {
    if (!['ENOENT', 'ENOTDIR'].includes(systemCode(cause) ?? '')) throw cause;
    throw new AppError(
      'persona.folder-missing',
      `There is no personas folder at ${folder}.`,
      'Check the path. To use the bundled personas, leave FRAME_PERSONAS_DIR unset.',
      { cause },
    );
  }
}

async function readPersona(folder: string, file: string): Promise<string> {
  // Git on Windows may check the file out with CRLF, and that is not an edit.
  return (await readTextFile(join(folder, file), MAX_PERSONA_BYTES)).replace(/\r\n?/g, '\n');
}

export async function readPersonas(folder: string): Promise<Texts> {
  const texts: Texts = new Map();
  for (const file of personaFiles(folder)) texts.set(file, await readPersona(folder, file));
  return texts;
}

/** Every file that the folder or `pins` names. The pins are the folder's own lock unless others are given. */
export async function inspect(folder: string, pins?: Texts): Promise<Entry[]> {
  const present = personaFiles(folder);
  const expected = pins ?? (await readLock(folder));
  const entryOf = async (file: string): Promise<Entry> => {
    const pinned = expected.get(file);
    if (!present.includes(file)) return { file, pinned, state: 'missing' };
    try {
      const actual = await readPersona(folder, file);
      return {
        file,
        pinned,
        actual,
        state: pinned === undefined ? 'unlisted' : pinned === actual ? 'pinned' : 'edited',
      };
    } catch (error) {
      const problem = expectedError(error);
      if (!problem) throw error;
      return { file, pinned, problem, state: 'unreadable' };
    }
  };
  return Promise.all([...new Set([...present, ...expected.keys()])].sort().map(entryOf));
}

export function describeDrift(folder: string, { file, state, problem }: Entry, reference = 'the lock'): string {
  const path = join(folder, file);
  if (state === 'missing') return `${path} is in ${reference} but missing from the folder.`;
  if (state === 'unlisted') return `${path} is not in ${reference}.`;
  return problem ? `${problem.message} ${problem.fix}` : `${path} differs from its text in ${reference}.`;
}

export const DRIFT_FIX =
  'Restore the file in the Frame Companion window or with `frame-mcp personas restore`. ' +
  'If the change was meant, a person pins it in the window or with `frame-mcp personas sync`.';

const invalidTeam = (message: string, fix: string): AppError => new AppError('persona.invalid', message, fix);

/** Refuses a file that no roster could use. */
export function assertUsable(folder: string, texts: Texts): void {
  if (texts.size > MAX_PERSONAS) {
    throw invalidTeam(
      `${folder} holds ${texts.size} personas; the limit is ${MAX_PERSONAS}.`,
      'Keep only personas in it.',
    );
  }
  const files = new Map<string, string>();
  for (const [file, text] of texts) {
    const [role, path] = [roleOf(file), join(folder, file)];
    if (!text.trim()) throw invalidTeam(`${path} is empty.`, "Write the role's prompt in it, or remove it.");
    if (!role) throw invalidTeam(`${path} does not name a role.`, 'Name it like head-of-finance.md.');
    if (files.has(role))
      throw invalidTeam(`${path} and ${files.get(role)} are the same role.`, 'Remove or rename one.');
    files.set(role, file);
  }
}

export function rosterOf(folder: string, texts: Texts): Roster {
  assertUsable(folder, texts);
  const personas = [...texts].map(([file, text]) => parsePersona(file, text));
  const absent = REQUIRED_ROLES.find((role) => !personas.some((persona) => persona.role === role));
  if (absent) {
    throw invalidTeam(
      `${folder} has no ${absent}.md, which every team needs.`,
      'Add that file, or start from the bundled personas with `frame-mcp personas init <folder>`.',
    );
  }
  return new Roster(personas);
}

/** The folder's team, only if every file matches its pin. */
export async function loadRoster(folder: string): Promise<Roster> {
  const entries = await inspect(folder);
  const drifted = entries.filter(({ state }) => state !== 'pinned');
  if (drifted.length > 0) {
    const named = drifted.slice(0, MAX_PERSONAS).map((entry) => describeDrift(folder, entry));
    throw new AppError('persona.drifted', named.join(' '), DRIFT_FIX);
  }
  return rosterOf(folder, new Map(entries.map(({ file, actual = '' }) => [file, actual])));
}
