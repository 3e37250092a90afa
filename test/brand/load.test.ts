import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, vi } from 'vitest';
import { IdleWorker } from '../../src-main/base/worker.ts';
import { test } from '../support/fixtures.ts';

const table = `| Item | Amount |\n|-|-|\n${'| Paper, boxed | $1,200.00 |\n'.repeat(5_000)}`;
const memo = (markdown: string) => ({ template: 'memo', title: 'Stock', markdown, output_path: './' });

/** The jobs that workers are given, as they are given. */
function watchJobs() {
  const spy = vi.spyOn(IdleWorker.prototype, 'run');
  onTestFinished(() => spy.mockRestore());
  return (job: string) =>
    spy.mock.calls.flatMap(([name], at) =>
      name === job ? [{ worker: spy.mock.contexts[at] as IdleWorker<any>, result: spy.mock.results[at]!.value }] : [],
    );
}

test('a short PDF passes long ones, and cancelling ends their threads', { timeout: 120_000 }, async ({
  client,
  call,
}) => {
  const jobs = watchJobs();
  const cancel = new AbortController();
  let ended = 0;
  for (let count = 0; count < 3; count++) {
    const request = { name: 'frame_pdf_generate', arguments: memo(table) };
    client.callTool(request, undefined, { signal: cancel.signal }).then(
      () => ended++,
      () => {},
    );
  }
  await expect.poll(() => jobs('render').length, { timeout: 60_000 }).toBe(2);

  expect((await call('frame_pdf_generate', memo('One line.'))).pages).toBe(1);
  expect(ended).toBe(0);

  cancel.abort();
  for (const { worker, result } of jobs('render').slice(0, 2)) {
    await expect(result).rejects.toMatchObject({ code: 'worker.stopped' });
    expect(worker.running).toBe(false);
  }
  await sleep(200);
  // The third was still waiting, and never starts.
  expect(jobs('render')).toHaveLength(3);
  expect((await call('frame_pdf_generate', memo('After.'))).pages).toBe(1);
});

test('a cancelled picture stops', async ({ client, call }) => {
  const jobs = watchJobs();
  await call('brings_create_document', { path: 'a.json' });
  await call('brings_create_ellipse', { path: 'a.json', expectedRevision: 0, x: 0, y: 0, width: 6_000, height: 6_000 });
  const cancel = new AbortController();
  const request = { name: 'brings_render', arguments: { path: 'a.json', outputPath: 'a.png' } };
  client.callTool(request, undefined, { signal: cancel.signal }).catch(() => {});
  await expect.poll(() => jobs('png').length, { timeout: 20_000, interval: 5 }).toBe(1);

  cancel.abort();

  await expect(jobs('png')[0]!.result).rejects.toMatchObject({ code: 'worker.stopped' });
});

test('a long text is linted in a worker, and one that would take quadratic time is refused', async ({ call, fail }) => {
  const jobs = watchJobs();
  const dense = '*a_ '.repeat(250_000);

  expect((await fail('frame_brand_lint', { text: dense })).code).toBe('markdown.too-dense');
  expect((await fail('frame_pdf_preview_html', { template: 'memo', title: 'T', markdown: dense })).code).toBe(
    'markdown.too-dense',
  );
  const marked = `${'* **a** snake_case\n'.repeat(15_000)}\n| a |\n|-|\n${'| **b** |\n'.repeat(15_000)}\nA seamless day`;
  expect((await call('frame_brand_lint', { text: marked })).findings).toMatchObject([{ line: 30_005 }]);
  expect([jobs('lint').length, jobs('compose').length]).toEqual([2, 1]);
});
