import type { Token } from 'markdown-it';
import { lazy } from '../../base/lazy.ts';

/** An exact stretch of a doc's source, and its words without markup. */
export type Block = {
  start: number;
  end: number;
  plain: string;
  /** 1 to 6, for a heading. */
  level?: number;
  /** For a table's rows after the first: the line that names their columns. */
  header?: string;
};

const parser = lazy(async () => new (await import('markdown-it')).default({ html: true }));

const FRONT_MATTER =
  /^\ufeff?(---|\+\+\+)[ \t]*(?:\r\n?|\n)(?=\s*(?:#[^\r\n]*[\r\n]\s*)?["']?[\w -]+["']? *[:=]).*?[\r\n]\1[ \t]*(?=[\r\n]|$)|^\ufeff/s;

/** Comments, and the template tags of site generators. One that is never closed ends the match, so each is read once. */
const HIDDEN = /<!--.*?(?:-->|$)|\{%.*?(?:%\}|$)|<(script|style)\b.*?(?:<\/\1>|$)/gis;
const isClosed = (hidden: string): boolean => /(?:-->|%\}|<\/\w+>)$/.test(hidden);
const TAG = /<\/?[a-z][^<>]*>/gi;

/** Spaces in place of a text, so that offsets and lines stay as they were. */
const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');

const withoutHidden = (text: string): string => text.replace(HIDDEN, (hidden) => (isClosed(hidden) ? '' : hidden));

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\r\n?|\n/g), ({ index, 0: end }) => index + end.length)];
}

function wordsIn(token: Token): string {
  if (token.children) return token.children.map(wordsIn).join('');
  if (token.type.startsWith('html')) return withoutHidden(token.content).replace(TAG, ' ');
  return token.type.endsWith('break') ? ' ' : token.content;
}

/** The words of a piece of Markdown that holds no blocks, such as part of a long paragraph. */
export async function plainText(markdown: string): Promise<string> {
  return oneLine((await parser()).parseInline(withoutHidden(markdown), {}).map(wordsIn).join(''));
}

/** A doc's headings, paragraphs, table rows and code, in order. Front matter and what holds no words are left out. */
export async function blocksOf(source: string): Promise<Block[]> {
  const text = source.replace(FRONT_MATTER, (matter) => (matter.length > 1 ? blank(matter) : ' '));
  const markdown = await parser();
  const references = {};
  const tokens: Token[] = [];
  // Blocks first, so that what is hidden can be taken out before the links in them are read.
  markdown.block.parse(text.replace(/\r\n?/g, '\n'), markdown, references, tokens);
  const starts = lineStarts(text);
  const spanOf = ([first = 0, last = 0]: number[]): Pick<Block, 'start' | 'end'> => {
    const lines = text.slice(starts[first], starts[last]);
    const from = starts[first] ?? 0;
    return { start: from + lines.length - lines.trimStart().length, end: from + lines.trimEnd().length };
  };
  const inline = ({ content }: Token): string =>
    oneLine(markdown.parseInline(withoutHidden(content), references).map(wordsIn).join(''));

  const blocks: Block[] = [];
  let row: { span: Pick<Block, 'start' | 'end'>; cells: string[] } | undefined;
  let head: typeof row;
  let isFirstRow = false;
  for (const [at, token] of tokens.entries()) {
    const { type, map } = token;
    if (type === 'table_open') head = undefined;
    else if (type === 'tr_open') row = { span: spanOf(map ?? []), cells: [] };
    else if (type === 'inline' && row) row.cells.push(inline(token));
    else if (type === 'tr_close' && row) {
      if (head) {
        const { span, cells } = head;
        const plain = row.cells.flatMap((cell, column) => (cell ? `${cells[column]}: ${cell}`.replace(/^: /, '') : []));
        const place = isFirstRow ? { start: span.start } : { header: text.slice(span.start, span.end) };
        blocks.push({ ...row.span, ...place, plain: plain.join(', ') });
      } else if (tokens[at + 2]?.type === 'table_close') blocks.push({ ...row.span, plain: row.cells.join(', ') });
      isFirstRow = !head;
      head ??= row;
      row = undefined;
    } else if (type === 'inline' && map) {
      const opener = tokens[at - 1] as Token;
      const level = opener.type === 'heading_open' && { level: Number(opener.tag[1]) };
      blocks.push({ ...spanOf(map), plain: inline(token), ...level });
    } else if (map && token.content) blocks.push({ ...spanOf(map), plain: oneLine(wordsIn(token)) });
  }
  return blocks.filter(({ plain, level }) => level || /[\p{L}\p{N}\p{So}]/u.test(plain));
}
