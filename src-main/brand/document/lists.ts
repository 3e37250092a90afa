import type { List, ListItem, RootContent } from 'mdast';
import { textOf } from '../markdown.ts';
import { direction, escapeHtml } from './html.ts';
import { markersOf } from './numbering.ts';
import { emsOf } from './text-width.ts';
import type { Writer } from './writer.ts';

export const INDENT = 26;
const LEGAL_INDENT = 34;
const TEXT_SIZE = 13.5;

/**
 * An item, with its marker hanging beside its first paragraph: the engine's own markers cost it as much as a paragraph
 * each. The text beside one needs a block of its own, or its links are lost.
 */
export function itemHtml(
  writer: Writer,
  marker: string,
  { children, checked }: Pick<ListItem, 'checked'> & { children: RootContent[] },
  indent = INDENT,
  style = '',
): string {
  const [first, ...rest] = children;
  const box = typeof checked === 'boolean' ? `<span class="box">${checked ? '✓' : '\u00a0'}</span>` : '';
  return writer.narrowed(indent, () => {
    const opens = first?.type === 'paragraph';
    const text = box + (opens ? writer.run(first.children) : first ? '' : '\u00a0');
    const line = marker
      ? `<p class="item hanging"><span class="marker"${style}>${escapeHtml(marker)}</span>${text && `<span class="line">${text}</span>`}</p>`
      : `<p class="item">${text}</p>`;
    return line + writer.blocks(opens ? rest : children);
  });
}

/** The list's opening tag, each of its items, and its closing tag. */
export function listParts(writer: Writer, list: List): [string, string[], string] {
  const { source, isLegal } = writer.options;
  const bullet = writer.indent === 0 ? '•' : '◦';
  const markers = list.ordered
    ? markersOf(list, source, writer.clauses)
    : list.children.map(({ checked, data }) => data?.marker ?? (typeof checked === 'boolean' ? '' : bullet));
  const isNumbered = /\w/.test(markers[0] ?? '');
  const needed =
    markers.reduce(
      (widest, marker) => Math.max(widest, marker.length > 3 || marker.endsWith(')') ? emsOf(marker) : 0),
      0,
    ) * TEXT_SIZE;
  const indent = Math.max(isLegal && isNumbered ? LEGAL_INDENT : INDENT, Math.ceil(needed) + 4);
  const dir = direction(textOf(list));
  const style =
    indent > INDENT
      ? ` style="${dir ? 'right' : 'left'}:-${indent}px;width:${indent}px;padding:0;text-align:start"`
      : '';
  const items = list.children.map((item, index) => {
    const [marker = '', around] = [markers[index], writer.clauses];
    if (isLegal && isNumbered) writer.clauses = [...around, marker];
    const html = `<li>${itemHtml(writer, marker, item, indent, style)}</li>`;
    writer.clauses = around;
    return html;
  });
  const tag = isNumbered ? 'ol' : 'ul';
  const padding = writer.flat() || (indent > INDENT ? ` style="padding-inline-start:${indent}px"` : '');
  return [`<${tag}${isLegal && isNumbered ? ' class="clauses"' : ''}${padding}${dir}>`, items, `</${tag}>`];
}
