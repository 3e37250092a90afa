import { unescape as percentDecode } from 'node:querystring';
import type { Definition, FootnoteDefinition, Heading, List, Nodes, Root } from 'mdast';
import { readsAsText } from '../comments.ts';
import { endOf, slugOf, startOf, textOf, walk } from '../markdown.ts';
import type { Warning } from './draft.ts';
import { attribute, direction, escapeHtml } from './html.ts';
import { imageHtml, loadPicture, localPathsOf, type Picture } from './images.ts';
import { tableHtml } from './tables.ts';

const MAX_PICTURE_CHARACTERS = 80_000_000;

const MAX_RUN_LENGTH = 20_000;
const TEXT_PIECE = /.{1,1999}(?:\n|$)|.{1,1999} |.{1,1000}/gsu;
const INDENT = 26;
const EMPTY_COMMENT = /<!--\s*-->/g;
const SAFE_LINK = /^(?:https?:\/\/|mailto:|tel:)/i;

export type BodyOptions = {
  /** The Markdown that the tree came from. */
  source: string;
  /** Where relative image paths start. */
  folder: string;
  width: number;
  /** Data URIs that the PDF engine could not decode. */
  undrawable: ReadonlySet<string>;
};

export type Body = { html: string; warnings: Warning[]; files: string[]; referredTo: string[] };

/**
 * An item's first paragraph, with its marker: the engine's own markers cost it as much as a paragraph each. One that
 * hangs in the margin costs least, but the text beside it needs a block of its own, or its links are lost.
 */
function firstLine(marker: string, text: string): string {
  if (!marker) return `<p class="item">${text}</p>`;
  if (marker.length > 3) return `<p class="item"><span class="marker wide">${marker}</span>${text}</p>`;
  return `<p class="item hanging"><span class="marker">${marker}</span>${text && `<span class="line">${text}</span>`}</p>`;
}

class BodyWriter {
  readonly #definitions = new Map<string, Definition>();
  readonly #usedDefinitions = new Set<string>();
  readonly #notes = new Map<string, FootnoteDefinition>();
  readonly #noteNumbers = new Map<string, number>();
  readonly #headingIds = new Map<Heading, string>();
  readonly #anchors = new Set<string>();
  readonly #pictures = new Map<string, Picture>();
  readonly #warnings = new Map<string, Warning>();
  #pictureCharacters = 0;
  #indent = 0;
  #columns = 1;
  #runLength = 0;

  constructor(private readonly options: BodyOptions) {}

