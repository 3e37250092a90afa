import type { Selectable } from 'kysely';
import * as z from 'zod';
import { label, type Provenance, verbatim } from '../../fields.ts';
import type { Store } from '../../store/store.ts';
import type { BrainTables } from '../../store/tables.ts';
import { fileFields } from '../file-fields.ts';

/** A name is kept as it is, spaces and all. PostgreSQL indexes a few kilobytes at most. */
const name = z.string().refine((text) => Buffer.byteLength(text) <= 1_200 && !text.includes('\0'), 'is too long');

export const fileName = name.min(1);
export const stamp = z.string().max(100);

export const incomingDoc = z.object({
  file: fileName,
  /** Tells the docs of one file apart. */
  key: name,
  stamp,
  names: z.array(label(400)).min(1).max(500),
  title: label(),
  text: verbatim,
  ...fileFields,
  /** Programs write dates such as the year 1, which must not keep a whole batch out. */
  date: fileFields.date.catch(undefined),
  /** Stands in for a date that the text does not give. */
  modified: fileFields.date.catch(undefined),
  links: z.array(z.union([z.object({ path: z.string() }), z.object({ name: z.string() })])).max(5_000),
});

/** Something that the report says of a file for as long as that stays unchanged. */
export const note = z.object({
  list: z.enum(['skipped', 'failed', 'masked', 'warnings']),
  file: z.string(),
  reason: z.string(),
  message: z.string(),
});

/** A file that has been read to its end. Unless it was read `whole`, none of its earlier docs is taken for gone. */
export const readFile = z.object({ file: fileName, stamp, notes: z.array(note), whole: z.boolean() });

export type IncomingDoc = z.output<typeof incomingDoc>;
export type Note = z.output<typeof note>;
export type Tie = Selectable<BrainTables['source_docs']>;

/** One source's part of a brain. The brain knows it only by a name, and never where its files are. */
export type Shelf = { store: Store; source: string; domain: string; provenance: Provenance };

/** The row of `source_files` whose stamp is that of the whole source, once a sync has finished. */
export const WHOLE_SOURCE = '';

export const tiesOf = ({ store, source }: Shelf) => store.select('source_docs').where('source', '=', source);
export const changeTies = ({ store, source }: Shelf) => store.update('source_docs').where('source', '=', source);
export const filesOf = ({ store, source }: Shelf) => store.select('source_files').where('source', '=', source);

export async function stampFiles(
  { store, domain, source }: Shelf,
  files: { file: string; stamp: string; notes: string | null }[],
): Promise<void> {
  await store
    .insert(
      'source_files',
      files.map((file) => ({ domain, source, ...file })),
    )
    .onConflict((conflict) =>
      conflict
        .columns(['company', 'source', 'file'])
        .doUpdateSet(({ ref }) => ({ stamp: ref('excluded.stamp'), notes: ref('excluded.notes') })),
    )
    .execute();
}
