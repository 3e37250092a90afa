import { hash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { createFetch } from '../../src-main/base/network.ts';
import { downloadModel } from '../../src-main/brain/semantic/download.ts';
import { test } from '../support/fixtures.ts';
import { healthWhen, indexed, serve, tinyModel } from './support.ts';

const WEIGHTS = 'onnx/model.onnx';
const files = tinyModel(512, [['car', 'vehicle']]);
const weights = files[WEIGHTS];

/** A hub with one model. Like the real one, it names a file's hash and then redirects. */
async function startHub(sendWeights = (response, bytes: Buffer) => response.end(bytes)) {
  const ranges: (string | undefined)[] = [];
  let requests = 0;
  const endpoint = await serve(({ url = '', headers }, response) => {
    requests++;
    const [, place, name] = /^\/(acme\/tiny\/resolve\/main|store)\/(.*)/.exec(url) ?? [];
    const bytes = files[name];
    if (!bytes) return response.writeHead(place ? 404 : 401).end();
    if (place !== 'store') {
      return response
        .writeHead(302, { location: `/store/${name}`, 'x-linked-etag': `"${hash('sha256', bytes)}"` })
        .end();
    }
    if (name !== WEIGHTS) return response.end(bytes);
    ranges.push(headers.range);
    const rest = bytes.subarray(Number(/\d+/.exec(headers.range ?? '0')?.[0]));
    sendWeights(response.writeHead(headers.range ? 206 : 200, { 'content-length': rest.length }), rest);
  });
  const download = (modelDir: string, name = 'acme/tiny') =>
    downloadModel({ name, modelDir, endpoint, fetch: createFetch({}) });
  return {
    ranges,
    download,
    requests: () => requests,
    settings: { FRAME_EMBEDDINGS: 'acme/tiny', HF_ENDPOINT: endpoint },
  };
}

test('the model is fetched on first need, with progress, and keywords work meanwhile', async ({ connect }) => {
  let finish = () => {};
  const hub = await startHub((response, bytes) => {
    response.write(bytes.subarray(0, 100));
    finish = () => response.end(bytes.subarray(100));
  });
  const { call, client } = await connect(hub.settings);
  await client.listTools();
  await call('brain_recall', { query: 'car' });
  expect(await call('brain_health')).toMatchObject({ semantic: 'loading', pending_embeddings: 0 });
  expect(hub.requests()).toBe(0);

  await call('brain_remember', { content: 'car' });
  const health = await healthWhen(call, ({ semantic_detail }) => /of [\d.]+ MB/.test(semantic_detail));
  expect(health).toMatchObject({ semantic: 'loading', pending_embeddings: 1 });
  expect(await call('brain_recall', { query: 'car' })).toMatchObject({
    results: [{ content: 'car' }],
    note: expect.stringContaining('keywords only'),
  });

  finish();
  await indexed(call);
  expect((await call('brain_recall', { query: 'vehicle' })).results).toMatchObject([{ content: 'car' }]);
});

test('a hub that never answers holds up neither recall nor closing', async ({ connect }) => {
  let asked = false;
  const HF_ENDPOINT = await serve(() => {
    asked = true;
  });
  const { call, close } = await connect({ FRAME_EMBEDDINGS: 'acme/tiny', HF_ENDPOINT });
  await call('brain_remember', { content: 'vault door is green' });
  await vi.waitUntil(() => asked, 30_000);
  expect((await call('brain_recall', { query: 'vault' })).results).toHaveLength(1);
  await close();
});

test('an interrupted download goes on from where it stopped', async ({ folder }) => {
  const onDisk = () => readdirSync(join(folder, 'acme/tiny/onnx')).map((name) => join(folder, 'acme/tiny/onnx', name));
  const hub = await startHub(async (response, bytes) => {
    if (hub.ranges.length > 1) return response.end(bytes);
    response.write(bytes.subarray(0, 1_000));
    await vi.waitFor(() => expect(statSync(onDisk()[0]).size).toBe(1_000), 30_000);
    response.destroy();
  });
  await expect(hub.download(folder)).rejects.toMatchObject({ code: 'model.download-failed' });
  await hub.download(folder);
  expect(hub.ranges).toEqual([undefined, 'bytes=1000-']);
  expect(onDisk().map((path) => readFileSync(path))).toEqual([weights]);
});

test('damaged weights are thrown away and fetched again', async ({ folder }) => {
  const hub = await startHub((response, bytes) =>
    response.end(hub.ranges.length > 1 ? bytes : Buffer.alloc(bytes.length)),
  );
  await expect(hub.download(folder)).rejects.toThrow('arrived damaged');
  expect(readFileSync(join(await hub.download(folder), WEIGHTS))).toEqual(weights);
});

test('several downloads at once fetch the weights once', async ({ folder }) => {
  const hub = await startHub();
  await Promise.all([1, 2, 3].map(() => hub.download(folder)));
  expect(hub.ranges).toHaveLength(1);
});

test("a network's sign-in page is not kept as the model", async ({ folder }) => {
  const endpoint = await serve((_, response) => response.setHeader('content-type', 'text/html').end('<p>Sign in'));
  const download = downloadModel({ name: 'acme/tiny', modelDir: folder, endpoint, fetch: createFetch({}) });
  await expect(download).rejects.toThrow('a web page came instead');
  expect(readdirSync(join(folder, 'acme/tiny'))).toEqual(['.download']);
});

test.for([
  ['acme/typo', 'model.not-found'],
  ['a/../../b', 'model.bad-name'],
  ['./nowhere', 'model.incomplete'],
])('health says why %s is unavailable', async ([FRAME_EMBEDDINGS, code], { connect }) => {
  const { call } = await connect({ ...(await startHub()).settings, FRAME_EMBEDDINGS });
  await call('brain_remember', { content: 'car' });
  const health = await healthWhen(call, ({ semantic }) => semantic === 'unavailable');
  expect(health.semantic_error).toMatchObject({ code, fix: expect.stringContaining('FRAME_EMBEDDINGS') });
});
