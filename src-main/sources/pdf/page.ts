import type { Pdfium } from './pdfium.ts';
import { BULLET, type Line, NUMBER, type Tag } from './shapes.ts';

const MAX_DEPTH = 60;
/** What PDFium gives for a hyphen at the end of a line. */
const BROKEN_WORD = new Set([0x02, 0xfffe]);

/** By the number that marks a piece of the page's content. */
function tagsOf(pdf: Pdfium, page: number): Map<number, Tag> {
  const tags = new Map<number, Tag>();
  const visit = (element: number, above: Tag, place: number, depth: number): void => {
    if (!element || depth > MAX_DEPTH) return;
    const type = pdf.text((...out) => pdf.call('_StructElement_GetType', element, ...out));
    const tag = { ...above };
    if (type === 'L') tag.inList = true;
    else if (type === 'TR') tag.row ??= element;
    else if (/^T[DH]$/.test(type) && above.column === undefined) Object.assign(tag, { block: element, column: place });
    else if (type === 'LI' && above.column === undefined) tag.block = element;
    else if (/^(?:H\d?|Title)$/.test(type) && above.column === undefined)
      Object.assign(tag, { block: element, heading: Number(type[1]) || 1 });
    else if (type === 'P' && above.column === undefined && !above.inList) tag.block = element;
    for (let at = 0, count = pdf.call('_StructElement_CountChildren', element); at < count; at++) {
      const mark = pdf.call('_StructElement_GetChildMarkedContentID', element, at);
      if (mark >= 0 && tag.block) tags.set(mark, tag);
      else visit(pdf.call('_StructElement_GetChildAtIndex', element, at), tag, at, depth + 1);
    }
  };
  const tree = pdf.call('_StructTree_GetForPage', page);
  if (!tree) return tags;
  for (let at = 0; at < pdf.call('_StructTree_CountChildren', tree); at++)
    visit(pdf.call('_StructTree_GetChildAtIndex', tree, at), {}, at, 0);
  pdf.call('_StructTree_Close', tree);
  return tags;
}

/** `cos` and `sin` give the direction of writing, so that a turned page reads as an upright one. */
type Style = Pick<Line, 'size' | 'bold' | 'tag'> & { cos: number; sin: number; y: number };

function styleAt(pdf: Pdfium, text: number, at: number, tag?: Tag): Style {
  const bold = /bold|black|heavy|cmbx/i.test(
    pdf.text((...out) => pdf.call('Text_GetFontInfo', text, at, ...out, 0), 'latin1'),
  );
  pdf.call('Text_GetMatrix', text, at, pdf.out);
  const [a, b, c, d, e, f] = [0, 1, 2, 3, 4, 5].map((index) => pdf.float(index)) as [
    number,
    number,
    number,
    number,
    number,
    number,
  ];
  const scale = Math.hypot(a, b) || 1;
  const size = Math.abs((pdf.call('Text_GetFontSize', text, at) * (a * d - b * c)) / scale) || 1;
  const [cos, sin] = [a / scale, b / scale];
  return { size: Math.round(size * 2) / 2 || 0.5, bold, tag, cos, sin, y: f * cos - e * sin };
}

const isMarker = (text: string): boolean =>
  text.length < 7 && !`${text.trim()} `.replace(BULLET, '').replace(NUMBER, '');

/** In the order in which the page draws them, which is nearly always the order of reading. */
export function linesOf(pdf: Pdfium, page: number, number: number): Line[] {
  const text = pdf.call('Text_LoadPage', page);
  const tags = tagsOf(pdf, page);
  const [codeAt, objectAt, boxAt] = [
    pdf.function('Text_GetUnicode'),
    pdf.function('Text_GetTextObject'),
    pdf.function('Text_GetLooseCharBox'),
  ];
  const lines: Line[] = [];
  let line: Line | undefined;
  let style: Style | undefined;
  let [object, space] = [0, ''];
  for (let at = 0, count = pdf.call('Text_CountChars', text); at < count; at++) {
    const code = codeAt(text, at);
    const character =
      BROKEN_WORD.has(code) || code === 0xad ? '-' : String.fromCodePoint(Math.min(code >>> 0, 0x10ffff));
    if (character <= ' ' || character === '\u00a0') {
      space = ' ';
      continue;
    }
    const drawnBy = objectAt(text, at);
    if (!style || drawnBy !== object)
      style = styleAt(pdf, text, at, tags.get(pdf.call('PageObj_GetMarkedContentID', drawnBy)));
    object = drawnBy;
    const { size, bold, tag, cos, sin, y } = style;
    boxAt(text, at, pdf.out);
    const ends = [pdf.float(0) * cos + pdf.float(3) * sin, pdf.float(2) * cos + pdf.float(1) * sin];
    const [left, right] = [Math.min(...ends), Math.max(...ends)];
    const isNear = (other: Line): boolean =>
      Math.max(left - other.right, other.left - right) < size * (isMarker(other.text) ? 3 : 1.1);
    if (
      line &&
      line.tag?.block === tag?.block &&
      Math.abs(line.y - y) < Math.max(size, line.size) * 0.6 &&
      isNear(line)
    ) {
      // A line is set as its words are, not as the bullet or initial before them, and is bold only if all of it is.
      if (line.text.length < 3) Object.assign(line, { size, bold, y });
      line.text += space + character;
      line.left = Math.min(line.left, left);
      line.right = Math.max(line.right, right);
      line.bold &&= bold;
      line.size = Math.max(line.size, size);
    } else {
      line = { page: number, text: character, left, right, y, size, bold, tag };
      lines.push(line);
    }
    space = '';
  }
  pdf.call('Text_ClosePage', text);
  return lines;
}
