import type { Passage } from '../store/chunks.ts';
import { nameKey } from '../text/fold.ts';
import { type Block, blocksOf, cutBlock } from '../text/markdown.ts';

/** In characters without markup. One vector of more text loses the single facts in it. */
const PASSAGE_LENGTH = 400;
/** With markup, which a reply has to carry. */
const SOURCE_LENGTH = 1_000;
const HEADING_LENGTH = 120;
const HEADER_LENGTH = 500;

const clipped = (text: string, length: number): string => text.slice(0, length).toWellFormed();

type Section = { headings: string[]; heading?: Block; blocks: Block[] };

function sectionsOf(blocks: Block[]): Section[] {
  const sections: Section[] = [{ headings: [], blocks: [] }];
  let above: Block[] = [];
  for (const block of blocks) {
    const { level } = block;
    if (level === undefined) sections.at(-1)?.blocks.push(block);
    else {
      above = [...above.filter((heading) => (heading.level ?? 0) < level), block];
      const headings = above.flatMap(({ plain }) => clipped(plain, HEADING_LENGTH) || []);
      // A paragraph with a rule right below it is a heading too, and must not be lost by clipping.
      sections.push({ headings, heading: block, blocks: block.plain.length > HEADING_LENGTH ? [block] : [] });
    }
  }
  // A heading with nothing below it is all that its section says.
  return sections.map((section, at) => {
    const { heading, blocks } = section;
    const isEmpty = heading && blocks.length === 0 && (sections[at + 1]?.heading?.level ?? 0) <= (heading.level ?? 0);
    return isEmpty ? { ...section, blocks: [heading] } : section;
  });
}

const fitsOnePassage = ({ start, end, plain }: Block): boolean =>
  end - start <= SOURCE_LENGTH && plain.length <= 1.4 * PASSAGE_LENGTH;

/** A page runs from this offset in the text to the next one's. */
export type PageStart = { page: number; start: number };

/** Neighbouring blocks of one page, joined into runs of about equal length. */
function joined(blocks: Block[], pageAt: (offset: number) => number | undefined): Block[] {
  const total = blocks.reduce((sum, { plain }) => sum + plain.length, 0);
  const evenLength = total / Math.ceil(total / PASSAGE_LENGTH);
  const runs: Block[] = [];
  for (const block of blocks) {
    const run = runs.at(-1);
    const fits =
      run &&
      pageAt(run.start) === pageAt(block.start) &&
      block.end - run.start <= SOURCE_LENGTH &&
      (run.plain.length + block.plain.length / 2 <= evenLength || run.plain.endsWith(':'));
    if (fits) Object.assign(run, { end: block.end, plain: `${run.plain}\n${block.plain}` });
    else runs.push({ ...block });
  }
  return runs;
}

/** Exact pieces of a doc, in order, each within one section. Never none, so that its title finds an empty doc. */
export async function passagesOf(source: string, title: string, pages: PageStart[] = []): Promise<Passage[]> {
  const pageAt = (offset: number): number | undefined => pages.findLast(({ start }) => start <= offset)?.page;
  const passages: Passage[] = [];
  for (const { headings, blocks } of sectionsOf(await blocksOf(source))) {
    const above = [title, ...headings.filter((heading) => nameKey(heading) !== nameKey(title))];
    const pieces: Block[] = [];
    for (const block of blocks) {
      pieces.push(...(fitsOnePassage(block) ? [block] : await cutBlock(block, source, PASSAGE_LENGTH)));
    }
    for (const { start, end, plain, header } of joined(pieces, pageAt)) {
      passages.push({
        text: source.slice(start, end),
        heading: (headings.length > 0 ? headings : [title]).join(' > '),
        table_header: header && clipped(header, HEADER_LENGTH),
        page: pageAt(start),
        plain: `${above.join(' > ')}\n${plain}`,
      });
    }
  }
  return passages.length > 0 ? passages : [{ text: '', heading: title, plain: title }];
}
