import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished } from 'vitest';
import { appAt } from '../server/oauth-client.ts';
import { connectHttp, initdb, outcomeOf, post, serve, travel } from '../server/support.ts';
import { connectStdio, runCommand, startService } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { startOidc } from '../support/oidc.ts';
import { describeWith, findProgram } from '../support/parts.ts';
import { startPostgres } from '../support/postgres.ts';

const fixtures = join(import.meta.dirname, 'fixtures');
const records = (jsonLines: string) =>
  jsonLines
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => JSON.parse(line))
    // An import stores one domain after another, which changes only the order of the memories.
    .sort((a, b) => (a.record === 'memory' && b.record === 'memory' ? a.id.localeCompare(b.id) : 0));

async function expectWhole(env, expected: string, ...args: string[]) {
  const file = join(env.HOME, 'export.jsonl');
  expect((await runCommand(['export', file, '--overwrite', ...args], { env })).code).toBe(0);
  expect(records(readFileSync(file, 'utf8'))).toMatchObject(records(expected));
}

/** The stored index must still find what today's queries ask, and still erase it. */
async function expectUsable(call) {
  for (const query of ['spare keys', '下周', 'cafe'])
    expect((await call('brain_recall', { query, domain: '*' })).results).toHaveLength(1);
  const passages = async () => (await call('brain_doc_search', { query: 'rota' })).results;
  expect(await passages()).toMatchObject([{ path: 'eng.oncall' }]);
  // Docs are cut into today's passages in the background.
  await expect.poll(passages, { timeout: 20_000 }).toMatchObject([{ path: 'eng.oncall', heading: expect.any(String) }]);
  expect((await call('brain_remember', { content: 'Stand-up is at 9' })).created).toBe(false);
  const [{ id }] = (await call('brain_list', { domain: 'home' })).memories;
  await call('brain_forget', { id });
  expect((await call('brain_recall', { query: 'spare keys', domain: '*' })).results).toEqual([]);
}

/** On the day that it was made, since an unused session ends. */
async function expectSession({ FRAME_HOME, ...variables }, { session, at }) {
  travel(Date.parse(at) - Date.now());
  const oidc = await startOidc();
  onTestFinished(() => oidc.close());
  const { url } = await serve(FRAME_HOME, { ...variables, ...oidc.serverEnv });
  const credential = `${await oidc.idToken('member@acme.example')}~${session}`;
  expect(await outcomeOf(post(`${url}/mcp`, credential, 'ping'))).toBe('200');
}

async function expectServer(env, { key, revoked, signIn, exported }) {
  if (signIn) await expectSession(env, signIn);
  await expectWhole(env, exported, '--company', 'acme');
  expect((await runCommand(['members', 'list'], { env })).stdout).toMatch(/former@acme\.example.*blocked/);
  const { url } = await startService(['serve', '--port', '0'], { env });
  expect(await outcomeOf(post(`${url}/mcp`, revoked, 'ping'))).toBe('401 credential.revoked');
  await expectUsable((await connectHttp(`${url}/mcp/acme`, key)).call);
  const { access_token } = await (await appAt(url)).connect(key);
  expect(await outcomeOf(post(`${url}/mcp/acme`, access_token, 'ping'))).toBe('200');
}

for (const version of readdirSync(fixtures)) {
  const read = (...path: string[]) => readFileSync(join(fixtures, version, ...path));
  const expected = JSON.parse(read('expected.json').toString());
  function unpack(home: string, folder: string) {
    mkdirSync(home);
    for (const name of readdirSync(join(fixtures, version, 'data'))) {
      writeFileSync(join(home, basename(name, '.gz')), gunzipSync(read('data', name)));
    }
    return { FRAME_HOME: home, HOME: folder };
  }

  test(`the data folder of ${version} opens whole, and so does its backup`, async ({ home, folder }) => {
    const env = unpack(home, folder);
    await expectWhole(env, expected.local);
    const { call, fail, client } = await connectStdio({ env });
    await expectUsable(call);
    expect((await fail('frame_brand_lint', { text: 'x' })).code).toBe('tool.unknown');
    expect((await call('brain_stats', { window: '9999d' })).tools.map(({ tool }) => tool)).toContain('brain_doc_move');
    await client.close();

    const fresh = unpack(join(folder, 'second'), folder);
    expect((await runCommand(['doctor', '--restore'], { env: fresh })).code).toBe(0);
    await expectWhole(fresh, expected.local);
  });

  test(`an export of ${version} imports whole`, async ({ home, folder }) => {
    const env = { FRAME_HOME: home, HOME: folder };
    writeFileSync(join(folder, 'old.jsonl'), expected.local);
    expect((await runCommand(['import', join(folder, 'old.jsonl')], { env })).code).toBe(0);
    await expectWhole(env, expected.local);
  });

  test(`a server of ${version} on SQLite opens whole`, ({ home, folder }) =>
    expectServer(unpack(home, folder), expected.sqlite));

  describeWith('PostgreSQL with pgvector', initdb, `a server of ${version} on PostgreSQL`, () => {
    test('opens whole from its dump', async ({ home, folder }) => {
      const postgres = await startPostgres(initdb!);
      onTestFinished(() => postgres.remove());
      execFileSync(findProgram('psql')!, ['--set=ON_ERROR_STOP=1', postgres.url], {
        input: gunzipSync(read('postgres.sql.gz')),
      });
      await expectServer({ FRAME_HOME: home, HOME: folder, DATABASE_URL: postgres.url }, expected.postgres);
    });
  });
}
