import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, vi } from 'vitest';
import { maskCredentials, refuseCredentials } from '../../src-main/brain/text/credentials.ts';
import { keepSourcesFresh } from '../../src-main/host/freshness.ts';
import { connectStdio, runCommand, spawnCommand, stopProcess } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { importRows } from '../support/import.ts';
import { found, paths, put, TOKEN } from './files.ts';

const soon = (read) => expect.poll(read, { timeout: 30_000, interval: 100 });
const many = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`n${at}.md`, `Note ${at}.`]));

test('the app follows a watched folder, however its files are saved', async ({ connect, folder, home }) => {
  const { host, call } = await connect({}, { isApp: true });
  const stop = keepSourcesFresh(host);
  const wiki = put(join(folder, 'wiki'), { 'Door.md': 'The door code is 1111.' });
  expect((await runCommand(['import', wiki, '--watch'], { env: { FRAME_HOME: home } })).code).toBe(0);
  try {
    put(wiki, { 'Door.md.tmp': 'The door code is 2222.', '~$Plan.docx': 'lock' });
    renameSync(join(wiki, 'Door.md.tmp'), join(wiki, 'Door.md'));
    await soon(() => found(call, 'door')).toEqual(['The door code is 2222.']);
    put(wiki, { 'new/deep/Keys.md': 'Keys are in the safe.' });
    await soon(() => found(call, 'keys')).toHaveLength(1);
    put(wiki, { 'new/deep/Keys.md': 'Keys are with Kim.' });
    rmSync(join(wiki, 'Door.md'));
    await soon(() => found(call, 'keys door')).toEqual(['Keys are with Kim.']);

    renameSync(wiki, `${wiki}-away`);
    const library = await (await host.group('brain')).library();
    await soon(async () => (await library.registry.all())[0].problem?.code).toBe('source.unreachable');
    expect(await found(call, 'keys')).toHaveLength(1);
    renameSync(put(`${wiki}-away`, { 'Back.md': 'Back again.' }), wiki);
    await soon(() => found(call, 'again')).toHaveLength(1);
    expect(readdirSync(wiki).sort()).toEqual(['Back.md', 'new', '~$Plan.docx']);
  } finally {
    await stop();
  }
});

test('with no app, clients catch up as they start, and only on watched sources', async ({ call, folder, home }) => {
  await call('brain_import', { path: put(join(folder, 'wiki'), { 'A.md': 'First.' }), watch: true });
  await call('brain_import', { path: put(join(folder, 'once'), { 'B.md': 'Second.' }) });
  put(folder, { 'wiki/C.md': 'Third.', 'once/D.md': 'Fourth.' });
  await Promise.all([1, 2].map(() => connectStdio({ env: { FRAME_HOME: home } })));
  await soon(() => paths(call)).toEqual(['A', 'B', 'C']);
});

test('an import that is cancelled, then killed, resumes without doubles', async ({ host, call, folder, home }) => {
  const wiki = put(join(folder, 'wiki'), many(1_500));
  const docCount = async () => (await call('brain_health')).domains[0]?.doc_count ?? 0;
  const cancel = new AbortController();
  const extras = { signal: cancel.signal, progress: (done, total) => done > total / 5 && cancel.abort() };
  await expect(
    host.callAs(host.origin('test'), extras)('brain_import', { path: wiki, watch: true }),
  ).rejects.toMatchObject({
    code: 'call.cancelled',
  });
  expect(await (await (await host.group('brain')).library()).registry.all()).toMatchObject([{ watch: false }]);
  const first = await docCount();
  expect(first).toBeLessThan(1_500);

  const child = spawnCommand(['import', wiki], { env: { FRAME_HOME: home } });
  await vi.waitUntil(async () => (await docCount()) > first, { timeout: 30_000, interval: 10 });
  await stopProcess(child, 'SIGKILL');
  expect(await call('brain_import', { path: wiki })).toMatchObject({ docs: 1_500, updated: 0 });
  expect(await docCount()).toBe(1_500);
});

test('docs that 0.2.0 imported are adopted, and a namesake is not', async ({ host, call, folder }) => {
  const doc = (path, revision, content, client = 'import') => ({
    record: 'doc',
    domain: 'default',
    path,
    revision,
    content,
    client,
    created_at: '2025-01-01',
  });
  await importRows(host, [
    { format: 'frame-brain', version: 1 },
    doc('Same', 1, 'Unchanged.'),
    doc('Door', 1, 'The door code is 4411.'),
    doc('Rota', 1, 'Kim is first.'),
    doc('Rota', 2, 'Lu is first.', 'claude'),
    doc('README', 1, 'We deploy on Tuesdays.'),
  ]);
  await call('brain_doc_move', { from: 'Same', to: 'Shifted' });
  const path = put(join(folder, 'wiki'), {
    'Same.md': 'Unchanged.',
    'Door.md': 'The door code is 9072.',
    'Rota.md': 'Kim is first.',
    'README.md': 'Discounts are capped.',
  });
  expect(await call('brain_import', { path })).toMatchObject({ added: 1, updated: 1, skipped: [] });
  expect(await paths(call)).toEqual(['Door', 'README', 'Rota', 'Shifted', 'wiki.README']);
  expect([await found(call, 'door'), await found(call, 'first')]).toEqual([
    ['The door code is 9072.'],
    ['Lu is first.'],
  ]);
});

