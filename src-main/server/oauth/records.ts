import type { AdapterPayload } from 'oidc-provider';
import { hashOf } from '../secrets.ts';
import type { ServerDb } from '../tables.ts';

const after = (seconds: number): string => new Date(Date.now() + seconds * 1000).toISOString();

/** The OAuth library's clients, codes and tokens. A token is its record's id, so only a hash of each id is kept. */
export class OAuthRecords {
  constructor(private readonly db: ServerDb) {}

  /** Without `seconds` it is kept for good. */
  async save(kind: string, id: string, { jti: _, ...rest }: AdapterPayload, seconds?: number): Promise<void> {
    const values = {
      // We name the library's account after the connection.
      connection: rest.accountId ?? null,
      payload: JSON.stringify(rest),
      expires_at: seconds === undefined ? null : after(seconds),
    };
    await this.db
      .insertInto('oauth_records')
      .values({ kind, hash: hashOf(id), consumed: 0, ...values })
      .onConflict((conflict) => conflict.columns(['kind', 'hash']).doUpdateSet(values))
      .execute();
  }

  async find(kind: string, id: string): Promise<AdapterPayload | undefined> {
    const found = await this.db
      .selectFrom('oauth_records')
      .selectAll()
      .where((row) => row.and({ kind, hash: hashOf(id) }))
      .executeTakeFirst();
    if (!found || (found.expires_at && found.expires_at <= after(0))) return undefined;
    return { ...JSON.parse(found.payload), jti: id, ...(found.consumed && { consumed: true }) };
  }

  /** True for one caller only, however many replicas ask at once. */
  async consume(kind: string, id: string): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable('oauth_records')
      .set({ consumed: 1 })
      .where((row) => row.and({ kind, hash: hashOf(id), consumed: 0 }))
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n;
  }

  async keep(kind: string, id: string): Promise<void> {
    await this.db
      .updateTable('oauth_records')
      .set({ expires_at: null })
      .where((row) => row.and({ kind, hash: hashOf(id) }))
      .execute();
  }

  async remove(kind: string, id: string): Promise<void> {
    await this.db
      .deleteFrom('oauth_records')
      .where((row) => row.and({ kind, hash: hashOf(id) }))
      .execute();
  }

  async removeExpired(): Promise<void> {
    await this.db.deleteFrom('oauth_records').where('expires_at', '<=', after(0)).execute();
    await this.db
      .deleteFrom('oauth_records')
      .where('connection', 'is not', null)
      .where('connection', 'not in', this.db.selectFrom('connections').select('id'))
      .execute();
  }
}
