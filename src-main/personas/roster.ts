import { parse } from 'node:path';
import { AppError } from '../base/errors.ts';
import { wordsOf } from './words.ts';

export const CHIEF_ROLE = 'chief-of-staff';
export const GATE_ROLE = 'head-of-compliance';
export const REQUIRED_ROLES = [CHIEF_ROLE, GATE_ROLE];

export type Persona = { role: string; title: string; summary: string; aliases: string[]; text: string };

const MAX_SUMMARY = 240;
const FRONT_MATTER = /^\s*---\n.*?\n---\n/s;
const ALIASES = /^also called *:(.*)$/im;

/** Words that people put around a role's name without meaning another role. */
const RANKS = new Set(
  wordsOf(`the our head of chief lead director manager officer vp team department
    le la l de du des d responsable chef cheffe directeur directrice equipe`),
);

export const roleOf = (file: string): string => wordsOf(parse(file).name).join('-');

export function parsePersona(file: string, text: string): Persona {
  const role = roleOf(file);
  const body = text.replace(FRONT_MATTER, '');
  const prose = body.replace(ALIASES, '').replace(/^#.*$/gm, '').trim();
  return {
    role,
    title: /^# +(.+)$/m.exec(body)?.[1]?.trim() ?? role,
    summary: (prose.split(/\n\s*\n/, 1)[0] ?? '').replace(/\s+/g, ' ').trim().slice(0, MAX_SUMMARY),
    aliases: ALIASES.exec(body)?.[1]?.split(',') ?? [],
    text: text.trim(),
  };
}

function nameKey(name: string): string {
  const words = wordsOf(name.replace(/[a-z](?=[A-Z][a-z])/g, '$& '));
  const telling = words.filter((word) => !RANKS.has(word));
  return (telling.length > 0 ? telling : words).join('');
}

/** The personas of one folder, all matching their pins. */
export class Roster {
  readonly #byName: [key: string, persona: Persona][];

  constructor(readonly personas: Persona[]) {
    this.#byName = personas.flatMap((persona) =>
      [persona.role, persona.title, ...persona.aliases].map((name): [string, Persona] => [nameKey(name), persona]),
    );
  }

  /** Takes a role as people write it. A name that two roles share is refused, so that nobody rules by accident. */
  find(name: string): Persona {
    const role = wordsOf(name).join('-');
    const exact = this.personas.find((persona) => persona.role === role);
    if (exact) return exact;
    const wanted = nameKey(name);
    const [match, rival] = new Set(this.#byName.filter(([key]) => key && key === wanted).map(([, persona]) => persona));
    if (match && !rival) return match;
    throw new AppError(
      rival ? 'team.ambiguous-role' : 'team.unknown-role',
      rival ? `"${name}" could be ${match?.role} or ${rival.role}.` : `The team has no role called "${name}".`,
      `Use one of: ${this.personas.map((persona) => persona.role).join(', ')}.`,
    );
  }
}
