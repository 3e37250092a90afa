import type { Counts, FileNote, Note, ShelfState } from './shelf.ts';

export const NOTE_LISTS = ['failed', 'skipped', 'masked', 'warnings'] as const;

/** The counts are of docs, and of this sync alone. `docs`, `retired_docs` and the lists say how the source now stands. */
export type SyncReport = Counts & {
  retired: number;
  docs: number;
  retired_docs: string[];
} & Record<Note['list'], FileNote[]>;

export function reportOf(counts: Counts & { retired: number }, state: ShelfState, ofListing: Note[]): SyncReport {
  const notes = [...ofListing, ...state.notes];
  const listed = (name: Note['list']): FileNote[] => notes.flatMap(({ list, ...note }) => (list === name ? note : []));
  return {
    ...counts,
    docs: state.docs,
    skipped: listed('skipped'),
    failed: listed('failed'),
    masked: listed('masked'),
    warnings: listed('warnings'),
    retired_docs: state.retired,
  };
}

export type ShortReport = SyncReport & { omitted?: Partial<Record<Note['list'] | 'retired_docs', number>> };

/** With each list cut by `shorten`, and the rest counted. */
export function shortened(report: SyncReport, shorten: <Item>(items: Item[]) => Item[]): ShortReport {
  const short: ShortReport = { ...report };
  for (const name of [...NOTE_LISTS, 'retired_docs'] as const) {
    const kept = shorten<unknown>(report[name]);
    if (kept.length < report[name].length)
      Object.assign(short, { [name]: kept, omitted: { ...short.omitted, [name]: report[name].length - kept.length } });
  }
  return short;
}
