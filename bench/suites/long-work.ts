import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openSqliteFile } from '../../src-main/base/sqlite.ts';
import { Brain } from '../../src-main/brain/brain.ts';
import { openSqliteBrain } from '../../src-main/brain/store/sqlite.ts';
import { sqliteMigrations } from '../../src-main/brain/store/sqlite-migrations.ts';
import { exportBrain } from '../../src-main/brain/transfer/export.ts';
import { importPath } from '../../src-main/brain/transfer/import.ts';
import { commandPath, type McpProcess, runCommand, startMcp } from '../support/mcp.ts';
import { ms, type Row, type Suite, timeEach } from '../support/measure.ts';
import { makeNotes } from '../support/notes.ts';

const SIZE = Number(process.env.LONG_WORK_SIZE ?? 100_000);
const AT_SIZE = SIZE.toLocaleString('en');
const DOCS = 2_000;
const RELEASED_TABLES = ['spaces', 'chunks', 'memories', 'docs', 'doc_revisions'];

/** Pings every few milliseconds while `work` runs. */
async function slowestPing(during: string, ping: () => Promise<unknown>, work: () => Promise<unknown>): Promise<Row> {
  let [slowest, isOver] = [0, false];
  const timed = timeEach(1, work, 0).finally(() => {
    isOver = true;
  });
  timed.catch(() => {});
  while (!isOver) slowest = Math.max(slowest, ...(await timeEach(1, () => sleep(2).then(ping), 0)));
  const [took = 0] = await timed;
  const beside = `the work ${ms(took)}`;
  return {
    work: `Slowest ping during ${during}`,
    ours: ms(slowest),
    beside,
    target: 'under 100 ms',
    met: slowest < 100,
  };
}

/** No tool imports rows or exports, so these run in this process, as they do in the app's. A timer stands in for the ping. */
async function* transfers(folder: string, path: string): AsyncGenerator<Row> {
  const [rows, pages] = [join(folder, 'notes.jsonl'), join(folder, 'pages')];
  writeFileSync(
    rows,
    makeNotes(SIZE)
      .map((content) => JSON.stringify({ content }))
      .join('\n'),
  );
  mkdirSync(join(pages, 'wiki'), { recursive: true });
  for (let page = 0; page < DOCS; page++)
    writeFileSync(join(pages, 'wiki', `page-${page}.md`), makeNotes(20, page + 2).join('\n\n'));
  const database = await openSqliteBrain(path);
  const brain = new Brain({ database, company: 'local' });
  const take = (path: string): Promise<unknown> => importPath(brain, { path, domain: 'default', client: 'bench' });
  const timer = async (): Promise<void> => {};
  yield await slowestPing(`an import of ${AT_SIZE} notes`, timer, () => take(rows));
  await runCommand({ FRAME_HOME: dirname(path), FRAME_EMBEDDINGS: 'off' }, 'import', pages);
  yield await slowestPing('an export', timer, () => exportBrain(brain, join(folder, 'export.jsonl')));
  await database.close();
}

/** The same rows in the schema of 0.2.0. */
function copyAsReleased(from: string, to: string): void {
  const file = openSqliteFile(to);
  file.exec(`${sqliteMigrations[0]}; pragma user_version = 1`);
  file.prepare('attach ? as today').run(from);
  for (const table of RELEASED_TABLES) {
    const columns = file
      .prepare("select group_concat(name) as names from pragma_table_info(?, 'main')")
      .get(table)?.names;
    file.exec(`insert into main.${table} select ${columns} from today.${table}`);
  }
  file.exec(`insert into main.chunk_index (rowid, terms)
    select id, space || '·' || replace(terms, ' ', ' ' || space || '·') from main.chunks; detach today`);
  file.close();
}

async function* upgrade({ call, request }: McpProcess, path: string): AsyncGenerator<Row> {
  // The first call loads the brain's code, which is not the work measured here.
  await call('brain_whoami');
  yield await slowestPing(
    'a migration from 0.2.0, with re-indexing',
    () => request('ping'),
    async () => {
      await call('brain_health');
      const file = openSqliteFile(path);
      while (file.prepare('select 1 from docs_to_recut limit 1').get()) await sleep(100);
      file.close();
    },
  );
}

async function* erasures({ call, request }: McpProcess, path: string): AsyncGenerator<Row> {
  const ping = (): Promise<unknown> => request('ping');
  const isPending = async (): Promise<boolean> => 'erasure' in (await call<object>('brain_health'));
  const content = makeNotes(9_000, 3).join('\n\n').slice(0, 1_000_000);
  await call('brain_health');
  yield await slowestPing('the writing of a 1 MB doc', ping, () => call('brain_doc_write', { path: 'long', content }));
  yield await slowestPing('a delete of 2,000 docs', ping, () =>
    call('brain_doc_delete', { path: 'wiki', recursive: true }),
  );
  const { memories } = await call<{ memories: { id: string }[] }>('brain_list', { limit: 10 });
  const forgets = await timeEach(memories.length, (run) => call('brain_forget', { id: memories[run]?.id }), 0);
  yield { work: `Slowest of ten forgets at ${AT_SIZE}`, ours: ms(Math.max(...forgets)) };
  // The wipe waits for quiet, and a write would put it off.
  while (!existsSync(`${path}.upkeep`) && (await isPending())) await sleep(20);
  const writes: number[] = [];
  yield await slowestPing('the rewrite that follows', ping, async () => {
    while (await isPending()) {
      writes.push(...(await timeEach(1, () => call('brain_remember', { content: `Meanwhile ${writes.length}` }), 0)));
      await sleep(200);
    }
  });
  yield { work: `Slowest write during that rewrite, at ${AT_SIZE}`, ours: ms(Math.max(...writes)) };
}

const suite: Suite = async ({ folder, report }) => {
  const brainIn = (home: string): string => join(folder, home, 'brain.db');
  const start = (home: string): Promise<McpProcess> =>
    startMcp(commandPath(), { FRAME_HOME: join(folder, home), FRAME_EMBEDDINGS: 'off' });
  for await (const row of transfers(folder, brainIn('today'))) report(row);
  copyAsReleased(brainIn('today'), brainIn('released'));
  const upgraded = await start('released');
  for await (const row of upgrade(upgraded, brainIn('released'))) report(row);
  await upgraded.close();
  const mcp = await start('today');
  for await (const row of erasures(mcp, brainIn('today'))) report(row);
  await mcp.close();
};

export default suite;
