import { parse } from 'csv-parse/sync';

const TYPES = ['bar', 'stacked', 'line', 'pie'] as const;
const SETTING = /^(type|title|unit|note|source) *: *(.*)$/i;
/** `Canada: 45%`, as in a stats fence. */
const PAIR = /^([^|:]+): +([^|:\d]*\d[^|:]*)$/;
const MAX_ROWS = { bar: 40, stacked: 40, line: 500, pie: 12 };
const MAX_SERIES = 8;
const MULTIPLES: Record<string, number> = {
  k: 1e3,
  K: 1e3,
  M: 1e6,
  MM: 1e6,
  B: 1e9,
  G: 1e9,
  bn: 1e9,
  Md: 1e9,
  T: 1e12,
};
const AMOUNT = /^([^\d.]*)(\.?\d(?:[\d.,'\s]*\d)?)(\D*)$/;

/** `written` is what the chart shows. `before` and `after` are its unit, for the axis. */
export type Amount = { value: number; written: string; before: string; after: string };
export type ChartData = {
  type: (typeof TYPES)[number];
  title?: string;
  note?: string;
  categories: string[];
  series: { name: string; amounts: (Amount | undefined)[] }[];
};

/** "1,234" is a thousand in English and one and a bit in French. Any other spelling says which it is. */
function numberOf(digits: string, lang: string): number {
  // "10, 20" is a list.
  if (/[.,]\s/.test(digits)) return Number.NaN;
  const plain = digits.replace(/['\s]/g, '');
  const marks = plain.match(/[.,]/g) ?? [];
  const last = marks.at(-1);
  const decimalMark = (1.5).toLocaleString(lang)[1];
  const groups = marks.length > 1 ? marks[0] === last : /^[1-9]\d{0,2}[.,]\d{3}$/.test(plain) && last !== decimalMark;
  if (groups) return /[.,]\d{3}$/.test(plain) ? Number(plain.replace(/[.,]/g, '')) : Number.NaN;
  return Number(plain.replace(/[.,](?=.*[.,])/g, '').replace(',', '.'));
}

export function amountOf(written: string, lang: string): Amount | undefined {
  if (/^(?:[-–—]?|n\/?a)$/i.test(written)) return undefined;
  const [, before = '', digits = '', after = ''] = AMOUNT.exec(written) ?? [];
  const [multiple = '', name = ''] =
    /^\s?(MM|Md|bn|[kKMBGT])(?!\p{L})/u.exec(after) ?? (/\p{Sc}/u.test(before) && /^m$/.test(after) ? ['m', 'M'] : []);
  const value =
    (digits ? numberOf(digits, lang) : Number.NaN) * (MULTIPLES[name] ?? 1) * (/[-−–(]/.test(before) ? -1 : 1);
  if (!Number.isFinite(value) || /\p{L}/u.test(before.replace(/[A-Z]{1,3}(?=\p{Sc})|[A-Z]{3}/u, '')))
    throw new Error(`"${written}" is not a number`);
  return {
    value,
    written,
    before: before.replace(/[-−–(+~<>]/g, ''),
    after: after.slice(multiple.length).replace(/\)$/, ''),
  };
}

function rowsOf(lines: string[]): string[][] {
  const pairs = lines.map((line) => PAIR.exec(line)?.slice(1));
  if (pairs.every((pair) => pair !== undefined)) return [['', ''], ...pairs];
  const hasPipes = lines.some((row) => row.includes('|'));
  const unknown = lines.find((line) => (hasPipes ? /^[\w -]+:[^|]*$/ : /^[\w -]+:[^,;\t]*$/).test(line));
  if (unknown) throw new Error(`"${unknown}" is not one of the lines type, title, unit, note and source`);
  const delimiter = ['|', '\t', ';'].find((mark) => lines[0]?.includes(mark)) ?? ',';
  const bare = lines.filter((line) => !/^[-|:\s]+$/.test(line)).map((line) => line.replace(/^\||\|$/g, ''));
  const rows: string[][] = parse(bare.join('\n'), {
    delimiter,
    trim: true,
    relax_column_count: true,
    quote: delimiter === '|' ? null : '"',
  });
  return rows.map((row) => row.map((cell) => cell.replace(/^\*\*(.*)\*\*$/, '$1')));
}

export function chartData(source: string, lang: string): ChartData {
  const lines = source
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const settings = new Map(
    lines.flatMap((line) => {
      const [, key, value] = SETTING.exec(line) ?? [];
      return key ? [[key.toLowerCase(), { line, value: value?.replace(/^"([^"]*)"$/, '$1') }]] : [];
    }),
  );
  const named = settings.get('type')?.value?.toLowerCase() ?? 'bar';
  const type = TYPES.find((known) =>
    named
      .replace('column', 'bar')
      .replace(/do(?:ugh)?nut/, 'pie')
      .startsWith(known),
  );
  if (!type) throw new Error(`its type is "${named}", and must be one of ${TYPES.join(', ')}`);
  const [head = [], ...rows] = rowsOf(lines.filter((line) => !SETTING.test(line)));
  if (head.length < 2 || rows.length === 0)
    throw new Error('it needs a table with a header row, a column of labels and a column of numbers');
  const uneven = rows.find((row) => row.length > head.length);
  if (uneven) throw new Error(`the row "${uneven[0]}" has more cells than the header`);
  if (rows.length > MAX_ROWS[type]) throw new Error(`a ${type} chart takes at most ${MAX_ROWS[type]} rows`);
  if (head.length - 1 > (type === 'pie' ? 1 : MAX_SERIES))
    throw new Error(`a ${type} chart has too many columns of numbers: ${head.length - 1}`);
  const series = head
    .slice(1)
    .map((name, column) => ({ name, amounts: rows.map((row) => amountOf(row[column + 1] ?? '', lang)) }));
  if (type === 'pie' && series[0]?.amounts.some((amount) => !amount || amount.value < 0))
    throw new Error('a pie cannot show a negative or missing number');
  const units = new Set(
    series.flatMap(({ amounts }) => amounts.flatMap((amount) => (amount?.value ? amount.after.includes('%') : []))),
  );
  if (units.size > 1) throw new Error('it mixes per cent with other numbers on one axis; make two charts');
  const unit = settings.get('unit')?.value;
  return {
    type,
    title: [settings.get('title')?.value, unit && `(${unit})`].filter(Boolean).join(' '),
    note: [settings.get('note')?.value, settings.get('source')?.line.replace(/^s/, 'S')].filter(Boolean).join(' '),
    categories: rows.map(([label = '']) => label),
    series,
  };
}
