// The engine has no footnotes, so they are set by trial. A stretch of the document is printed to learn where each block
// ends. The page is then ended by hand after the last block that leaves room, with its notes pushed down to its foot.
// What follows starts at the top of a page, so each trial prints only from there, and the cost stays linear.
import { BLOCK_MARK, PAGE_BREAK } from '../document/html.ts';
import { partedTable } from './table-parts.ts';

const LEAST_GAP = 6;
/** Against rounding, which would send the notes to a page of their own. */
const SLACK = 3;
/** Covers the margins, which a measure of some blocks alone does not show. */
const ROOM_AROUND_TABLE = 40;
const BLOCKS_AHEAD = 16;
const MOST_ROWS = 100;
const NEVER_LAST = /^<(?:h\d|p class="lead-in")/;
/** With a height, so that no margin from the page before reaches past it, and a trial starts as the real page will. */
const NEW_PAGE = '<div style="break-before:page;height:1px"></div>';

export type Trials = {
  /** Of the part of a page that holds text, in pixels. */
  pageHeight: number;
  /** Where the elements with these ids are, from the top of the text on their pages. */
  placesIn(html: string, ids: string[]): Promise<Place[]>;
  heightOf(html: string): Promise<number>;
};
export type Place = { page: number; y: number };

class NoteSetter {
  readonly #head: string;
  /** The last of these is the rest of the template. */
  readonly #blocks: string[];
  /** For each block, the notes that it is the first to mention. */
  readonly #notes: string[][];

  constructor(
    html: string,
    private readonly trials: Trials,
  ) {
    const [head = '', ...blocks] = html.slice(0, -'</div>'.length).split(BLOCK_MARK);
    const [list = ''] = blocks.splice(-2, 1);
    const unset = new Map(
      list
        .slice(0, -'</ol>'.length)
        .split(/(?=<li id="note-)/)
        .slice(1)
        .map((note) => [/\d+/.exec(note)?.[0], note]),
    );
    const take = (text: string): string[] =>
      [...text.matchAll(/href="#note-(\d+)"/g)].flatMap(([, number]) => {
        const note = unset.get(number);
        unset.delete(number);
        return note ? [note, ...take(note)] : [];
      });
    [this.#head, this.#blocks, this.#notes] = [head, blocks, blocks.map(take)];
    this.#notes[blocks.length - 1] = [...unset.values()];
  }

  async set(): Promise<string> {
    let [html, from] = [this.#head, 0];
    for (;;) {
      const first = this.#notes.findIndex((notes, at) => at >= from && notes.length > 0);
      if (first === -1) return `${html}${this.#blocks.slice(from).join('')}</div>`;
      const { next, foot } = await this.#endOfPage(from, first);
      html += this.#blocks.slice(from, next).join('') + foot;
      from = next;
      while (this.#blocks[from] === PAGE_BREAK) from++;
      if (this.#blocks.slice(from).some((block, at) => /<(?!\/)/.test(block) || this.#notes[from + at]?.length))
        html += NEW_PAGE;
    }
  }

  /** `from` starts a page, and `first` is the next block with notes. Returns the block that starts a later page. */
  async #endOfPage(from: number, first: number, mayPart = true): Promise<{ next: number; foot: string }> {
    const { pageHeight } = this.trials;
    const ends = await this.#endsOf(from, first);
    const endOf = (at: number): Place => ends[at - from] as Place;
    let start = first;
    while (start > from && NEVER_LAST.test(this.#blocks[start - 1] ?? '')) start--;
    const { page } = endOf(first);
    const before = start > from && this.#blocks[start - 1] !== PAGE_BREAK ? endOf(start - 1) : undefined;
    // A block that runs over from low on a page moves to the next, so that its marks and notes stay together.
    if (before && before.page === page - 1 && before.y > pageHeight * 0.6) return { next: start, foot: '' };
    const beyond = ends.findIndex(
      (end, at) => from + at > first && (end.page !== page || this.#blocks[from + at] === PAGE_BREAK),
    );
    for (let last = from + (beyond === -1 ? ends.length : beyond) - 1; last >= first; last--) {
      if (last > first && NEVER_LAST.test(this.#blocks[last] ?? '')) continue;
      const list = this.#listFor(first, last);
      const gap = pageHeight - SLACK - endOf(last).y - (await this.#heightOf(list));
      if (mayPart && (await this.#partTable(last + 1, gap))) return this.#endOfPage(from, first, false);
      if (gap >= LEAST_GAP) return { next: last + 1, foot: `<div style="padding-top:${gap}px">${list}</div>` };
    }
    if (before?.page === page) return { next: start, foot: '' };
    // No page has room for both, so the notes run on after their block.
    return { next: first + 1, foot: `<div style="padding-top:${LEAST_GAP}px">${this.#listFor(first, first)}</div>` };
  }

  #heightOf(html: string): Promise<number> {
    return this.trials.heightOf(`${/^<[^>]*>/.exec(this.#head)?.[0]}<div class="body">${html}</div></div>`);
  }

  /** If a long table comes next, the rows that would fill the gap become a block of their own. */
  async #partTable(next: number, gap: number): Promise<boolean> {
    let at = next;
    while (NEVER_LAST.test(this.#blocks[at] ?? '')) at++;
    if (this.#notes.slice(next, at + 1).some((notes) => notes.length > 0)) return false;
    const leadIn = this.#blocks.slice(next, at).join('');
    const fits = async (html: string): Promise<boolean> =>
      (await this.#heightOf(leadIn + html)) <= gap - ROOM_AROUND_TABLE;
    const parts = await partedTable(this.#blocks[at] ?? '', fits);
    if (!parts) return false;
    this.#blocks.splice(at, 1, ...parts);
    this.#notes.splice(at, 0, []);
    return true;
  }

  #listFor(first: number, last: number): string {
    return `<ol class="notes" style="margin:0">${this.#notes
      .slice(first, last + 1)
      .flat()
      .join('')}</ol>`;
  }

  /** Where each block ends, from `from` until the page on which `first` ends is full. */
  async #endsOf(from: number, first: number, ahead = BLOCKS_AHEAD): Promise<Place[]> {
    // A long table cannot end on this page, and is dear to print.
    const long = this.#blocks
      .slice(first + 1, first + ahead)
      .findIndex((block) => block.split('</tr>', MOST_ROWS + 1).length > MOST_ROWS);
    const blocks = this.#blocks.slice(from, long === -1 ? first + ahead : first + 1 + long);
    const isAll = from + blocks.length === this.#blocks.length;
    const ids = blocks.map((_, at) => `end-${at}`);
    // Raised, or the mark would go to the next page with a block that starts there.
    const marked = blocks.map((block, at) => `${block}<div id="${ids[at]}" style="position:relative;top:-1px"></div>`);
    const html = `${this.#head}${from > 0 ? NEW_PAGE : ''}${marked.join('')}${isAll ? '' : this.#blocks.at(-1)}</div>`;
    const ends = await this.trials.placesIn(html, ids);
    return isAll || long !== -1 || ends.at(-1)?.page !== ends[first - from]?.page
      ? ends
      : this.#endsOf(from, first, ahead * 2);
  }
}

/** `html` has a mark before and after each block, and its list of notes is the last block. */
export const withNotesOnPages = (html: string, trials: Trials): Promise<string> => new NoteSetter(html, trials).set();
