// An author's comments are taken out of the source before anything else reads it. Lint and documents then parse the
// same text, so a comment is neither printed nor linted, and cannot hide from lint what is printed.
import type { Definition } from 'mdast';
import { endOf, parseInParts, startOf, walk } from './markdown.ts';
import { lastAtMost, type Span } from './positions.ts';

/** Each opening, with its closing. An empty `<!-- -->` hides nothing, and stays because it parts two lists. */
const SPELLINGS: [opening: RegExp, closing: RegExp][] = [
  [/<!--(?!\s*-->)/, /--!?>/g],
  // Obsidian. After a number it is an escaped per cent sign.
  [/(?<![\d%])%%/, /%%/g],
  // MDX, CriticMarkup, Liquid, kramdown and Jinja.
  [/\{\/\*/, /\*\/\}/g],
  [/\{>>/, /<<\}/g],
  [/\{%-? *comment *-?%\}/, /\{%-? *endcomment *-?%\}/g],
  [/\{::comment\}/, /\{:\/(?:comment)?\}/g],
  [/\{#\s/, /#\}/g],
  // A link definition that leads nowhere, as in `[//]: # (note)`, whether or not it is well formed.
  [/\[(?:\/\/|comment)\]:[ \t]*(?:#|<>)/, /$/gm],
];
const OPENING = new RegExp(`(?<!\\\\)(?:${SPELLINGS.map(([{ source }]) => `(${source})`).join('|')})`, 'gi');

/** `[Deadline]: Friday` parses as a link's address, but is meant to be read. */
export const readsAsText = ({ url }: Definition): boolean =>
  !/^(?:$|#|[a-z]+:|www\.|\.{0,2}\/)|\.[a-z]{2,4}$/i.test(url);

/** `unclosed` is true if a comment ran to the end. `toSource` gives an offset's place in the text as it was written. */
export type Visible = { text: string; unclosed: boolean; toSource(offset: number): number };

/** Where code, in which nothing is a comment, starts and ends, in order. A whole definition is hidden in any case. */
async function literalEdges(source: string): Promise<number[]> {
  const edges: number[] = [];
  for await (const { tree, offset } of parseInParts(source)) {
    walk(tree, (node) => {
      if (/^(?:code|inlineCode|definition)$/.test(node.type)) edges.push(offset + startOf(node), offset + endOf(node));
    });
  }
  return edges;
}

function startsLine(source: string, at: number): boolean {
  let before = at - 1;
  while (source[before] === ' ' || source[before] === '\t') before--;
  return before < 0 || source[before] === '\n';
}

/** With the spaces after it, which would otherwise make code or a line break, and its line if that would end a table. */
function withSpacing(source: string, { start, end }: Span): Span {
  if (/\S/.test(source[start - 1] ?? '')) return { start, end };
  const followsRow = /\|[ \r]*\n$/.test(source.slice(Math.max(0, start - 8), start));
  const spacing = followsRow ? /[ \t]*(?:\r?\n)?/y : /[ \t]*/y;
  spacing.lastIndex = end;
  spacing.test(source);
  return { start, end: spacing.lastIndex };
}

function commentsIn(source: string, edges: number[]): { comments: Span[]; unclosed: boolean } {
  const comments: Span[] = [];
  const neverClosed = new Set<RegExp>();
  const openings = new RegExp(OPENING);
  for (let found = openings.exec(source); found; found = openings.exec(source)) {
    const [, closing] = SPELLINGS[found.slice(1).findIndex(Boolean)] as [RegExp, RegExp];
    const start = found.index;
    if (lastAtMost(edges, start) % 2 === 0) continue;
    closing.lastIndex = openings.lastIndex;
    if (!neverClosed.has(closing) && closing.test(source)) {
      comments.push(withSpacing(source, { start, end: closing.lastIndex }));
      openings.lastIndex = closing.lastIndex;
    } else if (found[0] === '<!--' && startsLine(source, start)) {
      return { comments: [...comments, { start, end: source.length }], unclosed: true };
    } else neverClosed.add(closing);
  }
  return { comments, unclosed: false };
}

export async function withoutComments(source: string): Promise<Visible> {
  if (source.search(OPENING) === -1) return { text: source, unclosed: false, toSource: (offset) => offset };
  const { comments, unclosed } = commentsIn(source, await literalEdges(source));
  const cuts: number[] = [];
  const shifts: number[] = [];
  let [text, from] = ['', 0];
  for (const { start, end } of comments) {
    text += source.slice(from, start);
    cuts.push(text.length);
    shifts.push(end - text.length);
    from = end;
  }
  text += source.slice(from);
  return { text, unclosed, toSource: (offset) => offset + (shifts[lastAtMost(cuts, offset)] ?? 0) };
}
