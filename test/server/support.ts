import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, describe, onTestFinished, vi } from 'vitest';
import { readEnvironment } from '../../src-main/base/environment.ts';
import type { Scope } from '../../src-main/server/scopes.ts';
import { startServer } from '../../src-main/server/server.ts';
import { readServerSettings } from '../../src-main/server/settings.ts';
import { ServerStore } from '../../src-main/server/store.ts';
import { withCalls } from '../support/calls.ts';
import { describeWith, findProgram } from '../support/parts.ts';
import { type Postgres, startPostgres } from '../support/postgres.ts';

/** A system's own PostgreSQL often has no pgvector, and then does not count. */
function hasPgvector(initdb: string) {
  const { stdout } = spawnSync(join(realpathSync(initdb), '..', 'pg_config'), ['--sharedir'], { encoding: 'utf8' });
  return Boolean(stdout) && existsSync(join(stdout.trim(), 'extension', 'vector.control'));
}

export const initdb = [findProgram('initdb')].find((path) => path && hasPgvector(path));

/** Runs a suite on SQLite and on PostgreSQL. `database()` gives the settings for a new, empty one. */
export function onBothDatabases(title: string, suite: (database: () => Promise<Record<string, string>>) => void) {
  describe(`${title}, on SQLite`, () => suite(async () => ({})));
  describeWith('PostgreSQL with pgvector', initdb, `${title}, on PostgreSQL`, () => {
    let postgres: Postgres;
    beforeAll(async () => {
      postgres = await startPostgres(initdb!);
    });
    afterAll(() => postgres.remove());
    suite(async () => ({ DATABASE_URL: await postgres.createDatabase() }));
  });
}

export function travel(ms: number) {
  const now = Date.now() + ms;
  vi.useRealTimers().useFakeTimers({ toFake: ['Date'], now, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

export const bearer = (credential?: string): Record<string, string> =>
  credential ? { authorization: `Bearer ${credential}` } : {};

/** One JSON-RPC request with no handshake. */
export function post(url: string, credential: string | undefined, method: string, params?: object, headers = {}) {
  return fetch(url, {
    method: 'POST',
    headers: {
      ...bearer(credential),
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
}

/** Such as `401 credential.revoked`, or `200`. */
export async function outcomeOf(response: Response | Promise<Response>) {
  const answer = await response;
  const body = await answer.text();
  return answer.ok ? String(answer.status) : `${answer.status} ${JSON.parse(body).error.code}`;
}

export async function connectHttp(url: string, credential: string, capabilities = {}) {
  const client = new Client({ name: 'test-client', version: '1' }, { capabilities });
  const requestInit = { headers: { ...bearer(credential), 'x-frame-client': 'test-client' } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  onTestFinished(() => client.close());
  return withCalls(client);
}

/** A server in this process, with an admin's own connection to its database. */
export async function startTestServer(home: string, variables: Record<string, string> = {}) {
  const all = { FRAME_HOME: home, FRAME_EMBEDDINGS: 'off', ...variables };
  const settings = readServerSettings(readEnvironment(all, home), all);
  const logs: any[] = [];
  const server = await startServer(settings, { host: '127.0.0.1', port: 0 }, (event, details) =>
    logs.push({ event, ...details }),
  );
  const store = await ServerStore.open(settings);
  const { url } = server;
  async function key(company: string, scope: Scope, name?: string) {
    await store.companies.set(company);
    return (await store.keys.create(company, scope, name)).key;
  }
  return {
    url,
    store,
    logs,
    key,
    close: () => server.close().then(() => store.close()),
    whoami: (credential?: string, query = '') => fetch(`${url}/whoami${query}`, { headers: bearer(credential) }),
    connect: async (company: string, scope: Scope, name?: string) =>
      connectHttp(`${url}/mcp/${company}`, await key(company, scope, name)),
  };
}

/** The same, closed when the test ends. */
export async function serve(home: string, variables?: Record<string, string>) {
  const server = await startTestServer(home, variables);
  onTestFinished(server.close);
  return server;
}
