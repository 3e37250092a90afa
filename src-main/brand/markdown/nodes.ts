// What documents know beyond GitHub's Markdown, as further kinds of node in its syntax tree.
import type { Literal, Nodes, Parent, RootContent, Text } from 'mdast';
import { endOf, startOf } from '../markdown.ts';

export const CALLOUTS = ['note', 'tip', 'important', 'warning', 'caution'] as const;
export type Align = 'left' | 'center' | 'right';

/** Inline HTML that Markdown has no spelling for. `tag` is one of ours, never the author's own text. */
export type Styled = Parent & { type: 'styled'; tag: string };
export type Division = Parent & {
  type: 'division';
  kind: 'plain' | 'details' | 'summary' | 'figure' | 'caption' | 'term' | 'meaning' | 'cta' | (typeof CALLOUTS)[number];
  align?: Align;
  /** A callout's own, in place of its kind's. */
  title?: RootContent[];
};
export type Formula = Literal & { type: 'formula'; display: boolean };
type PageBreak = Pick<Parent, 'position' | 'data'> & { type: 'pageBreak' };
type Contents = Pick<Parent, 'position' | 'data'> & { type: 'contents' };

declare module 'mdast' {
  interface RootContentMap {
    styled: Styled;
    division: Division;
    formula: Formula;
    pageBreak: PageBreak;
    contents: Contents;
  }
  interface PhrasingContentMap {
    styled: Styled;
    formula: Formula;
  }
  interface BlockContentMap {
    division: Division;
    pageBreak: PageBreak;
    contents: Contents;
  }
  interface Data {
    /** Why this is printed as it was written. */
    problem?: string;
    /** A list item's, as the author spelt it. */
    marker?: string;
    /** A picture's, in pixels or per cent. */
    width?: string;
    height?: string;
    /** A table's, or a picture's. */
    caption?: RootContent[];
    /** Of what was written in HTML. */
    html?: { align?: Align; heads?: boolean; columns?: number; rows?: number };
  }
}

export function placed(start: number, end: number): Nodes['position'] {
  return { start: { line: 1, column: 1, offset: start }, end: { line: 1, column: 1, offset: end } };
}

export const textAt = (value: string, start: number, end = start + value.length): Text => ({
  type: 'text',
  value,
  position: placed(start, end),
});

/** Part of a text node. Its place is exact unless the node holds escapes, entities or indented lines. */
export function sliceOf(node: Text, from: number, to = node.value.length): Text {
  const end = to === node.value.length ? endOf(node) : startOf(node) + to;
  return { ...textAt(node.value.slice(from, to), startOf(node) + from, end), data: node.data };
}

/** Gives each list of children in the tree to `change`, a parent's before its children's. */
export function rewrite(node: Nodes, change: (children: RootContent[], parent: Nodes) => RootContent[]): void {
  if (!('children' in node)) return;
  const parent: Parent = node;
  parent.children = change(parent.children, node);
  for (const child of parent.children) rewrite(child, change);
}

export const holdsBlocks = ({ type }: Nodes): boolean =>
  /^(?:root|blockquote|listItem|footnoteDefinition|division)$/.test(type);
