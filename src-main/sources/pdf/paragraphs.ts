import { BULLET, type Line, NUMBER, type Paragraph } from './shapes.ts';

export const SENTENCE_END = /[.!?:。！？]["'”’)]*$/;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}、。，]$/u;

/** The distance between wrapped lines, in font sizes. Gaps between paragraphs are larger, so it is among the smallest. */
function leadingOf(lines: Line[]): number {
  const gaps = lines.flatMap((line, at) => {
    const gap = ((lines[at - 1]?.y ?? 0) - line.y) / line.size;
    return gap > 0.9 && gap < 2.6 && /^\p{Ll}/u.test(line.text) ? gap : [];
  });
  return gaps.sort((a, b) => a - b)[gaps.length >> 2] ?? 1.3;
}

/** A hyphen at a line's end may belong to the word. The rest of the document shows which, or else its habit does. */
function wrapperFor(lines: Line[]): (before: string, after: string) => string {
  const words = new Set(lines.flatMap(({ text }) => text.toLowerCase().match(/[\p{L}-]+/gu) ?? []));
  const evidence = (before: string, after: string): number => {
    const [start, end] = [/(\p{L}+)-$/u.exec(before.slice(-40))?.[1], /^\p{Ll}+/u.exec(after)?.[0]];
    if (!start || !end) return Number.NaN;
    return Number(words.has(`${start}${end}`.toLowerCase())) - Number(words.has(`${start}-${end}`.toLowerCase()));
  };
  const habit = lines.reduce((sum, { text }, at) => sum + (evidence(text, lines[at + 1]?.text ?? '') || 0), 0);
  return (before, after) => {
    const end = before.slice(-2);
    if (!/\S-$/.test(end)) return before + (UNSPACED.test(end) ? '' : ' ') + after;
    const found = evidence(before, after);
    return (found > 0 || (found === 0 && habit > 0) ? before.slice(0, -1) : before) + after;
  };
}

function runsOn(last: Line, line: Line, leading: number, margin: number): boolean {
  if (last.tag || line.tag) return last.tag?.block === line.tag?.block;
  const drop = (last.y - line.y) / line.size;
  const isBelow = drop > 0.5 && drop < leading * 1.15 && line.left < last.right && last.left < line.right;
  if (!isBelow || Math.abs(last.size - line.size) > 0.5 || BULLET.test(line.text)) return false;
  const firstWord = ((line.right - line.left) * `${line.text} `.indexOf(' ')) / line.text.length;
  const hadRoom = last.right + firstWord + line.size * 2 < margin;
  if (NUMBER.test(line.text)) return !hadRoom && !SENTENCE_END.test(last.text);
  return !hadRoom || /^\p{Ll}/u.test(line.text) || (last.bold === line.bold && !SENTENCE_END.test(last.text));
}

export function paragraphsOf(pages: Line[][]): Paragraph[] {
  const [leading, wrap] = [leadingOf(pages.flat()), wrapperFor(pages.flat())];
  const paragraphs: Paragraph[] = [];
  for (const lines of pages) {
    const margin = lines.reduce((most, { right }) => Math.max(most, right), -Infinity);
    for (const [at, line] of lines.entries()) {
      const [last, open] = [lines[at - 1], paragraphs.at(-1)];
      if (last && open && runsOn(last, line, leading, margin)) {
        open.text = wrap(open.text, line.text);
        open.left = Math.min(open.left, line.left);
        open.right = Math.max(open.right, line.right);
        open.bold &&= line.bold;
        open.bottom = line.y;
      } else paragraphs.push({ ...line, bottom: line.y });
    }
  }
  return paragraphs;
}
