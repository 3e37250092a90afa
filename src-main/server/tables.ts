import type { Kysely } from 'kysely';
import type { CallTables } from '../activity/call-log.ts';
import type { Scope } from './scopes.ts';

export type ServerTables = CallTables & {
  companies: { id: string; google_domain: string | null; member_scope: Scope; created_at: string };
  api_keys: {
    id: string;
    company: string;
    hash: string;
    name: string;
    scope: Scope;
    created_at: string;
    revoked_at: string | null;
  };
  /** `subject` is null until the first sign-in. A null `scope` follows the company's. */
  members: { company: string; subject: string | null; email: string; scope: Scope | null; blocked: 0 | 1 };
  /** `accounts` is a JSON list. */
  restricted_domains: { company: string; domain: string; accounts: string };
  sessions: { hash: string; subject: string; used_on: string };
  /** `holder` is a key's id or, with a `google_domain`, a member's subject. `used_at` is when it last got a token. */
  connections: {
    id: string;
    company: string;
    holder: string;
    account: string;
    google_domain: string | null;
    name: string;
    returns_to: string;
    created_at: string;
    used_at: string | null;
    expires_at: string;
  };
  oauth_records: {
    kind: string;
    hash: string;
    connection: string | null;
    payload: string;
    consumed: 0 | 1;
    expires_at: string | null;
  };
  shared_files: {
    id: string;
    company: string;
    hash: string;
    name: string;
    size: number;
    created_by: string;
    expires_at: string;
    bytes: Uint8Array;
  };
};

export type ServerDb = Kysely<ServerTables>;

const COLUMN_TYPES = {
  sqlite: { serial: 'integer primary key', bytes: 'blob' },
  postgres: { serial: 'bigint generated always as identity primary key', bytes: 'bytea' },
};

/** Append only. */
export function serverMigrations(backend: keyof typeof COLUMN_TYPES): string[] {
  const { serial, bytes } = COLUMN_TYPES[backend];
  return [
    `create table companies (
       id text primary key, google_domain text, member_scope text not null, created_at text not null
     );
     create unique index companies_by_folded_id on companies (lower(id));
     create table api_keys (
       id text primary key, company text not null references companies, hash text not null unique, name text not null,
       scope text not null, created_at text not null, revoked_at text
     );
     create table members (
       company text not null references companies, subject text, email text not null, scope text,
       blocked integer not null, unique (company, subject)
     );
     create index members_by_email on members (company, email);
     create table shared_files (
       id text primary key, company text not null references companies, hash text not null, name text not null,
       size integer not null, created_by text not null, expires_at text not null, bytes ${bytes} not null
     );
     create index shared_files_by_expiry on shared_files (company, expires_at);
     create table calls (
       seq ${serial}, company text not null, at text not null, tool text not null, client text not null,
       ms double precision not null, outcome text not null, tokens integer not null, memories text not null
     );
     create index calls_by_time on calls (company, at);`,
    'create table sessions (hash text primary key, subject text not null, used_on text not null)',
    `create table connections (
       id text primary key, company text not null references companies, holder text not null, account text not null,
       google_domain text, name text not null, returns_to text not null, created_at text not null, used_at text,
       expires_at text not null
     );
     create index connections_by_holder on connections (company, holder);
     create table oauth_records (
       kind text not null, hash text not null, connection text, payload text not null, consumed integer not null,
       expires_at text, primary key (kind, hash)
     );`,
    `create table restricted_domains (
       company text not null references companies, domain text not null, accounts text not null,
       primary key (company, domain)
     )`,
  ];
}
