// SEMANTIC_SIZE=1000000 measures whole recalls at that size, which takes several minutes.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createFetch } from '../../src-main/base/network.ts';
import { Brain } from '../../src-main/brain/brain.ts';
import { downloadFolder } from '../../src-main/brain/semantic/download.ts';
import { Model } from '../../src-main/brain/semantic/model.ts';
import { DEFAULT_MODEL, type ModelFiles, readModelFolder } from '../../src-main/brain/semantic/model-files.ts';
import { advance, unembedded } from '../../src-main/brain/semantic/progress.ts';
import { VectorIndex } from '../../src-main/brain/semantic/vector-index.ts';
import { quantize } from '../../src-main/brain/semantic/vector-math.ts';
import { openSqliteBrain } from '../../src-main/brain/store/sqlite.ts';
import { LANES } from '../../src-main/brain/store/tables.ts';
import { importPath } from '../../src-main/brain/transfer/import.ts';
import { localBrainPath } from '../../src-main/host/groups/brain.ts';
import { commandPath, modelDir, runCommand, startMcp } from '../support/mcp.ts';
import {
  faster,
  median,
  ms,
  percentile,
  type Row,
  rememberBesideRecall,
  residentMb,
  type Suite,
  timeEach,
} from '../support/measure.ts';
import { englishNotes, questionAbout } from '../support/notes.ts';
import { PEER_NAME, startPeer, writePeerFile } from '../support/peer.ts';
import { shareOfExact, syntheticVectors } from '../support/vectors.ts';

const SIZE = Number(process.env.SEMANTIC_SIZE ?? 100_000);
const DIMENSIONS = 384;

async function fill(home: string, rows: string, { key }: ModelFiles): Promise<void> {
  const database = await openSqliteBrain(localBrainPath(home));
  const brain = new Brain({ database, company: 'local' });
  await importPath(brain, { path: rows, domain: 'default', client: 'bench' });
  const next = syntheticVectors(DIMENSIONS);
  await brain.store.write(async (store) => {
    for (;;) {
      const chunks = await unembedded(store, key, LANES.backlog)
        .select(['id', 'space'])
        .orderBy('id')
        .limit(500)
        .execute();
      if (chunks.length === 0) return;
      const entries = chunks.map(({ id, space }) => ({ chunk: id, space, vector: next() }));
      await database.vectors.add(store.db, store.company, key, entries);
      await advance(store, key, LANES.backlog, Math.max(...chunks.map(({ id }) => id)));
    }
  });
  await database.close();
}

const under = (work: string, value: number, bound: number, unit: string): Row => ({
  work,
  ours: `${value.toFixed(0)} ${unit}`,
  target: `under ${bound} ${unit}`,
  met: value < bound,
});

/** In this process, and first, while it holds little else. */
async function loadsAndReleases(): Promise<Row> {
  const model = new Model({ name: DEFAULT_MODEL, modelDir, fetch: createFetch({}) }, () => {});
  const sizes: number[] = [];
  for (let round = 0; round < 5; round++) {
    await model.embedQuery('When is the launch?');
    await model.release();
    sizes.push(residentMb(process.pid));
  }
  const ours = `${sizes.map((size) => size.toFixed(0)).join(', ')} MB`;
  const met = (sizes[4] ?? 0) <= 1.1 * Math.max(...sizes.slice(0, 2));
  return { work: 'Memory after each of five loads and releases', ours, target: 'no growth', met };
}

async function vectorSearch(report: (row: Row) => void): Promise<void> {
  const next = syntheticVectors(DIMENSIONS);
  const queries = Array.from({ length: 50 }, next);
  const vectors = Array.from({ length: 100_000 }, next);
  const index = new VectorIndex(DIMENSIONS);
  const time = async (): Promise<string> =>
    ms(median(await timeEach(40, (run) => index.nearest(queries[run] as Float32Array, 50, [true]), 10)));
  for (const [id, vector] of vectors.entries()) index.add(id, 0, quantize(vector));
  const share = shareOfExact(index, vectors, queries);
  report({
    work: 'Exact top 10 kept at 100,000',
    ours: `${(100 * share).toFixed(1)}%`,
    target: '98%',
    met: share >= 0.98,
  });
  report({ work: 'Vector search alone at 100,000', ours: await time() });
  for (let id = vectors.length; id < 1_000_000; id++) index.add(id, 0, quantize(next()));
  report({ work: 'Vector search alone at 1,000,000', ours: await time() });
}

const suite: Suite = async ({ folder, report }) => {
  const files = await readModelFolder(downloadFolder({ name: DEFAULT_MODEL, modelDir }));
  report(await loadsAndReleases());

  const [home, rows, size] = [join(folder, 'data'), join(folder, 'notes.jsonl'), SIZE.toLocaleString('en')];
  const notes = englishNotes(SIZE + 400);
  const fresh = notes.splice(SIZE);
  const noteAt = (run: number): string => notes[(run * 7_919) % SIZE] ?? '';
  writeFileSync(rows, notes.map((content) => JSON.stringify({ content })).join('\n'));
  await fill(home, rows, files);

  const ours = await startMcp(commandPath(), { FRAME_HOME: home, FRAME_MODEL_DIR: modelDir });
  await ours.call('brain_health');
  report(under('Memory before the model loads', residentMb(ours.pid), 150, 'MB'));
  const recallAt = (run: number): Promise<{ note?: string }> =>
    ours.call('brain_recall', { query: questionAbout(noteAt(run)) });
  const [first = 0] = await timeEach(1, recallAt, 0);
  report({ work: `First recall at ${size}, loading the model and vectors`, ours: ms(first) });
  while ((await recallAt(0)).note) await sleep(100);
  const recall = await timeEach(200, recallAt, 50);

  const remember = await timeEach(200, (run) => ours.call('brain_remember', { content: fresh[run] }), 20);
  report(rememberBesideRecall(`Remember with the model at ${size}`, remember, recall));
  writeFileSync(rows, fresh.map((content) => JSON.stringify({ content: content.repeat(5) })).join('\n'));
  await runCommand({ FRAME_HOME: home }, 'import', rows);
  await ours.call('brain_health');
  const pings = await timeEach(200, () => sleep(5).then(() => ours.request('ping')));
  report(under('Slowest ping while embedding', Math.max(...pings) - 5, 100, 'ms'));
  report({ work: 'Recall while embedding', ours: ms(median(await timeEach(15, recallAt))) });
  report(under(`Memory with the model at ${size}`, residentMb(ours.pid), 350, 'MB'));
  await ours.close();

  writePeerFile(join(folder, 'peer.jsonl'), notes);
  const peer = await startPeer(join(folder, 'peer.jsonl'));
  const search = await timeEach(7, (run) => peer.call('search_nodes', { query: noteAt(run).slice(5, 45) }));
  await peer.close();
  report(faster(`Recall with the model at ${size}`, median(recall), { name: PEER_NAME, ms: median(search) }, 5));
  const spread = percentile(recall, 0.95) / median(recall);
  report({ work: 'Its p95 over its median', ours: `${spread.toFixed(1)}x`, target: 'under 3x', met: spread < 3 });
  await vectorSearch(report);
};

export default suite;
