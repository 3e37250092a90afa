// Lines that stand for something other than their text: contents, page breaks, callouts and captions.
import type { Blockquote, Image, ImageReference, Root, RootContent } from 'mdast';
import { after, type Line, linesOf, paragraphOf, textOfLine, withLines } from './lines.ts';
import { withIndentedItems } from './nesting.ts';
import { CALLOUTS, type Division, holdsBlocks, rewrite } from './nodes.ts';

const CONTENTS = /^\[(?:toc|\[_?toc_?\])\]$/i;
const PAGE_BREAK = /^\\(?:newpage|pagebreak|clearpage)$/;
const CALLOUT = /^\[!(\w+)\][+-]?[ \t]*/;
const CAPTION = /^Table(?:au)? ?: +/;
/** What an editor puts there when the author says nothing. */
const NO_CAPTION = /^(?:image|img|picture|logo|alt(?: text)?|.*\.(?:png|jpe?g|webp|svg))?$/i;

function commandOf(line: Line): RootContent | undefined {
  const text = line.some(({ type }) => type === 'inlineCode') ? '' : textOfLine(line).trim();
  if (CONTENTS.test(text)) return { type: 'contents', position: line[0]?.position };
  return PAGE_BREAK.test(text) ? { type: 'pageBreak' } : undefined;
}

const startOfLine = (line: Line = []): string => (line[0]?.type === 'text' ? line[0].value : '');

function withCommands(block: RootContent): RootContent[] {
  if (block.type === 'table') {
    // With no empty line before it, a caption or a page break is read as the table's last row.
    const [first, ...others] = block.children.length > 1 ? (block.children.at(-1)?.children ?? []) : [];
    const line = first && others.every(({ children }) => children.length === 0) ? first.children : [];
    if (!commandOf(line) && !CAPTION.test(startOfLine(line))) return [block];
    block.children.pop();
    return [...withCommands(block), commandOf(line) ?? paragraphOf([line])];
  }
  const lines = block.type === 'paragraph' ? linesOf(block) : [];
  if (!lines.some(commandOf)) return [block];
  const parts: (RootContent | Line[])[] = [];
  for (const line of lines) {
    const [command, last] = [commandOf(line), parts.at(-1)];
    if (!command && Array.isArray(last)) last.push(line);
    else parts.push(command ?? [line]);
  }
  return parts.map((part) => (Array.isArray(part) ? paragraphOf(part) : part));
}

function calloutOf(quote: Blockquote): RootContent {
  const [first, ...rest] = quote.children;
  const [top = [], ...lines] = first?.type === 'paragraph' ? linesOf(first) : [];
  const [written, name = ''] = CALLOUT.exec(startOfLine(top)) ?? [];
  if (!written) return quote;
  const kind = [...CALLOUTS, 'cta' as const].find((known) => known === name.toLowerCase());
  if (!kind)
    return { ...quote, data: { problem: `a callout is one of ${CALLOUTS.join(', ')} or cta, not [!${name}]` } };
  const title = after(written.length, top).filter(({ type }) => type !== 'break');
  const children = lines.length > 0 ? [paragraphOf(lines), ...rest] : rest;
  // GitHub gives a callout no title, so a lone sentence after the kind is its text.
  if (children.length === 0) return { type: 'division', kind, children: [paragraphOf([title])] };
  return { type: 'division', kind, title: title.length > 0 ? title : undefined, children };
}

const captionOf = (children: RootContent[]): Division => ({ type: 'division', kind: 'caption', children });

function figureOf(image: Image | ImageReference): Division {
  const text =
    ('title' in image && image.title) || (image.data?.html || NO_CAPTION.test(image.alt ?? '') ? '' : image.alt);
  const caption = text ? [captionOf([{ type: 'text', value: text }])] : [];
  return { type: 'division', kind: 'figure', children: [image, ...caption] };
}

/** A caption belongs to the table before it, or else to the one after. */
function withCaptions(blocks: RootContent[]): RootContent[] {
  return blocks.filter((block, at) => {
    const written = block.type === 'paragraph' ? CAPTION.exec(startOfLine(block.children))?.[0] : undefined;
    const table =
      written && [blocks[at - 1], blocks[at + 1]].find((next) => next?.type === 'table' && !next.data?.caption);
    if (!table || block.type !== 'paragraph') return true;
    table.data = { ...table.data, caption: after(written.length, block.children) };
    return false;
  });
}

export function readBlocks(tree: Root, source: string, isLegal: boolean): void {
  let lists = 0;
  rewrite(tree, (children, parent) => {
    if (!holdsBlocks(parent)) return children;
    const blocks = withCaptions(withIndentedItems(children, source).flatMap(withCommands)).map((block) => {
      if (block.type === 'contents' && ++lists > 1) {
        const data = { problem: 'a document has one list of contents' };
        return paragraphOf([[{ type: 'text', value: '[TOC]', position: block.position, data }]]);
      }
      if (block.type === 'blockquote') return calloutOf(block);
      const [only, ...others] = block.type === 'paragraph' && parent.type === 'root' ? block.children : [];
      return (only?.type === 'image' || only?.type === 'imageReference') && others.length === 0
        ? figureOf(only)
        : block;
    });
    return withLines(blocks, isLegal);
  });
}
