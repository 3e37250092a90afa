import { format, isDateFormat } from 'numfmt';
import { counted } from '../../base/counted.ts';
import { damaged, MB, tooLarge } from '../problems.ts';
import { checkTableSize, heading, sheet } from '../text/write.ts';
import type { Reader, Zip } from '../tree.ts';
import { all, first, readPackage, relationsOf, targetOf, type Xml, xmlOf } from './package.ts';

/** Formats that a file names only by number. Those for dates stand for their kind, since all dates are written as ISO. */
const BUILT_IN: Record<string, string> = {
  ...{ 1: '0', 2: '0.00', 3: '#,##0', 4: '#,##0.00', 9: '0%', 10: '0.00%', 11: '0.00E+00' },
  ...{ 14: 'yyyy', 15: 'yyyy', 16: 'yyyy', 17: 'mmm yyyy', 22: 'yyyy h', 31: 'yyyy', 57: 'yyyy', 58: 'yyyy' },
  ...{ 18: 'h:mm AM/PM', 19: 'h:mm:ss AM/PM', 20: 'h:mm', 21: 'h:mm:ss', 45: 'mm:ss', 46: '[h]:mm:ss' },
  ...{ 37: '#,##0', 38: '#,##0', 39: '#,##0.00', 40: '#,##0.00' },
};
const MAX_TEXT = 50 * MB;
const DAYS_FROM_1900_TO_1904 = 1_462;

type Shown = (value: number) => string;
type Book = { strings: string[]; styles: Shown[]; uncalculated: number; characters: number };

const general: Shown = (value) => String(Number(value.toPrecision(15)));

/** A figure as the sheet shows it: 15%, not 0.15. */
function shownBy(pattern: string | undefined, epoch: number): Shown {
  if (!pattern || /^(?:general|@)$/i.test(pattern)) return general;
  const letters = pattern.replace(/"[^"]*"|\[[^\]]*\]|\\./g, '');
  // A currency names its country, whose separators the other cells would not share.
  const neutral = pattern.replace(/(?<=\[\$[^\]-]*)-[^\]]*/g, '');
  if (!isDateFormat(pattern) || !/[yd]/i.test(letters))
    return (value) => format(neutral, value, { throws: false, nbsp: false });
  const iso = /h/i.test(letters) ? 'yyyy-mm-dd hh:mm' : /d|^yyyy$/i.test(letters) ? 'yyyy-mm-dd' : 'mmm yyyy';
  return (value) => format(iso, value + epoch, { throws: false, nbsp: false });
}

const stringOf = (xml: Xml): string =>
  all(xml, 't')
    .map(({ text }) => text)
    .join('')
    .replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

function valueIn(cell: Xml, book: Book): string {
  const { t: type = 'n', s: style = '0' } = cell.attributes;
  if (type === 'inlineStr') return stringOf(cell);
  const value = first(cell, 'v')?.text;
  if (!value && type !== 'str' && first(cell, 'f')) book.uncalculated++;
  if (!value) return '';
  if (type === 's') return book.strings[Number(value)] ?? '';
  if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE';
  return type === 'n' ? (book.styles[Number(style)] ?? general)(Number(value)) : value;
}

const columnOf = (reference = ''): number =>
  [...(/^[A-Z]{1,3}/.exec(reference)?.[0] ?? '')].reduce(
    (column, letter) => column * 26 + letter.charCodeAt(0) - 64,
    0,
  );

async function rowsOf(zip: Zip, path: string, book: Book): Promise<string[][]> {
  const rows: string[][] = [];
  // Columns are numbered as they are first used, so that one cell far to the right costs nothing.
  const places = new Map<number, number>();
  const take = ({ children }: Xml): void => {
    const row: string[] = [];
    let column = 0;
    for (const cell of children) {
      column = columnOf(cell.attributes.r) || column + 1;
      const value = valueIn(cell, book);
      if (!value) continue;
      // Cells share their strings, so the size of the XML does not bound the text.
      book.characters += value.length;
      if (book.characters > MAX_TEXT) throw tooLarge('Its text', MAX_TEXT);
      if (!places.has(column)) places.set(column, places.size);
      row[places.get(column) as number] = value;
    }
    if (row.length > 0) checkTableSize(rows.push(row), places.size);
  };
  await xmlOf(zip, path, { name: 'row', take });
  const order = [...places].sort(([a], [b]) => a - b);
  return rows.map((row) => order.map(([, place]) => row[place] ?? ''));
}

export const readSheets: Reader = (input) =>
  readPackage(input, async (zip, main) => {
    const [workbook, relations] = [await xmlOf(zip, main), await relationsOf(zip, main)];
    const [stringsAt, stylesAt] = ['sharedStrings', 'styles'].map(
      (name) => relations.find(({ type, path }) => type === name && zip.has(path))?.path,
    );
    if (!first(workbook, 'sheets')) throw damaged('it is no workbook');
    const strings: string[] = [];
    if (stringsAt) await xmlOf(zip, stringsAt, { name: 'si', take: (item) => strings.push(stringOf(item)) });
    const looks = stylesAt ? await xmlOf(zip, stylesAt) : undefined;
    const patterns = new Map(
      all(first(looks, 'numFmts'), 'numFmt').map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
    );
    const epoch = /^(?:1|true)$/.test(first(workbook, 'workbookPr')?.attributes.date1904 ?? '')
      ? DAYS_FROM_1900_TO_1904
      : 0;
    const styles = all(first(looks, 'cellXfs'), 'xf').map(({ attributes: { numFmtId = '' } }) =>
      shownBy(patterns.get(numFmtId) ?? BUILT_IN[numFmtId], epoch),
    );

    const book: Book = { strings, styles, uncalculated: 0, characters: 0 };
    const [sections, warnings]: [string[], string[]] = [[], []];
    for (const listed of all(workbook, 'sheet')) {
      const { name = '', state = '' } = listed.attributes;
      if (/hidden/i.test(state)) warnings.push(`Left out: the hidden sheet "${name}".`);
      else {
        const text = sheet(await rowsOf(zip, targetOf(listed, relations), book));
        if (text) sections.push(heading(2, name), text);
      }
    }
    if (book.uncalculated > 0)
      warnings.push(
        `Left out: ${counted(book.uncalculated, 'formula')} with no saved result. Open the file and save it.`,
      );
    return { text: sections.join('\n\n'), title: undefined, warnings };
  });
