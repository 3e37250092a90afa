import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { McpProcess } from '../support/mcp.ts';

const FILES = 40;
const SETTLE_MS = 30_000;

/** A watched folder whose files are saved as editors save them. */
export async function watchedFolder(
  client: McpProcess,
  path: string,
): Promise<{ save(text: string): void; stale(): Promise<number> }> {
  const marks = new Map<number, string>();
  let saves = 0;
  function save(text: string): void {
    const [file, mark] = [saves % FILES, `saving${++saves}x`];
    writeFileSync(join(path, '.saving'), `${text} ${mark}\n`);
    renameSync(join(path, '.saving'), join(path, `page-${file}.md`));
    marks.set(file, mark);
  }
  async function stale(until = Date.now() + SETTLE_MS): Promise<number> {
    let count = 0;
    for (const query of marks.values()) {
      const { results } = await client.call<{ results: { passage: string }[] }>('brain_doc_search', { query });
      if (!results.some(({ passage }) => passage.includes(query))) count++;
    }
    return count > 0 && Date.now() < until ? sleep(1_000).then(() => stale(until)) : count;
  }
  mkdirSync(path);
  save('The first page.');
  await client.call('brain_import', { path, watch: true });
  return { save, stale };
}
