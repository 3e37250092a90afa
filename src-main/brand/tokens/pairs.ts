import { slugOf } from '../markdown.ts';
import { type Colour, colourIn, parseColour } from './colour.ts';
import type { Token } from './token.ts';

const OTHER_KIND = /^(?!.*colou?r).*\b(?:font|radius|spac(?:e|ing)|size|width|height|shadow|duration)\b/i;

export const colourOf = (token?: Token): Colour | undefined => parseColour(token?.resolved ?? '');
export const keyOf = (name: string): string =>
  slugOf(name.replace(/(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z])(?=\d)/g, ' ')).replace(/^colou?rs?-|-colou?r$/g, '');

/** Words that say what a colour is for, with those that mean the same together. */
const ROLES = [
  'primary|main',
  'secondary',
  'tertiary',
  'accent|highlight',
  'text|ink|foreground|fg|body',
  'background|bg|paper|page|canvas',
  'surface|card|panel',
  'muted|subtle',
  'border|line|divider|outline',
  'link',
  'success|ok|positive',
  'warning|warn|caution',
  'danger|error|destructive|negative|critical',
  'info',
].map((words) => new RegExp(`(?:^|-)(?:${words})(?:-|$)`));

const rolesOf = (name: string): RegExp[] => ROLES.filter((role) => role.test(keyOf(name)));

/** False for "Danger" and `--success`, whatever their values. "Midnight" and `--blue-900` claim no role. */
function mayShareRole(documented: string, declared: string): boolean {
  const [wanted, found] = [rolesOf(documented), rolesOf(declared)];
  return wanted.length === 0 || found.every((role) => wanted.includes(role));
}

/** A shadow or gradient holds a colour without being one. */
export function isMeantAsColour({ name, resolved, value }: Token): boolean {
  // `--ink-rgb: 17 17 17` holds the channels of another token.
  if (/-rgb$/.test(name) && !colourIn(value)) return false;
  // Fonts and sizes often point at variables that a framework sets elsewhere.
  if (resolved === undefined) return colourIn(value) === value && !OTHER_KIND.test(name);
  return colourIn(resolved) === resolved || parseColour(resolved) !== undefined;
}

/** The variable that each documented name means: by name, by stated role, by name under a prefix, then by colour. */
export function pairNames(documented: Token[], declared: Token[]): Map<string, string> {
  const pairs = new Map<string, string>();
  const claimed = new Set<string>();
  const colours = declared.filter(isMeantAsColour);
  function pairBy(
    pool: Token[],
    keysOfCss: (token: Token) => unknown[],
    keyOfGuide: (token: Token) => unknown,
    exclusive = true,
  ): void {
    const index = new Map<unknown, string[]>();
    for (const token of pool) {
      for (const key of keysOfCss(token)) {
        if (!index.has(key)) index.set(key, []);
        index.get(key)?.push(token.name);
      }
    }
    for (const token of documented) {
      const key = pairs.has(token.name) ? undefined : keyOfGuide(token);
      const isFree = (candidate: string): boolean =>
        !exclusive || (!claimed.has(candidate) && mayShareRole(`${token.name} ${token.role ?? ''}`, candidate));
      const name = key ? index.get(key)?.find(isFree) : undefined;
      if (!name) continue;
      pairs.set(token.name, name);
      claimed.add(name);
    }
  }
  // A guide that names a variable means that variable, with or without `color-`, and no other.
  const labelOf = ({ name }: Token): string | undefined => (name.startsWith('--') ? undefined : keyOf(name));
  const unprefixed = ({ name }: Token): string => keyOf(keyOf(name).replace(/^(?!(?:on|dark|light)-)[^-]+-/, ''));
  const shade = (token: Token): string | undefined => colourOf(token) && `${token.theme} ${colourOf(token)?.hex}`;
  pairBy(
    declared,
    ({ name }) => [name],
    ({ name }) => name,
    false,
  );
  pairBy(colours, ({ name }) => [keyOf(name)], labelOf, false);
  pairBy(
    colours,
    ({ name }) => [keyOf(name)],
    ({ name }) => keyOf(name),
  );
  pairBy(
    colours,
    ({ name }) => [keyOf(name)],
    (token) => labelOf(token) && keyOf(token.role ?? ''),
  );
  pairBy(colours, (token) => [unprefixed(token)], labelOf);
  pairBy(
    colours,
    (token) => [shade(token)],
    (token) => (token.name.startsWith('--') ? undefined : shade(token)),
  );
  return pairs;
}
