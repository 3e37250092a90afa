// A folder that several people have, on a shared drive or in copies, is one source in the team's brain. One computer
// syncs it, since two would put an older copy's text over a newer one's, and retire each other's files.

import { sql } from 'kysely';
import { AppError } from '../../../base/errors.ts';
import type { Shelf } from './shapes.ts';

type Stamped = { file: string; stamp: string };

/** `sample` is some of a source's files, evenly spread, and `files` is how many it has. */
type Claim = { sample: Stamped[]; files: number; take_over: boolean };

/** A stamp begins with the file's size. The time that follows differs between copies. */
const likeness = ({ file, stamp }: Stamped): string => `${Number.parseInt(stamp, 10)} ${file}`;

/** The source that has most of these files, and is mostly made of them. To take over a larger one would retire the rest of it. */
async function holderOf({ store, domain }: Shelf, { sample, files }: Claim): Promise<string | undefined> {
  const live = store
    .select('source_docs')
    .where('domain', '=', domain)
    .where('state', 'in', ['synced', 'edited'])
    .where('doc_seq', 'is not', null);
  const wanted = new Set(sample.map(likeness));
  const names = sample.map(({ file }) => file);
  const ties = await live.select(['source', 'file', 'stamp']).distinct().where('file', 'in', names).execute();
  const held = new Map<string, number>();
  for (const tie of ties) if (wanted.has(likeness(tie))) held.set(tie.source, (held.get(tie.source) ?? 0) + 1);
  for (const [source, found] of held) {
    const inBoth = (found * files) / sample.length;
    const counting = live.select(sql<number>`count(distinct file)`.as('theirs')).where('source', '=', source);
    if (2 * inBoth > files && 2 * inBoth > (await counting.executeTakeFirstOrThrow()).theirs) return source;
  }
  return undefined;
}

/** Call it in a transaction, before a source's first sync. */
export async function claimFiles(shelf: Shelf, claim: Claim): Promise<void> {
  const { store, source } = shelf;
  const holder = await holderOf(shelf, claim);
  if (!holder || holder === source) return;
  if (!claim.take_over) {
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
