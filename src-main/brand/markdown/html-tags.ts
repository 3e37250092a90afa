// The sanitiser's first half. Each tag is either one of those below, and pairs with its closing tag, or is text.
import { DomUtils, parseDocument } from 'htmlparser2';
import type { Html, RootContent } from 'mdast';
import { endOf, startOf } from '../markdown.ts';
import { placed, textAt } from './nodes.ts';

export type Element = { type: 'element'; tag: string; attributes: Record<string, string>; children: Piece[] } & Pick<
  Html,
  'position'
>;
export type Piece = RootContent | Element;
/** `within` is the block of HTML that it stands in, if any. */
type Tag = { type: 'tag'; tag: string; closes: boolean; written: string; start: number; within?: Html };

const set = (names: string): Set<string> => new Set(names.split(' '));
const EMPTY = set('br hr img wbr col source');
const INLINE = set(
  'a b strong i em s del strike u ins mark small sub sup kbd code tt samp var span abbr cite dfn q font',
);
const TABLE_TAGS = 'table caption colgroup thead tbody tfoot tr th td';
const BLOCK = set(
  `p div center section details summary figure figcaption picture blockquote pre h1 h2 h3 h4 h5 h6 ul ol li dl dt dd ${TABLE_TAGS}`,
);
const ROWS = 'tr td th';
/** The open tags that each of these ends, since HTML lets their closing tags be left out. */
const ENDS: Record<string, Set<string>> = {
  p: set('p'),
  li: set('li p'),
  dt: set('dt dd p'),
  dd: set('dt dd p'),
  td: set('td th p'),
  th: set('td th p'),
  tr: set(`${ROWS} p`),
  tbody: set(`${ROWS} thead tbody`),
  tfoot: set(`${ROWS} thead tbody`),
};
const MAX_DEPTH = 40;
const MARKUP =
  /<(script|style)\b.*?(?:<\/\1\s*>|$)|<!--\s*-->|<(\/?)([a-z][a-z\d-]*)(?=[\s/>])(?:"[^"<]*"|'[^'<]*'|[^<>"'])*>/gis;

export const PAGE_BREAK = /(?:^|[\s;"'])(?:page-)?break-(before|after)\s*:\s*(?:always|page|left|right)/i;

const decoded = (text: string): string =>
  text.includes('&') ? DomUtils.textContent(parseDocument(text.replaceAll('<', '&lt;'))) : text;

function tokensOf(node: Html, source: string, isBlock: boolean): (Tag | RootContent)[] {
  const tokens: (Tag | RootContent)[] = [];
  const written = source.slice(startOf(node), endOf(node));
  let [from, reached] = [0, 0];
  const addText = (to: number, end: number): void => {
    if (to > from)
      tokens.push(textAt(decoded(node.value.slice(from, to)), startOf(node) + reached, startOf(node) + end));
  };
  for (const { 0: markup, 1: program, 2: slash, 3: name, index } of node.value.matchAll(MARKUP)) {
    // In a quote or a list, the source also holds the start of each line.
    const at =
      written.length === node.value.length
        ? index
        : Math.max(reached, written.indexOf(markup.split('\n')[0] ?? '', reached));
    const start = startOf(node) + at;
    addText(index, at);
    if (program) {
      const data = { problem: `<${program.toLowerCase()}> is never run` };
      tokens.push({
        type: isBlock ? 'code' : 'inlineCode',
        value: markup,
        data,
        position: placed(start, start + markup.length),
      });
    } else if (name) {
      tokens.push({
        type: 'tag',
        tag: name.toLowerCase(),
        closes: slash === '/',
        written: markup,
        start,
        within: isBlock ? node : undefined,
      });
    }
    [from, reached] = [index + markup.length, at + markup.length];
  }
  addText(node.value.length, written.length);
  // Two blocks of HTML are two paragraphs.
  return isBlock ? [...tokens, { type: 'paragraph', children: [] }] : tokens;
}

function asText({ tag, written, start }: Tag): RootContent {
  const isKnown = INLINE.has(tag) || BLOCK.has(tag) || EMPTY.has(tag);
  const problem = isKnown ? `<${tag}> has no partner here, or lies too deep` : `documents do not draw <${tag}>`;
  return { ...textAt(written, start), data: { problem } };
}

function elementOf({ tag, written, start }: Tag, children: Piece[] = []): Element {
  const [parsed] = /\s/.test(written) ? parseDocument(written.replace(/^<[\w-]+/, '<x')).children : [];
  const attributes = parsed && 'attribs' in parsed ? parsed.attribs : {};
  return { type: 'element', tag, attributes, children, position: placed(start, start + written.length) };
}

/** One parent's children, with those that lie between two tags moved inside an element. */
export function nested(children: RootContent[], source: string, areBlocks: boolean): Piece[] {
  const top: Piece[] = [];
  const open: { opening: Tag; children: Piece[] }[] = [];
  const add = (piece: Piece): unknown => (open.at(-1)?.children ?? top).push(piece);
  const close = (isPaired: boolean): void => {
    const { opening, children } = open.pop() as (typeof open)[number];
    // In "use the <p> tag", it is a word.
    const mayStayOpen = Object.hasOwn(ENDS, opening.tag) && (areBlocks || open.length > 0);
    if (isPaired || mayStayOpen || PAGE_BREAK.test(opening.written)) add(elementOf(opening, children));
    else for (const piece of [asText(opening), ...children]) add(piece);
  };
  for (const token of children.flatMap((node) => (node.type === 'html' ? tokensOf(node, source, areBlocks) : node))) {
    if (token.type !== 'tag') add(token);
    else if (EMPTY.has(token.tag)) add(elementOf(token));
    else if (!INLINE.has(token.tag) && !BLOCK.has(token.tag)) add(asText(token));
    else if (token.closes) {
      const partner = open.findLastIndex(
        ({ opening }) => opening.tag === token.tag && (BLOCK.has(token.tag) || opening.within === token.within),
      );
      if (partner === -1) add(asText(token));
      else while (open.length > partner) close(open.length === partner + 1);
    } else if (token.written.endsWith('/>')) add(elementOf(token));
    else {
      while (ENDS[token.tag]?.has(open.at(-1)?.opening.tag ?? '')) close(true);
      if (open.length < MAX_DEPTH) open.push({ opening: token, children: [] });
      else add(asText(token));
    }
  }
  while (open.length > 0) close(false);
  return top;
}
