import { AppError } from '../base/errors.ts';
import { Connections } from './connections.ts';
import type { Principal, Scope } from './scopes.ts';
import { hashOf, newId, newSecret } from './secrets.ts';
import type { ServerDb, ServerTables } from './tables.ts';

export const KEY_PREFIX = 'brain_';

export type KeyRecord = Omit<ServerTables['api_keys'], 'hash'>;

const SHOWN = ['id', 'company', 'name', 'scope', 'created_at', 'revoked_at'] as const;

export const accountOfKey = ({ id, name }: KeyRecord): string => `key:${name || id}`;

export class Keys {
  constructor(private readonly db: ServerDb) {}

  /** The key is returned once. Only its hash is kept. */
  async create(company: string, scope: Scope, name = ''): Promise<{ id: string; key: string }> {
    if (!/^\P{Cc}{0,80}$/u.test(name)) {
      throw new AppError('key.invalid', "A key's name is one line of at most 80 characters.", 'Shorten it.');
    }
    const id = newId();
    const key = `${KEY_PREFIX}${id}${newSecret()}`;
    const created_at = new Date().toISOString();
    await this.db
      .insertInto('api_keys')
      .values({ id, company, hash: hashOf(key), name: name.trim(), scope, created_at, revoked_at: null })
      .execute();
    return { id, key };
  }

  list(company?: string): Promise<KeyRecord[]> {
    const all = this.db.selectFrom('api_keys').select(SHOWN).orderBy('created_at');
    return (company === undefined ? all : all.where('company', '=', company)).execute();
  }

  /** `which` is a key's id, its name, or the key itself. */
  async find(which: string, company?: string): Promise<KeyRecord> {
    const id = which.startsWith(KEY_PREFIX) ? which.slice(KEY_PREFIX.length, KEY_PREFIX.length + 12) : which;
    const [key, another] = (await this.list(company)).filter(
      (record) => record.id === id || (which && record.name === which && !record.revoked_at),
    );
    if (!key || another) {
      const problem = key ? 'Several keys have that name.' : 'No key has that id or name.';
      throw new AppError('key.not-found', problem, 'Nothing was revoked. Use an id from `frame-mcp keys list`.');
    }
    return key;
  }

  async setScope(id: string, scope: Scope): Promise<void> {
    await this.db.updateTable('api_keys').set({ scope }).where('id', '=', id).execute();
  }

  async revoke(which: string, company?: string): Promise<KeyRecord> {
    const key = await this.find(which, company);
    const revoked_at = key.revoked_at ?? new Date().toISOString();
    await this.db.updateTable('api_keys').set({ revoked_at }).where('id', '=', key.id).execute();
    await new Connections(this.db).endHeldBy(key.company, [key.id]);
    return { ...key, revoked_at };
  }

  authenticate(key: string): Promise<Principal> {
    return this.#principal('hash', hashOf(key));
  }

  holderOf(id: string): Promise<Principal> {
    return this.#principal('id', id);
  }

  /** Asks the database every time, so that a revocation holds at once on every replica. */
  async #principal(column: 'id' | 'hash', value: string): Promise<Principal> {
    const found = await this.db.selectFrom('api_keys').select(SHOWN).where(column, '=', value).executeTakeFirst();
    const fix =
      "Ask the server's admin for a new invitation or key. It goes on the app's Team page, or in BRAIN_API_KEY.";
    if (!found) throw new AppError('credential.invalid', 'This server does not know that key.', fix);
    if (found.revoked_at) throw new AppError('credential.revoked', 'That key has been revoked.', fix);
    const { id, company, scope } = found;
    return { id, company, scope, account: accountOfKey(found) };
  }
}
