import { median, residentMb } from '../support/measure.ts';

const LEVEL_GROWTH = 1.03;

export type MemoryLog = {
  /** Notes the summed resident memory of each named group of processes. */
  sample(groups: Record<string, { pid: number }[]>): void;
  report(): string;
  /** Whether no group grew from the third quarter to the last by more than noise. */
  isLevel(): boolean;
};

const byQuarter = (sizes: number[]): number[] =>
  [0, 1, 2, 3].map((at) => Math.round(median(sizes.slice((sizes.length * at) >> 2, (sizes.length * (at + 1)) >> 2))));

export function memoryLog(): MemoryLog {
  const samples = new Map<string, number[]>();
  return {
    sample(groups) {
      for (const [name, processes] of Object.entries(groups))
        samples.set(name, [...(samples.get(name) ?? []), processes.reduce((sum, { pid }) => sum + residentMb(pid), 0)]);
    },
    report: () =>
      [...samples]
        .map(([name, sizes]) => `Memory of ${name}, by quarter: ${byQuarter(sizes).join(', ')} MB.`)
        .join('\n'),
    isLevel: () =>
      [...samples.values()].map(byQuarter).every(([, , third = 0, last = 0]) => last <= third * LEVEL_GROWTH),
  };
}
