import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { sql } from 'kysely';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import type { BrainDatabase } from '../../src-main/brain/store/database.ts';
import { openPostgresBrain } from '../../src-main/brain/store/postgres.ts';
import { openSqliteBrain } from '../../src-main/brain/store/sqlite.ts';
import { runCommand } from '../support/commands.ts';
import { fillWithEveryKind } from '../support/every-kind.ts';
import { test } from '../support/fixtures.ts';
import { describeWith } from '../support/parts.ts';
import { type Postgres, queryPostgres, startPostgres } from '../support/postgres.ts';
import { connectHttp, initdb, serve } from './support.ts';

const addBareChunks = (db: BrainDatabase['db'], count: number) =>
  sql`with recursive ids (id) as (select 1 union all select id + 1 from ids where id < ${count})
    insert into chunks (company, space, item, position, terms, text) select 'a', 0, id, 0, '', '' from ids`.execute(db);

describeWith('PostgreSQL with pgvector', initdb, 'The brain on PostgreSQL', () => {
  let postgres: Postgres;
  beforeAll(async () => {
    postgres = await startPostgres(initdb!);
  });
  afterAll(() => postgres.remove());

  async function both(home: string) {
    const databases = [
      await openSqliteBrain(join(home, 'a.db')),
      await openPostgresBrain(await postgres.createDatabase()),
    ];
    for (const database of databases) onTestFinished(database.close);
    return databases as [BrainDatabase, BrainDatabase];
  }

  test("it has each of SQLite's tables, with the same columns", async ({ home }) => {
    const [local, shared] = await Promise.all(
      (await both(home)).map(async ({ db }) => {
        const tables = (await db.introspection.getTables()).filter(({ name }) => !name.startsWith('chunk_index'));
        return Object.fromEntries(tables.map(({ name, columns }) => [name, columns.map(({ name }) => name).sort()]));
      }),
    );

    expect(shared).toMatchObject(local!);
  });

  test("its keyword index finds what SQLite's does, through additions and removals", async ({ home }) => {
    const databases = await both(home);
    const terms = fc.subarray(['kiln', 'null', '发布', 'v2·10', 'é'], { minLength: 1 });
    const entry = fc.record({ id: fc.integer({ min: 1, max: 1_600 }), space: fc.nat(2), terms, removed: fc.boolean() });
    const entries = fc.uniqueArray(entry, { selector: ({ id }) => id, minLength: 1, maxLength: 150, size: 'max' });
    const queries = fc.array(fc.record({ spaces: fc.subarray([0, 1, 2], { minLength: 1 }), terms }), { minLength: 1 });
    for (const { db } of databases) await addBareChunks(db, 1_600);

    const property = fc.asyncProperty(
      entries,
      queries,
      fc.integer({ min: 1, max: 30 }),
      async (given, asked, limit) => {
        const all = given.map((each) => ({ ...each, terms: each.terms.join(' ') })).sort((a, b) => a.id - b.id);
        const [local, shared] = await Promise.all(
          databases.map(async ({ db, keywords }) => {
            for (const half of [0, 1])
              await keywords.add(
                db,
                all.filter(({ id }) => id % 2 === half),
              );
            await keywords.remove(
              db,
              all.filter(({ removed }) => removed),
            );
            const found = [
              await keywords.find(db, asked, limit),
              await keywords.find(db, asked, limit, sql`item % 7 = 0`),
            ];
            await keywords.remove(
              db,
              all.filter(({ removed }) => !removed),
            );
            return found;
          }),
        );
        expect(shared).toEqual(local);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 25 });
    expect((await sql`select term from postings`.execute(databases[1].db)).rows).toEqual([]);
  });

  test('the nearest vectors are found by index or exactly, whatever the filter, model or other companies', async () => {
    const { db, vectors, write, close } = await openPostgresBrain(await postgres.createDatabase());
    onTestFinished(close);
    const points = fc.sample(fc.noBias(fc.int8Array({ minLength: 16, maxLength: 16 })), { seed: 7, numRuns: 2_501 });
    const [query, ...stored] = points.map((point) => Float32Array.from(point, (value) => value / Math.hypot(...point)));
    const entries = stored.map((vector, at) => ({ chunk: at + 1, space: at < 2_400 ? 1 : 2, vector }));
    await addBareChunks(db, entries.length);
    await sql`insert into spaces (company, domain, kind, items, chunks, terms) values ('a', 'd', 'memory', 0, 2400, 0)`.execute(
      db,
    );
    const add = (company: string, model: string, some: typeof entries) =>
      write(company, (transaction) => vectors.add(transaction, company, model, some));
    await Promise.all([add('a', 'm1', entries.slice(0, 2_400)), add('b', 'm1', entries.slice(2_400))]);
    await add('a', 'm2', [{ chunk: 1, space: 1, vector: Float32Array.of(1, 0) }]);
    await sql`analyze`.execute(db);
    const cosine = (vector: Float32Array) => vector.reduce((sum, value, at) => sum + value * query![at]!, 0);
    const ranked = entries.toSorted((a, b) => cosine(b.vector) - cosine(a.vector));

    for (const [company, space, every] of [
      ['a', 1, 1],
      ['a', 1, 300],
      ['b', 2, 1],
    ] as const) {
      const only = every > 1 ? sql<boolean>`chunks.item % ${every} = 0` : undefined;
      const found = await vectors.nearest(
        db,
        { company, model: 'm1', vector: query! },
        { spaces: [space], limit: 10, only },
      );
      const best = ranked.filter((entry) => entry.space === space && entry.chunk % every === 0).slice(0, 10);
      expect(found).toEqual(
        best.map(({ chunk, vector }) => ({ id: chunk, similarity: expect.closeTo(cosine(vector), 2) })),
      );
    }
    expect(await vectors.similarities(db, { company: 'b', model: 'm1', vector: query! }, [1, 2_500])).toMatchObject([
      { id: 2_500 },
    ]);
  });

  test('replicas that start together on an empty database all come up, leaving `public` empty', async ({ home }) => {
    const DATABASE_URL = await postgres.createDatabase();

    const replicas = await Promise.all([1, 2, 3, 4].map(() => serve(home, { DATABASE_URL })));

    for (const { url } of replicas) expect((await fetch(`${url}/health`)).status).toBe(200);
    expect(await queryPostgres(DATABASE_URL, "select from pg_tables where schemaname = 'public'")).toEqual([]);
  });

  test('of two replicas that edit the same revision, one wins and the other is told', async ({ home }) => {
    const DATABASE_URL = await postgres.createDatabase();
    const members = await Promise.all(
      [1, 2].map(async () => (await serve(home, { DATABASE_URL })).connect('a', 'write')),
    );

    for (let expected_revision = 0; expected_revision < 10; expected_revision++) {
      const edits = members.map(({ call }, at) =>
        call('brain_doc_write', { path: 'plan', content: `${expected_revision} ${at}`, expected_revision }).then(
          () => 'won',
          ({ code, message }) => /conflict/.exec(code)?.[0] ?? message,
        ),
      );
      expect((await Promise.all(edits)).sort()).toEqual(['conflict', 'won']);
    }
  });

  test('a local brain moves in by export and import, and the documented backup restores it with its keys', async ({
    home,
    folder,
    call,
  }) => {
    await fillWithEveryKind(call);
    const [DATABASE_URL, restored] = [await postgres.createDatabase(), await postgres.createDatabase()];
    const key = await (await serve(home, { DATABASE_URL })).key('acme', 'read');
    const run = (line: string, url = DATABASE_URL) =>
      runCommand(line.split(' '), { env: { FRAME_HOME: home, DATABASE_URL: url }, cwd: folder });
    const tool = (name: string, ...args: string[]) =>
      promisify(execFile)(join(initdb!, '..', name), args, { cwd: folder });

    await run('export local.jsonl');
    expect((await run('import local.jsonl --company amce')).stderr).toContain('no company "amce"');
    expect((await run('import local.jsonl --company acme')).code).toBe(0);
    await tool('pg_dump', '--schema=frame', '--extension=vector', '--format=custom', '--file=brain.dump', DATABASE_URL);
    const asOwner = restored.replace('brain@', 'restorer@');
    const restore = () =>
      tool('pg_restore', '--single-transaction', '--no-owner', '--no-comments', `--dbname=${asOwner}`, 'brain.dump');
    await queryPostgres(
      restored,
      `create user restorer; grant create on database ${restored.split('/').at(-1)} to restorer`,
    );
    await expect(restore()).rejects.toThrow('create extension');
    await queryPostgres(restored, 'create extension vector');
    await restore();
    await run('export shared.jsonl --company acme', restored);

    expect(readFileSync(join(folder, 'shared.jsonl'), 'utf8')).toBe(readFileSync(join(folder, 'local.jsonl'), 'utf8'));
    const member = await connectHttp(`${(await serve(home, { DATABASE_URL: restored })).url}/mcp`, key);
    const question = { query: 'stand-up spare key', domain: '*' };
    expect(await member.call('brain_recall', question)).toEqual(await call('brain_recall', question));
  });

  test('a user who may not add pgvector is told what to ask for, and needs nothing more', async ({ home }) => {
    const asAdmin = await postgres.createDatabase();
    await queryPostgres(asAdmin, `create user plain; grant create on database ${asAdmin.split('/').at(-1)} to plain`);
    const DATABASE_URL = asAdmin.replace('brain@', 'plain@');

    await expect(serve(home, { DATABASE_URL })).rejects.toMatchObject({
      fix: expect.stringContaining('create extension vector'),
    });
    await queryPostgres(asAdmin, 'create extension vector');
    const { call } = await (await serve(home, { DATABASE_URL })).connect('acme', 'write');
    expect((await call('brain_remember', { content: 'It works' })).created).toBe(true);
  });

  test('a database from a newer version, or a wrong user, is refused with the cause and no password', async ({
    home,
  }) => {
    const DATABASE_URL = await postgres.createDatabase();
    const running = await (await serve(home, { DATABASE_URL })).connect('acme', 'write');
    await queryPostgres(DATABASE_URL, 'update frame.versions set version = version + 1');

    expect((await running.fail('brain_remember', { content: 'Too late' })).code).toBe('database.newer');
    await expect(serve(home, { DATABASE_URL })).rejects.toMatchObject({ code: 'database.newer' });
    const refused = await serve(home, { DATABASE_URL: DATABASE_URL.replace('brain@', 'other:hunter2@') }).catch(
      (e) => e,
    );
    expect(refused.message).toContain('role "other" does not exist');
    expect(JSON.stringify(refused)).not.toContain('hunter2');
  });
});
