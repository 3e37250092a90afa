import { join } from 'node:path';
import { expect } from 'vitest';
import { exportBrain } from '../../src-main/brain/transfer/export.ts';
import { importPath } from '../../src-main/brain/transfer/import.ts';
import { test } from '../support/brain.ts';
import { localBrain } from '../support/import.ts';

const owner = (object, more = {}) => ({ subject: 'Atlas', predicate: 'owner', object, ...more });
const owners = async (call, as_of?) =>
  (await call('brain_kg_query', { entity: 'Atlas', as_of })).facts.map(({ object }) => object);
const say = async (call, content, more = {}) => (await call('brain_remember', { content, ...more })).id;
const takesOver = (call, name, valid_from?) =>
  say(call, `${name} takes over ${valid_from ?? 'now'}`, { triples: [owner(name, { replaces: true, valid_from })] });
const current = async (call) => (await call('brain_recall', { query: 'owns' })).results.map(({ content }) => content);

async function corrected(call) {
  const old = await say(call, 'Ines owns Atlas', { triples: [owner('Ines')] });
  return { old, correction: await say(call, 'Bo owns Atlas', { supersedes: old, triples: [owner('Bo')] }) };
}

test('a fact is forgotten by its id, whoever stated it', async ({ call }) => {
  const { id } = await call('brain_kg_add', owner('Ines'));
  await say(call, 'She runs it', { triples: [owner('Ines')] });
  expect(await call('brain_forget', { id })).toMatchObject({ forgotten: 1, note: expect.stringContaining('1 memory') });
  expect((await call('brain_kg_timeline', { entity: 'Atlas' })).facts).toEqual([]);
  expect((await call('brain_health')).domains).toMatchObject([{ memory_count: 1, fact_count: 0 }]);
});

test('what a forgotten memory ended holds again, up to its own end', async ({ call }) => {
  await call('brain_kg_add', owner('Ines', { valid_to: '2999' }));
  expect(await call('brain_forget', { id: await takesOver(call, 'Bo') })).toMatchObject({ facts_restored: 1 });
  expect([await owners(call), await owners(call, '3000')]).toEqual([['Ines'], []]);
});

test('it stays ended by a later value, or by another memory that says the same', async ({ call }) => {
  await takesOver(call, 'Ines', '2021');
  const [bo, kim, kimAgain] = [
    await takesOver(call, 'Bo', '2022'),
    await takesOver(call, 'Kim', '2023'),
    await takesOver(call, 'Kim', '2024'),
  ];
  await call('brain_forget', { id: bo });
  expect([await owners(call, '2022'), await owners(call)]).toEqual([['Ines'], ['Kim']]);
  await call('brain_forget', { id: kim });
  expect([await owners(call, '2023'), await owners(call)]).toEqual([['Ines'], ['Kim']]);
  await call('brain_forget', { id: kimAgain });
  expect(await owners(call)).toEqual(['Ines']);
});

test('a fact that was ended by hand stays ended', async ({ call }) => {
  const { id } = await call('brain_kg_add', owner('Ines'));
  await call('brain_kg_invalidate', { id, ended_at: '2022' });
  await call('brain_forget', { id: await takesOver(call, 'Bo', '2022') });
  expect(await owners(call)).toEqual([]);
});

test.for([1, 2, 3, 4])(
  'after forgetting any of them, each year has the last owner that is left (seed %i)',
  async (seed, { call }) => {
    let state = seed * 7_919;
    const pick = (count: number) => {
      state = (state * 48_271) % 2_147_483_647;
      return state % count;
    };
    const years = [2011, 2012, 2013, 2014, 2015, 2016, 2017];
    const told: { id: string; name: string; year: number }[] = [];
    for (const year of years) {
      const name = ['Ines', 'Bo', 'Kim'][pick(3)]!;
      told.push({ id: await takesOver(call, name, String(year)), name, year });
    }
    while (told.length > 2) {
      await call('brain_forget', { ids: told.splice(pick(told.length), 1 + pick(2)).map(({ id }) => id) });
      for (const year of years) {
        const last = told.findLast((entry) => entry.year <= year);
        expect([...new Set(await owners(call, String(year)))], `${year}`).toEqual(last ? [last.name] : []);
      }
    }
  },
);

test('the earlier version of a forgotten correction stays superseded, is named, and can be said again', async ({
  call,
}) => {
  const { old, correction } = await corrected(call);
  expect((await call('brain_forget', { id: correction })).earlier).toEqual([
    { id: old, content: 'Ines owns Atlas', superseded: true },
  ]);
  expect([await current(call), await owners(call)]).toEqual([[], []]);
  expect(await call('brain_remember', { content: 'Ines owns Atlas' })).toMatchObject({ id: old, created: false });
  expect([await current(call), await owners(call)]).toEqual([['Ines owns Atlas'], ['Ines']]);
});

test('earlier versions are restored or erased on request', async ({ call }) => {
  const { old, correction } = await corrected(call);
  await call('brain_forget', { id: correction, earlier: 'restore' });
  expect([await current(call), await owners(call)]).toEqual([['Ines owns Atlas'], ['Ines']]);
  const last = await say(call, 'Lu owns Atlas', { supersedes: await say(call, 'Kim owns Atlas', { supersedes: old }) });
  expect((await call('brain_forget', { id: last, earlier: 'erase' })).forgotten).toBe(3);
  expect((await call('brain_list')).total).toBe(0);
});

test('an export keeps what stays superseded, and what ended a fact', async ({ call, host, connect, folder }) => {
  await call('brain_forget', { id: (await corrected(call)).correction });
  await call('brain_kg_add', owner('Kim'));
  const id = await takesOver(call, 'Lu');
  const { path } = await exportBrain(await localBrain(host), join(folder, 'all.jsonl'));
  const other = await connect({ FRAME_HOME: join(folder, 'other') });
  await importPath(await localBrain(other.host), { path, domain: 'default', client: 'import' });
  await other.call('brain_forget', { id });
  expect([await current(other.call), await owners(other.call)]).toEqual([[], ['Kim']]);
});
