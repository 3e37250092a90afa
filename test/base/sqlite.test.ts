import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { expect, onTestFinished } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';
import { isBusy, openSqliteFile } from '../../src-main/base/sqlite.ts';
import { openSqliteWithThread } from '../../src-main/base/sqlite-kysely.ts';
import { replaceDatabase } from '../../src-main/base/sqlite-repair.ts';
import { asUpkeep, whenFree } from '../../src-main/base/sqlite-waiting.ts';
import { test } from '../support/fixtures.ts';

async function open(home: string) {
  const path = join(home, 'some.db');
  const { db, longDb } = await openSqliteWithThread(path, { migrations: ['create table notes (text)'], pragmas: '' });
  onTestFinished(() => db.destroy().then(() => longDb.destroy()));
  const add = (on, text) => on.transaction().execute((each) => sql`insert into notes values (${text})`.execute(each));
  const texts = async () => (await sql`select text from notes`.execute(db)).rows.map(({ text }) => text);
  return { path, db, longDb, add, texts };
}

test('long and short writes keep their order', async ({ home }) => {
  const { db, longDb, add, texts } = await open(home);
  await Promise.all([add(longDb, 'a'), add(longDb, 'b'), add(db, 'c'), add(longDb, 'd')]);
  expect(await texts()).toEqual(['a', 'b', 'c', 'd']);
});

test("reads do not wait for a long write, and its failure is SQLite's own and leaves nothing", async ({ home }) => {
  const { longDb, add, texts } = await open(home);
  const failing = longDb.transaction().execute(async (each) => {
    await sql`pragma max_page_count = 5`.execute(each);
    await sql`insert into notes values ('unfinished')`.execute(each);
    expect(await texts()).toEqual([]);
    await sql`insert into notes values (zeroblob(1000000))`.execute(each);
  });
  await expect(failing).rejects.toMatchObject({ code: 'ERR_SQLITE_ERROR', message: 'database or disk is full' });
  await add(longDb, 'next');
  expect(await texts()).toEqual(['next']);
});

test('the thread lets go of a file that is being replaced, and opens it again', async ({ home }) => {
  const { path, longDb, add, texts } = await open(home);
  await add(longDb, 'before');
  expect(await replaceDatabase(path, () => 'swapped')).toBe('swapped');
  await add(longDb, 'after');
  expect(await texts()).toEqual(['before', 'after']);
});

test('a write that has waited past its limit gives up, unless our own upkeep holds the file', async ({ home }) => {
  const { path, texts } = await open(home);
  const [holder, writer] = [openSqliteFile(path), openSqliteFile(path)];
  const write = () => whenFree(path, () => writer.exec("insert into notes values ('patient')"), Date.now() - 60_000);
  holder.exec('begin immediate');
  await expect(write()).rejects.toSatisfy(isBusy);
  await Promise.all([asUpkeep(path, () => sleep(100).then(() => holder.exec('rollback'))), write()]);
  expect(await texts()).toEqual(['patient']);
  for (const file of [holder, writer]) file.close();
});

test('a process that exits in the middle of a long write does not abort, and keeps none of it', async ({ home }) => {
  const { path, texts } = await open(home);
  const script = `
    import { sql } from 'kysely';
    import { openSqliteWithThread } from './src-main/base/sqlite-kysely.ts';
    const { longDb } = await openSqliteWithThread(process.argv[1], { migrations: [''], pragmas: '' });
    await longDb.transaction().execute(async (each) => {
      setTimeout(() => process.exit(0), 50);
      for (;;) await sql.raw('insert into notes with recursive n (i) as (select 1 union all select i + 1 from n limit 500000) select i from n').execute(each);
    });`;
  execFileSync(process.execPath, ['--import=tsx', '--input-type=module', '-e', script, path], { cwd: packagePath() });
  expect(await texts()).toEqual([]);
});
