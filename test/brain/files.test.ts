import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openSqliteFile } from '../../src-main/base/sqlite.ts';
import { exportBrain } from '../../src-main/brain/transfer/export.ts';
import { test } from '../support/fixtures.ts';
import { importRows, localBrain } from '../support/import.ts';
import { filesHolding } from '../support/on-disk.ts';

test('forgotten text leaves every tool and every file', async ({ call, host, home, folder }) => {
  const secret = 'zebrafinch-7731';
  const triples = [{ subject: 'vault', predicate: 'code', object: secret }];
  const { id } = await call('brain_remember', {
    content: `The code is ${secret}`,
    tier: 0,
    tags: ['zebrafinch'],
    triples,
  });
  await importRows(
    host,
    Array.from({ length: 2_000 }, (_, n) => ({ content: `Other note ${n} about a vault` })),
  );
  const other = await call('brain_remember', { content: 'The vault is green' });
  await call('brain_link', { from_id: other.id, to_id: id, relation: 'related' });
  await call('brain_recall', { query: secret });
  expect(filesHolding(home, 'zebrafinch')).not.toEqual([]);

  expect(await call('brain_forget', { id })).toEqual({ forgotten: 1, erasure: 'done' });
  const seen = [
    await call('brain_recall', { query: secret }),
    await call('brain_ask', { question: 'What is the vault code?' }),
    await call('brain_traverse', { id: other.id }),
    await call('brain_wake_up'),
    await call('brain_kg_timeline', { entity: 'vault' }),
    await call('brain_stats'),
    readFileSync((await exportBrain(await localBrain(host), join(folder, 'export.jsonl'))).path, 'utf8'),
  ];
  expect(JSON.stringify(seen)).not.toContain('zebrafinch');
  expect(filesHolding(home, 'ebrafinch')).toEqual([]);
});

test('a forgotten word that headed a page of the keyword index leaves the files too', async ({ call, host, home }) => {
  await importRows(
    host,
    Array.from({ length: 5_000 }, (_, n) => ({ content: `Account iban${7_000_000 + n}` })),
  );
  await (await host.group('brain')).backup.renewIfDue();
  const reader = openSqliteFile(join(home, 'brain.db'));
  const pageKeys = reader.prepare('select cast(term as text) as key from chunk_index_idx').all();
  reader.close();
  const words = pageKeys.flatMap(({ key }) => /iban\d{7}/.exec(String(key)) ?? []).slice(0, 3);
  expect(words).toHaveLength(3);
  for (const word of words) {
    const [{ id }] = (await call('brain_recall', { query: word })).results;
    await call('brain_forget', { id });
    expect(filesHolding(home, word)).toEqual([]);
  }
  expect((await call('brain_recall', { query: 'iban7000000' })).results).toHaveLength(1);
  await (await host.group('brain')).backup.verifyBrain();
});

test('reads are answered while writes wait for another program, and the writes keep their order', async ({
  call,
  home,
}) => {
  await call('brain_doc_write', { path: 'plan', content: 'before' });
  const other = openSqliteFile(join(home, 'brain.db'));
  other.exec('begin immediate');
  const writes = [2, 3, 4, 5].map((revision) =>
    call('brain_doc_write', { path: 'plan', content: `text ${revision}`, expected_revision: revision - 1 }),
  );
  expect((await call('brain_doc_read', { path: 'plan' })).content).toBe('before');
  other.exec('rollback');
  other.close();
  expect((await Promise.all(writes)).map(({ revision }) => revision)).toEqual([2, 3, 4, 5]);
});

test.skipIf(process.platform === 'win32')('an export does not replace or wait on a pipe', async ({ host, folder }) => {
  const pipe = join(folder, 'pipe');
  execFileSync('mkfifo', [pipe]);
  await expect(exportBrain(await localBrain(host), pipe)).rejects.toMatchObject({ code: 'file.not-regular' });
});

