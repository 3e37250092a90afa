import { join } from 'node:path';
import { expect } from 'vitest';
import { indexed, tinyModel, writeModel } from '../recall/support.ts';
import { test } from '../support/fixtures.ts';
import { onBothDatabases, serve } from './support.ts';

const model = tinyModel(8, [['car', 'vehicle', 'lorry'], ['boat'], ['lunch']]);

onBothDatabases('searching by meaning on a team', (database) => {
  test('finds shared and private notes, and a restricted one only for those named', async ({ folder, connect }) => {
    const FRAME_EMBEDDINGS = writeModel(join(folder, 'model'), model);
    const server = await serve(join(folder, 'server'), { ...(await database()), FRAME_EMBEDDINGS });
    const chair = await server.connect('acme', 'write', 'chair');
    const key = await server.key('acme', 'write', 'ana');
    const ana = await connect({ BRAIN_URL: server.url, BRAIN_API_KEY: key, FRAME_EMBEDDINGS });
    const [secret, shared, own] = ['We buy the lorry maker.', 'The pool car is green.', 'My car is for sale.'];
    const query = { query: 'vehicle', domain: '*' };
    const found = async ({ call }: any) =>
      (await call('brain_recall', query)).results.map(({ content }: any) => content).sort();
    await server.store.domains.restrict('acme', 'board', ['key:chair']);
    await chair.call('brain_remember', { content: secret, domain: 'board' });
    await chair.call('brain_doc_write', { path: 'minutes', content: secret, domain: 'board' });
    await ana.call('brain_remember', { content: shared });
    await ana.call('brain_remember', { content: own, private: true });
    await indexed(chair.call);

    // Ana asks first, so a copy of the vectors that was filled as she sees them would fail the chair.
    await expect.poll(() => found(ana), { timeout: 20_000 }).toEqual([own, shared]);
    expect(await found(chair)).toEqual([shared, secret]);
    const replies = [
      await ana.call('brain_recall', query),
      await ana.call('brain_recall', { ...query, domain: 'board' }),
      await ana.call('brain_doc_search', query),
      await ana.call('brain_ask', { question: 'Which vehicle?', domain: '*' }),
      await ana.call('brain_remember', { content: 'We buy the vehicle factory.' }),
    ];
    expect(JSON.stringify(replies)).not.toMatch(/lorry|maker|minutes/);
  });
});
