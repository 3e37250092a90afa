import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, test as base, beforeAll, onTestFinished, vi } from 'vitest';
import { downloadFolder, isDownloaded } from '../../src-main/brain/semantic/download.ts';
import { DEFAULT_MODEL } from '../../src-main/brain/semantic/model-files.ts';
import { connectInProcess } from '../support/fixtures.ts';
import { partsFolder } from '../support/parts.ts';

export const modelDir = join(partsFolder, 'models');
export const hasModel = isDownloaded(downloadFolder({ name: DEFAULT_MODEL, modelDir }));

/** The health report, once it passes the check. */
export const healthWhen = (call, check: (health: any) => boolean) =>
  vi.waitUntil(async () => call('brain_health').then((health) => check(health) && health), {
    timeout: 50_000,
    interval: 50,
  });

export const indexed = (call) =>
  healthWhen(call, (health) => health.semantic === 'ready' && !health.pending_embeddings);

/** Tests that share one loaded model. Each has a domain of its own, and searches wait for indexing. */
export function testWithModel() {
  let folder: string;
  let shared: Awaited<ReturnType<typeof connectInProcess>>;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'frame-test-'));
    shared = await connectInProcess({ FRAME_HOME: folder, FRAME_EMBEDDINGS: '', FRAME_MODEL_DIR: modelDir }, folder);
  });
  afterAll(async () => {
    await shared.close();
    rmSync(folder, { recursive: true, force: true });
  });
  return base.extend<{ call: typeof shared.call }>({
    async call({ task }, use) {
      await use(async (name, input) => {
        if (/recall|ask|search/.test(name)) await indexed(shared.call);
        return shared.call(name, { domain: task.id, ...input });
      });
    },
  });
}

/** A server on loopback that lasts for one test. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const varint = (n: number): number[] => (n < 128 ? [n] : [(n & 127) | 128, ...varint(n >>> 7)]);

/** Protocol Buffers, as far as the model below needs them. */
const message = (...fields: [number, number | string | Uint8Array][]) =>
  Buffer.concat(
    fields.flatMap(([tag, value]) =>
      typeof value === 'number'
        ? [Buffer.from([...varint(tag << 3), ...varint(value)])]
        : [Buffer.from([...varint((tag << 3) | 2), ...varint(Buffer.from(value).length)]), Buffer.from(value)],
    ),
  );

/** The files of a real ONNX model, whose words mean the same if they are in one group. The rest mean nothing. */
export function tinyModel(dimensions: number, groups: string[][]): Record<string, Buffer> {
  const words = ['[UNK]', '[CLS]', '[SEP]', ...groups.flat()];
  const table = new Float32Array(words.length * dimensions);
  groups.forEach((group, axis) => {
    for (const word of group) table[words.indexOf(word) * dimensions + axis] = 1;
  });
  const port = (name: string, type: number) => message([1, name], [2, message([1, message([1, type])])]);
  const graph = message(
    [1, message([1, 'table'], [1, 'input_ids'], [2, 'hidden'], [4, 'Gather'])],
    [2, 'tiny'],
    [5, message([1, words.length], [1, dimensions], [2, 1], [8, 'table'], [9, new Uint8Array(table.buffer)])],
    [11, port('input_ids', 7)],
    [12, port('hidden', 1)],
  );
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: 'Lowercase' },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', 1], sep: ['[SEP]', 2] },
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(words.map((word, id) => [word, id])),
    },
  };
  return {
    'tokenizer.json': Buffer.from(JSON.stringify(tokenizer)),
    'onnx/model.onnx': message([1, 8], [7, graph], [8, message([2, 13])]),
  };
}

export function writeModel(folder: string, files: Record<string, Buffer>) {
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  return folder;
}
