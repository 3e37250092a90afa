import { AppError } from '../base/errors.ts';
import type { Principal } from './scopes.ts';
import { newId } from './secrets.ts';
import type { ServerDb, ServerTables } from './tables.ts';

const UNCLAIMED_MS = 600_000;
export const CONNECTION_DAYS = 30;

export type Connection = ServerTables['connections'];

/** Who consented. `googleDomain` is the Workspace that they signed in from; without it they gave a key. */
export type Holder = Principal & { googleDomain?: string };

const now = (): string => new Date().toISOString();

/** Each is one person's consent to one app. Its tokens count only while its row is there. */
export class Connections {
  constructor(private readonly db: ServerDb) {}

  async open(holder: Holder, app: Pick<Connection, 'name' | 'returns_to'>): Promise<string> {
    const { id: holderId, company, account, googleDomain = null } = holder;
    const id = newId();
    const times = { created_at: now(), used_at: null, expires_at: new Date(Date.now() + UNCLAIMED_MS).toISOString() };
    await this.db
      .insertInto('connections')
      .values({ id, company, holder: holderId, account, google_domain: googleDomain, ...app, ...times })
      .execute();
    return id;
  }

  find(id: string): Promise<Connection | undefined> {
    return this.#live().where('id', '=', id).executeTakeFirst();
  }

  /** Use keeps a key's connection alive. A sign-in is not renewed: only Google knows that the person still works here. */
  async renew({ id, google_domain, created_at }: Connection): Promise<void> {
    const from = google_domain ? Date.parse(created_at) : Date.now();
    const expires_at = new Date(from + CONNECTION_DAYS * 86_400_000).toISOString();
    await this.db.updateTable('connections').set({ used_at: now(), expires_at }).where('id', '=', id).execute();
  }

  /** Those that an app has taken up: all of the company's for an admin, and otherwise the caller's own. */
  async visibleTo({ id, company, scope }: Principal): Promise<(Connection & { used_at: string })[]> {
    const all = this.#live()
      .where('company', '=', company)
      .where('used_at', 'is not', null)
      .$narrowType<{ used_at: string }>()
      .orderBy('created_at');
    return (scope === 'admin' ? all : all.where('holder', '=', id)).execute();
  }

  async disconnect(caller: Principal, id: string): Promise<void> {
    if ((await this.visibleTo(caller)).some((connection) => connection.id === id)) return this.end(id);
    throw new AppError('request.not-found', 'That app is not connected.', 'It may have been disconnected already.');
  }

  async end(id: string): Promise<void> {
    await this.db.deleteFrom('connections').where('id', '=', id).execute();
  }

  /** `holders` are keys' ids or members' subjects. */
  async endHeldBy(company: string, holders: string[]): Promise<void> {
    for (const holder of holders) {
      await this.db
        .deleteFrom('connections')
        .where((row) => row.and({ company, holder }))
        .execute();
    }
  }

  async removeExpired(): Promise<void> {
    await this.db.deleteFrom('connections').where('expires_at', '<=', now()).execute();
  }

  #live() {
    return this.db.selectFrom('connections').selectAll().where('expires_at', '>', now());
  }
}
