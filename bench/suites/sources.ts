import { copyFileSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readEnvironment } from '../../src-main/base/environment.ts';
import { packagePath } from '../../src-main/base/paths.ts';
import type { CallTool } from '../../src-main/host/call.ts';
import { keepSourcesFresh } from '../../src-main/host/freshness.ts';
import { Host } from '../../src-main/host/host.ts';
import { Sources } from '../../src-main/sources/sources.ts';
import { median, ms, type Row, type Suite, timeEach } from '../support/measure.ts';
import { makeNotes } from '../support/notes.ts';

const FILES_PER_FOLDER = 50;
const IDLE_MS = 10_000;

const notes = makeNotes(20_000, 17);
const sentences = (at: number, count: number): string[] =>
  Array.from({ length: count }, (_, n) => notes[(at * 13 + n) % notes.length] ?? '');

const fixtures = packagePath('test', 'sources', 'fixtures');
const saved = (ending: string): string =>
  join(fixtures, readdirSync(fixtures).find((name) => extname(name) === ending) ?? '');

/** An eighth each of Markdown, text, CSV, HTML, Word, PowerPoint, Excel and PDF. */
const KINDS: ((path: string, at: number) => void)[] = [
  (path, at) =>
    writeFileSync(`${path}.md`, `# Page ${at}\n\n${sentences(at, 12).join('\n\n')}\n\nSee [[file ${at + 8}]].`),
  (path, at) => writeFileSync(`${path}.txt`, sentences(at, 12).join('\n')),
  (path, at) =>
    writeFileSync(
      `${path}.csv`,
      `Number,Note\n${sentences(at, 12)
        .map((note, n) => `${n},"${note}"`)
        .join('\n')}`,
    ),
  (path, at) => writeFileSync(`${path}.html`, `<h1>Page ${at}</h1><p>${sentences(at, 12).join('<p>')}`),
  ...['.docx', '.pptx', '.xlsx', '.pdf'].map((ending) => (path: string) => copyFileSync(saved(ending), path + ending)),
];

function makeFolder(
  root: string,
  count: number,
  write = (path: string, at: number) => KINDS[at % KINDS.length]?.(path, at),
): string {
  for (let at = 0; at < count; at++) {
    const folder = join(root, `folder ${Math.floor(at / FILES_PER_FOLDER)}`);
    mkdirSync(folder, { recursive: true });
    write(join(folder, `file ${at}`), at);
  }
  return root;
}

async function inNewBrain<Value>(home: string, use: (call: CallTool, host: Host) => Promise<Value>): Promise<Value> {
  const host = new Host(readEnvironment({ FRAME_HOME: home, FRAME_EMBEDDINGS: 'off' }, home), { isApp: true });
  return use(host.callAs(host.origin('bench')), host).finally(() => host.close());
}

const timeOnce = async (work: () => Promise<unknown>): Promise<number> => median(await timeEach(1, work, 0));

async function importWhole(call: CallTool, path: string, count: number): Promise<void> {
  const { docs, failed } = await call('brain_import', { path });
  if (docs !== count) throw new Error(`Only ${docs} of ${count} files went in: ${JSON.stringify(failed[0])}`);
}

async function readOnly(root: string): Promise<void> {
  const readers = new Sources();
  const { files } = await readers.list(root);
  await readers.reading(root, { long: true }, async (read) => {
    for (const file of files) for await (const _ of read(file));
  });
  await readers.release();
}

const ratio = (work: string, ours: number, name: string, theirs: number, limit: number): Row => ({
  work,
  ours: ms(ours),
  beside: `${name} ${ms(theirs)}: ${(ours / theirs).toFixed(1)}x`,
  target: `under ${limit}x`,
  met: ours < theirs * limit,
});

async function cpuWhileIdle(): Promise<number> {
  const before = process.cpuUsage();
  await sleep(IDLE_MS);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1_000;
}

async function watching(call: CallTool, host: Host, root: string): Promise<Row[]> {
  await call('brain_import', { path: root, watch: true });
  const stop = keepSourcesFresh(host);
  // The first pass ends, its threads end twenty seconds later, and the collector after them.
  await sleep(IDLE_MS * 4);
  const idle = await cpuWhileIdle();
  writeFileSync(join(root, 'folder 7', 'new.md'), 'The quokka has arrived.');
  const found = await timeOnce(async () => {
    for (
      let tries = 0;
      tries < 600 && (await call('brain_doc_search', { query: 'quokka' })).results.length === 0;
      tries++
    )
      await sleep(50);
  });
  await stop();
  return [
    {
      work: 'CPU in ten idle seconds, watching 20,000 files',
      ours: ms(idle),
      target: 'under 0.5%',
      met: idle < IDLE_MS / 200,
    },
    { work: 'A new file among them is searchable', ours: ms(found), target: 'under 5 s', met: found < 5_000 },
  ];
}

const suite: Suite = async ({ folder, report }) => {
  const mixed = makeFolder(join(folder, 'mixed'), 2_000);
  const reading = await timeOnce(() => readOnly(mixed));
  const importing = await inNewBrain(join(folder, 'a'), (call) => timeOnce(() => importWhole(call, mixed, 2_000)));
  report(ratio('2,000 mixed files are searchable by keyword', importing, 'Readers alone', reading, 3));

  const note = (path: string, at: number): void => writeFileSync(`${path}.md`, sentences(at, 3).join(' '));
  const [few, many] = [makeFolder(join(folder, 'few'), 2_000, note), makeFolder(join(folder, 'many'), 20_000, note)];
  const tenth = await inNewBrain(join(folder, 'b'), (call) => timeOnce(() => importWhole(call, few, 2_000)));
  await inNewBrain(join(folder, 'c'), async (call, host) => {
    report(ratio('Import 20,000 notes', await timeOnce(() => importWhole(call, many, 20_000)), '2,000', tenth, 12));
    const paths = readdirSync(many, { recursive: true, encoding: 'utf8' }).flatMap((name) =>
      name.endsWith('.md') ? join(many, name) : [],
    );
    const stat = median(await timeEach(9, () => paths.map((path) => statSync(path).mtimeMs)));
    const rescan = median(await timeEach(9, () => importWhole(call, many, 20_000), 2));
    report(ratio('Rescan 20,000 unchanged files', rescan, 'statSync', stat, 2));
    for (const row of await watching(call, host, many)) report(row);
  });
};

export default suite;
