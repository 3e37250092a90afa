import type { Nodes, Root } from 'mdast';
import { readsAsText, type Visible, withoutComments } from '../comments.ts';
import { FIELDS } from '../document/choices.ts';
import { asPrinted } from '../markdown/read.ts';
import { endOf, parseInParts, startOf } from '../markdown.ts';
import type { Span } from '../positions.ts';
import { frontMatterValues } from '../yaml-values.ts';
import { BARRIER, fold } from './fold.ts';
import { SourceMap } from './source-map.ts';

/** A depth of 0 is a title that stands outside the outline, as in front matter. */
export type Title = Span & { depth: number };

/** What a reader would read, as one folded string with a way back to the source. */
export type Prose = { text: string; titles: Title[]; toSource: SourceMap['toSource'] };

const PROSE_KEYS: string[] = [...FIELDS, 'subtitle', 'label', 'description', 'summary', 'subject'];
const ADDRESS =
  /(?:\b[a-z]{2,12}:\/\/|\bwww\.|\bmailto:|(?<![\w.-])[\w.-]+\.(?:com|org|net|io|ca|dev|app)\/)[^\s\0<>]+|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+/gi;
/** Fences whose words are printed as prose. */
const DRAWN_FENCE = /^(?:chart|stats|mermaid|math)$/i;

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
    this.#addChildren(tree.children);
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
      case 'code':
      case 'formula': {
        const lang = node.type === 'code' ? (node.lang?.toLowerCase() ?? '') : 'math';
        const start =
          node.type === 'code'
            ? this.source.indexOf('\n', this.#offset + startOf(node)) + 1 - this.#offset
            : startOf(node);
        this.#append(BARRIER);
        if (DRAWN_FENCE.test(lang)) this.add(node.value, start, endOf(node), maskDrawing(lang, node.value));
        this.#append(BARRIER);
        break;
      }
      case 'image':
      case 'imageReference':
        this.#append(BARRIER);
        for (const text of [node.alt, 'title' in node && node.title]) {
          if (text) this.#addWithin(text, node);
          this.#append(BARRIER);
        }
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
      case 'styled':
        if (node.tag === 'kbd') this.#append(BARRIER);
        else this.#addChildren(node.children);
        break;
      case 'emphasis':
      case 'strong':
      case 'delete':
      case 'link':
      case 'linkReference':
        this.#addChildren(node.children);
        break;
      default:
        if ('children' in node) this.#addChildren(node.children);
        this.#append(BARRIER);
    }
  }

  /** Text split around a late-found bare URL has no position, and follows the piece before it. */
  #addUnplaced(value: string): void {
    const after = Math.max(this.#map.reached, this.#offset);
    const start = Math.max(after, this.source.indexOf(value, after)) - this.#offset;
    this.add(value, start, start + value.length);
  }

  #addWithin(value: string, node: Nodes): void {
    const at = this.source.slice(this.#offset + startOf(node), this.#offset + endOf(node)).indexOf(value);
    if (at === -1) this.add(value, startOf(node) + 2, endOf(node));
    else this.add(value, startOf(node) + at, startOf(node) + at + value.length);
  }

  #addChildren(children: Nodes[]): void {
    for (const child of children) this.#addNode(child);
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

/** What parts one label or cell from the next is a barrier, and so is a diagram's name for a node that has a label. */
function maskDrawing(lang: string, source: string): string {
  const barred = (markup: string): string => BARRIER.repeat(markup.length);
  if (lang !== 'mermaid') return source.replace(/[|\n]/g, barred);
  const names = new Set(source.match(/(?<![\w-])\w+(?=[[({])/g));
  return source
    .replace(/^\s*%%.*|"[^"\n]*"|[[({|][^\n\])}|]*[\])}|]|\w+/gm, (part) =>
      names.has(part) || part.includes('%%') ? barred(part) : part,
    )
    .replace(/<br ?\/?>/g, (tag) => ' '.repeat(tag.length))
    .replace(/[[\]{}|\n]|-->/g, barred);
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
  for await (const { text, tree, offset } of parseInParts(visible.text)) {
    builder.addTree(await asPrinted(text, tree), offset);
  }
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
