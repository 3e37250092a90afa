import type { Code, Heading, Nodes, Root, RootContent } from 'mdast';
import type { DrawingKind } from '../drawing/drawing.ts';
import { readBlocks } from '../markdown/blocks.ts';
import { endOf, startOf, textOf, walk } from '../markdown.ts';
import { columnsHtml, divisionHtml, inPairs, statsHtml } from './divisions.ts';
import type { Warning } from './draft.ts';
import { Drawings } from './drawings.ts';
import { Gallery } from './gallery.ts';
import { attribute, BLOCK_MARK, direction, escapeHtml, keptWhole, PAGE_BREAK } from './html.ts';
import { INDENT, itemHtml, listParts } from './lists.ts';
import { Outline } from './outline.ts';
import { References } from './references.ts';
import { tableHtml } from './tables.ts';
import type { BodyOptions, Writer } from './writer.ts';

const MAX_RUN_LENGTH = 20_000;
const TEXT_PIECE = /.{1,1999}(?:\n|$)|.{1,1999} |.{1,1000}/gsu;
const SAFE_LINK = /^(?:https?:\/\/|mailto:|tel:)/i;
const DRAWN_FENCES = new Map<string, DrawingKind>([
  ['chart', 'chart'],
  ['mermaid', 'mermaid'],
  ['math', 'formula'],
]);
const CLAUSE_HEADING =
  /^(?:(?:Article|ARTICLE|Section|SECTION|Clause) )?(\d{1,3}(?:\.\d{1,3})*)(?:[.):] ?(?!\d)| (?![a-z])|$)/;

export type Body = { html: string; warnings: Warning[]; files: string[]; referredTo: string[] };

class BodyWriter implements Writer {
  readonly #references = new References();
  readonly #outline = new Outline();
  readonly #drawings = new Drawings();
  readonly #gallery: Gallery;
  readonly #warnings = new Map<string, Warning>();
  #width: number;
  #runLength = 0;
  indent = 0;
  clauses: string[] = [];

  constructor(readonly options: BodyOptions) {
    this.#width = options.width;
    this.#gallery = new Gallery(options);
  }

