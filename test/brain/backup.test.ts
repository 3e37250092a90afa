import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';
import { openSqliteFile } from '../../src-main/base/sqlite.ts';
import { SqliteConnection } from '../../src-main/base/sqlite-connection.ts';
import { openSqlite } from '../../src-main/base/sqlite-kysely.ts';
import { connectStdio, runCommand } from '../support/commands.ts';
import { damageTable, settle } from '../support/damage.ts';
import { test } from '../support/fixtures.ts';
import { importRows } from '../support/import.ts';
import { filesHolding } from '../support/on-disk.ts';

const backupOf = async (host) => (await host.group('brain')).backup;

test('the backup is private, and is renewed only when a day old', async ({ call, host, home }) => {
  const backup = await backupOf(host);
  await call('brain_remember', { content: 'first' });
  await backup.renewIfDue();
  await call('brain_remember', { content: 'latecomer' });
  await backup.renewIfDue();
  expect(filesHolding(home, 'latecomer')).not.toContain('brain.backup.db');
  utimesSync(backup.path, 0, 0);
  await backup.renewIfDue();
  expect(filesHolding(home, 'latecomer')).toContain('brain.backup.db');
  if (process.platform !== 'win32') expect(statSync(backup.path).mode & 0o077).toBe(0);
});

test('closing lets a backup that is under way finish', async ({ call, host }) => {
  await call('brain_remember', { content: 'first' });
  const backup = await backupOf(host);
  await Promise.all([backup.renewIfDue(), backup.close()]);
  expect(backup.madeAt).toBeInstanceOf(Date);
});

test('a process that exits in the middle of a backup finishes it, and does not abort', ({ home }) => {
  const path = join(home, 'brain.db');
  const file = openSqliteFile(path);
  file.exec(`create table filler as
    with recursive n (i) as (select 1 union all select i + 1 from n limit 200000) select randomblob(100) from n`);
  file.close();
  const script = `
    import { statSync } from 'node:fs';
    import { DailyBackup } from './src-main/brain/store/backup.ts';
    const backup = new DailyBackup(process.argv[1], () => {});
    setInterval(() => statSync(backup.path + '.new', { throwIfNoEntry: false })?.size && process.exit(0), 1);
    backup.renewIfDue().then(() => process.exit(0));`;
  execFileSync(process.execPath, ['--import=tsx', '--input-type=module', '-e', script, path], { cwd: packagePath() });
  expect(existsSync(join(home, 'brain.backup.db'))).toBe(true);
});

test('forgetting and deleting erase from the backup, even after a move', async ({ call, host, home }) => {
  const { id } = await call('brain_remember', { content: 'okapithimble' });
  await call('brain_remember', { content: 'bystander' });
  await call('brain_doc_write', { path: 'old', content: 'okapithimble in a doc' });
  const backup = await backupOf(host);
  await backup.renewIfDue();
  const { madeAt } = backup;
  await call('brain_doc_move', { from: 'old', to: 'new' });
  await Promise.all([call('brain_forget', { id }), call('brain_doc_delete', { path: 'new' })]);
  expect(filesHolding(home, 'kapithimbl')).toEqual([]);
  expect(filesHolding(home, 'bystander')).toContain('brain.backup.db');
  expect(Math.abs(backup.madeAt - madeAt)).toBeLessThan(5);
});

test("forgetting a brain's first memories erases them from a backup of many pages", async ({ call, host, home }) => {
  const { id } = await call('brain_remember', { content: 'okapithimble '.repeat(100) });
  await importRows(
    host,
    Array.from({ length: 100 }, (_, n) => ({ content: `Note ${n} ${'filler '.repeat(20)}` })),
  );
  await (await backupOf(host)).renewIfDue();
  await call('brain_forget', { id });
  expect(filesHolding(home, 'kapithimbl')).toEqual([]);
});

