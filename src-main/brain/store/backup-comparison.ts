import { existsSync, statSync } from 'node:fs';
import { isDamage } from '../../base/errors.ts';
import { SqliteConnection } from '../../base/sqlite-connection.ts';

export type Counts = { memories: number; docs: number; facts: number };

/** `newest` names the latest of the memories, docs and facts that are counted. */
export type Loss = Counts & { newest: string[] };

/** `holds` is undefined if the backup cannot be read, and `lost` if either file cannot. */
export type Comparison = { holds?: Counts; lost?: Loss };

type Compared = { brainPath: string; backupPath: string; named: number };

type Ends = { memory: number; fact: number; doc: string };

function readFrom<Value>(path: string, read: (connection: SqliteConnection) => Value): Value | undefined {
  if (!existsSync(path) || statSync(path).size === 0) return undefined;
  const connection = new SqliteConnection(path);
  try {
    connection.file.exec('pragma busy_timeout = 1000');
    return read(connection);
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  } finally {
    connection.close();
  }
}

function lossAfter(brain: SqliteConnection, ends: Ends, named: number): Loss {
  const newest: string[] = [];
  const countOf = (rows: string, name: string, end: number | string): number => {
    const names = brain.prepare(`select ${name} as name from ${rows} order by seq desc limit ?`).all(end, named);
    for (const row of names) newest.push(String(row.name));
    return Number(brain.prepare(`select count(*) as count from ${rows}`).get(end)?.count);
  };
  // `not indexed` reads the tables themselves, so that a damaged index cannot hide rows.
  return {
    memories: countOf('memories not indexed where seq > ?', 'content', ends.memory),
    docs: countOf('docs not indexed where updated_at > ?', 'coalesce(title, path)', ends.doc),
    facts: countOf('facts not indexed where seq > ?', "subject || ' ' || predicate || ' ' || object", ends.fact),
    newest: newest.slice(0, named),
  };
}

/** What going back to the backup would keep, and what it would lose, of which at most `named` are named. */
export function compareWithBackup({ brainPath, backupPath, named }: Compared): Comparison {
  const found = readFrom(backupPath, (backup) =>
    backup
      .prepare(`select (select count(*) from memories) as memories, (select count(*) from docs) as docs,
        (select count(*) from facts) as facts, (select coalesce(max(seq), 0) from memories) as memory,
        (select coalesce(max(seq), 0) from facts) as fact, (select coalesce(max(updated_at), '') from docs) as doc`)
      .get(),
  ) as (Counts & Ends) | undefined;
  if (!found) return {};
  const { memories, docs, facts } = found;
  return { holds: { memories, docs, facts }, lost: readFrom(brainPath, (brain) => lossAfter(brain, found, named)) };
}
