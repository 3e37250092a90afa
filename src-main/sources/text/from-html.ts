import type { Element, ElementContent, Nodes, Root } from 'hast';
import { toMdast } from 'hast-util-to-mdast';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { toMarkdown } from 'mdast-util-to-markdown';
import { checkTableSize } from './write.ts';

const UNSEEN = new Set(['head', 'script', 'style', 'template', 'noscript', 'nav', 'svg', 'iframe', 'button', 'select']);
const BLOCK = /^(?:p|div|li|ul|ol|br|pre|blockquote|h[1-6])$/;
const WRAPPER = /^(?:html|body|main|article|section|div)$/;
const STRETCH = 200;
const TABLE_PART = /^(?:thead|tbody|tfoot|tr|td|th|caption)$/;

export function elementsIn(node: Nodes, name: RegExp, found: Element[] = []): Element[] {
  for (const child of 'children' in node ? node.children : []) {
    if (child.type === 'element' && name.test(child.tagName)) found.push(child);
    elementsIn(child, name, found);
  }
  return found;
}

export const wordsIn = (node: Nodes): string =>
  node.type === 'text' ? node.value : 'children' in node ? node.children.map(wordsIn).join('') : '';

const words = (value: string): ElementContent => ({ type: 'text', value });
const element = (tagName: string, children: ElementContent[]): Element => ({
  type: 'element',
  tagName,
  properties: {},
  children,
});

const isUnseen = ({ tagName, properties: { hidden, role, style } }: Element): boolean =>
  UNSEEN.has(tagName) || hidden === true || String(role) === 'navigation' || /display:\s*none/.test(String(style));

/** Markdown's tables begin with a header and hold one line a cell. A table that only lays out a page is unwrapped. */
function tidyTable(table: Element): ElementContent[] {
  const rows = elementsIn(table, /^tr$/);
  const cellsOf = (row: Element): Element[] => elementsIn(row, /^t[dh]$/);
  const [first, ...body] = rows;
  const isLayout =
    elementsIn(table, /^table$/).length > 0 ||
    rows.every((row) => cellsOf(row).length < 2) ||
    (body.length === 0 && elementsIn(table, /^h[1-6]$/).length > 0);
  if (!first || isLayout) {
    const unwrap = (node: ElementContent): ElementContent =>
      node.type === 'element' && TABLE_PART.test(node.tagName) ? element('div', node.children.map(unwrap)) : node;
    return table.children.map(unwrap);
  }
  let widest = 0;
  for (const row of rows) {
    let width = 0;
    for (const cell of cellsOf(row)) {
      const span = (stated: unknown, max: number): number => Math.max(1, Math.min(Number(stated) || 1, max));
      cell.properties = {
        colSpan: span(cell.properties.colSpan, 100),
        rowSpan: span(cell.properties.rowSpan, rows.length),
      };
      cell.tagName = row === first ? 'th' : 'td';
      width += Number(cell.properties.colSpan);
      for (const block of elementsIn(cell, BLOCK))
        Object.assign(block, element('span', [...block.children, words(' ')]));
    }
    widest = Math.max(widest, width);
  }
  checkTableSize(rows.length, widest);
  const captions = elementsIn(table, /^caption$/).map(({ children }) => element('p', children));
  return [...captions, element('table', [element('thead', [first]), element('tbody', body)])];
}

function tidy(node: Root['children'][number]): ElementContent[] {
  if (node.type === 'text') return [node];
  if (node.type !== 'element' || isUnseen(node)) return [];
  if (node.tagName === 'img') return [words(String(node.properties.alt ?? ''))];
  node.children = node.children.flatMap(tidy);
  // A link within the page leads nowhere once the page is text, and underlining is not emphasis.
  if (node.tagName === 'a' && /^(?:$|#|data:|javascript:)/i.test(String(node.properties.href ?? '')))
    return node.children;
  if (node.tagName === 'u') return node.children;
  // An old page may leave a paragraph open around a table.
  if (node.tagName === 'p' && elementsIn(node, /^table$/).length > 0) node.tagName = 'div';
  return node.tagName === 'table' ? tidyTable(node) : [node];
}

/** The converter's time grows with the square of a node's children, so a long document goes through it in stretches. */
function stretchesOf(nodes: ElementContent[], stretches: ElementContent[][] = [[]]): ElementContent[][] {
  for (const node of nodes) {
    const name = node.type === 'element' ? node.tagName : '';
    if (node.type === 'element' && WRAPPER.test(name)) {
      stretches.push([]);
      stretchesOf(node.children, stretches).push([]);
    } else if (/^(?:p|h[1-6])$/.test(name) && Number(stretches.at(-1)?.length) > STRETCH) stretches.push([node]);
    else stretches.at(-1)?.push(node);
  }
  return stretches;
}

/** Changes the tree that it is given. */
export function markdownOf(tree: Root | Element): { text: string; hrefs: string[] } {
  const root = element('div', tree.children.flatMap(tidy));
  const hrefs = elementsIn(root, /^a$/).map(({ properties }) => String(properties.href));
  // Its escapes put backslashes into every email and web address.
  const gfm = gfmToMarkdown({ tablePipeAlign: false }).extensions?.slice(1);
  const texts = stretchesOf(root.children)
    .filter((nodes) => nodes.some((node) => wordsIn(node).trim()))
    .map((children) => toMarkdown(toMdast({ type: 'root', children }), { bullet: '-', extensions: gfm }));
  return { hrefs, text: texts.filter(Boolean).join('\n') };
}