test('after most of a brain is forgotten, the next upkeep leaves no trace in the index or in free space', async ({
  call,
  host,
  home,
}) => {
  const rows = Array.from({ length: 2_000 }, (_, n) => {
    const turn = ((n ** 3 + n * 7) % 1_009) % 10;
    const content = `${turn ? 'okapithimble' : 'bystander'} ${n} ${'filler '.repeat((n * n) % 67)}`;
    return { turn, id: crypto.randomUUID(), content };
  });
  await importRows(host, rows);
  const backup = await backupOf(host);
  await backup.renewIfDue();
  const { madeAt } = backup;
  for (let turn = 1; turn < 10; turn++)
    await call('brain_forget', { ids: rows.filter((row) => row.turn === turn).map(({ id }) => id) });

  await backup.renewIfDue();

  expect(filesHolding(home, 'kapithimbl')).toEqual([]);
  expect(filesHolding(home, 'bystander')).toContain('brain.backup.db');
  expect(Math.abs(backup.madeAt - madeAt)).toBeLessThan(5);
  expect(existsSync(join(home, 'brain.db.erased'))).toBe(false);
  expect((await call('brain_recall', { query: 'bystander 0' })).results[0].id).toBe(rows[0]!.id);
  await backup.verifyBrain();
});

test('doctor finds damage and restores the backup, but not under a program that holds on to the file', async ({
  home,
  folder,
  host,
}) => {
  const env = { FRAME_HOME: home, HOME: folder };
  const { call, client } = await connectStdio({ env });
  await call('brain_remember', { content: 'worth keeping' });
  await (await backupOf(host)).renewIfDue();
  await (await backupOf(host)).close();
  const viewer = new SqliteConnection(join(home, 'brain.db'));
  viewer.prepare('select * from memories').all();
  expect((await runCommand(['doctor', '--restore'], { env })).stderr).toContain('in use');
  viewer.close();
  expect((await call('brain_list')).total).toBe(1);
  await client.close();
  rmSync(join(home, 'brain.db-wal'), { force: true });

  writeFileSync(join(home, 'brain.db'), 'damage '.repeat(2_000));
  expect(await runCommand(['doctor'], { env })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('doctor --restore'),
  });
  expect((await runCommand(['doctor', '--restore'], { env })).code).toBe(0);
  expect((await runCommand(['call', 'brain_list'], { env })).stdout).toContain('worth keeping');
  expect(readdirSync(home).filter((name) => /^brain\.replaced-\d+\.db$/.test(name))).toHaveLength(1);
});

test('a restore under a client that holds the file open loses none of that client’s later writes', async ({
  home,
  folder,
  host,
}) => {
  const env = { FRAME_HOME: home, HOME: folder };
  const { call } = await connectStdio({ env });
  await call('brain_remember', { content: 'worth keeping' });
  await (await backupOf(host)).renewIfDue();
  await (await backupOf(host)).close();
  await call('brain_remember', { content: 'after the backup' });

  const restoring = runCommand(['doctor', '--restore'], { env });
  let isOver = false;
  restoring.then(() => (isOver = true));
  const written: string[] = [];
  while (!isOver) written.push((await call('brain_remember', { content: `meanwhile ${written.length}` })).id);
  expect((await restoring).code).toBe(0);
  await call('brain_remember', { content: 'after the restore' });

  const idsIn = (name: string) =>
    JSON.parse(settle(join(home, name), 'select json_group_array(id) as ids from memories').ids);
  const keptAs = readdirSync(home).find((name) => /replaced-\d+\.db$/.test(name));
  expect([...idsIn('brain.db'), ...idsIn(keptAs)]).toEqual(expect.arrayContaining(written));
  const found = (await call('brain_recall', { query: 'backup restore keeping' })).results.map(({ content }) => content);
  expect(found.sort()).toEqual(['after the restore', 'worth keeping']);
});

test('forgetting warns while a copy that a restore set aside still holds the text', async ({ call, host }) => {
  const { id } = await call('brain_remember', { content: 'The door code is 4411' });
  await call('brain_doc_write', { path: 'codes', content: 'The safe code is 9922' });
  const backup = await backupOf(host);
  await backup.renewIfDue();
  const { keptAs } = await backup.restore();
  expect((await call('brain_forget', { id })).warning).toMatch('set aside');
  rmSync(keptAs);
  expect(await call('brain_doc_delete', { path: 'codes' })).toEqual({ deleted: 1, erasure: 'done' });
});

test('a brain that has lost all its bytes is damaged, and starting anew keeps its backup', async ({
  home,
  folder,
  host,
}) => {
  const env = { FRAME_HOME: home, HOME: folder };
  const remember = () => runCommand(['call', 'brain_remember', '{"content": "okapithimble"}'], { env });
  const backup = await backupOf(host);
  await remember();
  await backup.renewIfDue();
  utimesSync(backup.path, 0, 0);
  writeFileSync(backup.brainPath, '');

  expect((await remember()).stdout).toContain('database.damaged');
  await expect(backup.renewIfDue()).rejects.toMatchObject({ code: 'database.damaged' });
  expect(await runCommand(['doctor', '--start-anew'], { env })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('0 memories'),
  });
  expect(filesHolding(home, 'okapithimble')).toEqual([expect.stringMatching(/^brain\.backup\.replaced-/)]);
});

