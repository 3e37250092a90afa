import { sql } from 'kysely';
import { systemCode } from '../../base/errors.ts';
import { findDocOrFile, movedDoc, spelledAsStored } from '../docs/find.ts';
import { type DocPath, inSubtree } from '../docs/path.ts';
import type { MemoryInput } from '../fields.ts';
import { hashOf } from '../memories/remember.ts';
import { ALL_DOMAINS } from '../store/chunks.ts';
import type { Store } from '../store/store.ts';

/** Those of the ids that are memories or facts of this computer's brain, or were until they were forgotten. */
export async function idsHeld(store: Store, ids: string[]): Promise<string[]> {
  const memories = await store.select('memories').select('id').where('id', 'in', ids).execute();
  const facts = await store.select('facts').select('id').where('id', 'in', ids).execute();
  const { rows: erased } = await sql<{ id: string }>`select value as id from erasures, json_each(ids)
    where company = ${store.company} and value in (${sql.join(ids)})`.execute(store.db);
  return [...new Set([...memories, ...facts, ...erased].map(({ id }) => id))];
}

/** The id of this brain's note that storing this one would repeat. A list of one or none. */
export async function idsRepeated(store: Store, domain: string, note: MemoryInput): Promise<string[]> {
  const same = store.select('memories').select('id').where('domain', '=', domain).where('hash', '=', hashOf(note));
  return (await same.execute()).map(({ id }) => id);
}

/** Whether a doc of this brain is at the path, or was until it moved. With `orBelow`, a folder of them counts too. */
export async function holdsPath(store: Store, domain: string, written: DocPath, orBelow: boolean): Promise<boolean> {
  const path = await spelledAsStored(store, domain, written);
  const docs = store
    .select('docs')
    .select('path_key')
    .$if(domain !== ALL_DOMAINS, (query) => query.where('domain', '=', domain));
  const found = await (orBelow ? docs.where(inSubtree(path)) : docs.where('path_key', '=', path.key))
    .limit(1)
    .executeTakeFirst();
  return Boolean(found ?? (await movedDoc(store, domain, written)));
}

/** Whether a read by this path or file name is about a doc of this brain, even one that has moved or has a namesake. */
export async function holdsReadable(store: Store, domain: string, written: string): Promise<boolean> {
  try {
    return Boolean(await findDocOrFile(store, domain, written));
  } catch (error) {
    if (!systemCode(error)?.startsWith('doc.')) throw error;
    return ['doc.moved', 'doc.ambiguous'].includes(systemCode(error) ?? '');
  }
}
