import { unescape as percentDecode } from 'node:querystring';
import type { Heading } from 'mdast';
import { slugOf, textOf } from '../markdown.ts';
import { attribute, direction, escapeHtml } from './html.ts';

/** A document's headings: their ids, links to them, and the list of them. */
export class Outline {
  readonly #ids = new Map<Heading, string>();
  readonly #taken = new Set<string>();
  readonly #repeats = new Map<string, number>();

  add(heading: Heading): void {
    const slug = slugOf(textOf(heading));
    let [id, seen] = [slug, this.#repeats.get(slug) ?? 0];
    while (this.#taken.has(id)) id = `${slug}-${++seen}`;
    this.#repeats.set(slug, seen);
    this.#taken.add(id);
    this.#ids.set(heading, id);
  }

  idOf(heading: Heading): string {
    return attribute(`section-${this.#ids.get(heading)}`);
  }

  /** The id that a link such as `#fees` means, if there is such a heading. */
  find(url: string): string | undefined {
    const slug = url.startsWith('#') ? slugOf(percentDecode(url)) : '';
    return slug && this.#taken.has(slug) ? attribute(`section-${slug}`) : undefined;
  }

  /** The two highest levels, if any. The PDF engine fills in each `targetPageNumber`. `own` is the list's own heading. */
  contents(title: string, own?: Heading): string | undefined {
    const headings = [...this.#ids.keys()].filter((heading) => heading !== own);
    if (headings.length === 0) return undefined;
    const [top, second] = [...new Set(headings.map(({ depth }) => depth))].sort();
    const entries = headings.flatMap((heading) => {
      if (heading.depth !== top && heading.depth !== second) return [];
      const text = textOf(heading);
      const level = heading.depth !== top ? ' minor' : second ? ' major' : '';
      const parts = `<span class="entry-text">${escapeHtml(text)}</span><span class="leader"></span><span class="targetPageNumber"></span>`;
      return `<a class="entry${level}" href="#${this.idOf(heading)}"${direction(text)}>${parts}</a>`;
    });
    return `<div class="contents">${own ? '' : `<p class="contents-title lead-in">${title}</p>`}${entries.join('')}</div>`;
  }
}
