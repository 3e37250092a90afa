import type { Code, Heading, RootContent } from 'mdast';
import { endOf, parseMarkdown, startOf, textOf, walk } from '../markdown.ts';
import { locator, type Position, sourceOf } from '../positions.ts';
import { colourIn, parseColour } from './colour.ts';
import { CssTokens, parseCss } from './css.ts';
import type { Context } from './entry.ts';
import { LineReader, markedText } from './guide-lines.ts';
import { tableTokens } from './guide-tables.ts';
import { structuredTokens } from './structured.ts';
import { BASE_THEME, type Token } from './token.ts';
import { unreadColours } from './unread.ts';

const SECTION_ONE = /^(?:§|section)?\s*0?1(?!\.?\d)\b/i;
const PALETTE = /palette|colou?r|couleur/i;
const LABEL_DEPTH = 7;
const LIGHT = /\blight (?:mode|theme|and dark)\b/i;
const DARK = /\bdark (?:mode|theme|palette|colou?rs)\b|^[\d.\s]*dark:?$|\(dark\)/i;

function fencedTokens({ lang, value }: Pick<Code, 'lang' | 'value'>, fence: number, context: Context): Token[] {
  const { line, column } = context.locate(fence);
  const below = (inner: Position): Position => ({ line: line + inner.line, column: column - 1 + inner.column });
  const locateWithin = locator(value);
  if (/^(?:jsonc?|ya?ml)$/i.test(lang ?? ''))
    return structuredTokens(value, context.path, (at) => below(locateWithin(at)));
  if (/^(?:te?xt)?$/i.test(lang ?? '') && !value.includes('--'))
    return new LineReader().tokens(value, true, context.theme, { line: line + 1, column });
  if (!/^(?:s?css)?$/i.test(lang ?? '') || !/--[\w-]+\s*:/.test(value)) return [];
  // Blank lines in front keep the guide's own line numbers, in errors too.
  return new CssTokens(parseCss('\n'.repeat(line) + value, context.path))
    .all()
    .filter(({ resolved }) => resolved === undefined || colourIn(resolved) || parseColour(resolved))
    .map((found) => ({ ...found, theme: found.theme === BASE_THEME ? context.theme : found.theme }));
}

/** A line that does a heading's job, such as `**Dark theme** (optional)` or `Dark mode:`. */
function labelOf(block: RootContent): string | undefined {
  const [line = ''] = block.type === 'paragraph' ? markedText(block).split('\n') : [];
  return colourIn(line) ? undefined : /^\0([^\0]+)\0|^([^:.]{1,40}):$/.exec(line)?.slice(1).find(Boolean);
}

function tokensIn(blocks: RootContent[], base: Context): Token[] {
  const tokens: Token[] = [];
  const lines = new LineReader();
  /** The heading or label that began the dark theme, which lasts until the next of its rank or above. */
  let darkFrom: number | undefined;
  for (const block of blocks) {
    const title = block.type === 'heading' ? textOf(block) : labelOf(block);
    if (title !== undefined) {
      const depth = block.type === 'heading' ? block.depth : LABEL_DEPTH;
      if (depth <= (darkFrom ?? 0) || LIGHT.test(title)) darkFrom = undefined;
      if (DARK.test(title) && !LIGHT.test(title)) darkFrom ??= depth;
      if (block.type === 'heading') lines.subject = DARK.test(title) ? '' : title.replace(/^[\d.\s]+/, '');
    }
    const context = { ...base, theme: darkFrom ? 'dark' : BASE_THEME };
    walk(block, (node) => {
      if (node.type === 'table') tokens.push(...tableTokens(node, context));
      if (node.type === 'paragraph')
        tokens.push(
          ...lines.tokens(markedText(node), block.type === 'list', context.theme, base.locate(startOf(node))),
        );
      if (node.type === 'code') tokens.push(...fencedTokens(node, startOf(node), context));
    });
  }
  return tokens;
}

function sectionUnder(heading: Heading, blocks: RootContent[]): RootContent[] {
  const later = blocks.filter((block) => startOf(block) >= endOf(heading));
  const end = later.findIndex((block) => block.type === 'heading' && block.depth <= heading.depth);
  return later.slice(0, end === -1 ? undefined : end);
}

/** A guide's palette (its front matter, and § 1 or else the first section about colour), then any other colour that it gives. */
export async function guideTokens(text: string, path: string): Promise<{ tokens: Token[]; section?: string }> {
  const source = sourceOf(text);
  const context = { path, theme: BASE_THEME, locate: locator(source) };
  if (/\.(?:json|tokens|ya?ml)$/i.test(path)) return { tokens: structuredTokens(source, path, context.locate) };
  const blocks = (await parseMarkdown(source)).children;
  const front = blocks[0]?.type === 'yaml' ? fencedTokens({ lang: 'yaml', value: blocks[0].value }, 0, context) : [];
  const headings = blocks.filter((block) => block.type === 'heading');
  const titled = (pattern: RegExp): Heading[] => headings.filter((heading) => pattern.test(textOf(heading)));
  const candidates = [...titled(SECTION_ONE).slice(0, 1), ...titled(PALETTE).slice(0, 20)];
  const sections = candidates.map((heading) => ({ heading, tokens: tokensIn(sectionUnder(heading, blocks), context) }));
  const palette = sections.find(({ tokens }) => tokens.length > 0);
  const everywhere = tokensIn(blocks, context);
  const tokens = [...front, ...(palette?.tokens ?? (candidates.length > 0 || front.length > 0 ? [] : everywhere))];
  const others = tokens.length > 0 ? unreadColours(blocks, tokens, everywhere, context) : [];
  return { tokens: [...tokens, ...others], section: palette && textOf(palette.heading) };
}
