import { isMap, isScalar, parseDocument, type YAMLMap } from 'yaml';
import { AppError } from '../../base/errors.ts';
import type { Position } from '../positions.ts';
import { mistakeOf } from '../yaml-values.ts';
import { colourIn, isOnlyEffect, parseColour } from './colour.ts';
import { BASE_THEME, type Token, themeNamed } from './token.ts';

type Leaf = { path: string[]; value: string; offset: number; isColour: boolean | undefined };
type DtcgColour = { colorSpace?: string; components?: string[]; alpha?: string; hex?: string };

const COLOUR_GROUP = /^(?:colou?rs?|palette)$/i;

/** DTCG's object form, as CSS. */
function cssOf({ colorSpace = '', components, alpha, hex = '' }: DtcgColour): string {
  if (!Array.isArray(components)) return hex;
  const [a, b, c] = components;
  const opacity = alpha === undefined ? '' : ` / ${alpha}`;
  if (/^(?:hsl|hwb)$/.test(colorSpace)) return `${colorSpace}(${a} ${b}% ${c}%${opacity})`;
  if (/^(?:ok)?l(?:ab|ch)$/.test(colorSpace)) return `${colorSpace}(${a} ${b} ${c}${opacity})`;
  return `color(${colorSpace} ${a} ${b} ${c}${opacity})`;
}

function leavesOf(group: YAMLMap, path: string[], inherited: boolean | undefined): Leaf[] {
  const type = group.get('$type');
  const isColour = type === undefined ? inherited : type === 'color';
  return group.items.flatMap(({ key, value }): Leaf[] => {
    const name = String(key);
    if (name.startsWith('$') && name !== '$value') return [];
    const here = name === '$value' ? path : [...path, name];
    const offset = isScalar(key) ? (key.range?.[0] ?? 0) : 0;
    if (isMap(value) && name !== '$value') return leavesOf(value, here, COLOUR_GROUP.test(name) || isColour);
    if (isMap(value)) return [{ path: here, value: cssOf(value.toJSON()), offset, isColour }];
    if (!isScalar(value)) return [];
    // YAML takes an unquoted #14213d for a comment.
    const written = value.value || (value.comment ? `#${value.comment.split(/\s/)[0]}` : '');
    return [{ path: here, value: String(written), offset, isColour }];
  });
}

/** The colours in YAML front matter or DTCG JSON, with `{colors.x}` references followed. */
export function structuredTokens(text: string, path: string, locate: (offset: number) => Position): Token[] {
  const { contents, errors } = parseDocument(text, { schema: 'failsafe' });
  const [error] = errors;
  if (error) {
    throw new AppError(
      'brand.tokens-invalid',
      `${path}:${locate(error.pos[0]).line} cannot be read: ${mistakeOf(error)}.`,
      'Correct it.',
    );
  }
  const leaves = isMap(contents) ? leavesOf(contents, [], undefined) : [];
  const byPath = new Map(leaves.map((leaf) => [leaf.path.join('.'), leaf.value]));
  function follow(value: string): Pick<Token, 'resolved' | 'problem'> {
    const seen = new Set<string>();
    let resolved = value;
    for (let target = /^\{(.+)\}$/.exec(resolved)?.[1]; target; target = /^\{(.+)\}$/.exec(resolved)?.[1]) {
      const next = byPath.get(target);
      if (next === undefined) return { problem: `${target} is not defined` };
      if (seen.has(target)) return { problem: `its references form a cycle through ${target}` };
      seen.add(target);
      resolved = next;
    }
    return { resolved };
  }
  // design.md's `components` use the palette; they are not part of it.
  const isToken = ({ path: [top], value, isColour }: Leaf): boolean =>
    !isOnlyEffect(value) && (isColour ?? (top !== 'components' && Boolean(colourIn(value) && parseColour(value))));
  return leaves.filter(isToken).map(({ path: steps, value, offset }) => {
    const names = steps.filter((step, index) => index === steps.length - 1 || !COLOUR_GROUP.test(step));
    const theme = names.length > 1 && /^(?:light|dark)$/i.test(names[0] ?? '') ? names.shift() : undefined;
    return {
      name: names.join('.'),
      theme: themeNamed(theme ?? BASE_THEME),
      value,
      position: locate(offset),
      ...follow(value),
    };
  });
}
