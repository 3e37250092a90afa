import { type RawBuilder, sql } from 'kysely';
import type { Period } from '../../base/dates.ts';
import { withoutNulls } from '../fields.ts';
import { holdsText } from '../memories/labels.ts';
import { itemsHolding } from '../search/holding.ts';
import type { Space } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';
import type { Kind } from '../store/tables.ts';
import { termsOf } from '../text/terms.ts';

/** Enough of a text to know it by, and to tell that there is more. */
const OPENING = 600;

export type Change = {
  kind: Kind;
  /** `corrected` is a note that supersedes another, and `done` a commitment that was ticked off. */
  change: 'new' | 'corrected' | 'done' | 'updated';
  at: string;
  domain: string;
  id?: string;
  path?: string;
  /** The start of a note, the title of a doc, or a fact. */
  content: string;
  /** The entity that a fact is about. */
  subject?: string;
  author?: string;
  due?: string;
  owner?: string;
};

/** Each change must hold the words of one of `about`, in its text or in the name of whoever made it. */
export type ChangesWanted = Period & { limit: number; about?: string[][] };

type Reader = (store: Store, space: Space, wanted: ChangesWanted, only: RawBuilder<boolean>) => Promise<Change[]>;

const notes: Reader = async (store, { domain }, { start, end, limit }, only) => {
  const corrects = sql<number | null>`(select 1 from links where from_seq = seq and relation = 'supersedes' limit 1)`;
  const latestBy = (time: 'created_at' | 'done_at') =>
    store
      .select('memories')
      .select(['id', 'author', 'due', 'owner', corrects.as('corrects'), sql.ref<string>(time).as('at')])
      .select(sql<string>`substr(content, 1, ${sql.lit(OPENING)})`.as('content'))
      .where('domain', '=', domain)
      .where(sql<boolean>`${sql.ref(time)} between ${start} and ${end} and superseded = 0 and ${only}`)
      .orderBy(time, 'desc')
      .orderBy('seq', 'desc')
      .limit(limit)
      .execute();
  const [done, stored] = [await latestBy('done_at'), await latestBy('created_at')];
  return [...done, ...stored.filter(({ id }) => !done.some((ticked) => ticked.id === id))].map(
    ({ corrects, ...note }, at) => ({
      kind: 'memory',
      change: at < done.length ? 'done' : corrects ? 'corrected' : 'new',
      domain,
      ...withoutNulls(note),
    }),
  );
};

const docs: Reader = async (store, { domain }, { start, end, limit }, only) => {
  const lastInPeriod = sql<number>`(select revision from doc_revisions as earlier
    where earlier.doc_seq = docs.seq and earlier.created_at <= ${end} order by revision desc limit 1)`;
  const rows = await store
    .select('docs')
    .innerJoin('doc_revisions', (join) =>
      join.onRef('doc_seq', '=', 'docs.seq').on('doc_revisions.revision', '=', lastInPeriod),
    )
    .select(['path', 'docs.title', 'doc_revisions.revision', 'created_at'])
    .where('docs.domain', '=', domain)
    .where('docs.retired_at', 'is', null)
    .where(sql<boolean>`updated_at >= ${start} and created_at >= ${start} and ${only}`)
    .orderBy('updated_at', 'desc')
    .limit(limit)
    .execute();
  return rows.map(({ path, title, revision, created_at: at }) => ({
    kind: 'doc',
    change: revision > 1 ? 'updated' : 'new',
    ...{ domain, path, at, content: title ?? path },
  }));
};

/** A fact that a note states is told by that note. */
const facts: Reader = async (store, { domain }, { start, end, limit }, only) => {
  const rows = await store
    .select('facts')
    .select(['id', 'subject', 'predicate', 'object', 'replaces_from', 'created_at'])
    .where('domain', '=', domain)
    .where(sql<boolean>`memory_seq is null and created_at between ${start} and ${end} and ${only}`)
    .orderBy('created_at', 'desc')
    .limit(limit)
    .execute();
  return rows.map(({ id, subject, predicate, object, replaces_from, created_at: at }) => ({
    kind: 'fact',
    change: replaces_from ? 'updated' : 'new',
    ...{ domain, id, subject, at, content: `${subject} ${predicate.replaceAll('_', ' ')} ${object}` },
  }));
};

const READERS: Record<Kind, Reader> = { memory: notes, doc: docs, fact: facts };

async function conditionFor(store: Store, space: Space, about: string[][]): Promise<RawBuilder<boolean>> {
  if (about.length === 0) return sql`1 = 1`;
  const ways: RawBuilder<unknown>[] = [];
  for (const words of about) {
    const items = await itemsHolding(store, space, termsOf(words.join(' ')));
    const byAccount = words.map((word) => holdsText('created_by', word));
    ways.push(sql`seq in (${sql.join([0, ...items].map((item) => sql.lit(item)))})`, sql.join(byAccount, sql` and `));
  }
  return sql`(${sql.join(ways, sql` or `)})`;
}

/** What was stored or changed in a period, latest first. Each space is read from the end of an index, and no further. */
export async function changesIn(store: Store, spaces: Space[], wanted: ChangesWanted): Promise<Change[]> {
  const changes: Change[] = [];
  for (const space of spaces.filter(({ items }) => items > 0)) {
    const only = await conditionFor(store, space, wanted.about ?? []);
    changes.push(...(await READERS[space.kind](store, space, wanted, only)));
  }
  return changes.sort((a, b) => (a.at === b.at ? 0 : a.at < b.at ? 1 : -1)).slice(0, wanted.limit);
}
