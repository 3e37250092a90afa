import { inBatches } from '../../store/store.ts';
import { listIn } from '../file-fields.ts';
import { changeTies, type IncomingDoc, type Shelf, tiesOf } from './shapes.ts';

const LINK_TYPE = 'links_to';
const PAGE_SIZE = 2_000;

type Outline = { id: number; origin: string; aliases: string[]; links: IncomingDoc['links']; targets: number[] };

/** What it takes to tell where each doc's links lead, and where they led at the last sync. */
export async function outlineOf(shelf: Shelf, after = 0): Promise<{ docs: Outline[]; next?: number }> {
  const rows = await tiesOf(shelf)
    .innerJoin('docs', 'docs.seq', 'doc_seq')
    .select(['seq', 'origin', 'aliases', 'mentions', 'targets'])
    .where('state', 'in', ['synced', 'edited'])
    .where('doc_seq', '>', after)
    .orderBy('doc_seq')
    .limit(PAGE_SIZE)
    .execute();
  const docs = rows.map(({ seq, origin, aliases, mentions, targets }) => ({
    id: seq,
    origin: origin ?? '',
    aliases: listIn(aliases) ?? [],
    links: listIn<Outline['links'][number]>(mentions) ?? [],
    targets: listIn<number>(targets) ?? [],
  }));
  return { docs, next: docs[PAGE_SIZE - 1]?.id };
}

/** Replaces the links that files made, and leaves those that people made. Both ends must be this source's docs. */
export async function relink(shelf: Shelf, changes: Pick<Outline, 'id' | 'targets'>[]): Promise<void> {
  const { store, provenance } = shelf;
  const ties = new Map<number | null, { id: number; targets: string }>();
  for (const seqs of inBatches([...new Set(changes.flatMap(({ id, targets }) => [id, ...targets]))])) {
    for (const tie of await tiesOf(shelf).select(['id', 'doc_seq', 'targets']).where('doc_seq', 'in', seqs).execute())
      ties.set(tie.doc_seq, tie);
  }
  const links = [];
  for (const change of changes) {
    const tie = ties.get(change.id);
    if (!tie) continue;
    const targets = change.targets.filter((target) => target !== change.id && ties.has(target));
    const outgoing = store.delete('doc_links').where('from_seq', '=', change.id).where('type', '=', LINK_TYPE);
    for (const lost of inBatches(listIn<number>(tie.targets) ?? []))
      await outgoing.where('to_seq', 'in', lost).execute();
    await changeTies(shelf)
      .set({ targets: JSON.stringify(targets) })
      .where('id', '=', tie.id)
      .execute();
    for (const to_seq of targets)
      links.push({ from_seq: change.id, to_seq, type: LINK_TYPE, created_by: provenance.created_by });
  }
  for (const batch of inBatches(links))
    await store
      .insert('doc_links', batch)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
}
