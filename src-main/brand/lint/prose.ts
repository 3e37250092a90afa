import type { Nodes, Root } from 'mdast';
import { readsAsText, type Visible, withoutComments } from '../comments.ts';
import { FIELDS } from '../document/choices.ts';
import { endOf, parseInParts, startOf } from '../markdown.ts';
import type { Span } from '../positions.ts';
import { frontMatterValues } from '../yaml-values.ts';
import { BARRIER, fold, INVISIBLE } from './fold.ts';
import { SourceMap } from './source-map.ts';

/** A depth of 0 is a title that stands outside the outline, as in front matter. */
export type Title = Span & { depth: number };

/** What a reader would read, as one folded string with a way back to the source. */
export type Prose = { text: string; titles: Title[]; toSource: SourceMap['toSource'] };

const PROSE_KEYS: string[] = [...FIELDS, 'subtitle', 'description', 'summary', 'subject'];
const ADDRESS =
  /(?:\b[a-z]{2,12}:\/\/|\bwww\.|\bmailto:|(?<![\w.-])[\w.-]+\.(?:com|org|net|io|ca|dev|app)\/)[^\s\0<>]+|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+/gi;
const HTML_CODE = /<(script|style|pre|code)\b[\s\S]*?(?:<\/\1>|$)|<\/?[a-z][^<>]*>/gi;
const FORMATTING_TAG = /^<\/?(?:a|b|i|u|em|strong|span|mark)\b/i;

class ProseBuilder {
  readonly #texts: string[] = [];
  #length = 0;
  /** Where in the source the offsets of the tree being read start. */
  #offset = 0;
  readonly #map: SourceMap;
  readonly #titles: Title[] = [];

  constructor(private readonly source: string) {
    this.#map = new SourceMap(source);
  }

  /** `masked` is `value` with what is not prose blanked out, at the same length. */
  add(value: string, start: number, end: number, masked = value): void {
    this.#map.add(this.#length, value, this.#offset + start, this.#offset + end);
    const mayHoldAddress = /[/@]|www\.|mailto:/i.test(masked);
    this.#append(mayHoldAddress ? masked.replace(ADDRESS, (address) => BARRIER.repeat(address.length)) : masked);
  }

  title(depth: number, addText: () => void): void {
    const start = this.#length;
    addText();
    this.#titles.push({ start, end: this.#length, depth });
    this.#append(BARRIER);
  }

  addTree(tree: Root, offset = 0): void {
    this.#offset = offset;
    const first = this.#texts.length;
    this.#addChildren(tree.children, true);
    // One string is far cheaper to keep than the many that it was made of.
    this.#texts.push(this.#texts.splice(first).join(''));
  }

  finish(): Prose {
    const { text, before, after } = fold(this.#texts.join(''));
    return {
      text,
      titles: this.#titles.map(({ start, end, depth }) => ({ start: after(start), end: after(end), depth })),
      toSource: ({ start, end }) => this.#map.toSource({ start: before(start), end: before(end) }),
    };
  }

  #append(text: string): void {
    this.#texts.push(text);
    this.#length += text.length;
  }

  #addNode(node: Nodes): void {
    switch (node.type) {
      case 'text':
        if (node.position) this.add(node.value, startOf(node), endOf(node));
        else this.#addUnplaced(node.value);
        break;
      case 'break':
        this.#append(' ');
        break;
      case 'html':
        this.add(node.value, startOf(node), endOf(node), node.value.replace(HTML_CODE, maskHtml));
        break;
      case 'image':
      case 'imageReference':
        this.#append(BARRIER);
        this.add(node.alt ?? '', startOf(node) + 2, endOf(node));
        this.#append(BARRIER);
        break;
      case 'definition':
        if (readsAsText(node)) {
          this.add(
            this.source.slice(this.#offset + startOf(node), this.#offset + endOf(node)),
            startOf(node),
            endOf(node),
          );
        }
        this.#append(BARRIER);
        break;
      case 'yaml':
        this.#addFrontMatter(node.value, startOf(node));
        break;
      case 'heading':
        this.title(node.depth, () => this.#addChildren(node.children));
        break;
      case 'emphasis':
      case 'strong':
      case 'delete':
      case 'link':
      case 'linkReference':
        this.#addChildren(node.children);
        break;
      default:
        if ('children' in node)
          this.#addChildren(node.children, node.type !== 'paragraph' && node.type !== 'tableCell');
        this.#append(BARRIER);
    }
  }

  /** Text split around a late-found bare URL has no position, and follows the piece before it. */
  #addUnplaced(value: string): void {
    const after = Math.max(this.#map.reached, this.#offset);
    const start = Math.max(after, this.source.indexOf(value, after)) - this.#offset;
    this.add(value, start, start + value.length);
  }

  #addChildren(children: Nodes[], areBlocks = false): void {
    let inCode = false;
    for (const child of children) {
      const codeTag = !areBlocks && child.type === 'html' ? /^<(\/?)(?:code|kbd)\b/i.exec(child.value) : null;
      if (codeTag) inCode = !codeTag[1];
      if (!inCode) this.#addNode(child);
      if (areBlocks && child.type === 'html') this.#append(BARRIER);
    }
  }

  #addFrontMatter(yaml: string, fence: number): void {
    const offset = this.source.indexOf('\n', fence) + 1;
    const values = frontMatterValues(yaml);
    // Not a mapping: ordinary text between two rules.
    if (!values) this.add(yaml, offset, offset + yaml.length);
    for (const { key, value, start, end } of values?.filter(({ key }) => PROSE_KEYS.includes(key)) ?? []) {
      const addValue = (): void => this.add(value, offset + start, offset + end);
      if (key === 'title') this.title(0, addValue);
      else addValue();
      this.#append(BARRIER);
    }
    this.#append(BARRIER);
  }
}

function maskHtml(markup: string): string {
  if (/^<br\b/i.test(markup)) return ' '.repeat(markup.length);
  return (FORMATTING_TAG.test(markup) ? INVISIBLE : BARRIER).repeat(markup.length);
}

/** With its places in the text as it was written. No fix may replace a span that has a comment inside. */
function amongComments(prose: Prose, visible: Visible): Prose {
  const toSource: Prose['toSource'] = (span) => {
    const shown = prose.toSource(span);
    const [start, end] = [visible.toSource(shown.start), visible.toSource(shown.end - 1) + 1];
    return { start, end, plain: shown.plain && end - start === shown.end - shown.start };
  };
  return { ...prose, toSource };
}

export function proseOfTree(visible: Visible, tree: Root): Prose {
  const builder = new ProseBuilder(visible.text);
  builder.addTree(tree);
  return amongComments(builder.finish(), visible);
}

export async function proseOfMarkdown(source: string): Promise<Prose> {
  const visible = await withoutComments(source);
  const builder = new ProseBuilder(visible.text);
  for await (const { tree, offset } of parseInParts(visible.text)) builder.addTree(tree, offset);
  return amongComments(builder.finish(), visible);
}

/** In plain text, indented lines are prose too, and only an empty line ends a block. */
export function proseOfText(source: string): Prose {
  const builder = new ProseBuilder(source);
  const masked = source.replace(/\n[ \t\r]*\n/g, (gap) => BARRIER.repeat(gap.length));
  builder.add(source, 0, source.length, masked);
  return builder.finish();
}

export function proseOfTitle(source: string): Prose {
  const builder = new ProseBuilder(source);
  builder.title(0, () => builder.add(source, 0, source.length));
  return builder.finish();
}
