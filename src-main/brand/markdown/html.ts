// The sanitiser's second half. Elements become ordinary nodes, so none of the author's HTML ever reaches a page, and
// lint reads the same text that is printed. Of the attributes, only those named here are looked at.
import type { AlignType, List, ListItem, Parent, Root, RootContent, Table, TableCell, TableRow } from 'mdast';
import { textOf } from '../markdown.ts';
import { type Element, nested, PAGE_BREAK, type Piece } from './html-tags.ts';
import { type Align, type Division, holdsBlocks, rewrite } from './nodes.ts';

const MAX_SPAN = 50;
const WRAPPERS: Record<string, 'strong' | 'emphasis'> = {
  b: 'strong',
  strong: 'strong',
  i: 'emphasis',
  em: 'emphasis',
  cite: 'emphasis',
  dfn: 'emphasis',
  var: 'emphasis',
};
const STYLES: Record<string, string> = {
  s: 'del',
  strike: 'del',
  del: 'del',
  u: 'u',
  ins: 'u',
  mark: 'mark',
  small: 'small',
  sub: 'sub',
  sup: 'sup',
  kbd: 'kbd',
  q: 'q',
};
const KINDS: Record<string, Division['kind']> = {
  details: 'details',
  summary: 'summary',
  figure: 'figure',
  figcaption: 'caption',
  caption: 'caption',
  dt: 'term',
  dd: 'meaning',
};
const BLOCK_TYPE =
  /^(?:paragraph|heading|code|list|table|blockquote|thematicBreak|division|pageBreak|definition|footnoteDefinition|yaml|toml)$/;

const isBlank = (piece: Piece): boolean =>
  piece.type === 'text' ? !/[^ \t\r\n]/.test(piece.value) : piece.type === 'paragraph' && piece.children.length === 0;
const isTag = (piece: Piece, tags: RegExp): piece is Element => piece.type === 'element' && tags.test(piece.tag);
const parent = <Node extends Parent>(node: Omit<Node, 'children'>, children: RootContent[]): Node =>
  ({ ...node, children }) as Node;

function alignOf({ tag, attributes: { align = '', style = '' } }: Element): Align | undefined {
  return /^(?:left|center|right)\b/.exec(
    (/text-align\s*:\s*(\w+)/i.exec(style)?.[1] ?? (align || tag)).toLowerCase(),
  )?.[0] as Align;
}

/** Text that stands among blocks gets a paragraph. */
function blocksOf(pieces: Piece[]): RootContent[] {
  const blocks: RootContent[] = [];
  let run: RootContent[] | undefined;
  for (const node of pieces.flatMap(nodesOf)) {
    if (BLOCK_TYPE.test(node.type)) {
      run = undefined;
      if (!isBlank(node)) blocks.push(node);
    } else if (run) run.push(node);
    else if (!isBlank(node)) {
      run = [node];
      blocks.push(parent({ type: 'paragraph', position: node.position, data: { html: {} } }, run) as RootContent);
    }
  }
  return blocks;
}

const phrasesOf = (pieces: Piece[]): RootContent[] =>
  pieces.flatMap(nodesOf).filter((node) => node.type === 'text' || !isBlank(node));

/** Whatever stands where an item, row or cell should becomes one, so that it is not lost. */
const each = (pieces: Piece[], tag: string, tags: RegExp): Element[] =>
  pieces
    .filter((piece) => !isBlank(piece))
    .map((piece) => (isTag(piece, tags) ? piece : { type: 'element', tag, attributes: {}, children: [piece] }));

function listOf({ tag, attributes, children, position }: Element): List {
  const first = Number.parseInt(attributes.start ?? '', 10);
  const items = each(children, 'li', /^li$/).map((item) =>
    parent<ListItem>({ type: 'listItem' }, blocksOf(item.children)),
  );
  const start = Number.isNaN(first) ? 1 : first;
  return {
    type: 'list',
    ordered: tag === 'ol',
    start,
    children: items,
    position,
    data: { html: {}, marker: attributes.type },
  };
}

