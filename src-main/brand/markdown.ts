import type { Nodes, Root } from 'mdast';
import { AppError } from '../base/errors.ts';
import { lazy } from '../base/lazy.ts';

const MAX_NESTING = 100;
const MAX_MARKS = 20_000;
const PART_LENGTH = 16_000;
const FRONT_MATTER = /^---.*?\n---[ \t]*\r?\n/s;

type Parser = (source: string) => Root;

async function nativeParser(): Promise<Parser> {
  const { markdownToMdast } = await import('satteri');
  const parse: Parser = (source) => markdownToMdast(source, { features: { gfm: true, frontmatter: true } }) as Root;
  // Fails here, not at first use, where addons cannot load.
  parse('');
  return parse;
}

export async function portableParser(): Promise<Parser> {
  return (await import('./markdown-portable.ts')).parsePortably;
}

const parser = lazy(() => nativeParser().catch(portableParser));

const tooDeep = (): AppError =>
  new AppError(
    'markdown.too-deep',
    `The text nests quotes, lists or emphasis more than ${MAX_NESTING} deep.`,
    'Flatten it, or put that part in a code block.',
  );

const DEEP_LINE = new RegExp(`^(?:[ \\t]*(?:>|[-+*][ \\t]|\\d{1,9}[.)][ \\t])){${MAX_NESTING}}`, 'm');

/** Captures a run of emphasis marks, or finds the start of a paragraph, item, row or heading. snake_case has no marks. */
const MARK_OR_BLOCK = /(\*+|(?<![a-z\d_])_+|_(?![a-z\d_]))|\n[ \t>]*(?:[\r|]|(?=\n)|(?:[-+*]|1[.)]|#{1,6}) )/gi;

/** The parser compares each emphasis mark of a paragraph with those before it, which takes quadratic time. */
function checkMarks(source: string): void {
  let marks = 0;
  for (const [, mark] of source.length > MAX_MARKS ? source.matchAll(MARK_OR_BLOCK) : []) {
    marks = mark ? marks + 1 : 0;
    if (marks <= MAX_MARKS) continue;
    throw new AppError(
      'markdown.too-dense',
      `One paragraph has more than ${MAX_MARKS.toLocaleString('en')} emphasis marks (* and _).`,
      'Break it up with empty lines.',
    );
  }
}

function checkNesting(node: Nodes, depth: number): void {
  if (depth > MAX_NESTING) throw tooDeep();
  if ('children' in node) for (const child of node.children) checkNesting(child, depth + 1);
}

/** Offsets are into `source`, which must have no BOM. */
export async function parseMarkdown(source: string): Promise<Root> {
  if (DEEP_LINE.test(source)) throw tooDeep();
  checkMarks(source);
  const tree = (await parser())(source);
  checkNesting(tree, 0);
  return tree;
}

const followsEmptyLine = (source: string, at: number): boolean =>
  /\n\r?\n$/.test(source.slice(Math.max(0, at - 3), at));

/** Whole blocks of a text. Their offsets count from `offset`. */
export type Part = { text: string; tree: Root; offset: number };

/** A long text a few pages at a time, because a syntax tree costs far less memory and time when it is soon dropped. */
export async function* parseInParts(source: string, partLength = PART_LENGTH): AsyncGenerator<Part> {
  // The definition of a link or footnote changes how every other block reads, and a closing tag how an earlier one does.
  let length = /\]:|<\//.test(source)
    ? source.length
    : Math.max(partLength, FRONT_MATTER.exec(source)?.[0].length ?? 0);
  let offset = 0;
  for (let end = source.indexOf('\n', length); end !== -1; end = source.indexOf('\n', offset + length)) {
    const text = source.slice(offset, end);
    const tree = await parseMarkdown(text);
    // The last block may go on, so the next part starts no later, and after an empty line.
    const next = tree.children.findLast(
      (block, index) => index > 0 && followsEmptyLine(source, offset + startOf(block)),
    );
    if (next) {
      tree.children.length = tree.children.indexOf(next);
      yield { text: text.slice(0, startOf(next)), tree, offset };
      // With the line end before it, so that a rule is not taken for front matter.
      offset += startOf(next) - 1;
    } else length *= 4;
  }
  const text = source.slice(offset);
  yield { text, tree: await parseMarkdown(text), offset };
}

export const startOf = (node: Nodes): number => node.position?.start.offset ?? 0;
export const endOf = (node: Nodes): number => node.position?.end.offset ?? 0;

export function textOf(node: Nodes): string {
  if ('children' in node) return node.children.map(textOf).join('');
  if ('value' in node) return node.value;
  return node.type === 'break' ? ' ' : '';
}

/** Visits parents before their children. */
export function walk(node: Nodes, visit: (node: Nodes) => void): void {
  visit(node);
  if ('children' in node) for (const child of node.children) walk(child, visit);
}

export const slugOf = (text: string): string => (text.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).join('-');
