import type { Kysely } from 'kysely';
import { AppError, rethrowDamageAs } from '../base/errors.ts';
import { openSqliteWithThread } from '../base/sqlite-kysely.ts';
import { CallLog, type CallTables } from './call-log.ts';

/** A client that has connected. `brain_url` is empty unless the client names a server of its own. */
export type Sighting = { client: string; brain_url: string; at: string };

export type ActivityStore = {
  calls: CallLog;
  saw(sighting: Sighting): Promise<unknown>;
  sightings(): Promise<Sighting[]>;
  close(): Promise<void>;
};

const migrations = [
  `create table calls (
     seq integer primary key, company text not null, at text not null, tool text not null, client text not null,
     ms real not null, outcome text not null, tokens integer not null, memories text not null
   ) strict;
   create index calls_by_time on calls (company, at);
   create table sightings (client text primary key, brain_url text not null, at text not null) strict;`,
];

export const damagedCallLogError = (path: string): AppError =>
  new AppError(
    'activity.damaged',
    'The list of recent calls is damaged. Your memories are not in it.',
    `Open Frame Companion and choose Start a new list on its Home page. Without the app, quit your MCP clients and delete ${path}.`,
  );

/** A file of its own, so that logging a call never looks like a change to the brain. */
export async function openActivityStore(path: string): Promise<ActivityStore> {
  const { db, longDb } = await openSqliteWithThread<CallTables & { sightings: Sighting }>(path, {
    migrations,
    pragmas: 'pragma synchronous = normal',
    rethrow: rethrowDamageAs(damagedCallLogError(path)),
  });
  return {
    calls: new CallLog(db as unknown as Kysely<CallTables>, 'local', longDb as unknown as Kysely<CallTables>),
    saw: (sighting) => db.replaceInto('sightings').values(sighting).execute(),
    // A client that gave no name cannot be told from any other.
    sightings: () =>
      db.selectFrom('sightings').selectAll().where('client', '<>', 'unknown').orderBy('at', 'desc').execute(),
    async close() {
      await longDb.destroy();
      await db.destroy();
    },
  };
}
