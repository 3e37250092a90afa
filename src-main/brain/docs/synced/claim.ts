// A folder that several people have, on a shared drive or in copies, is one source in the team's brain. One computer
// syncs it, since two would put an older copy's text over a newer one's, and retire each other's files.

import { AppError } from '../../../base/errors.ts';
import type { Shelf } from './shapes.ts';

type Stamped = { file: string; stamp: string };

/** A stamp begins with the file's size. The time that follows differs between copies. */
const likeness = ({ file, stamp }: Stamped): string => `${Number.parseInt(stamp, 10)} ${file}`;

/** The source whose live docs come from most of these files. */
async function holderOf({ store, domain }: Shelf, sample: Stamped[]): Promise<string | undefined> {
  const wanted = new Set(sample.map(likeness));
  const names = sample.map(({ file }) => file);
  const ties = await store
    .select('source_docs')
    .select(['source', 'file', 'stamp'])
    .distinct()
    .where('domain', '=', domain)
    .where('file', 'in', names)
    .where('state', 'in', ['synced', 'edited'])
    .where('doc_seq', 'is not', null)
    .execute();
  const held = new Map<string, number>();
  for (const tie of ties) if (wanted.has(likeness(tie))) held.set(tie.source, (held.get(tie.source) ?? 0) + 1);
  return [...held].find(([, files]) => files > sample.length / 2)?.[0];
}

/** Call it in a transaction, before a source's first sync. `sample` is some of its files. */
export async function claimFiles(shelf: Shelf, sample: Stamped[], takeOver: boolean): Promise<void> {
  const { store, source } = shelf;
  const holder = await holderOf(shelf, sample);
  if (!holder || holder === source) return;
  if (!takeOver) {
    const [, , account] = JSON.parse(holder) as [id: string, domain: string, account: string | null];
    throw new AppError(
      'import.team-has-it',
      `The team already has these files, from ${account ?? 'an import on the server'}, so they were not added again.`,
      'They can be searched as they are. Only if this computer should sync them instead, pass take_over: true (--take-over).',
    );
  }
  for (const table of ['source_docs', 'source_files'] as const) {
    await store.delete(table).where('source', '=', source).execute();
    await store.update(table).set({ source }).where('source', '=', holder).execute();
  }
}
