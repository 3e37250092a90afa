import * as z from 'zod';
import { optionalDate, optionalLabel, tags, withoutNulls } from '../fields.ts';
import type { DocRow } from './find.ts';
import type { PageStart } from './passages.ts';

/** What a doc knows of the file that it came from. */
export const fileFields = {
  origin: optionalLabel(2_000),
  date: optionalDate(),
  tags: tags.optional(),
  aliases: tags.optional(),
  pages: z
    .array(z.object({ page: z.int().min(1), start: z.int().min(0) }))
    .max(100_000)
    .optional(),
};

type FileFields = z.output<z.ZodObject<typeof fileFields>>;

export type FileColumns = Pick<DocRow, keyof FileFields | 'mentions'>;

/** What replies show of them. A `retired` doc's file is gone, and searches leave it out. */
export type DocFields = Omit<FileFields, 'pages'> & { retired?: true };

export const listIn = <Item = string>(column?: string | null): Item[] | undefined =>
  column ? JSON.parse(column) : undefined;

export const asColumn = (list: unknown[] = []): string | null => (list.length > 0 ? JSON.stringify(list) : null);

export const fileColumns = ({ origin, date, tags, aliases, pages }: FileFields): Omit<FileColumns, 'mentions'> => ({
  origin: origin ?? null,
  date: date ?? null,
  tags: asColumn(tags),
  aliases: asColumn(aliases),
  pages: asColumn(pages),
});

export const fieldsOf = ({ origin, date, tags, aliases, retired_at }: Partial<DocRow>): DocFields =>
  withoutNulls({
    origin,
    date,
    tags: listIn(tags),
    aliases: listIn(aliases),
    retired: retired_at ? (true as const) : null,
  });

export const exportedFields = (doc: DocRow): FileFields & { retired_at?: string } => ({
  ...fieldsOf({ ...doc, retired_at: null }),
  pages: listIn<PageStart>(doc.pages),
  retired_at: doc.retired_at ?? undefined,
});
