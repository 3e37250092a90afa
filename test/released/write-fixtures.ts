// Writes what this version stores, for later versions to open. Run it once for each new format:
//   npm run build && npx tsx test/released/write-fixtures.ts
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { commandPath, overHttp, runCommand, startMcp, startService } from '../../bench/support/mcp.ts';
import { inTemporaryFolder } from '../../bench/support/measure.ts';
import { requireProgram } from '../../bench/support/programs.ts';
import { SavedSettings } from '../../src-main/base/settings.ts';
import { openSqliteFile } from '../../src-main/base/sqlite.ts';
import { VERSION } from '../../src-main/base/version.ts';
import { fillWithEveryKind } from '../support/every-kind.ts';
import { startOidc } from '../support/oidc.ts';
import { partsFolder } from '../support/parts.ts';
import { startPostgres } from '../support/postgres.ts';
import { memberFixture } from './write-member.ts';

const target = join(import.meta.dirname, 'fixtures', VERSION);
if (existsSync(target)) throw new Error(`${target} is released, and must stay as it is.`);

async function fill(call) {
  await fillWithEveryKind(call);
  await call('brain_remember', { content: 'Renew the insurance.', due: '2027-03-01', owner: 'Finance' });
  for (const hour of ['seven', 'six']) await call('brain_remember', { content: `The loading bay opens at ${hour}.` });
  while ((await call('brain_health', { domain: '*' })).pending_embeddings > 0) await sleep(200);
}

async function exported(env, ...args: string[]) {
  const file = join(env.HOME, 'export.jsonl');
  await runCommand(env, 'export', file, '--overwrite', ...args);
  return readFileSync(file, 'utf8');
}

/** Returns what a test needs to get back in: a key and a session that are valid for this fixture alone. */
async function fillServer(env) {
  const key = await runCommand(env, 'keys', 'create', '--company', 'acme', '--scope', 'admin', '--name', 'fixture');
  const revoked = await runCommand(env, 'keys', 'create', '--company', 'acme', '--scope', 'read');
  await runCommand(env, 'keys', 'revoke', revoked);
  await runCommand(env, 'companies', 'set', 'acme', '--google-domain', 'acme.example');
  await runCommand(env, 'members', 'block', 'former@acme.example');
  const oidc = await startOidc();
  const server = await startService(['serve', '--port', '0'], { ...env, ...oidc.serverEnv });
  const signIn = { session: await oidc.sessionAt(server.url, 'member@acme.example'), at: new Date().toISOString() };
  await fill(overHttp(server.url, key));
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/pdf' };
  const upload = await fetch(`${server.url}/files?name=memo.pdf`, {
    method: 'POST',
    headers,
    body: '%PDF-1.7 fixture',
  });
  if (!upload.ok) throw new Error(await upload.text());
  await Promise.all([server.stop(), oidc.close()]);
  return { key, revoked, signIn, exported: await exported(env, '--company', 'acme') };
}

await inTemporaryFolder(async (folder) => {
  const home = join(folder, 'data');
  const env = { HOME: folder, FRAME_HOME: home, FRAME_MODEL_DIR: join(partsFolder, 'models') };
  await new SavedSettings(home).update({ FRAME_SURFACES: 'brain,team' });
  const local = await startMcp(commandPath(), env);
  mkdirSync(join(folder, 'handbook'));
  writeFileSync(
    join(folder, 'handbook', 'Leave.md'),
    '---\ndate: 2026-05-01\ntags: [people]\n---\n# Leave\n\nAsk a month ahead.\n',
  );
  await local.call('brain_import', { path: join(folder, 'handbook') });
  await fill(local.call);
  while (!existsSync(join(home, 'brain.backup.db'))) await sleep(200);
  await local.close();

  const postgres = await startPostgres(requireProgram('initdb'));
  const expected = {
    local: await exported(env),
    sqlite: await fillServer(env),
    postgres: await fillServer({ ...env, DATABASE_URL: postgres.url }),
  };
  const dump = execFileSync(requireProgram('pg_dump'), [
    '--schema=frame',
    '--extension=vector',
    '--no-owner',
    postgres.url,
  ]);
  await postgres.remove();

  mkdirSync(join(target, 'data'), { recursive: true });
  for (const name of readdirSync(home).filter((name) => /\.(db|json)$/.test(name))) {
    if (name.endsWith('.db')) openSqliteFile(join(home, name)).exec('pragma wal_checkpoint(truncate)');
    writeFileSync(join(target, 'data', `${name}.gz`), gzipSync(readFileSync(join(home, name))));
  }
  writeFileSync(join(target, 'postgres.sql.gz'), gzipSync(dump));
  writeFileSync(join(target, 'expected.json'), `${JSON.stringify(expected, null, 2)}\n`);
  writeFileSync(join(target, 'member.json'), `${JSON.stringify(await memberFixture(folder), null, 2)}\n`);
});
