import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { search } from '../../src-main/brain/search/search.ts';
import { readModelFolder } from '../../src-main/brain/semantic/model-files.ts';
import { test } from '../support/fixtures.ts';
import { importRows, localBrain } from '../support/import.ts';
import { healthWhen, indexed, tinyModel, writeModel } from './support.ts';

const found = async (call, query: string, more = {}) =>
  (await call('brain_recall', { query, ...more })).results.map(({ content }) => content);

const cars = tinyModel(8, [['car', 'vehicle'], ['boat']]);

test('a broken model loses no write, and works once it is mended', async ({ connect, folder }) => {
  const FRAME_EMBEDDINGS = writeModel(join(folder, 'model'), { ...cars, 'onnx/model.onnx': Buffer.from('junk') });
  const { call } = await connect({ FRAME_EMBEDDINGS });
  await call('brain_remember', { content: 'the car door is green' });
  expect(await found(call, 'door')).toEqual(['the car door is green']);
  expect(await healthWhen(call, ({ semantic }) => semantic === 'unavailable')).toMatchObject({
    pending_embeddings: 1,
    semantic_error: { code: 'model.broken' },
  });

  writeModel(FRAME_EMBEDDINGS, cars);
  await indexed(call);
  expect(await found(call, 'vehicle')).toEqual(['the car door is green']);
});

test('vectors of different models never mix, even under one name', async ({ connect, folder }) => {
  const FRAME_EMBEDDINGS = join(folder, 'model');
  const models = [
    { files: cars, vehicle: 'car' },
    { files: tinyModel(12, [['car'], ['boat', 'vehicle']]), vehicle: 'boat' },
    { files: tinyModel(12, [['boat'], ['car', 'vehicle']]), vehicle: 'car' },
  ];
  await importRows((await connect()).host, [{ content: 'car' }, { content: 'boat' }]);
  for (const { files, vehicle } of models) {
    writeModel(FRAME_EMBEDDINGS, files);
    const { call, close } = await connect({ FRAME_EMBEDDINGS });
    expect((await call('brain_health')).pending_embeddings).toBe(2);
    expect(await found(call, 'boat')).toEqual(['boat']);
    await indexed(call);
    expect(await found(call, 'vehicle')).toEqual([vehicle]);
    await close();
  }
});

test("another process's lease is respected until it expires", async ({ connect, folder }) => {
  const FRAME_EMBEDDINGS = writeModel(join(folder, 'model'), cars);
  const other = await connect();
  const { store } = await localBrain(other.host);
  const { key } = await readModelFolder(FRAME_EMBEDDINGS);
  await store.insert('index_leases', [{ model: key, holder: 'other', expires_at: '9999' }]).execute();
  await other.call('brain_remember', { content: 'car' });

  const { call } = await connect({ FRAME_EMBEDDINGS });
  expect(await found(call, 'vehicle')).toEqual([]);
  expect((await call('brain_health')).pending_embeddings).toBe(1);
  await store.update('index_leases').set({ expires_at: '2000' }).execute();
  await indexed(call);
  expect(await found(call, 'vehicle')).toEqual(['car']);
});

test('meaning respects domains, filters and forgetting, whichever process wrote', async ({ connect, folder }) => {
  const { call } = await connect({ FRAME_EMBEDDINGS: writeModel(join(folder, 'model'), cars) });
  const other = await connect();
  await importRows(
    other.host,
    Array.from({ length: 500 }, (_, n) => ({ content: `car ${n}` })),
  );
  const { id } = await other.call('brain_remember', { content: 'car boat', tags: ['rare'] });
  await other.call('brain_remember', { content: 'boat boat car', domain: 'tiny' });
  await indexed(call);
  expect(await found(call, 'vehicle', { tags: ['rare'] })).toEqual(['car boat']);
  expect(await found(call, 'vehicle', { domain: 'tiny' })).toEqual(['boat boat car']);

  await other.call('brain_forget', { id });
  expect(await found(call, 'vehicle', { tags: ['rare'] })).toEqual([]);
  const { store } = await localBrain(other.host);
  expect(await store.select('vectors').select('chunk').execute()).toHaveLength(501);

  await other.call('brain_doc_write', { path: 'fleet', content: `${'car. '.repeat(200)}\n\n`.repeat(60) });
  await indexed(call);
  expect((await call('brain_doc_search', { query: 'vehicle' })).results[0].path).toBe('fleet');
  await other.call('brain_doc_write', { path: 'fleet', content: 'boat boat car' });
  await indexed(call);
  expect((await call('brain_doc_search', { query: 'vehicle' })).results).toMatchObject([{ passage: 'boat boat car' }]);
});

test("a new note goes ahead of an import's backlog, and a search says that there is one", async ({
  connect,
  folder,
}) => {
  const other = await connect();
  await importRows(
    other.host,
    Array.from({ length: 20_000 }, (_, n) => ({ content: `boat ${n}` })),
  );
  const { call } = await connect({ FRAME_EMBEDDINGS: writeModel(join(folder, 'model'), cars) });
  await healthWhen(call, ({ pending_embeddings }) => pending_embeddings < 20_000);
  await call('brain_remember', { content: 'car' });
  const recalled = await vi.waitUntil(
    () => call('brain_recall', { query: 'vehicle' }).then((reply) => reply.results.length > 0 && reply),
    20_000,
  );
  expect(recalled).toMatchObject({ results: [{ content: 'car' }], note: expect.stringContaining('not yet indexed') });
});

test('a text that the model cannot read gets no vector, and holds up nothing', async ({ connect, folder }) => {
  const { call, host } = await connect({ FRAME_EMBEDDINGS: writeModel(join(folder, 'model'), cars) });
  for (const content of ['car', 'склад открыт']) await call('brain_remember', { content });
  await indexed(call);
  expect(await (await localBrain(host)).store.select('vectors').select('chunk').execute()).toHaveLength(1);
  expect(await found(call, 'склад')).toEqual(['склад открыт']);
});

test('a doc that is indexed anew while a search waits for the model is still found', async ({ call, host }) => {
  const write = (weeks: string) =>
    call('brain_doc_write', { path: 'leave', content: `A sabbatical is ${weeks} weeks.` });
  await write('six');
  const { store } = await localBrain(host);
  const semantic = { understand: () => write('eight').then(() => undefined) };
  const { hits } = await search({ store, semantic }, { query: 'sabbatical', domain: '*', kinds: ['doc'], limit: 5 });
  expect(hits).toMatchObject([{ candidate: { text: 'A sabbatical is eight weeks.' } }]);
});
