// 4/2/2025 is April or February. A column is written one way throughout, so its other rows can settle which.

export const DATE_ORDERS = ['dmy', 'mdy'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)/;

/** What each column's dates have shown. One that has shown both orders settles nothing. */
export type OrdersSeen = Map<string, Set<DateOrder>>;

export function noteOrder(seen: OrdersSeen, field: string, text: string): void {
  const [first = 0, second = 0] = YEAR_LAST.exec(text)?.slice(1).map(Number) ?? [];
  if (first > 12 !== second > 12) seen.set(field, (seen.get(field) ?? new Set()).add(first > 12 ? 'dmy' : 'mdy'));
}

export const isAmbiguous = (text: string): boolean => {
  const [first = 0, second = 0] = YEAR_LAST.exec(text)?.slice(1).map(Number) ?? [];
  return first <= 12 && second <= 12 && first !== second;
};

/** The date with its year first, and any time after it as it was. */
export const inOrder = (text: string, order: DateOrder): string =>
  text.replace(YEAR_LAST, order === 'dmy' ? '$3-$2-$1' : '$3-$1-$2');