function cellOf(cell: Element): TableCell {
  const span = (name: string): number =>
    Math.min(MAX_SPAN, Math.max(1, Math.floor(Number(cell.attributes[name])) || 1));
  const html = { align: alignOf(cell), heads: cell.tag === 'th', columns: span('colspan'), rows: span('rowspan') };
  return parent<TableCell>({ type: 'tableCell', data: { html } }, phrasesOf(cell.children));
}

function tableOf({ children, position }: Element): RootContent[] {
  const captions = children.filter((piece) => isTag(piece, /^caption$/));
  const rows = children
    .filter(
      (piece) =>
        !isTag(piece, /^(?:caption|col|colgroup)$/) ||
        (piece.tag === 'colgroup' && phrasesOf(piece.children).some((node) => !isBlank(node))),
    )
    .flatMap((piece) => (isTag(piece, /^t(?:head|body|foot)$/) ? piece.children : piece));
  const table: Table = {
    type: 'table',
    align: [] as AlignType[],
    children: each(rows, 'tr', /^tr$/).map(
      (row): TableRow => ({ type: 'tableRow', children: each(row.children, 'td', /^t[hd]$/).map(cellOf) }),
    ),
    position,
    data: { html: {} },
  };
  return [...captions.flatMap(nodesOf), table];
}

function contentOf(element: Element): RootContent[] {
  const { tag, attributes, children, position } = element;
  const inline = (node: object): RootContent[] => [{ ...node, position, children: phrasesOf(children) } as RootContent];
  const verbatim = (): string =>
    children
      .flatMap(nodesOf)
      .map((node) => (node.type === 'break' || node.type === 'paragraph' ? `${textOf(node).trim()}\n` : textOf(node)))
      .join('');
  if (WRAPPERS[tag]) return inline({ type: WRAPPERS[tag], data: { html: {} } });
  if (STYLES[tag]) return inline({ type: 'styled', tag: STYLES[tag] });
  if (/^h\d$/.test(tag))
    return inline({ type: 'heading', depth: Number(tag[1]), data: { html: { align: alignOf(element) } } });
  if (/^(?:code|tt|samp)$/.test(tag)) return [{ type: 'inlineCode', value: verbatim(), position }];
  if (tag === 'a' && attributes.href) return inline({ type: 'link', url: attributes.href });
  if (/^(?:a|span|abbr|font|picture|wbr|col|source)$/.test(tag)) return phrasesOf(children);
  if (tag === 'br') return [{ type: 'break', position, data: { html: {} } }];
  if (tag === 'hr') return [{ type: 'thematicBreak', position }];
  if (tag === 'pre') return [{ type: 'code', value: verbatim().replace(/^\r?\n|\s+$/g, ''), position }];
  if (tag === 'ul' || tag === 'ol') return [listOf(element)];
  if (tag === 'table') return tableOf(element);
  if (tag === 'img') {
    const { src = '', alt = '', width, height } = attributes;
    return [{ type: 'image', url: src, alt, position, data: { html: {}, width, height } }];
  }
  const blocks = blocksOf(children);
  if (tag === 'blockquote') return [parent({ type: 'blockquote', position }, blocks) as RootContent];
  const [kind, align] = [KINDS[tag], alignOf(element)];
  // The empty paragraphs end the text on either side.
  if (!kind && !align) return [{ type: 'paragraph', children: [] }, ...blocks, { type: 'paragraph', children: [] }];
  return [{ type: 'division', kind: kind ?? 'plain', align, children: blocks, position }];
}

function nodesOf(piece: Piece): RootContent[] {
  if (piece.type !== 'element') return [piece];
  const { style = '', class: names = '' } = piece.attributes;
  const side = PAGE_BREAK.exec(style)?.[1]?.toLowerCase() ?? (/^page-?break$/.test(names) && 'before');
  if (!side) return contentOf(piece);
  const content = /^[bh]r$/.test(piece.tag) ? [] : contentOf(piece);
  return side === 'before' ? [{ type: 'pageBreak' }, ...content] : [...content, { type: 'pageBreak' }];
}

export function readHtml(tree: Root, source: string): void {
  rewrite(tree, (children, node) => {
    if (!children.some(({ type }) => type === 'html')) return children;
    return holdsBlocks(node) ? blocksOf(nested(children, source, true)) : phrasesOf(nested(children, source, false));
  });
}
