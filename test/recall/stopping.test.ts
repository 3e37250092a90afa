import { execFile } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';
import { downloadFolder } from '../../src-main/brain/semantic/download.ts';
import { DEFAULT_MODEL, readModelFolder } from '../../src-main/brain/semantic/model-files.ts';
import { describeWith } from '../support/parts.ts';
import { hasModel, modelDir } from './support.ts';

/** In a process of its own, since the fault is an abort. */
async function whileEmbedding(stop: string) {
  const files = await readModelFolder(downloadFolder({ name: DEFAULT_MODEL, modelDir }));
  const script = `
    import { setTimeout as sleep } from 'node:timers/promises';
    import { IdleWorker } from '${pathToFileURL(packagePath('src-main', 'base', 'worker.ts'))}';
    const files = ${JSON.stringify(files)};
    const worker = new IdleWorker('embedder');
    for (let round = 0; round < 3; round++) {
      console.log((await worker.run('query', { files, text: 'van' })).vector.length);
      worker.run('passages', { files, texts: Array(500).fill('Claims are paid monthly. '.repeat(20)) }).catch(() => {});
      await sleep(100);
      ${stop};
    }`;
  const args = ['--import', 'tsx', '--input-type=module', '--eval', script];
  return (await promisify(execFile)(process.execPath, args, { cwd: packagePath() })).stdout;
}

describeWith('the embedding model', hasModel, 'stopping the native runtime in the middle of a text', () => {
  test('the process lives on, and loads the model again', async () => {
    expect(await whileEmbedding('await worker.release()')).toBe('384\n384\n384\n');
  });

  test('the process exits cleanly', async () => {
    expect(await whileEmbedding('process.exit(0)')).toBe('384\n');
  });
});
