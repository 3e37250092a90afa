// Mixed calls from eight clients, a watched folder and a team's member, while the app and the server are killed and
// restarted. `npm run soak -- MINUTES`; 20 by default.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runFolder } from '../src-main/base/app-address.ts';
import { readEnvironment } from '../src-main/base/environment.ts';
import { startMember, storedNotes } from './soak/member.ts';
import { memoryLog } from './soak/memory.ts';
import { watchedFolder } from './soak/watched.ts';
import { commandPath, type McpProcess, runCommand, startMcp, startService } from './support/mcp.ts';
import { inTemporaryFolder } from './support/measure.ts';
import { makeNotes, questionAbout, seededRandom } from './support/notes.ts';

const CLIENTS = 8;
const PAUSE_MS = 250;
/** The host that is never killed makes many more calls, so that a small leak adds up. */
const LONE_PAUSE_MS = 20;

const minutes = Number(process.argv[2] ?? 20);
const endAt = Date.now() + minutes * 60_000;
/** From then on the notes that stay are repeats and shapes are undone, so that less of a rise in memory is for more data. */
const growsUntil = endAt - minutes * 30_000;
const notes = makeNotes(50_000, 3);
const random = seededRandom(5);
const anyNote = (): string => notes[Math.floor(random() * notes.length)] ?? '';

const kept = new Set<string>();
const forgotten = new Set<string>();
const failures = new Map<string, number>();
let calls = 0;

/** One client's repertoire. Each has its own doc and design file, so that it knows what they must hold. */
function jobsOf(
  client: McpProcess,
  who: number,
  folder: string,
): { jobs: (() => Promise<unknown>)[]; lost(): Promise<number> } {
  const path = join(folder, `design-${who}.json`);
  const acknowledged = { doc: 0, design: 0 };
  const designRevision = async (): Promise<number> =>
    (await client.call<{ revision: number }>('brings_inspect_document', { path })).revision;
  const store = async (content = `${anyNote()} ${who} ${calls}`): Promise<string> =>
    (await client.call<{ id: string }>('brain_remember', { content })).id;
  const remember = async (): Promise<unknown> =>
    kept.add(await store(Date.now() < growsUntil ? undefined : `Client ${who}`));
  const recall = (): Promise<unknown> => client.call('brain_recall', { query: questionAbout(anyNote()) });
  const jobs = [
    ...[remember, remember, remember, recall, recall],
    () => client.call('brain_ask', { question: questionAbout(anyNote()) }),
    () =>
      client.call('brain_kg_add', { subject: `client ${who}`, predicate: 'at', object: `${calls}`, replaces: true }),
    () => client.call('frame_brand_lint', { text: anyNote() }),
    () => client.call('frame_team_route', { task: anyNote() }),
    async () => {
      const id = await store();
      await client.call('brain_forget', { id });
      forgotten.add(id);
    },
    async () => {
      acknowledged.doc = (
        await client.call<{ revision: number }>('brain_doc_write', { path: `soak.c${who}`, content: anyNote() })
      ).revision;
    },
    async () => {
      const expectedRevision = await designRevision();
      await client.call('brings_create_rectangle', { path, expectedRevision, x: calls, y: 0 });
      acknowledged.design = expectedRevision + 1;
      if (Date.now() >= growsUntil) await client.call('brings_undo', { path, expectedRevision: acknowledged.design });
    },
  ];
  const lost = async (): Promise<number> => {
    const doc = await client.call<{ revision: number }>('brain_doc_read', { path: `soak.c${who}` });
    return Math.max(0, acknowledged.doc - doc.revision) + Math.max(0, acknowledged.design - (await designRevision()));
  };
  return { jobs, lost };
}

async function work(jobs: (() => Promise<unknown>)[], pauseMs = PAUSE_MS): Promise<void> {
  for (; Date.now() < endAt; await sleep(random() * 2 * pauseMs)) {
    calls++;
    await jobs[Math.floor(random() * jobs.length)]?.().catch((error: Error) => {
      const code = /[a-z]+\.[a-z-]+/.exec(error.message)?.[0] ?? error.message;
      failures.set(code, (failures.get(code) ?? 0) + 1);
    });
  }
}

