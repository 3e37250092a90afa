import { serveJobs } from '../base/worker.ts';
import { type Packed, pack } from './packed.ts';
import { problemOf } from './problems.ts';
import { readFile } from './read.ts';
import type { Found, SourceFile } from './shapes.ts';
import { openSource, type Source } from './walk.ts';

type Root = { root: string; scratch: string };
export type Batch = { found: Found[]; done: boolean };

const BATCH = { docs: 200, characters: 1_000_000, ms: 500 };

let source: Source | undefined;
let reading: AsyncGenerator<Found> | undefined;

/** Reading goes on only when more is asked for, so a slow caller never lets docs pile up. */
async function more(): Promise<Batch> {
  // The thread ends when it is idle for long, and its place in the file goes with it.
  if (!reading) throw new Error('No file is being read.');
  const found: Found[] = [];
  const until = Date.now() + BATCH.ms;
  for (let characters = 0; found.length < BATCH.docs && characters < BATCH.characters && Date.now() < until; ) {
    const next = await reading.next();
    if (next.done) return { found, done: true };
    found.push(next.value);
    if ('doc' in next.value) characters += next.value.doc.text.length;
  }
  return { found, done: false };
}

const jobs = {
  more,
  async list({ root, scratch }: Root): Promise<Packed> {
    const listed = await openSource(root, scratch);
    try {
      return pack(listed.list());
    } finally {
      await listed.close?.();
    }
  },
  async read({ root, scratch, file }: Root & { file: SourceFile }): Promise<Batch> {
    await reading?.return(undefined);
    try {
      source ??= await openSource(root, scratch);
    } catch (error) {
      return { found: [{ problem: problemOf(file.path, error) }], done: true };
    }
    reading = readFile({ tree: source.tree, file });
    return more();
  },
  async close(): Promise<void> {
    const [lastReading, lastSource] = [reading, source];
    [reading, source] = [undefined, undefined];
    await lastReading?.return(undefined);
    await lastSource?.close?.();
  },
};

export type SourceJobs = typeof jobs;
serveJobs(jobs);
