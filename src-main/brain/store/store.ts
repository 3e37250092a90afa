import type {
  DeleteQueryBuilder,
  DeleteResult,
  Insertable,
  InsertQueryBuilder,
  InsertResult,
  SelectQueryBuilder,
  UpdateQueryBuilder,
  UpdateResult,
} from 'kysely';
import type { BrainDatabase, Db, Erasure, WriteOptions } from './database.ts';
import type { BrainTables } from './tables.ts';

type Table = keyof BrainTables;

export type NewRow<Name extends Table> = Omit<Insertable<BrainTables[Name]>, 'company'>;

// Both databases limit the values in one statement.
const ROWS_PER_STATEMENT = 500;

export function inBatches<Item>(items: readonly Item[], size = ROWS_PER_STATEMENT): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** One company's rows. Every query starts here, so none can forget the company. */
export class Store {
  constructor(
    readonly database: BrainDatabase,
    readonly company: string,
    readonly db: Db = database.db,
    private readonly afterWrite?: () => void,
    readonly isBulk = false,
  ) {}

  /** For an import or export. Its statements stay off the calling thread, and what it stores is embedded after everything that people store meanwhile. */
  inBulk(): Store {
    return new Store(this.database, this.company, this.database.longDb ?? this.db, this.afterWrite, true);
  }

  // Kysely cannot type a builder for a table that is not yet known, hence the casts.
  select<Name extends Table>(table: Name): SelectQueryBuilder<BrainTables, Name, object> {
    return this.db.selectFrom(table as 'links').where(`${table as 'links'}.company`, '=', this.company) as never;
  }

  update<Name extends Table>(table: Name): UpdateQueryBuilder<BrainTables, Name, Name, UpdateResult> {
    return this.db.updateTable(table as 'links').where('company', '=', this.company) as never;
  }

  delete<Name extends Table>(table: Name): DeleteQueryBuilder<BrainTables, Name, DeleteResult> {
    return this.db.deleteFrom(table as 'links').where('company', '=', this.company) as never;
  }

  insert<Name extends Table>(table: Name, rows: NewRow<Name>[]): InsertQueryBuilder<BrainTables, Name, InsertResult> {
    return this.db.insertInto(table).values(rows.map((row) => ({ company: this.company, ...row })) as never);
  }

  write<Value>(work: (store: Store) => Promise<Value>, options: WriteOptions = { long: this.isBulk }): Promise<Value> {
    return this.database
      .write(this.company, (transaction) => work(this.#within(transaction)), options)
      .finally(this.afterWrite);
  }

  erase<Value>(work: (store: Store) => Promise<Value>): Promise<{ value: Value; erasure: Erasure }> {
    return this.database.erase(this.company, (transaction) => work(this.#within(transaction)));
  }

  #within(transaction: Db): Store {
    return new Store(this.database, this.company, transaction, undefined, this.isBulk);
  }
}
