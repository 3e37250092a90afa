import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';
import { downloadFolder } from '../../src-main/brain/semantic/download.ts';
import { Encoder } from '../../src-main/brain/semantic/encoder.ts';
import { DEFAULT_MODEL, readModelFolder } from '../../src-main/brain/semantic/model-files.ts';
import { nativeRuntime, portableRuntime } from '../../src-main/brain/semantic/runtime.ts';
import { dot } from '../../src-main/brain/semantic/vector-math.ts';
import { describeWith } from '../support/parts.ts';
import { hasModel, modelDir } from './support.ts';

test("no binary of the native runtime holds the address of its maker's usage reports", () => {
  const files = readdirSync(packagePath('node_modules', 'onnxruntime-node', 'bin'), {
    recursive: true,
    withFileTypes: true,
  }).filter((file) => file.isFile());
  expect(files.length).toBeGreaterThan(4);
  expect(
    files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes('events.data.microsoft')),
  ).toEqual([]);
});

describeWith('the embedding model', hasModel, 'the two runtimes', () => {
  const load = async (runtime) =>
    Encoder.load(await readModelFolder(downloadFolder({ name: DEFAULT_MODEL, modelDir })), runtime);

  test('their vectors can stand in one index', async () => {
    const [native, portable] = [await load(nativeRuntime()), await load(portableRuntime())];
    for (const text of ['The van is due for its service.', 'Claims are paid monthly, by transfer. '.repeat(30)]) {
      expect(dot(await native.embed(text, 'passage'), await portable.embed(text, 'passage'))).toBeGreaterThan(0.99);
    }
  });

  test('text in a script that the model lacks is not read', async () => {
    const encoder = await load(nativeRuntime());
    const texts = [
      '仓库的钥匙放在前台抽屉里，周末请联系值班经理',
      'يفتح المستودع في الساعة السابعة صباحا',
      'Die Gehälter kommen am Monatsende',
      'Our 北京 office opens in May',
    ];
    expect(texts.map((text) => encoder.canRead(text))).toEqual([false, false, true, true]);
  });
});
