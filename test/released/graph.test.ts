import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished } from 'vitest';
import { initdb, serve } from '../server/support.ts';
import { test } from '../support/fixtures.ts';
import { describeWith, findProgram } from '../support/parts.ts';
import { startPostgres } from '../support/postgres.ts';
import { graphCalls } from './graph-calls.ts';

const read = (name: string) => gunzipSync(readFileSync(join(import.meta.dirname, 'graph-0.2.0', name)));

/** graph-calls.ts lists what the files hold. */
async function expectApart({ call, fail }) {
  const objects = async (entity) => (await call('brain_kg_query', { entity })).facts.map(({ object }) => object);
  const [motto] = graphCalls.flatMap(([, input]: any) => (input.predicate === 'motto' ? input.object : []));
  expect([await objects('Hưng'), await objects('hùng'), await objects('Atlas'), await objects(motto)]).toEqual([
    ['Sales'],
    ['Legal'],
    [motto, 'Bo'],
    [motto],
  ]);
  const debt = { subject: 'Zoë Müller', predicate: 'owes', object: 'EUR -500' };
  expect((await call('brain_kg_add', debt)).created).toBe(false);
  await call('brain_kg_add', { ...debt, object: 'EUR 500', replaces: true });
  expect(await objects('zoe muller')).toEqual(['EUR 500']);

  await call('brain_forget', { id: (await call('brain_kg_query', { entity: 'Bo' })).facts[0].memory_id });
  expect(await objects('Atlas')).toEqual(['Ines', motto]);

  expect((await call('brain_recall', { query: 'quote', author: 'Hùng' })).results).toMatchObject([{ author: 'Hùng' }]);
  await call('brain_doc_write', { path: 'people.Hùng', content: 'Advises' });
  expect((await call('brain_doc_read', { path: 'people.Hưng' })).content).toBe('Sells');
  expect((await fail('brain_doc_read', { path: 'Café' })).message).toContain('moved to Canteen');
}

test('names that 0.2.0 ran together come apart, and nothing is lost', async ({ home, connect }) => {
  mkdirSync(home);
  writeFileSync(join(home, 'brain.db'), read('brain.db.gz'));
  await expectApart(await connect());
});

describeWith('PostgreSQL with pgvector', initdb, 'the same on PostgreSQL', () => {
  test('from its dump', async ({ home }) => {
    const postgres = await startPostgres(initdb!);
    onTestFinished(() => postgres.remove());
    execFileSync(findProgram('psql')!, ['--set=ON_ERROR_STOP=1', postgres.url], { input: read('postgres.sql.gz') });
    await expectApart(await (await serve(home, { DATABASE_URL: postgres.url })).connect('acme', 'admin'));
  });
});
