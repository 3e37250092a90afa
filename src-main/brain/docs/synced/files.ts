import type * as z from 'zod';
import { inBatches } from '../../store/store.ts';
import { asColumn, listIn } from '../file-fields.ts';
import {
  changeTies,
  filesOf,
  type Note,
  type readFile,
  type Shelf,
  stampFiles,
  tiesOf,
  WHOLE_SOURCE,
} from './shapes.ts';

const PAGE_SIZE = 10_000;

/** Why a file that has not changed is read again. */
export const AGAIN = ['failed', 'deleted', 'edited'] as const;
type Again = (typeof AGAIN)[number];

export async function notesOf(shelf: Shelf): Promise<{ file: string; notes: Note[] }[]> {
  const rows = await filesOf(shelf).select(['file', 'notes']).where('notes', 'is not', null).orderBy('file').execute();
  return rows.map(({ file, notes }) => ({ file, notes: listIn<Note>(notes) ?? [] }));
}

/** The files of docs that someone has deleted. */
export const deletedIn = (shelf: Shelf): Promise<{ file: string }[]> =>
  tiesOf(shelf).select('file').where('doc_seq', 'is', null).where('state', '<>', 'retired').execute();

const FINDERS: Record<Again, (shelf: Shelf) => Promise<{ file: string }[]>> = {
  failed: async (shelf) => (await notesOf(shelf)).filter(({ notes }) => notes.some(({ list }) => list === 'failed')),
  deleted: deletedIn,
  edited: (shelf) => tiesOf(shelf).select('file').where('state', '=', 'edited').execute(),
};

/** `stamp` is that of the whole source at its last finished sync, and undefined if it was never here. */
export async function stateOf(shelf: Shelf, again: Again[]): Promise<{ stamp?: string; again: string[] }> {
  const whole = await filesOf(shelf).select('stamp').where('file', '=', WHOLE_SOURCE).executeTakeFirst();
  const files = (await Promise.all(again.map((why) => FINDERS[why](shelf)))).flat();
  return { stamp: whole?.stamp, again: [...new Set(files.map(({ file }) => file))] };
}

export async function stampsOf(
  shelf: Shelf,
  after = WHOLE_SOURCE,
): Promise<{ files: { file: string; stamp: string }[]; next?: string }> {
  const files = await filesOf(shelf)
    .select(['file', 'stamp'])
    .where('file', '>', after)
    .orderBy('file')
    .limit(PAGE_SIZE)
    .execute();
  return { files, next: files[PAGE_SIZE - 1]?.file };
}

const LIVE = ['synced', 'edited'] as const;

/** Their docs stay until the sync ends, since a new file may turn out to be one of them renamed. */
export async function markGone(shelf: Shelf, files: string[]): Promise<void> {
  const { store, source } = shelf;
  for (const batch of inBatches(files)) {
    await changeTies(shelf).set({ state: 'gone' }).where('file', 'in', batch).where('state', '<>', 'retired').execute();
    await store.delete('source_files').where('source', '=', source).where('file', 'in', batch).execute();
  }
}

/** A file that has given docs but is not yet read to its end has a blank stamp, so it is read again or found gone. */
export async function markRead(shelf: Shelf, begun: string[], read: z.output<typeof readFile>[]): Promise<void> {
  const rows = new Map([WHOLE_SOURCE, ...begun].map((file) => [file, { file, stamp: '', notes: asColumn() }]));
  for (const { file, stamp, notes } of read) rows.set(file, { file, stamp, notes: asColumn(notes) });
  await stampFiles(shelf, [...rows.values()]);
  const stamps = new Map(read.filter(({ whole }) => whole).map(({ file, stamp }) => [file, stamp]));
  if (stamps.size === 0) return;
  const ties = await tiesOf(shelf)
    .select(['id', 'file', 'stamp', 'state'])
    .where('file', 'in', [...stamps.keys()])
    .execute();
  const unseen = ties.filter(
    ({ file, stamp, state }) => stamp !== stamps.get(file) && LIVE.some((live) => live === state),
  );
  for (const ids of inBatches(unseen.map(({ id }) => id)))
    await changeTies(shelf).set({ state: 'gone' }).where('id', 'in', ids).execute();
}
