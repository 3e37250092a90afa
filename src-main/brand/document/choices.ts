export const TEMPLATES = ['one-pager', 'brief', 'addendum', 'memo'] as const;
export const PAPERS = ['letter', 'a4'] as const;
export const FIELDS = ['title', 'date', 'author', 'recipient', 'amends'] as const;

export type Paper = (typeof PAPERS)[number];
export type Field = (typeof FIELDS)[number];

/** The template that a text asks for, by name or by what it says of itself. */
export function templateOf({ template = '', title = '', amends }: Partial<Record<string, string>>): string | undefined {
  return (
    template.toLowerCase() ||
    (amends || /^(?:addendum|avenant|adenda|nachtrag)\b/i.test(title) ? 'addendum' : undefined)
  );
}

/** In CSS pixels, 96 to the inch. */
export const PAGE_SIZES: Record<Paper, { width: number; height: number }> = {
  letter: { width: 816, height: 1056 },
  a4: { width: 793.7, height: 1122.5 },
};
export const MARGIN = { top: 64, right: 72, bottom: 76, left: 72 };