test('a brain whose index has lost a bit never replaces the backup', async ({ home, folder, host }) => {
  const backup = await backupOf(host);
  await runCommand(['call', 'brain_remember', '{"content": "first"}'], { env: { FRAME_HOME: home, HOME: folder } });
  await backup.renewIfDue();
  utimesSync(backup.path, 0, 0);
  const { hash } = settle(backup.brainPath, 'select hash from memories');
  const bytes = readFileSync(backup.brainPath);
  bytes[bytes.lastIndexOf(hash)] ^= 1;
  writeFileSync(backup.brainPath, bytes);

  await expect(backup.renewIfDue()).rejects.toMatchObject({ code: 'database.damaged' });
  expect(backup.madeAt).toEqual(new Date(0));
});

test('damage that a search meets deep in the file is named', async ({ home, folder }) => {
  const env = { FRAME_HOME: home, HOME: folder };
  const path = join(home, 'brain.db');
  await runCommand(['call', 'brain_remember', '{"content": "first"}'], { env });
  settle(path);
  const sound = readFileSync(path);

  for (const table of ['memories', 'chunks', 'chunk_index_data']) {
    writeFileSync(path, sound);
    damageTable(path, table);
    const { stdout, stderr } = await runCommand(['call', 'brain_recall', '{"query": "first"}'], { env });
    expect(stdout + stderr).toContain('database.damaged');
  }
});

test('with no sound backup, a restore changes nothing and says how to start anew', async ({ host }) => {
  const backup = await backupOf(host);
  const fix = expect.stringContaining('Start anew');
  await expect(backup.restore()).rejects.toMatchObject({ code: 'backup.missing', fix });
  for (const path of [backup.brainPath, backup.path]) writeFileSync(path, path.repeat(100));
  await expect(backup.restore()).rejects.toMatchObject({ code: 'backup.damaged', fix });
  expect(readFileSync(backup.brainPath, 'utf8')).toBe(backup.brainPath.repeat(100));
});

test('a migration keeps a copy until it is verified, and a failed one changes nothing', async ({ home }) => {
  const path = join(home, 'some.db');
  const first = "create table notes (text); insert into notes values ('kept')";
  const open = (...migrations: string[]) => openSqlite(path, { migrations, pragmas: '' });
  await (await open(first)).destroy();

  await expect(open(first, 'delete from notes; nonsense')).rejects.toThrow('syntax');
  expect(existsSync(`${path}.before-migration`)).toBe(true);

  const db = await open(first, 'alter table notes add column tier default 2');
  expect((await sql`select * from notes`.execute(db)).rows).toEqual([{ text: 'kept', tier: 2 }]);
  await db.destroy();
  expect(existsSync(`${path}.before-migration`)).toBe(false);
});

test('after a restore, a new passage is not searched by the vector of a lost one', async ({ call, host }) => {
  const group = await host.group('brain');
  const { database } = (await group.local(host.caller(host.origin('test')))).store;
  const query = { company: 'local', model: 'test', vector: new Float32Array(32).fill(1, 0, 1) };
  async function similarityOfNew(content: string, axis: number) {
    await call('brain_remember', { content });
    const { id, space, lane } = await database.db
      .selectFrom('chunks')
      .selectAll()
      .orderBy('id', 'desc')
      .executeTakeFirst();
    const vector = new Float32Array(32).fill(1, axis, axis + 1);
    await database.vectors.add(database.db, 'local', 'test', [{ chunk: id, space, vector }]);
    await database.db
      .replaceInto('index_progress')
      .values({ company: 'local', model: 'test', lane, chunk: id })
      .execute();
    return (await database.vectors.similarities(database.db, query, [id]))[0];
  }
  await call('brain_remember', { content: 'first' });
  await group.backup.renewIfDue();
  const lost = await similarityOfNew('lost', 0);
  await group.backup.restore();
  expect(lost.similarity).toBeCloseTo(1);
  expect(await similarityOfNew('new', 1)).toEqual({ id: lost.id, similarity: 0 });
});
