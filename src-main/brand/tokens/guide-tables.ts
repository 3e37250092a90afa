import type { Table } from 'mdast';
import { startOf, textOf } from '../markdown.ts';
import { colourIn, coloursIn, isOnlyEffect, parseColour } from './colour.ts';
import { type Context, entry, themeNoteIn, VARIABLE, withoutNotation } from './entry.ts';
import { BASE_THEME, type Token, themeIn } from './token.ts';

const VALUE_HEADER = /\b(?:hex|value|valeur|light|dark)\b/i;
const NAME_HEADER = /\b(?:name|nom|token|colou?r|couleur)\b/i;
const ASIDE_HEADER = /\b(?:swatch|preview|old|previous|was|contrast|on|use|usage|notes?)\b/i;
const ROLE_HEADER = /^(?:r[oô]le|purpose|use|usage)$/i;
const EFFECT_NAME = /shadow|elevation|gradient|ombre|dégradé/i;
const NO_COLOUR = /^(?:[-–—]?|n\/a|same|-?[\d.]+(?:[a-z]{1,4}|%))$/i;

/** `variant` is what a further column, such as "Hover", adds to its row's name. */
type ValueColumn = { column: number; theme: string; variant?: string };

function valueColumnsOf(headers: string[], cells: string[][], theme: string): ValueColumn[] {
  const scores = headers.map((header, column) => {
    if (/hex/i.test(header)) return Infinity;
    const count = cells.filter((row) => /^(?!var\()/i.test(colourIn(row[column] ?? '') ?? 'var(')).length;
    if (!VALUE_HEADER.test(header)) return count;
    return count > 0 || cells.some((row) => parseColour(row[column] ?? '')) ? count + cells.length : 0;
  });
  const columns = headers
    .map((header, column) => ({ column, header, theme: themeIn(header) ?? theme, score: scores[column] ?? 0 }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => (a.score === b.score ? 0 : b.score - a.score));
  const themes = new Set<string>();
  return columns.flatMap((found) => {
    const isFirst = !themes.has(found.theme);
    themes.add(found.theme);
    if (isFirst) return [found];
    // An RGB or usage column beside the hex one is not a second token.
    const variant = withoutNotation(found.header.replace(/\b(?:light|dark|mode|theme)\b/gi, ''));
    const isBare = cells.every(({ [found.column]: text = '' }) => NO_COLOUR.test(text) || colourIn(text) === text);
    return variant && isBare && !ASIDE_HEADER.test(variant) ? [{ ...found, variant }] : [];
  });
}

export function tableTokens({ children: [head, ...rows] }: Table, { theme, locate }: Context): Token[] {
  const headers = head?.children.map(textOf) ?? [];
  const hasHeader = (pattern: RegExp): boolean => headers.some((header) => pattern.test(header));
  if (hasHeader(/contrast|\bratio/i) && !hasHeader(VALUE_HEADER) && !hasHeader(NAME_HEADER)) return [];
  const cells = rows.map((row) => row.children.map((cell) => textOf(cell).trim()));
  const valueColumns = valueColumnsOf(headers, cells, theme);
  const isName = (column: number): number => Number(NAME_HEADER.test(headers[column] ?? ''));
  const labelColumns = [...headers.keys()].filter((index) => valueColumns.every(({ column }) => column !== index));
  const namesFirst = labelColumns.toSorted((a, b) => isName(b) - isName(a));

  return cells.flatMap((row, index) => {
    const labels = labelColumns.flatMap((column) => row[column] || []);
    const variable = VARIABLE.exec(labels.slice(0, 3).join(' '))?.[0];
    // A swatch is no name.
    const name = namesFirst.map((column) => row[column] ?? '').find((text) => /^[^<]*[\p{L}\d]/u.test(text));
    const label = variable ? `${variable} ${themeNoteIn(labels[0])}` : name;
    const role = row[headers.findIndex((header) => ROLE_HEADER.test(header))];
    const tokens = valueColumns.flatMap(({ column, theme: own, variant }) => {
      const [text = '', cell] = [row[column], rows[index]?.children[column]];
      if (!cell || NO_COLOUR.test(text) || isOnlyEffect(text)) return [];
      // A row named "Shadow" is a colour only if it holds one and nothing else.
      if (EFFECT_NAME.test(label ?? '') && !parseColour(text)) return [];
      const [value = text, second] = coloursIn(text).map(([written]) => written);
      const position = locate(startOf(cell.children[0] ?? cell));
      const named = variant ? `${(label ?? '').replace(/^--/, '')} ${variant}` : (label ?? text.replace(value, ''));
      const hasBoth = second && /\blight\b.*\bdark\b/i.test(headers[column] ?? '');
      if (hasBoth) return [entry(named, value, BASE_THEME, position), entry(named, second, 'dark', position)];
      return [entry(named, value, own, position)];
    });
    return tokens.map((token) => ({ ...token, role }));
  });
}
