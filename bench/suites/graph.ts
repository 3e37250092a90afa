import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonBytes, REPLY_BUDGET } from '../../src-main/base/budget.ts';
import { commandPath, runCommand, startMcp } from '../support/mcp.ts';
import { median, ms, type Suite, timeEach } from '../support/measure.ts';

const SIZES = [1_000, 10_000];
const FACTS_PER_NOTE = 100;

function notesAbout(size: number): string[] {
  return Array.from({ length: size / FACTS_PER_NOTE }, (_, note) => {
    const fact = (n: number): object => ({ subject: `Hub ${size}`, predicate: 'has', object: `part ${note}.${n}` });
    const triples = Array.from({ length: FACTS_PER_NOTE }, (_, n) => fact(n));
    return JSON.stringify({ content: `List ${note} of hub ${size}`, triples });
  });
}

const suite: Suite = async ({ folder, report }) => {
  const env = { FRAME_HOME: join(folder, 'data'), FRAME_EMBEDDINGS: 'off' };
  writeFileSync(join(folder, 'facts.jsonl'), SIZES.flatMap(notesAbout).join('\n'));
  await runCommand(env, 'import', join(folder, 'facts.jsonl'));
  const ours = await startMcp(commandPath(), env);

  async function pageThrough(size: number): Promise<void> {
    let cursor: string | undefined;
    do
      cursor = (await ours.call<{ next_cursor?: string }>('brain_kg_query', { entity: `Hub ${size}`, cursor }))
        .next_cursor;
    while (cursor);
  }
  const times: number[] = [];
  for (const size of SIZES) times.push(median(await timeEach(5, () => pageThrough(size))));
  const [few = 0, many = 0] = times;
  const beside = `1,000 facts ${ms(few)}: ${(many / few).toFixed(1)}x`;
  report({ work: 'Page through 10,000 facts', ours: ms(many), beside, target: 'under 12x', met: many < 12 * few });

  const replacement = { subject: 'Hub 10000', predicate: 'has', object: 'nothing', replaces: true };
  const bytes = jsonBytes(await ours.call('brain_kg_add', replacement));
  report({
    work: 'Reply to replacing 10,000 facts',
    ours: `${bytes} bytes`,
    target: '40,000 bytes',
    met: bytes < REPLY_BUDGET,
  });
  await ours.close();
};

export default suite;