test('a long doc is moved and erased as thoroughly as a short one, and later erasing still works', async ({
  call,
  home,
}) => {
  const { id } = await call('brain_remember', { content: 'numbatgimlet' });
  const content = Array.from({ length: 8_000 }, (_, n) => `${n.toString(36)}wombatlathe`).join(' ');
  await call('brain_doc_write', { path: 'long', content });
  await call('brain_doc_move', { from: 'long', to: 'moved' });
  expect((await call('brain_doc_search', { query: 'zzwombatlathe' })).results).toMatchObject([{ path: 'moved' }]);
  await call('brain_doc_delete', { path: 'moved' });
  expect(filesHolding(home, 'ombatlath')).toEqual([]);
  expect((await call('brain_recall', { query: 'numbatgimlet' })).results).toMatchObject([{ id }]);
  await call('brain_forget', { id });
  expect(filesHolding(home, 'umbatgiml')).toEqual([]);
});

test('deleting a doc erases its earlier revisions too', async ({ call, home }) => {
  await call('brain_doc_write', { path: 'plans.one', content: 'first quokkalantern' });
  await call('brain_doc_write', { path: 'plans.one', content: 'second' });
  await call('brain_doc_delete', { path: 'plans.one' });
  expect(filesHolding(home, 'uokkalantern')).toEqual([]);
});

test('while another program reads, erasure is reported as pending and finishes later', async ({ call, home }) => {
  const { id } = await call('brain_remember', { content: 'marmosetquill' });
  const reader = openSqliteFile(join(home, 'brain.db'));
  reader.exec('begin; select count(*) from memories');
  expect((await call('brain_forget', { id })).erasure).toBe('pending');
  reader.close();
  await expect.poll(() => filesHolding(home, 'marmosetquill'), { timeout: 10_000 }).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'the data folder is private, even if it was made open',
  async ({ connect, home }) => {
    mkdirSync(home, { mode: 0o755 });
    const { call } = await connect();
    await call('brain_remember', { content: 'private' });
    await call('brain_stats');
    for (const path of [home, ...readdirSync(home).map((name) => join(home, name))])
      expect(statSync(path).mode & 0o077, path).toBe(0);
  },
);

test('a database from a newer version is refused untouched', async ({ connect, home }) => {
  const path = join(home, 'brain.db');
  const newer = openSqliteFile(path);
  newer.exec('create table future (x); pragma user_version = 999');
  newer.close();
  const before = readFileSync(path);
  expect((await (await connect()).fail('brain_remember', { content: 'x' })).code).toBe('database.newer');
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('a running process stops writing once a newer one has migrated', async ({ call, fail, home }) => {
  await call('brain_remember', { content: 'before' });
  const newer = openSqliteFile(join(home, 'brain.db'));
  newer.exec('pragma user_version = 999');
  newer.close();
  expect((await fail('brain_remember', { content: 'after' })).code).toBe('database.newer');
});

test('a damaged database gives a clear error and is left alone', async ({ connect, home }) => {
  const junk = 'This is not a database. '.repeat(400);
  mkdirSync(home);
  writeFileSync(join(home, 'brain.db'), junk);
  expect(await (await connect()).fail('brain_recall', { query: 'x' })).toMatchObject({
    code: 'database.damaged',
    fix: expect.stringContaining('doctor'),
  });
  expect(readFileSync(join(home, 'brain.db'), 'utf8')).toBe(junk);
});

test('deleting docs among others leaves no page key of any revision, and a sound index', async ({ call, home }) => {
  const text = (mark: string) => Array.from({ length: 1_500 }, (_, n) => `${mark}${7_000_000 + n}`).join(' ');
  const marks = [...'abcdefghij'].map((letter) => `zq${letter}x`);
  for (const mark of marks) await call('brain_doc_write', { path: mark, content: text(mark) });
  await call('brain_doc_write', { path: marks[0], content: 'shortened' });
  for (const mark of [marks[0], marks[9], marks[4]]) {
    await call('brain_doc_delete', { path: mark });
    expect(filesHolding(home, mark)).toEqual([]);
  }
  expect((await call('brain_doc_search', { query: `${marks[5]}7000700` })).results).toMatchObject([{ path: marks[5] }]);
  const reader = openSqliteFile(join(home, 'brain.db'));
  expect(reader.prepare('pragma integrity_check').get()).toEqual({ integrity_check: 'ok' });
  reader.close();
});
