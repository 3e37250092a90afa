import type { Nodes, RootContent } from 'mdast';
import { startOf, textOf, walk } from '../markdown.ts';
import { type Colour, coloursIn, compareColours, parseColour } from './colour.ts';
import type { Context } from './entry.ts';
import { PROHIBITION } from './guide-lines.ts';
import type { Token } from './token.ts';

const RETIRED = /\b(?:old|previous|former|legacy|deprecated|retired|was)\b/i;
/** In "#111 on #fff" the second is only what the first is seen against. */
const BACKDROP = /\bon\W*$/i;
const NOT_PALETTE = /shadow|elevation|gradient/i;
/** `#123` is far more often a ticket or a rank. */
const NUMBER = /^#\d{3,4}$/;
const LOOK_BACK = 200;

/** The passages of some blocks, each cell with the headings of its column and row. */
function passagesOf(blocks: RootContent[]): { node: Nodes; heading: string }[] {
  const passages: { node: Nodes; heading: string }[] = [];
  for (const block of blocks) {
    walk(block, (node) => {
      if (node.type === 'paragraph') passages.push({ node, heading: '' });
      if (node.type !== 'table') return;
      const headers = node.children[0]?.children.map(textOf) ?? [];
      for (const { children: cells } of node.children) {
        const label = cells[0] ? textOf(cells[0]) : '';
        passages.push(...cells.map((cell, column) => ({ node: cell, heading: `${headers[column]} ${label}` })));
      }
    });
  }
  return passages;
}

/**
 * The colours that a guide gives and that no token accounts for. Whatever form the readers do not know ends up here,
 * so a colour that was never compared cannot pass for one in sync. `candidates` are named outside the palette.
 */
export function unreadColours(
  blocks: RootContent[],
  palette: Token[],
  candidates: Token[],
  { locate, theme }: Context,
): Token[] {
  const known = palette.flatMap(({ resolved = '' }) => parseColour(resolved) ?? []);
  const seen = new Set(known.map(({ hex }) => hex));
  const isKnown = (colour: Colour): boolean =>
    seen.has(colour.hex) || known.some((other) => compareColours(colour, other) !== 'drift');
  const named = new Map(candidates.map((token) => [token.value, token]));
  return passagesOf(blocks).flatMap(({ node, heading }) => {
    const text = textOf(node);
    return coloursIn(text).flatMap(({ 0: value, index }): Token[] => {
      const colour = parseColour(value);
      if (!colour || NUMBER.test(value) || isKnown(colour)) return [];
      const sentence = `${heading} ${text
        .slice(Math.max(0, index - LOOK_BACK), index)
        .split(/\n|[.;] /)
        .at(-1)}`;
      if ([PROHIBITION, RETIRED, BACKDROP, NOT_PALETTE].some((pattern) => pattern.test(sentence))) return [];
      seen.add(colour.hex);
      const { line, column } = locate(startOf(node));
      const position = { line: line + text.slice(0, index).split('\n').length - 1, column };
      // With no name, it can still be found in the CSS by its value.
      return [named.get(value) ?? { name: value, theme, value, resolved: value, position }];
    });
  });
}