  async write(tree: Root): Promise<Body> {
    const images: Nodes[] = [];
    const repeats = new Map<string, number>();
    walk(tree, (node) => {
      if (node.type === 'definition' && !this.#definitions.has(node.identifier))
        this.#definitions.set(node.identifier, node);
      if (node.type === 'linkReference' || node.type === 'imageReference') this.#usedDefinitions.add(node.identifier);
      if (node.type === 'footnoteDefinition') {
        // A label used twice still has its second text printed.
        this.#notes.set(this.#notes.has(node.identifier) ? ` ${this.#notes.size}` : node.identifier, node);
      }
      if (node.type === 'image' || node.type === 'imageReference') images.push(node);
      if (node.type !== 'heading') return;
      const slug = slugOf(textOf(node));
      const seen = repeats.get(slug) ?? 0;
      repeats.set(slug, seen + 1);
      this.#headingIds.set(node, seen ? `${slug}-${seen}` : slug);
    });
    for (const id of this.#headingIds.values()) this.#anchors.add(id);
    let loaded = 0;
    for (const url of new Set(images.map((image) => this.#urlOf(image)))) {
      if (loaded > MAX_PICTURE_CHARACTERS) break;
      const picture = await loadPicture(url, this.options.folder);
      loaded += 'uri' in picture ? picture.uri.length : 0;
      this.#pictures.set(url, picture);
    }
    const html = this.#all(tree.children) + this.#footnotes();
    const files = [...this.#pictures.values()].flatMap((picture) => ('uri' in picture && picture.path) || []);
    const referredTo = [...this.#pictures.keys()].flatMap((url) => localPathsOf(url, this.options.folder));
    return { html, warnings: [...this.#warnings.values()], files, referredTo };
  }

  #urlOf(node: Nodes): string {
    if ('url' in node) return node.url;
    return ('identifier' in node && this.#definitions.get(node.identifier)?.url) || '';
  }

  #all = (nodes: Nodes[]): string => nodes.map((node) => this.#one(node)).join('');

  #indented(nodes: Nodes[]): string {
    this.#indent += INDENT;
    const html = this.#all(nodes);
    this.#indent -= INDENT;
    return html;
  }

  #one(node: Nodes): string {
    if (/^(?:paragraph|heading|code)$/.test(node.type)) this.#runLength = 0;
    switch (node.type) {
      case 'text':
        return this.#text(node.value);
      case 'html':
        return this.#text(node.value.replace(EMPTY_COMMENT, ''));
      case 'paragraph':
        return `<p${direction(textOf(node))}>${this.#all(node.children)}</p>`;
      case 'heading': {
        const id = attribute(`section-${this.#headingIds.get(node)}`);
        return `<h${node.depth} id="${id}"${direction(textOf(node))}>${this.#all(node.children)}</h${node.depth}>`;
      }
      case 'emphasis':
        return `<em>${this.#all(node.children)}</em>`;
      case 'strong':
        return `<strong>${this.#all(node.children)}</strong>`;
      case 'delete':
        // One tilde means "about" or a subscript far more often than it means "struck out".
        return this.#written(node).startsWith('~~')
          ? `<del>${this.#all(node.children)}</del>`
          : `~${this.#all(node.children)}~`;
      case 'inlineCode':
        return `<code>${this.#text(node.value)}</code>`;
      case 'code':
      case 'yaml':
        return `<pre>${this.#text(node.value)}</pre>`;
      case 'break':
        return '<br>';
      case 'thematicBreak':
        return '<hr>';
      case 'blockquote':
        return `<blockquote${this.#flat()}>${this.#indented(node.children)}</blockquote>`;
      case 'list':
        return this.#list(node);
      case 'table': {
        // With one share to spare, for the padding of the cells.
        this.#columns = (node.children[0]?.children.length ?? 0) + 1;
        const html = tableHtml(node, this.#room(), (cell) => {
          this.#runLength = 0;
          return this.#all(cell);
        });
        this.#columns = 1;
        return html;
      }
      case 'link':
      case 'linkReference':
        return this.#link(this.#urlOf(node), this.#all(node.children));
      case 'image':
      case 'imageReference':
        return this.#image(this.#urlOf(node), node.alt ?? '');
      case 'footnoteReference': {
        const number = this.#noteNumber(node.identifier);
        return `<sup><a href="#note-${number}">${number}</a></sup>`;
      }
      case 'definition':
        if (this.#usedDefinitions.has(node.identifier) || !readsAsText(node)) return '';
        return `<p>${this.#text(this.#written(node))}</p>`;
      case 'footnoteDefinition':
        return '';
      default:
        return `<pre>${escapeHtml(textOf(node))}</pre>`;
    }
  }

  /** The engine loses text past 64 KB in one run, so a block of many pages is started afresh now and then. */
  #text(value: string): string {
    const pieces = value.length > 2_000 ? (value.match(TEXT_PIECE) ?? []) : [value];
    return pieces
      .map((piece) => {
        this.#runLength += piece.length;
        if (this.#runLength <= MAX_RUN_LENGTH) return escapeHtml(piece);
        this.#runLength = piece.length;
        return `<span style="display:block"></span>${escapeHtml(piece)}`;
      })
      .join('');
  }

  #written(node: Nodes): string {
    return this.options.source.slice(startOf(node), endOf(node));
  }

  /** Clauses 4, 7 and 12 keep their numbers, which Markdown would make 4, 5 and 6. Repeats such as 1, 1, 1 count up. */
  #numbersOf(list: List): number[] {
    let previous = -1;
    return list.children.map((item) => {
      previous = Math.max(previous + 1, Number.parseInt(this.#written(item), 10) || 0);
      return previous;
    });
  }

  #room(): number {
    return Math.max(this.options.width - this.#indent, this.options.width / 2 - INDENT);
  }

  /** Deep nesting stops indenting at half the page, so that text is never pushed off it. */
  #flat(): string {
    return this.#indent > this.options.width / 2 ? ' style="padding-left:0;border-left-width:0"' : '';
  }

  #list(list: List): string {
    const numbers = this.#numbersOf(list);
    const items = list.children.map(({ checked, children }, index) => {
      const box = typeof checked === 'boolean' ? `<span class="box">${checked ? '✓' : '\u00a0'}</span>` : '';
      const bullet = box ? '' : this.#indent === 0 ? '•' : '◦';
      return `<li>${this.#item(list.ordered ? `${numbers[index]}.` : bullet, children, box)}</li>`;
    });
    const tag = list.ordered ? 'ol' : 'ul';
    return `<${tag}${this.#flat()}${direction(textOf(list))}>${items.join('')}</${tag}>`;
  }

  #item(marker: string, children: Nodes[], box = ''): string {
    const [first, ...rest] = children;
    this.#runLength = 0;
    if (!first) return firstLine(marker, `${box}\u00a0`);
    if (first.type !== 'paragraph') return firstLine(marker, box) + this.#indented(children);
    return firstLine(marker, box + this.#all(first.children)) + this.#indented(rest);
  }

  #link(url: string, label: string): string {
    if (SAFE_LINK.test(url)) return `<a href="${attribute(url)}">${label || escapeHtml(url)}</a>`;
    const anchor = url.startsWith('#') ? slugOf(percentDecode(url)) : undefined;
    if (anchor && this.#anchors.has(anchor)) return `<a href="#section-${attribute(anchor)}">${label}</a>`;
    return !url || label === escapeHtml(url) ? label : `${label} (${escapeHtml(url)})`;
  }

  #image(url: string, alt: string): string {
    const picture = this.#pictures.get(url);
    let problem = 'the images together are over the limit of 60 MB';
    if (picture && 'problem' in picture) problem = picture.problem;
    else if (picture && this.options.undrawable.has(picture.uri))
      problem = 'the file is damaged or too large to decode';
    else if (picture && this.#pictureCharacters + picture.uri.length <= MAX_PICTURE_CHARACTERS) {
      this.#pictureCharacters += picture.uri.length;
      return imageHtml(picture, alt, this.#room() / this.#columns);
    }
    const name = url.slice(0, url.startsWith('data:') ? 30 : 200);
    this.#warnings.set(url, { code: 'image.not-drawn', message: `The image ${name} was not drawn: ${problem}.` });
    return `<span class="missing">[Image not drawn: ${escapeHtml(alt ? `${alt}, ${name}` : name)}]</span>`;
  }

  #noteNumber(identifier: string): number {
    if (!this.#noteNumbers.has(identifier)) this.#noteNumbers.set(identifier, this.#noteNumbers.size + 1);
    return this.#noteNumbers.get(identifier) as number;
  }

  /** In the order of first mention. A note that nothing mentions is printed too. */
  #footnotes(): string {
    for (const identifier of this.#notes.keys()) this.#noteNumber(identifier);
    const items = [...this.#noteNumbers].map(
      ([identifier, number]) =>
        `<li id="note-${number}">${this.#item(`${number}.`, this.#notes.get(identifier)?.children ?? [])}</li>`,
    );
    return items.length > 0 ? `<ol class="notes">${items.join('')}</ol>` : '';
  }
}

/** Raw HTML in a place for blocks becomes a paragraph of text, like any other. */
function wrapRawBlocks(tree: Root): void {
  walk(tree, (node) => {
    if (!['root', 'blockquote', 'listItem', 'footnoteDefinition'].includes(node.type)) return;
    const { children } = node as Root;
    for (const [index, child] of children.entries()) {
      if (child.type === 'html') children[index] = { type: 'paragraph', children: [child] };
    }
  });
}

export function bodyHtml(tree: Root, options: BodyOptions): Promise<Body> {
  wrapRawBlocks(tree);
  return new BodyWriter(options).write(tree);
}
