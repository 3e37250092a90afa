import type { List } from 'mdast';
import { startOf } from '../markdown.ts';

const TENS = ['', 'x', 'xx', 'xxx', 'xl', 'l', 'lx', 'lxx', 'lxxx', 'xc'];
const ONES = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];

const roman = (number: number): string =>
  number > 0 && number < 100 ? `${TENS[Math.floor(number / 10)]}${ONES[number % 10]}` : String(number);

/** After (z) come (aa) and (bb). */
const letter = (number: number): string =>
  number > 0 && number < 100
    ? String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26))
    : String(number);

/** Clauses 4, 7 and 12 keep their numbers, which Markdown would make 4, 5 and 6. Repeats such as 1, 1, 1 count up. */
function numbersOf(list: List, source: string): { number: number; ending: string }[] {
  let [written, number] = [Number.NaN, 0];
  return list.children.map((item, index) => {
    if (list.data?.html) return { number: (list.start ?? 1) + index, ending: '.' };
    const [, digits, ending = '.'] = /(\d+)([.)])/.exec(source.slice(startOf(item), startOf(item) + 16)) ?? [];
    number = Number(digits) === written ? number + 1 : Number(digits);
    written = Number(digits);
    return { number, ending };
  });
}

/** The marker of a legal clause, from that of the clause that it is in: 1., 1.1, (a), (i), (A), (1). */
function clauseMarker(number: number, within: string[]): string {
  const last = within.at(-1) ?? '';
  if (/^\d+[.)]?$/.test(last)) return `${Number.parseInt(last, 10)}.${number}`;
  const bracketed = within.filter((marker) => marker.endsWith(')') && !/^\d/.test(marker)).length;
  return `(${[letter(number), roman(number), letter(number).toUpperCase()][bracketed] ?? number})`;
}

/** `within` holds the markers of the clauses around the list, and is empty unless numbering is legal. */
export function markersOf(list: List, source: string, within: string[]): string[] {
  const type = list.data?.marker ?? '';
  return numbersOf(list, source).map(({ number, ending }) => {
    if (!/^[ai]$/i.test(type)) return within.length > 0 ? clauseMarker(number, within) : `${number}${ending}`;
    const marker = `(${/a/i.test(type) ? letter(number) : roman(number)})`;
    return type === type.toUpperCase() ? marker.toUpperCase() : marker;
  });
}
