import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addDays, dayIn } from '../../src-main/base/days.ts';
import { commandPath, runCommand, startMcp } from '../support/mcp.ts';
import { faster, median, ms, rememberBesideRecall, type Suite, timeEach } from '../support/measure.ts';
import { makeNotes, questionAbout } from '../support/notes.ts';
import { PEER_NAME, startPeer, writePeerFile } from '../support/peer.ts';

const SIZE = 100_000;

const suite: Suite = async ({ folder, report }) => {
  const env = { FRAME_HOME: join(folder, 'data'), FRAME_EMBEDDINGS: 'off' };
  const notes = makeNotes(SIZE);
  const fresh = makeNotes(300, 2);
  const noteAt = (run: number): string => notes[(run * 7_919) % SIZE] ?? '';
  const rows = join(folder, 'notes.jsonl');
  // One note in a hundred is an open commitment, and half of those are overdue.
  const dueOf = (at: number): string | undefined => (at % 100 ? undefined : addDays(dayIn('UTC'), at / 1_000 - 50));
  writeFileSync(rows, notes.map((content, at) => JSON.stringify({ content, due: dueOf(at) })).join('\n'));

  const ours = await startMcp(commandPath(), env);
  await ours.call('brain_health');
  const began = performance.now();
  await runCommand(env, 'import', rows);
  const rate = Math.round(SIZE / ((performance.now() - began) / 1_000));
  report({
    work: 'Import 100,000 notes, whole command',
    ours: `${rate} a second`,
    target: '10,000 a second',
    met: rate >= 10_000,
  });

  const remember = await timeEach(200, (run) => ours.call('brain_remember', { content: fresh[run] }), 20);
  const recall = await timeEach(200, (run) => ours.call('brain_recall', { query: questionAbout(noteAt(run)) }), 20);
  // Last, because it starts the comparing of imported notes, which goes on meanwhile.
  const briefing = await timeEach(200, () => ours.call('brain_wake_up'), 20);
  await ours.close();

  writePeerFile(join(folder, 'peer.jsonl'), notes);
  const peer = await startPeer(join(folder, 'peer.jsonl'));
  // The peer matches substrings only, so it gets the phrase that finds the note.
  const search = await timeEach(7, (run) => peer.call('search_nodes', { query: noteAt(run).slice(5, 45) }));
  await peer.close();

  report(rememberBesideRecall('Remember at 100,000', remember, recall));
  report(faster('Keyword recall at 100,000', median(recall), { name: PEER_NAME, ms: median(search) }, 10));
  report({
    work: 'Briefing at 100,000',
    ours: ms(median(briefing)),
    beside: `Recall ${ms(median(recall))}`,
    target: 'one recall',
    met: median(briefing) <= median(recall),
  });
  report({ work: 'Slowest of 200 remembers', ours: ms(Math.max(...remember)) });
};

export default suite;
