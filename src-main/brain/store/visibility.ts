// How a restricted domain is kept from a member. Each statement that names a table is sent with a WITH clause that
// gives the same name to the rows which the member may see. So joins, subqueries and raw SQL all read those rows alone,
// and no query has anything to remember. Both databases fold such a clause into the query, and still use their indexes.
// A WITH clause does not stand in for the table that a statement changes, so `Store` adds the rule to those itself.

import {
  type CompiledQuery,
  type DatabaseConnection,
  DummyDriver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import type { BrainDatabase, Db } from './database.ts';
import type { BrainTables } from './tables.ts';

type Table = keyof BrainTables;
type Backend = BrainDatabase['backend'];

/** Where a row's domain is written, as SQL. `schema` reaches a table itself, past any WITH clause. */
type DomainOf = (row: string, schema: string) => string;

const KEYS = { memories: 'seq', docs: 'seq', spaces: 'id' };

const domainOf =
  (parent: keyof typeof KEYS, column: string): DomainOf =>
  (row, schema) =>
    `(select parent.domain from ${schema}.${parent} as parent where parent.${KEYS[parent]} = ${row}.${column})`;

const OWN_DOMAIN: DomainOf[] = [(row) => `${row}.domain`];
const NO_DOMAIN: DomainOf[] = [];

/** The domains that a row belongs to. It is hidden if any of them is. A table that is missing here is a type error. */
const DOMAINS: Record<Table, DomainOf[]> = {
  spaces: OWN_DOMAIN,
  chunks: [domainOf('spaces', 'space')],
  vectors: [domainOf('spaces', 'space')],
  memories: OWN_DOMAIN,
  links: [domainOf('memories', 'from_seq'), domainOf('memories', 'to_seq')],
  facts: OWN_DOMAIN,
  docs: OWN_DOMAIN,
  doc_revisions: [domainOf('docs', 'doc_seq')],
  doc_links: [domainOf('docs', 'from_seq'), domainOf('docs', 'to_seq')],
  doc_moves: OWN_DOMAIN,
  source_files: OWN_DOMAIN,
  source_docs: OWN_DOMAIN,
  docs_to_recut: [domainOf('docs', 'doc_seq')],
  review_pairs: OWN_DOMAIN,
  memories_to_compare: OWN_DOMAIN,
  rulings: OWN_DOMAIN,
  erasures: OWN_DOMAIN,
  index_progress: NO_DOMAIN,
  index_leases: NO_DOMAIN,
  to_rekey: NO_DOMAIN,
};

const BACKENDS = {
  sqlite: {
    schema: 'main',
    hidden: (): string => 'select value from json_each(?)',
    parameters: (given: readonly unknown[], hidden: string[]): unknown[] => [JSON.stringify(hidden), ...given],
    dialect: {
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (db: Db) => new SqliteIntrospector(db),
    },
  },
  postgresql: {
    schema: 'frame',
    hidden: (given: readonly unknown[]): string => `select unnest($${given.length + 1}::text[]) collate "C"`,
    parameters: (given: readonly unknown[], hidden: string[]): unknown[] => [...given, hidden],
    dialect: {
      createAdapter: () => new PostgresAdapter(),
      createQueryCompiler: () => new PostgresQueryCompiler(),
      createIntrospector: (db: Db) => new PostgresIntrospector(db),
    },
  },
};

const GUARDED = Object.entries(DOMAINS).flatMap(([table, domains]) => (domains.length > 0 ? table : []));
const NAMES_GUARDED = new RegExp(`\\b(?:${GUARDED.join('|')})\\b`, 'gi');
const OWN_WITH = /^\s*with( recursive)?\s/i;

/** A condition on a row of this table. It works only on a connection that `withoutDomains` gave. */
export function isVisible(table: Table, backend: Backend): string {
  const visible = DOMAINS[table].map(
    (domain) => `${domain(table, BACKENDS[backend].schema)} not in (select name from hidden)`,
  );
  return visible.join(' and ') || 'true';
}

function narrowed<Row>(query: CompiledQuery<Row>, backend: Backend, domains: string[]): CompiledQuery<Row> {
  const tables = new Set(query.sql.match(NAMES_GUARDED)?.map((name) => name.toLowerCase() as Table));
  if (tables.size === 0) return query;
  const { schema, hidden, parameters } = BACKENDS[backend];
  const clauses = [
    `hidden (name) as (${hidden(query.parameters)})`,
    ...[...tables].map(
      (table) => `${table} as not materialized (select * from ${schema}.${table} where ${isVisible(table, backend)})`,
    ),
  ];
  const [own = '', recursive = ''] = OWN_WITH.exec(query.sql) ?? [];
  const sql = `with${recursive} ${clauses.join(', ')}${own && ','} ${query.sql.slice(own.length)}`;
  return { ...query, sql, parameters: parameters(query.parameters, domains) };
}

/** The same connection or transaction, on which these domains do not exist. */
export function withoutDomains(db: Db, backend: Backend, domains: string[]): Db {
  const connection: DatabaseConnection = {
    executeQuery: <Row>(query: CompiledQuery) =>
      db.executeQuery(narrowed(query as CompiledQuery<Row>, backend, domains)),
    streamQuery() {
      throw new Error('Read in pages: a stream would hold the connection.');
    },
  };
  const driver = Object.assign(new DummyDriver(), { acquireConnection: async () => connection });
  return new Kysely({ dialect: { ...BACKENDS[backend].dialect, createDriver: () => driver } });
}
