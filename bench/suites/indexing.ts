import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { partsFolder } from '../../test/support/parts.ts';
import { importHandbook } from '../quality/handbooks.ts';
import { indexed } from '../quality/sets.ts';
import { commandPath, modelDir, runCommand, startMcp } from '../support/mcp.ts';
import { faster, ms, type Row, residentMb, type Suite, timeEach } from '../support/measure.ts';
import { englishNotes } from '../support/notes.ts';

/** On Node 20, SQLite is an addon too. */
const NODE_24 = join(partsFolder, 'node24', 'bin', 'node');

const PAGES = 60;
const BACKLOG = 40_000;

function handbookPages(): { path: string; text: string }[] {
  const notes = englishNotes(PAGES * 24);
  const section = (): string => `## ${notes.pop()?.slice(0, 25)}\n\n${notes.splice(0, 3).join(' ')}`;
  return Array.from({ length: PAGES }, (_, page) => ({
    path: `page-${page}.md`,
    text: Array.from({ length: 6 }, section).join('\n\n'),
  }));
}

async function timeHandbook(folder: string, name: string, settings: Record<string, string>): Promise<number> {
  const env = { FRAME_HOME: join(folder, name), FRAME_MODEL_DIR: modelDir };
  await importHandbook({ files: handbookPages() }, 'handbook', { env, folder });
  const { call, close } = await startMcp(commandPath(), { ...env, ...settings }, NODE_24);
  const [time = 0] = await timeEach(1, () => indexed(call), 0);
  await close();
  return time;
}

async function noteDuringBacklog(folder: string): Promise<Row> {
  const env = { FRAME_HOME: join(folder, 'backlog'), FRAME_MODEL_DIR: modelDir };
  const rows = join(folder, 'backlog.jsonl');
  writeFileSync(
    rows,
    englishNotes(BACKLOG)
      .map((content) => JSON.stringify({ content }))
      .join('\n'),
  );
  await runCommand(env, 'import', rows);
  const { call, close } = await startMcp(commandPath(), env);
  await call('brain_recall', { query: 'start' });
  await sleep(3_000);
  const start = performance.now();
  const { id } = await call<{ id: string }>('brain_remember', { content: 'The kitten must see a vet for her jabs.' });
  const isFound = async (): Promise<boolean> =>
    JSON.stringify(await call('brain_recall', { query: 'cat vaccination appointment' })).includes(id);
  while (!(await isFound()) && performance.now() - start < 30_000) await sleep(20);
  const time = performance.now() - start;
  await close();
  return {
    work: 'A new note is found by meaning, during a backlog of 40,000',
    ours: ms(time),
    target: 'under 2 s',
    met: time < 2_000,
  };
}

async function threeClients(folder: string): Promise<Row> {
  const env = { FRAME_HOME: join(folder, 'native'), FRAME_MODEL_DIR: modelDir };
  const clients = await Promise.all([1, 2, 3].map(() => startMcp(commandPath(), env)));
  for (const { call } of clients)
    await timeEach(20, () => call('brain_ask', { question: 'Who approves leave?', domain: 'handbook' }));
  const size = clients.reduce((sum, { pid }) => sum + residentMb(pid), 0);
  await Promise.all(clients.map(({ close }) => close()));
  return {
    work: 'Memory of three clients that search with no app',
    ours: `${size.toFixed(0)} MB`,
    target: 'under 500 MB',
    met: size < 500,
  };
}

const suite: Suite = async ({ folder, report }) => {
  const native = await timeHandbook(folder, 'native', {});
  const portable = await timeHandbook(folder, 'portable', { NODE_OPTIONS: '--no-addons' });
  report(faster(`Indexing a handbook of ${PAGES} pages`, native, { name: 'no addons', ms: portable }, 3));
  report(await noteDuringBacklog(folder));
  report(await threeClients(folder));
};

export default suite;
