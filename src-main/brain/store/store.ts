import {
  type DeleteQueryBuilder,
  type DeleteResult,
  type Insertable,
  type InsertQueryBuilder,
  type InsertResult,
  type RawBuilder,
  type SelectQueryBuilder,
  sql,
  type UpdateQueryBuilder,
  type UpdateResult,
} from 'kysely';
import { AppError } from '../../base/errors.ts';
import type { BrainDatabase, Db, Erasure, WriteOptions } from './database.ts';
import type { Member } from './member.ts';
import { accountFor, type Doomed } from './ownership.ts';
import type { BrainTables } from './tables.ts';
import { isVisible, withoutDomains } from './visibility.ts';

type Table = keyof BrainTables;

export type NewRow<Name extends Table> = Omit<Insertable<BrainTables[Name]>, 'company'>;

// Both databases limit the values in one statement.
const ROWS_PER_STATEMENT = 500;

export function inBatches<Item>(items: readonly Item[], size = ROWS_PER_STATEMENT): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

type StoreOptions = {
  member?: Member;
  /** A transaction, or another connection than the database's usual one. */
  connection?: Db;
  afterWrite?: () => void;
  isBulk?: boolean;
};

/** One company's rows, as one member may see them. Every query starts here, so none can forget the company or a restriction. */
export class Store {
  /** For raw SQL, which must name the company itself. The member's hidden domains do not exist on it. */
  readonly db: Db;
  readonly member?: Member;
  readonly isBulk: boolean;

  constructor(
    readonly database: BrainDatabase,
    readonly company: string,
    private readonly options: StoreOptions = {},
  ) {
    const { member, connection = database.db, isBulk = false } = options;
    this.db = member?.hidden.length ? withoutDomains(connection, database.backend, member.hidden) : connection;
    this.member = member;
    this.isBulk = isBulk;
  }

  /** For an import or export. Its statements stay off the calling thread, and what it stores is embedded after everything that people store meanwhile. */
  inBulk(): Store {
    const connection = this.database.longDb ?? this.options.connection;
    return new Store(this.database, this.company, { ...this.options, connection, isBulk: true });
  }

  /** Every domain, for upkeep that serves the whole company. Nothing that it reads may reach a reply. */
  forUpkeep(): Store {
    return new Store(this.database, this.company, { ...this.options, member: undefined });
  }

  // Kysely cannot type a builder for a table that is not yet known, hence the casts.
  select<Name extends Table>(table: Name): SelectQueryBuilder<BrainTables, Name, object> {
    return this.db.selectFrom(table as 'links').where(`${table as 'links'}.company`, '=', this.company) as never;
  }

  update<Name extends Table>(table: Name): UpdateQueryBuilder<BrainTables, Name, Name, UpdateResult> {
    return this.db.updateTable(table as 'links').where(this.#mayChange(table)) as never;
  }

  delete<Name extends Table>(table: Name): DeleteQueryBuilder<BrainTables, Name, DeleteResult> {
    return this.db.deleteFrom(table as 'links').where(this.#mayChange(table)) as never;
  }

  insert<Name extends Table>(table: Name, rows: NewRow<Name>[]): InsertQueryBuilder<BrainTables, Name, InsertResult> {
    const barred = this.member?.hidden.find((hidden) => rows.some((row) => 'domain' in row && row.domain === hidden));
    if (barred) {
      const message = `The name ${barred} is not available as a domain, so nothing was stored.`;
      throw new AppError('domain.unavailable', message, "Ask the user which domain to use, or ask the server's admin.");
    }
    return this.db.insertInto(table).values(rows.map((row) => ({ company: this.company, ...row })) as never);
  }

  write<Value>(work: (store: Store) => Promise<Value>, options: WriteOptions = { long: this.isBulk }): Promise<Value> {
    return this.database
      .write(this.company, (transaction) => work(this.#within(transaction)), options)
      .finally(this.options.afterWrite);
  }

  /**
   * `plan` names what is to go, which must be the member's to erase, and is logged. `work` deletes it, and runs again
   * on any backup. Row numbers mean the same there, where the paths and links that led to them may be missing.
   */
  erase<Plan extends Doomed, Value>(
    plan: (store: Store) => Promise<Plan>,
    work: (store: Store, plan: Plan) => Promise<Value>,
  ): Promise<{ value: Value; erasure: Erasure }> {
    let planned: Plan | undefined;
    let logged: NewRow<'erasures'>[] | undefined;
    return this.database.erase(this.company, async (transaction) => {
      const store = this.#within(transaction);
      planned ??= await plan(store);
      logged ??= await accountFor(store.db, this.member, planned);
      for (const batch of inBatches(logged)) await store.insert('erasures', batch).execute();
      return work(store, planned);
    });
  }

  #mayChange(table: Table): RawBuilder<boolean> {
    const ofCompany = sql<boolean>`company = ${this.company}`;
    if (!this.member?.hidden.length) return ofCompany;
    return sql`${ofCompany} and ${sql.raw(isVisible(table, this.database.backend))}`;
  }

  #within(connection: Db): Store {
    return new Store(this.database, this.company, { ...this.options, connection, afterWrite: undefined });
  }
}
