import type { PageStart, SourceDoc } from './shapes.ts';

/** The longest text that the brain takes. */
const MAX_LENGTH = 1_000_000;
/** Leaves room for what a part repeats, and for secrets to be masked. */
const PART_LENGTH = 900_000;
const MAX_REPEATED = 10_000;

const BREAKS = ['\n# ', '\n## ', '\n### ', '\n\n', '\n\r\n', '\n', ' '];

function endOfPart(text: string, start: number, length: number): number {
  if (text.length - start <= length) return text.length;
  const from = start + Math.ceil(length / 2);
  const secondHalf = text.slice(from, start + length);
  const at = BREAKS.map((mark) => secondHalf.lastIndexOf(mark)).find((found) => found !== -1);
  if (at !== undefined) return from + at + 1;
  return start + length - (/[\ud800-\udbff]$/.test(secondHalf) ? 1 : 0);
}

/** The headings and the table header that are in force where a part ends, which the next needs to be understood. */
function carriedOver(part: string, next: string): string {
  let above: { level: number; line: string }[] = [];
  let header = '';
  let fence = '';
  for (const [line, marks = ''] of part.matchAll(/^(#{1,6}(?= )|`{3,}|~{3,}).*|^\|.*\n\|[ :|-]+\|$/gm)) {
    if (fence) fence = marks.startsWith(fence) ? '' : fence;
    else if (!marks) header = `${line}\n`;
    else if (!marks.startsWith('#')) fence = marks;
    else above = [...above.filter(({ level }) => level < marks.length), { level: marks.length, line }];
  }
  const nextLevel = (!fence && /^#{1,6}(?= )/.exec(next)?.[0].length) || 7;
  const headings = above.filter(({ level }) => level < nextLevel).map(({ line }) => `${line}\n\n`);
  const inTable = part.endsWith('|\n') && next.startsWith('|') && header.length < MAX_REPEATED;
  return (
    headings.join('').slice(0, MAX_REPEATED).toWellFormed() +
    (fence ? `${fence.slice(0, 100)}\n` : inTable ? header : '')
  );
}

const pagesWithin = (pages: PageStart[], start: number, end: number, shift: number): PageStart[] =>
  pages
    .filter((page, at) => page.start < end && (pages[at + 1]?.start ?? Infinity) > start)
    .map(({ page, start: from }) => ({ page, start: from <= start ? 0 : from - start + shift }));

/** The first part keeps the doc's key and name, so a text that grows past the limit stays the same doc. */
export function* partsOf(
  doc: SourceDoc,
  asWritten: boolean,
  { max = MAX_LENGTH, length = PART_LENGTH } = {},
): Generator<SourceDoc> {
  if (doc.text.length <= max) return yield doc;
  let repeated = '';
  for (let [start, number] = [0, 1]; start < doc.text.length; number++) {
    const end = endOfPart(doc.text, start, length);
    const text = repeated + doc.text.slice(start, end);
    const pages = doc.pages && pagesWithin(doc.pages, start, end, repeated.length);
    const later = number > 1 && {
      key: `${doc.key}#${number}`,
      names: doc.names.with(-1, `${doc.names.at(-1)} part ${number}`),
      title: `${doc.title} (part ${number})`,
      aliases: [],
      links: [],
      warnings: [],
    };
    if (text.trim()) yield { ...doc, text, pages, ...later };
    if (!asWritten) repeated = carriedOver(text, doc.text.slice(end, end + 10));
    start = end;
  }
}
