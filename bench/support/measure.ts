import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A line of the table. A target is a ratio to something measured in the same run, or a stated bound. */
export type Row = { work: string; ours: string; beside?: string; target?: string; met?: boolean };

/** The default export of each file in bench/suites. `folder` is empty, and is removed afterwards. `sets` holds labelled data. */
export type Suite = (context: { folder: string; sets?: string; report(row: Row): void }) => Promise<void>;

export const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? Number.NaN;

export const median = (values: number[]): number => percentile(values, 0.5);

export const ms = (value: number): string => `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)} ms`;

/** Milliseconds of each of `runs` runs, after `warmUps` that are not counted. */
export async function timeEach(runs: number, work: (run: number) => unknown, warmUps = 1): Promise<number[]> {
  const times: number[] = [];
  for (let run = 0; run < warmUps + runs; run++) {
    const start = performance.now();
    await work(run);
    if (run >= warmUps) times.push(performance.now() - start);
  }
  return times;
}

/** A row for "at least `factor` times faster than the peer". */
export function faster(work: string, ours: number, peer: { name: string; ms: number }, factor: number): Row {
  const ratio = peer.ms / ours;
  const beside = `${peer.name} ${ms(peer.ms)}: ${ratio.toFixed(1)}x`;
  return { work, ours: ms(ours), beside, target: `${factor}x`, met: ratio >= factor };
}

/** Remembering looks for like notes, so it may take as long as a search and a write. */
export const rememberBesideRecall = (work: string, remember: number[], recall: number[]): Row => ({
  work,
  ours: ms(median(remember)),
  beside: `Recall ${ms(median(recall))}`,
  target: 'recall plus 2 ms',
  met: median(remember) <= median(recall) + 2,
});

/** Resident memory of a process, on Linux. */
export const residentMb = (pid: number): number =>
  Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;

export async function inTemporaryFolder<Value>(use: (folder: string) => Promise<Value>): Promise<Value> {
  const folder = mkdtempSync(join(tmpdir(), 'frame-bench-'));
  return use(folder).finally(() => rmSync(folder, { recursive: true, force: true }));
}
