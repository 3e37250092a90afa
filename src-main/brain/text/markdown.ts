import type { Token } from 'markdown-it';
import { lazy } from '../../base/lazy.ts';
import { cutIntoPieces } from './chunking.ts';
import { blank, MASK, oneLine, withMarkupMasked, withoutFrontMatter, withoutHidden, withoutTags } from './markup.ts';

/** An exact stretch of a doc's source, and its words without markup. */
export type Block = {
  start: number;
  end: number;
  plain: string;
  /** 1 to 6, for a heading. */
  level?: number;
  /** For a table's rows after the first: the line that names their columns. */
  header?: string;
  /** Nothing in code is markup. */
  isCode?: boolean;
};

type Span = Pick<Block, 'start' | 'end'>;

const parser = lazy(async () => new (await import('markdown-it')).default({ html: true }));

const HTML_HEADING = /(<h[1-6]\b[^<>]*>.{0,500}?<\/h[1-6]>)/is;

function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\r\n?|\n/g), ({ index, 0: end }) => index + end.length)];
}

function wordsIn(token: Token): string {
  if (token.children) return token.children.map(wordsIn).join('');
  if (token.type === 'html_inline') return withoutTags(withoutHidden(token.content));
  return token.type.endsWith('break') ? ' ' : token.content;
}

/** Where a text that begins at `from` stands, less the space around it. */
const trimmedSpan = (text: string, from: number): Span => ({
  start: from + text.length - text.trimStart().length,
  end: from + text.trimEnd().length,
});

/** The parser takes HTML up to an empty line for one block, whatever headings are in it. */
function htmlBlocks(html: string, start: number, unescaped: (text: string) => string): Block[] {
  let from = start;
  return withoutHidden(html, blank)
    .split(HTML_HEADING)
    .map((part, at) => {
      const span = trimmedSpan(part, from);
      from += part.length;
      return { ...span, plain: oneLine(unescaped(withoutTags(part))), ...(at % 2 === 1 && { level: Number(part[2]) }) };
    });
}

/** The parser drops the cells that have no column, which a stray `|` in a cell is enough to make. */
const cellsPast = (columns: number, row: string): string[] =>
  row
    .replace(/^[\s>]*\|/, '')
    .split(/(?<!\\)\|/)
    .slice(columns);

const rowInWords = (names: string[], cells: string[]): string =>
  cells.flatMap((cell, column) => (cell ? (names[column] ? `${names[column]}: ${cell}` : cell) : [])).join(', ');

const saysSomething = ({ plain }: Block): boolean => /[\p{L}\p{N}\p{So}]/u.test(plain);

/** A long block, cut between its sentences and never inside markup. */
export async function cutBlock(block: Block, source: string, longest: number): Promise<Block[]> {
  const markdown = await parser();
  const exact = source.slice(block.start, block.end);
  const text = block.isCode ? exact : withMarkupMasked(exact);
  const wordsOf = (piece: string): string =>
    block.isCode ? piece : markdown.parseInline(piece.replaceAll(MASK, ' '), {}).map(wordsIn).join('');
  let from = 0;
  return cutIntoPieces(text, longest)
    .map((piece) => {
      const at = text.indexOf(piece, from);
      from = at + piece.length;
      return { ...block, start: block.start + at, end: block.start + from, plain: oneLine(wordsOf(piece)) };
    })
    .filter(saysSomething);
}

/** A doc's headings, paragraphs, table rows and code, in order. Front matter and what holds no words are left out. */
export async function blocksOf(source: string): Promise<Block[]> {
  const text = withoutFrontMatter(source);
  const markdown = await parser();
  const references = {};
  const tokens: Token[] = [];
  // Blocks first, so that what is hidden can be taken out before the links in them are read.
  markdown.block.parse(text.replace(/\r\n?/g, '\n'), markdown, references, tokens);
  const starts = lineStarts(text);
  const spanOf = ([first = 0, last = 0]: number[]): Span =>
    trimmedSpan(text.slice(starts[first], starts[last]), starts[first] ?? 0);
  const textOf = ({ start, end }: Span): string => text.slice(start, end);
  const inline = (content: string): string =>
    oneLine(markdown.parseInline(withoutHidden(content), references).map(wordsIn).join(''));

  const blocks: Block[] = [];
  let row: { span: Span; cells: string[] } | undefined;
  let head: typeof row;
  let isFirstRow = false;
  for (const [at, { type, map, content }] of tokens.entries()) {
    if (type === 'table_open') head = undefined;
    else if (type === 'tr_open') row = { span: spanOf(map ?? []), cells: [] };
    else if (type === 'inline' && row) row.cells.push(inline(content));
    else if (type === 'tr_close' && row) {
      if (head) {
        const cells = [...row.cells, ...cellsPast(row.cells.length, textOf(row.span)).map(inline)];
        const place = isFirstRow ? { start: head.span.start } : { header: textOf(head.span) };
        blocks.push({ ...row.span, ...place, plain: rowInWords(head.cells, cells) });
      } else if (tokens[at + 2]?.type === 'table_close') blocks.push({ ...row.span, plain: row.cells.join(', ') });
      isFirstRow = !head;
      head ??= row;
      row = undefined;
    } else if (type === 'inline' && map) {
      const opener = tokens[at - 1] as Token;
      const level = opener.type === 'heading_open' && { level: Number(opener.tag[1]) };
      blocks.push({ ...spanOf(map), plain: inline(content), ...level });
    } else if (type === 'html_block' && map) {
      const span = spanOf(map);
      for (const block of htmlBlocks(textOf(span), span.start, markdown.utils.unescapeAll)) blocks.push(block);
    } else if (map && content) blocks.push({ ...spanOf(map), plain: oneLine(content), isCode: true });
  }
  return blocks.filter((block) => block.level || saysSomething(block));
}
