import { join } from 'node:path';
import { DATABASE_DAMAGED, rethrowDamageAs } from '../base/errors.ts';
import { fileLog, type Log } from '../base/log.ts';
import { openSqlite } from '../base/sqlite-kysely.ts';
import { Brain, type BrainOptions } from '../brain/brain.ts';
import { DailyBackup } from '../brain/store/backup.ts';
import type { BrainDatabase } from '../brain/store/database.ts';
import { openSqliteBrain } from '../brain/store/sqlite.ts';
import { Companies } from './companies.ts';
import { Connections } from './connections.ts';
import { Domains } from './domains.ts';
import { erasuresIn, type LoggedErasure } from './erasures.ts';
import { Keys } from './keys.ts';
import { Members } from './members.ts';
import { OAuthRecords } from './oauth/records.ts';
import type { Principal } from './scopes.ts';
import { Sessions } from './sessions.ts';
import type { ServerSettings } from './settings.ts';
import { SharedFiles } from './shared-files.ts';
import { type ServerDb, type ServerTables, serverMigrations } from './tables.ts';

/** `place` says where the data is, in words that hold no password. */
type Databases = { db: ServerDb; brains: BrainDatabase; place: string; close(): Promise<void> };

/** The usual advice for a damaged database would roll back the reader's own local brain. */
export const rethrowForServer = rethrowDamageAs({
  code: DATABASE_DAMAGED,
  message: "One of the server's database files is damaged.",
  fix: 'Its admin must stop it and restore a backup, as docs/server-backup.md describes.',
});

async function onPostgres(url: string): Promise<Databases> {
  const { openPostgresBrain } = await import('../brain/store/postgres.ts');
  const { migratePostgres } = await import('../brain/store/postgres-migrate.ts');
  const brains = await openPostgresBrain(url);
  const db = brains.db as unknown as ServerDb;
  await migratePostgres(db, 'server', serverMigrations('postgres'));
  return { db, brains, place: 'PostgreSQL', close: brains.close };
}

/** Files of the server's own, so that serving never exposes the user's personal brain. */
async function onSqlite(home: string, log: Log): Promise<Databases> {
  const backup = new DailyBackup(join(home, 'server.db'), log);
  const brains = backup.watch(await openSqliteBrain(backup.brainPath));
  const db = await openSqlite<ServerTables>(join(home, 'server-access.db'), {
    migrations: serverMigrations('sqlite'),
    pragmas: 'pragma synchronous = full; pragma foreign_keys = on; pragma secure_delete = on',
    rethrow: rethrowForServer,
  });
  async function close(): Promise<void> {
    await backup.close();
    await db.destroy().finally(brains.close);
  }
  return { db, brains, place: `SQLite in ${home}`, close };
}

/** All that the server keeps. */
export class ServerStore {
  readonly db: ServerDb;
  readonly place: string;
  readonly companies: Companies;
  readonly keys: Keys;
  readonly domains: Domains;
  readonly sessions: Sessions;
  readonly connections: Connections;
  readonly oauth: OAuthRecords;
  readonly files: SharedFiles;

  private constructor(private readonly databases: Databases) {
    this.db = databases.db;
    this.place = databases.place;
    this.companies = new Companies(this.db);
    this.keys = new Keys(this.db);
    this.domains = new Domains(this.db);
    this.sessions = new Sessions(this.db);
    this.connections = new Connections(this.db);
    this.oauth = new OAuthRecords(this.db);
    this.files = new SharedFiles(this.db);
  }

  static async open({ home, databaseUrl }: ServerSettings, log = fileLog(home)): Promise<ServerStore> {
    return new ServerStore(await (databaseUrl ? onPostgres(databaseUrl) : onSqlite(home, log).catch(rethrowForServer)));
  }

  /** Without a model, what is written waits for a running server to embed it. */
  brain(company: string, parts?: Pick<BrainOptions, 'member' | 'model' | 'fetch'>): Brain {
    return new Brain({ database: this.databases.brains, company, ...parts });
  }

  /** For an admin, who is not told of a domain that is hidden from them. */
  async erasures(admin: Principal): Promise<LoggedErasure[]> {
    return erasuresIn(this.brain(admin.company, { member: await this.domains.rightsOf(admin) }).store);
  }

  async members(company?: string): Promise<Members> {
    return new Members(this.db, await this.companies.choose(company));
  }

  close(): Promise<void> {
    return this.databases.close();
  }
}
