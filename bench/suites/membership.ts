import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { queryPostgres, startPostgres } from '../../test/support/postgres.ts';
import { commandPath, type McpProcess, runCommand, startMcp, startService } from '../support/mcp.ts';
import { median, ms, type Row, type Suite, timeEach } from '../support/measure.ts';
import { makeNotes, questionAbout } from '../support/notes.ts';
import { requireProgram } from '../support/programs.ts';

const SHARED = 20_000;
const PRIVATE = 2_000;
const DOMAINS = { count: 20, notes: 100 };
const QUESTIONS = 300;
const FACTOR = 1.3;

type Env = Record<string, string>;

/** All take turns at each question, so that a busy moment favours none. The first third warms them up. */
async function medians(members: McpProcess[], notes: string[]): Promise<number[]> {
  const times = members.map((): number[] => []);
  for (let at = 0; at < QUESTIONS; at++) {
    const input = { query: questionAbout(notes[(at * 7_919) % SHARED] ?? '') };
    for (const [who, { call }] of members.entries())
      times[who]?.push(...(await timeEach(1, () => call('brain_recall', input), 0)));
  }
  return times.map((each) => median(each.slice(QUESTIONS / 3)));
}

const beside = (work: string, ours: number, plain: number): Row => ({
  work,
  ours: ms(ours),
  beside: `plain ${ms(plain)}: ${(ours / plain).toFixed(2)}x`,
  target: `at most ${FACTOR}x`,
  met: ours <= FACTOR * plain,
});

/** Two companies hold the same notes, and one of them has restricted its other domains to someone else. */
async function measure(folder: string, backend: string, database: Env): Promise<Row[]> {
  const own = (name: string): Env => ({ FRAME_HOME: join(folder, `${backend} ${name}`), FRAME_EMBEDDINGS: 'off' });
  const env = { ...own('server'), ...database, FRAME_RATE_LIMIT: '10000000' };
  const notes = makeNotes(SHARED + PRIVATE + DOMAINS.count * DOMAINS.notes);
  function fileOf(name: string, rows: object[]): string {
    writeFileSync(join(folder, name), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
    return join(folder, name);
  }
  const teamFile = fileOf('team.jsonl', [
    ...notes.slice(0, SHARED).map((content) => ({ content })),
    ...notes.slice(SHARED + PRIVATE).map((content, at) => ({ content, domain: `d${at % DOMAINS.count}` })),
  ]);
  const keys: Env = {};
  for (const company of ['open', 'guarded']) {
    keys[company] = await runCommand(env, 'keys', 'create', '--company', company, '--scope', 'write');
    await runCommand(env, 'import', teamFile, '--company', company);
  }
  for (let at = 0; at < DOMAINS.count; at++)
    await runCommand(env, 'domains', 'restrict', `d${at}`, '--company', 'guarded', '--to', 'chair@example.com');
  const privateNotes = notes.slice(SHARED, SHARED + PRIVATE).map((content) => ({ content }));
  await runCommand(own('both'), 'import', fileOf('own.jsonl', privateNotes));
  if (database.DATABASE_URL) await queryPostgres(database.DATABASE_URL, 'vacuum analyze');

  const server = await startService(['serve', '--port', '0'], env);
  const members: McpProcess[] = [];
  try {
    for (const [name, company] of Object.entries({ plain: 'open', both: 'open', outsider: 'guarded' }))
      members.push(
        await startMcp(commandPath(), { ...own(name), BRAIN_URL: server.url, BRAIN_API_KEY: keys[company] ?? '' }),
      );
    const [plain = 0, both = 0, outsider = 0] = await medians(members, notes);
    return [
      beside(`recall over 20,000 shared and 2,000 private memories, ${backend}`, both, plain),
      beside(`recall with 20 restricted domains, ${backend}`, outsider, plain),
    ];
  } finally {
    for (const member of members) await member.close();
    await server.stop();
  }
}

const suite: Suite = async ({ folder, report }) => {
  const postgres = await startPostgres(requireProgram('initdb'));
  try {
    for (const row of await measure(folder, 'PostgreSQL', { DATABASE_URL: postgres.url })) report(row);
  } finally {
    await postgres.remove();
  }
  for (const row of await measure(folder, 'SQLite', {})) report(row);
};

export default suite;
