// A writer erases only their own work. That covers all that an erasure takes with it, so a doc that a colleague has
// revised, or a note to which one has added facts, is no longer the writer's alone.

import { type Insertable, sql } from 'kysely';
import { AppError } from '../../base/errors.ts';
import type { Db } from './database.ts';
import type { Member } from './member.ts';
import type { BrainTables } from './tables.ts';

const MAX_NAMED = 3;

/** What an erasure deletes, by row number. The facts that a memory states go with it. */
export type Doomed = { memories?: number[]; facts?: number[]; docs?: number[] };

/** `maker` is null for what was imported on the server. */
type Work = { kind: keyof Doomed; domain: string; name: string; maker: string | null };

/** Written into the SQL, since there may be too many for parameters. They are our own row numbers, so that is safe. */
const oneOf = (seqs: number[]) => sql<number>`(${sql.raw([0, ...seqs].join(', '))})`;

async function workIn(db: Db, { memories = [], facts = [], docs = [] }: Doomed): Promise<Work[]> {
  const notes = await db
    .selectFrom('memories')
    .select(['domain', 'id as name', 'created_by as maker'])
    .where('seq', 'in', oneOf(memories))
    .execute();
  const named = await db
    .selectFrom('facts')
    .select(['domain', 'id as name', 'created_by as maker'])
    .where('seq', 'in', oneOf(facts))
    .where(sql<boolean>`coalesce(memory_seq, -1) not in ${oneOf(memories)}`)
    .execute();
  // A fact that is older than its note is a correction's copy, and the original stays.
  const maker = sql<string | null>`case when facts.created_at < memories.created_at
    then memories.created_by else facts.created_by end`;
  const stated = await db
    .selectFrom('facts')
    .innerJoin('memories', 'memories.seq', 'memory_seq')
    .select(['facts.domain', 'facts.id as name', maker.as('maker')])
    .where('memory_seq', 'in', oneOf(memories))
    .execute();
  const revised = await db
    .selectFrom('doc_revisions')
    .innerJoin('docs', 'docs.seq', 'doc_seq')
    .select(['domain', 'path as name', 'created_by as maker'])
    .distinct()
    .where('doc_seq', 'in', oneOf(docs))
    .execute();
  return [
    ...notes.map((row): Work => ({ ...row, kind: 'memories' })),
    ...[...named, ...stated].map((row): Work => ({ ...row, kind: 'facts' })),
    ...revised.map((row): Work => ({ ...row, kind: 'docs' })),
  ];
}

const WORDS = { memories: 'the memory', facts: 'the fact', docs: 'a revision of' };

function notYours(others: Work[]): AppError {
  const named = others
    .slice(0, MAX_NAMED)
    .map(({ kind, name, maker }) => `${WORDS[kind]} ${name} (${maker ? `by ${maker}` : 'imported'})`);
  const more = others.length > named.length ? ` and ${others.length - named.length} more` : '';
  return new AppError(
    'erase.not-yours',
    `Nothing was erased, because it would take others' work with it: ${named.join(', ')}${more}.`,
    'Correct it instead, which keeps its history, or ask an admin to erase it.',
  );
}

/** Refuses an erasure that is not the member's to make. Otherwise it returns the log's rows, one for each domain. */
export async function accountFor(
  db: Db,
  member: Member | undefined,
  doomed: Doomed,
): Promise<Omit<Insertable<BrainTables['erasures']>, 'company'>[]> {
  const { account, erasesAnything } = member ?? { account: 'this computer', erasesAnything: true };
  const all = await workIn(db, doomed);
  const others = erasesAnything ? [] : all.filter(({ maker }) => maker !== account);
  if (others.length > 0) throw notYours(others);
  const entry = { at: new Date().toISOString(), account };
  return [...new Set(all.map(({ domain }) => domain))].map((domain) => {
    const namesOf = (kind: Work['kind']): string[] => [
      ...new Set(all.flatMap((work) => (work.domain === domain && work.kind === kind ? work.name : []))),
    ];
    const [memories, facts] = [namesOf('memories'), namesOf('facts')];
    // A doc's path is text, so docs are only counted.
    const counts = { memories: memories.length, facts: facts.length, docs: namesOf('docs').length };
    return { ...entry, domain, ids: JSON.stringify([...memories, ...facts]), ...counts };
  });
}
