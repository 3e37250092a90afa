import type { Definition, FootnoteDefinition, Nodes, RootContent } from 'mdast';
import { readsAsText } from '../comments.ts';

/** The links and footnotes that are defined in one place and used in another. */
export class References {
  readonly #definitions = new Map<string, Definition>();
  readonly #used = new Set<string>();
  readonly #notes = new Map<string, FootnoteDefinition>();
  readonly #numbers = new Map<string, number>();

  add(node: Nodes): void {
    if (node.type === 'linkReference' || node.type === 'imageReference') this.#used.add(node.identifier);
    if (node.type === 'definition' && !this.#definitions.has(node.identifier))
      this.#definitions.set(node.identifier, node);
    // A label used twice still has its second text printed.
    if (node.type === 'footnoteDefinition')
      this.#notes.set(this.#notes.has(node.identifier) ? ` ${this.#notes.size}` : node.identifier, node);
  }

  get hasNotes(): boolean {
    return this.#notes.size > 0;
  }

  urlOf(node: Nodes): string {
    if ('url' in node) return node.url;
    return ('identifier' in node && this.#definitions.get(node.identifier)?.url) || '';
  }

  isPrinted(definition: Definition): boolean {
    return !this.#used.has(definition.identifier) && readsAsText(definition);
  }

  numberOf(identifier: string): number {
    if (!this.#numbers.has(identifier)) this.#numbers.set(identifier, this.#numbers.size + 1);
    return this.#numbers.get(identifier) as number;
  }

  /** In the order of first mention. A note that nothing mentions is there too. */
  notes(): { number: number; children: RootContent[] }[] {
    for (const identifier of this.#notes.keys()) this.numberOf(identifier);
    return [...this.#numbers].map(([identifier, number]) => ({
      number,
      children: this.#notes.get(identifier)?.children ?? [],
    }));
  }
}
