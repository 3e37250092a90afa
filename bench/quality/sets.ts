import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { McpProcess } from '../support/mcp.ts';

/** A running product with a data folder of its own. */
export type Subject = { call: McpProcess['call']; env: Record<string, string>; folder: string };

/** For each figure, one value for each question or note. The figure is their mean. */
export type Marks = [figure: string, value: number | boolean][];

/** Each JSON Lines file of the folder, with one store a line. */
export function readSets(folder: string): { name: string; stores: object[] }[] {
  const files = readdirSync(folder).filter((file) => file.endsWith('.jsonl'));
  return files.map((file) => {
    const lines = readFileSync(join(folder, file), 'utf8').trim().split('\n');
    return { name: basename(file, '.jsonl'), stores: lines.map((line) => JSON.parse(line)) };
  });
}

export async function indexed(call: Subject['call']): Promise<void> {
  type Health = { pending_embeddings: number; semantic: string; semantic_detail?: string };
  for (; ; await sleep(20)) {
    const { pending_embeddings, semantic, semantic_detail } = await call<Health>('brain_health');
    if (semantic === 'unavailable') throw new Error(semantic_detail);
    if (pending_embeddings === 0) return;
  }
}

export function means(marks: Marks): string {
  const figures = [...new Set(marks.map(([figure]) => figure))];
  const meanOf = (name: string): string => {
    const values = marks.flatMap(([figure, value]) => (figure === name ? Number(value) : []));
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    return `${name} ${mean.toFixed(mean > 10 ? 0 : 3)}`;
  };
  return figures.map(meanOf).join(', ');
}