  async write(tree: Root): Promise<Body> {
    const images: Nodes[] = [];
    walk(tree, (node) => {
      this.#references.add(node);
      if (node.type === 'image' || node.type === 'imageReference') images.push(node);
      if (node.type === 'heading') this.#outline.add(node);
    });
    await this.#gallery.load(images.map((image) => this.#references.urlOf(image)));
    const blocks = this.#topBlocks(tree.children);
    const written = this.#references.hasNotes
      ? ['', ...blocks, this.#footnotes(), ''].join(BLOCK_MARK)
      : blocks.join('');
    const html = await this.#drawings.fill(written, this.options, (node, what, problem) =>
      this.#warnAsWritten(node, what, problem),
    );
    const warnings = [...this.#warnings.values()].sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
    return { html, warnings, files: this.#gallery.files, referredTo: this.#gallery.referredTo };
  }

  get room(): number {
    return Math.max(this.#width - this.indent, this.#width / 2 - INDENT);
  }

  narrowed(by: number, write: () => string): string {
    this.indent += by;
    const html = write();
    this.indent -= by;
    return html;
  }

  inColumn(width: number, write: () => string): string {
    const around = [this.#width, this.indent] as const;
    [this.#width, this.indent] = [width, 0];
    const html = write();
    [this.#width, this.indent] = around;
    return html;
  }

  flat(): string {
    return this.indent > this.#width / 2 ? ' style="padding-left:0;border-left-width:0"' : '';
  }

  blocks(nodes: RootContent[]): string {
    return nodes.map((node, at) => this.#one(node, nodes[at - 1], nodes[at + 1])).join('');
  }

  run(nodes: Nodes[]): string {
    this.#runLength = 0;
    return this.#all(nodes);
  }

  #all(nodes: Nodes[]): string {
    return nodes.map((node) => this.#one(node)).join('');
  }

  #topBlocks(nodes: RootContent[]): string[] {
    const rows = this.options.hasColumns ? inPairs(nodes) : nodes;
    const blockAt = (at: number): RootContent | undefined =>
      [rows[at]].find((row): row is RootContent => !Array.isArray(row));
    return rows.flatMap((row, at) => {
      if (Array.isArray(row)) return columnsHtml(this, row);
      if (row.type !== 'list' || !this.#references.hasNotes)
        return this.#one(row, blockAt(at - 1), blockAt(at + 1)) || [];
      // Item by item, so that a page's footnotes can come between two of them.
      const [opening, items, closing] = listParts(this, row);
      return items.map(
        (item, index) => `<div${index < items.length - 1 ? ' class="goes-on"' : ''}>${opening}${item}${closing}</div>`,
      );
    });
  }

  #one(node: Nodes, before?: Nodes, next?: Nodes): string {
    if (node.data?.problem) this.#warnAsWritten(node, 'The markup', node.data.problem);
    switch (node.type) {
      case 'text':
        return this.#text(node.value);
      case 'paragraph': {
        const text = textOf(node);
        const leadsIn =
          text.length < 200 && text.endsWith(':') && /^(?:code|list|table|division)$/.test(next?.type ?? '');
        return `<p${leadsIn ? ' class="lead-in"' : ''}${direction(text)}>${this.run(node.children)}</p>`;
      }
      case 'heading':
        return this.#heading(node);
      case 'emphasis':
        // As in 2*3*4.
        if (/^\d\*\d/.test(this.options.source.slice(startOf(node) - 1, startOf(node) + 2)))
          return `*${this.#all(node.children)}*`;
        return `<em>${this.#all(node.children)}</em>`;
      case 'strong':
        return `<strong>${this.#all(node.children)}</strong>`;
      case 'styled':
        return node.tag === 'q'
          ? `“${this.#all(node.children)}”`
          : `<${node.tag}>${this.#all(node.children)}</${node.tag}>`;
      case 'delete':
        // One tilde means "about" or a subscript far more often than it means "struck out".
        return this.#written(node).startsWith('~~')
          ? `<del>${this.#all(node.children)}</del>`
          : `~${this.#all(node.children)}~`;
      case 'inlineCode':
        return `<code>${this.#text(node.value)}</code>`;
      case 'code':
        return this.#fence(node);
      case 'formula': {
        const kind = node.display ? 'formula' : 'inline-formula';
        return this.#drawings.gapFor({
          node,
          kind,
          source: node.value,
          width: this.room,
          asWritten: escapeHtml(this.#written(node)),
        });
      }
      case 'break':
        return '<br>';
      case 'thematicBreak':
        return '<hr>';
      case 'pageBreak':
        return PAGE_BREAK;
      case 'contents':
        return this.#contents(node, before);
      case 'blockquote':
        return keptWhole(
          'blockquote',
          '',
          this.flat(),
          this.narrowed(INDENT, () => this.blocks(node.children)),
        );
      case 'division':
        return divisionHtml(this, node);
      case 'list':
        return listParts(this, node).flat().join('');
      case 'table':
        return tableHtml(this, node);
      case 'link':
      case 'linkReference':
        return this.#link(this.#references.urlOf(node), this.#all(node.children));
      case 'image':
      case 'imageReference': {
        const { html, name, problem } = this.#gallery.show(
          this.#references.urlOf(node),
          node.alt ?? '',
          this.room,
          node.data,
        );
        if (problem)
          this.#warn('image.not-drawn', node, (line) => `The image ${name} on line ${line} was not drawn: ${problem}.`);
        return html;
      }
      case 'footnoteReference': {
        // In brackets and on the line, so that "March 31" never reads as 31 squared. The joiner keeps it with its word.
        const number = this.#references.numberOf(node.identifier);
        return `\u2060<a class="note-mark" href="#note-${number}">[${number}]</a>`;
      }
      case 'definition':
        return this.#references.isPrinted(node) ? `<p>${escapeHtml(this.#written(node))}</p>` : '';
      case 'footnoteDefinition':
        return '';
      default:
        this.#warnAsWritten(node, 'The front matter', 'it is not lines of "name: value"');
        return this.#code(textOf(node));
    }
  }

  #heading(node: Heading): string {
    const [text, align] = [textOf(node), node.data?.html?.align];
    // Under "2. Fees", a list's items are clauses 2.1 and 2.2.
    if (this.options.isLegal && this.indent === 0) this.clauses = CLAUSE_HEADING.exec(text)?.slice(1) ?? [];
    const attributes = `id="${this.#outline.idOf(node)}"${direction(text)}${align ? ` style="text-align:${align}"` : ''}`;
    return `<h${node.depth} ${attributes}>${this.run(node.children)}</h${node.depth}>`;
  }

  #contents(node: Nodes, before?: Nodes): string {
    const html = this.#outline.contents(this.options.words.contents, before?.type === 'heading' ? before : undefined);
    if (!html) this.#warnAsWritten(node, 'The markup', 'there are no headings, such as "## Results", to list');
    return html ?? '<p>[TOC]</p>';
  }

  #code(value: string): string {
    return keptWhole('pre', '', '', this.run([{ type: 'text', value }]));
  }

  #fence(node: Code): string {
    const [lang, source] = [node.lang?.toLowerCase() ?? '', node.value];
    if (lang === 'stats') return statsHtml(source, this.room);
    const kind = DRAWN_FENCES.get(lang);
    return kind
      ? this.#drawings.gapFor({ node, kind, source, width: this.room, asWritten: this.#code(source) })
      : this.#code(source);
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

  #warn(code: string, node: Nodes, word: (line: number) => string): void {
    const line = this.options.lineOf(startOf(node));
    this.#warnings.set(word(line), { code, message: word(line), line });
  }

  #warnAsWritten(node: Nodes, what: string, problem: string): void {
    this.#warn('text.as-written', node, (line) => `${what} on line ${line} is printed as written: ${problem}.`);
  }

  #link(url: string, label: string): string {
    if (SAFE_LINK.test(url)) return `<a href="${attribute(url)}">${label || escapeHtml(url)}</a>`;
    const id = this.#outline.find(url);
    if (id) return `<a href="#${id}">${label}</a>`;
    return !url || label === escapeHtml(url) ? label : `${label} (${escapeHtml(url)})`;
  }

  #footnotes(): string {
    this.clauses = [];
    const items = this.#references
      .notes()
      .map((note) => `<li id="note-${note.number}">${itemHtml(this, `[${note.number}]`, note)}</li>`);
    return `<ol class="notes">${items.join('')}</ol>`;
  }
}

export function bodyHtml(tree: Root, options: BodyOptions): Promise<Body> {
  readBlocks(tree, options.source, options.isLegal);
  return new BodyWriter(options).write(tree);
}
