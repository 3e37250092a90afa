import { execFileSync } from 'node:child_process';
import dns from 'node:dns';
import { appendFileSync, chmodSync, chownSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import type { Db } from '../../src-main/brain/store/database.ts';
import { openPostgresBrain } from '../../src-main/brain/store/postgres.ts';
import { connectPostgres } from '../../src-main/brain/store/postgres-pool.ts';
import { describeWith, findProgram } from '../support/parts.ts';
import { type Postgres, queryPostgres, startPostgres } from '../support/postgres.ts';
import { initdb } from './support.ts';

describeWith('PostgreSQL with pgvector', initdb, 'Connections to PostgreSQL', () => {
  let postgres: Postgres;
  beforeAll(async () => {
    postgres = await startPostgres(initdb!);
  });
  afterAll(() => postgres.remove());

  async function withNumbers() {
    const url = await postgres.createDatabase();
    await queryPostgres(url, 'create table numbers (value int unique, transaction text default pg_current_xact_id())');
    const { write, close } = await openPostgresBrain(url);
    onTestFinished(close);
    const add = (value: number, then: (db: Db) => unknown = () => {}) =>
      write('acme', async (db) => {
        await sql`insert into numbers values (${value})`.execute(db);
        await then(db);
      }).then(
        () => 'saved',
        (error) => error.code ?? error.message,
      );
    return { add, saved: () => queryPostgres(url, 'select * from numbers order by value') };
  }

  test('writes that wait together share a commit, and one that fails undoes only itself', async () => {
    const { add, saved } = await withNumbers();

    const outcomes = await Promise.all([
      add(1),
      add(2),
      add(3, () => Promise.reject(new Error('refused'))),
      add(2),
      add(4),
    ]);

    expect(outcomes).toEqual(['saved', 'saved', 'refused', '23505', 'saved']);
    const [first, second, last] = await saved();
    expect([first.value, second.value, last]).toEqual([1, 2, { value: 4, transaction: second.transaction }]);
  });

  test('no write is acknowledged if the commit that it shares is lost', async () => {
    const { add, saved } = await withNumbers();

    const outcomes = await Promise.all([
      add(1),
      add(2),
      add(3, (db) => sql`select pg_terminate_backend(pg_backend_pid())`.execute(db)),
    ]);

    expect([...outcomes, await add(4)]).toEqual(['saved', 'database.unavailable', 'database.unavailable', 'saved']);
    expect(await saved()).toMatchObject([{ value: 1 }, { value: 4 }]);
  });

  test('a database that falls silent fails the write instead of holding it for ever', async () => {
    const { add } = await withNumbers();
    onTestFinished(() => void vi.useRealTimers());

    const outcome = await add(1, async (db) => {
      vi.useFakeTimers({ toFake: ['setTimeout'] });
      await Promise.all([sql`select pg_sleep(600)`.execute(db), vi.advanceTimersByTimeAsync(121_000)]);
    });

    expect(outcome).toBe('database.unavailable');
  });

  test('a bare % in the password is named as the cause', async () => {
    await expect(connectPostgres(postgres.url.replace('@', ':Sunny50%Day@'))).rejects.toMatchObject({
      message: expect.not.stringContaining('Sunny'),
      fix: expect.stringContaining('%25'),
    });
  });

  describeWith('OpenSSL', findProgram('openssl'), 'TLS', () => {
    test('is used whenever the database offers it, and required with a checked certificate on another machine', async () => {
      // Every name leads to this machine.
      const { lookup } = dns;
      const names = vi.spyOn(dns, 'lookup').mockImplementation((_, ...rest) => lookup('127.0.0.1', ...rest));
      onTestFinished(() => names.mockRestore());
      async function isEncrypted(query: string, host = 'db.test') {
        const db = await connectPostgres(postgres.url.replace('127.0.0.1', host) + query);
        const ownRow = sql<{ ssl: boolean }>`select ssl from pg_stat_ssl where pid = pg_backend_pid()`;
        return (await ownRow.execute(db).finally(() => db.destroy())).rows[0]?.ssl;
      }
      expect(await isEncrypted('', 'localhost')).toBe(false);
      await expect(isEncrypted('')).rejects.toMatchObject({ fix: expect.stringContaining('sslmode=disable') });
      await expect(isEncrypted('?sslmode=verify-full')).rejects.toThrow('does not support SSL');

      const [key, cert] = [join(postgres.folder, 'server.key'), join(postgres.folder, 'server.crt')];
      const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=db.test -days 2';
      execFileSync(findProgram('openssl')!, [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
      const { uid, gid } = statSync(postgres.folder);
      chownSync(key, uid, gid);
      chmodSync(key, 0o600);
      appendFileSync(join(postgres.folder, 'postgresql.conf'), 'ssl = on\n');
      await postgres.crash();
      await postgres.start();

      expect(await isEncrypted('', 'localhost')).toBe(true);
      await expect(isEncrypted('')).rejects.toThrow('self-signed certificate');
      await expect(isEncrypted(`?sslrootcert=${cert}`, 'other.test')).rejects.toThrow('does not match');
      expect(await isEncrypted('?sslmode=no-verify')).toBe(true);
      expect(await isEncrypted('?sslmode=disable')).toBe(false);
      expect(await isEncrypted(`?sslmode=verify-full&sslrootcert=${cert}`)).toBe(true);
      await expect(isEncrypted('?sslmode=verify-full')).rejects.toMatchObject({
        fix: expect.stringContaining('sslrootcert'),
      });
      await expect(isEncrypted('?sslrootcert=missing.crt')).rejects.toThrow(/PostgreSQL.*missing\.crt/);
    });
  });
});
