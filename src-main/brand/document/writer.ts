import type { Nodes, RootContent } from 'mdast';
import type { Words } from './words.ts';

export type BodyOptions = {
  /** The Markdown that the tree came from. */
  source: string;
  /** The line, in the text as it was written, of an offset into `source`. */
  lineOf(offset: number): number;
  /** Where relative image paths start. */
  folder: string;
  width: number;
  /** Data URIs that the PDF engine could not decode. */
  undrawable: ReadonlySet<string>;
  css: string;
  lang: string;
  words: Words;
  isLegal: boolean;
  hasColumns: boolean;
};

/** What the writers of lists, tables and other blocks need of the writer of the whole body. */
export type Writer = {
  readonly options: BodyOptions;
  /** How much of the page's width is not there to be used. */
  readonly indent: number;
  readonly room: number;
  /** The markers of the legal clauses being written. */
  clauses: string[];
  blocks(nodes: RootContent[]): string;
  /** The text of one paragraph, heading or cell. */
  run(nodes: Nodes[]): string;
  narrowed(by: number, write: () => string): string;
  /** For a column or a cell, which has a width of its own. */
  inColumn(width: number, write: () => string): string;
  /** Deep nesting stops indenting at half the page, so that text is never pushed off it. */
  flat(): string;
};