test('any names give each file a doc of its own', async ({ call, folder }) => {
  const name = fc.string({ unit: fc.constantFrom(...'aA -_.⒈ﷺé😀%'), minLength: 1, maxLength: 60 });
  const files = fc.sample(fc.tuple(fc.constantFrom('', 'd/', 'D/', 'd/'.repeat(40)), name), { seed: 17, numRuns: 40 });
  const twins = files.flatMap(([below, name]) => ['md', 'txt'].map((ending) => `${below}x${name}.${ending}`));
  const path = put(join(folder, 'wiki'), Object.fromEntries(twins.map((file, at) => [file, `Note ${at}.`])));
  expect(await call('brain_import', { path })).toMatchObject({ added: new Set(twins).size, failed: [] });
});

test('the commands import, list, sync, export and remove', async ({ folder, home, connect }) => {
  const run = (...args: string[]) => runCommand(args, { env: { FRAME_HOME: home }, cwd: folder });
  const json = async (...args: string[]) => JSON.parse((await run(...args, '--json')).stdout);
  const wiki = put(join(folder, 'wiki'), {
    'A.md': '---\ndate: 2024-05-06\ntags: [x]\n---\nFirst.',
    'B.md': 'Second.',
    'c.png': 'x',
  });
  expect(await json('import', 'wiki')).toMatchObject({
    added: { docs: 2, memories: 0 },
    existing: 0,
    failed: 0,
    problems: [],
    skipped: [{ file: 'c.png' }],
  });
  rmSync(join(wiki, 'B.md'));
  expect(await json('sources', 'sync')).toMatchObject([{ path: wiki, retired: 1 }]);
  expect((await run('sources', 'list')).stdout).toContain('1 doc, 1 retired, 1 skipped');

  await run('export', 'all.jsonl');
  const otherHome = { FRAME_HOME: join(folder, 'other') };
  for (const args of [
    ['import', 'all.jsonl'],
    ['export', 'again.jsonl'],
  ])
    await runCommand(args, { env: otherHome, cwd: folder });
  expect(readFileSync(join(folder, 'again.jsonl'), 'utf8')).toBe(readFileSync(join(folder, 'all.jsonl'), 'utf8'));
  const other = await connect(otherHome);
  expect(await found(other.call, 'second')).toEqual([]);
  expect(await other.call('brain_doc_read', { path: 'A' })).toMatchObject({
    origin: 'wiki/A.md',
    tags: ['x'],
    date: '2024-05-06T00:00:00.000Z',
  });
  expect(await other.call('brain_import', { path: wiki })).toMatchObject({ added: 0, docs: 1 });

  expect((await run('sources', 'remove', 'wiki')).stdout).toContain('Erased 2 docs');
  expect(await json('sources', 'list')).toEqual([]);
  expect(readdirSync(wiki)).toEqual(['A.md', 'c.png']);
});

test('masking takes out whole secrets and nothing else, and says where the rest went', () => {
  const key = `-----BEGIN RSA PRIVATE KEY-----\n${'QUJD'.repeat(16)}\nQQ==\n-----END RSA PRIVATE KEY-----`;
  const secret = fc.constantFrom(TOKEN, TOKEN.replace('_', '\\_'), key, `aws_secret_access_key = ${'Ab3/'.repeat(10)}`);
  const parts = fc.array(fc.tuple(fc.constantFrom('plain', 'a\\_b', 'é.'), secret), { maxLength: 5 });
  fc.assert(
    fc.property(parts, (pairs) => {
      const text = `${pairs.map((pair) => `${pair.join(' ')} `).join('')}END`;
      const masked = maskCredentials(text);
      expect(masked.text).toBe(`${pairs.map(([word]) => `${word} (secret removed) `).join('')}END`);
      expect(masked.text.slice(masked.moved(text.length - 3))).toBe('END');
      refuseCredentials(masked.text);
    }),
    { seed: 17 },
  );
  expect(maskCredentials(`AKIA${'A1'.repeat(8)}\\_old`).text).toBe('(secret removed)\\_old');
});