await inTemporaryFolder(async (folder) => {
  const { settings } = readEnvironment(process.env, process.cwd());
  const env = { FRAME_EMBEDDINGS: 'off', ...settings, FRAME_HOME: join(folder, 'data'), HOME: folder };
  // A launcher that finds no app serves by itself for good, so this one shows how a host ages that is never killed.
  const lone = await startMcp(commandPath(), env);
  let app = await startService(['ui'], env);
  const relaying = await Promise.all(Array.from({ length: CLIENTS - 1 }, () => startMcp(commandPath(), env)));
  const clients = [...relaying, lone];
  for (const [who, client] of clients.entries())
    await client.call('brings_create_document', { path: join(folder, `design-${who}.json`) });
  const repertoires = clients.map((client, who) => jobsOf(client, who, folder));
  const watched = await watchedFolder(clients[0] as McpProcess, join(folder, 'watched'));
  const member = await startMember(env, folder);
  const sideJobs = [async () => watched.save(anyNote()), () => member.remember(`${anyNote()} ${calls}`)];
  const working = Promise.all([
    ...repertoires.map(({ jobs }, who) => work(jobs, clients[who] === lone ? LONE_PAUSE_MS : PAUSE_MS)),
    work(sideJobs),
  ]);

  const memory = memoryLog();
  let kills = 0;
  for (; Date.now() < endAt; kills++) {
    await sleep(Math.min(5_000 + random() * 20_000, endAt - Date.now()));
    memory.sample({
      'all nine processes': [app, ...clients],
      'the app': [app],
      'the launchers': relaying,
      'the lone host': [lone],
    });
    await app.stop('SIGKILL');
    const down = sleep(random() * 3_000);
    await (kills % 2 === 0 ? member.outage(down) : down);
    app = await startService(['ui'], env);
  }
  await working;

  const stored = new Set((await storedNotes((clients[0] as McpProcess).call)).map(({ id }) => id));
  const stale = await watched.stale();
  const team = await member.finish();
  const otherLosses = (await Promise.all(repertoires.map(({ lost }) => lost()))).reduce((sum, count) => sum + count);
  const lost = [...kept].filter((id) => !stored.has(id)).length + otherLosses;
  const revived = [...forgotten].filter((id) => stored.has(id)).length;
  // Each `close` and `stop` waits for its process to end.
  await Promise.all([app.stop(), ...clients.map((client) => client.close())]);
  // A process's first edit clears what the killed ones left.
  const path = join(folder, 'design-0.json');
  const edit = { path, expectedRevision: JSON.parse(readFileSync(path, 'utf8')).revision, x: 0, y: 0 };
  await runCommand(env, 'call', 'brings_create_rectangle', JSON.stringify(edit));
  const strays = [
    ...readdirSync(runFolder(env.FRAME_HOME)).filter((name) => !/^(app|source-\w+)\.lock$/.test(name)),
    ...readdirSync(folder).filter((name) => !/^(data|server|watched|design-\d\.json)$/.test(name)),
  ];
  const unexpected = [...failures.keys()].filter((code) => code !== 'app.stopped');

  console.log(
    `${minutes} minutes, ${calls} calls, ${kills} kills. Failed calls: ${JSON.stringify(Object.fromEntries(failures))}.`,
  );
  console.log(
    `${kept.size} memories acknowledged; ${lost} writes lost; ${revived} of ${forgotten.size} forgotten ones back.`,
  );
  console.log(memory.report());
  console.log(
    `${stale} watched files stale; ${team.amiss} of ${team.sent} team notes (${team.queued} queued) missing or twice.`,
  );
  console.log(`Stray files: ${strays.join(', ') || 'none'}.`);
  if (lost + revived + stale + team.amiss + strays.length + unexpected.length > 0 || !memory.isLevel())
    process.exitCode = 1;
});
