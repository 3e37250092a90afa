import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { readEnvironment } from '../../src-main/base/environment.ts';
import { createApp } from '../../src-main/panel/app.ts';
import { trayMenu } from '../../src-main/panel/tray-menu.ts';
import { commandPath, runCommand } from '../support/commands.ts';
import { damageTable, settle } from '../support/damage.ts';
import { test } from '../support/fixtures.ts';
import { eventually, startTeam, userIn, writeFile } from './support.ts';

function appIn(folder: string, extra = {}) {
  const variables = { ...userIn(folder), ...extra };
  const app = createApp(readEnvironment(variables, folder), { quit() {}, openUrl: async () => {} }, variables);
  onTestFinished(app.close);
  async function api(path: string, body?: object) {
    const response = await app.handle(
      new Request(`http://window/api/${path}`, body && { method: 'POST', body: JSON.stringify(body) }),
    );
    return response.json();
  }
  return {
    ...app,
    api,
    labels: async () =>
      trayMenu(await app.status(), false)
        .groups.flat()
        .map(({ label }) => label),
  };
}

const connectCursor = (folder: string, env: object) =>
  writeFile(join(folder, '.cursor', 'mcp.json'), {
    mcpServers: { frame: { command: process.execPath, args: [commandPath()], env } },
  });

test('a client’s own brain is listed, can be browsed, and its key reaches neither the window nor a report', async ({
  folder,
}) => {
  const team = await startTeam(folder);
  const key = await team.key('acme', 'write');
  connectCursor(folder, { BRAIN_URL: `${team.url}?secret=hidden`, BRAIN_API_KEY: key });
  const app = appIn(folder);
  const [local, own] = (await app.status()).brains;
  expect([local, own]).toMatchObject([
    { id: 'local', isDefault: true, clients: [] },
    { label: team.label, clients: ['Cursor'], canSignIn: false, canSignOut: false },
  ]);
  expect(await app.labels()).toEqual(expect.arrayContaining(['Ready', `Brain: ${team.label}`, 'Used by Cursor']));

  await app.api('memory/add', { brain: own!.id, content: 'On the server.', tags: [], tier: 2, domain: '' });
  const totalIn = async (brain: string) =>
    (await app.api('memory/list', { brain, search: '', filter: { domain: '*' } })).total;
  expect([await totalIn(own!.id), await totalIn('')]).toEqual([1, 0]);
  const shown = JSON.stringify(
    await Promise.all(['status', 'clients', 'settings', 'diagnostics/report'].map((path) => app.api(path))),
  );
  expect(shown).not.toMatch(new RegExp(`${key}|secret=hidden`));
});

test('the app’s own key is never sent to a client’s server', async ({ folder }) => {
  const [ours, theirs] = [await startTeam(join(folder, 'ours')), await startTeam(join(folder, 'theirs'))];
  connectCursor(folder, { BRAIN_URL: theirs.url });
  const app = appIn(folder, { BRAIN_URL: ours.url, BRAIN_API_KEY: await ours.key('acme', 'write') });
  const { state, brains } = await app.status();
  expect(state).toBe('sign-in');
  expect(brains.map(({ access }) => access?.method)).toEqual(['key', undefined, 'google']);
});

test('a key is saved only if the server accepts it, and a server that is down needs attention', async ({
  folder,
  home,
}) => {
  const team = await startTeam(folder);
  const app = appIn(folder);
  expect((await app.api('settings/join', { address: team.url, key: 'brain_wrong' })).error).toBeDefined();
  expect((await app.status()).brains).toMatchObject([{ id: 'local' }]);
  const key = await team.key('acme', 'write');
  expect(await app.api('settings/join', { address: team.url, key: ` ${key}\n` })).toEqual({});
  expect(readFileSync(join(home, 'settings.json'), 'utf8')).not.toContain(key);
  await eventually(async () => (await app.status()).brains[0]?.access?.company).toBe('acme');

  await team.stop();
  await app.api('brains/health', { brain: '' });
  expect((await app.labels()).slice(0, 3)).toEqual([
    'Check the connection…',
    'Needs attention',
    `${team.label} cannot be reached`,
  ]);
});

test('damaged settings or a malformed address are one problem each, and never a crash', async ({ folder, home }) => {
  const app = appIn(folder);
  connectCursor(folder, { BRAIN_URL: 'not an address' });
  expect((await app.status()).problems).toMatchObject([{ remedy: { page: 'clients' } }]);
  writeFile(join(home, 'settings.json'), '{');
  expect(await app.status()).toMatchObject({ state: 'attention', problems: [{ id: 'damaged settings' }] });
});

test('a draft is still there after the app has quit', async ({ folder }) => {
  const first = appIn(folder);
  const { id } = (await first.api('brand/desk')).open;
  const draft = { template: 'memo', title: 'Mine', markdown: 'Text.' };
  await first.api('brand/keep', { id, writer: 'tab', base: 0, draft });
  expect((await appIn(folder).api('brand/desk')).open.draft).toEqual(draft);
});

test('a damaged file of drafts is set aside, never overwritten', async ({ folder, home }) => {
  writeFile(join(home, 'window', 'drafts.json'), '{"sheets": [{"draft": "My words');
  const app = appIn(folder);
  expect(await app.api('brand/open', { id: 'new' })).toEqual({});
  const kept = readdirSync(join(home, 'window')).map((name) => readFileSync(join(home, 'window', name), 'utf8'));
  expect(kept.filter((text) => text.includes('My words'))).toHaveLength(1);
});

test('a client that has no brain tools is not said to use a brain', async ({ folder }) => {
  connectCursor(folder, { FRAME_SURFACES: 'brand,team,design' });
  expect((await appIn(folder).status()).brains).toMatchObject([{ id: 'local', clients: [] }]);
});

test('a client that announces two names is listed once', async ({ folder }) => {
  writeFile(join(folder, '.config/Claude/Claude Extensions/ours/manifest.json'), { name: 'frame-companion' });
  const app = appIn(folder, { XDG_CONFIG_HOME: join(folder, '.config') });
  for (const name of ['claude-ai', 'local-agent-mode-frame']) app.host.activity.sawClient(name, '');
  expect((await app.status()).brains).toMatchObject([{ clients: ['Claude Desktop'] }]);
});

test('words typed just as another draft opens are kept', async ({ folder }) => {
  const app = appIn(folder);
  const { id } = (await app.api('brand/desk')).open;
  await app.api('brand/open', { id: 'new' });
  await app.api('brand/keep', {
    id,
    writer: 'tab',
    base: 0,
    draft: { template: 'memo', title: 'Mine', markdown: 'Text.' },
  });
  expect((await app.api('brand/desk')).others).toEqual([{ id, title: 'Mine' }]);
});

test('a path is taken with the quotes that a file manager copies, and a refusal is in plain words', async ({
  folder,
}) => {
  const app = appIn(folder);
  const path = writeFile(join(folder, 'My notes.jsonl'), '{"content": "The lease ends in June."}');
  const imported = (typed: string) => app.api('transfer/import', { path: typed, domain: '', textColumn: '' });
  expect((await imported(` "${path}" `)).added.memories).toBe(1);
  expect((await imported(' ')).error.message).toBe('The path is empty.');
  await app.api('settings', { FRAME_BRAND_DIR: `'${folder}'` });
  expect(app.host.savedSettings.read().FRAME_BRAND_DIR).toBe(folder);
});

const DAMAGED = 'This computer’s brain is damaged';
const remember = (folder: string) =>
  runCommand(['call', 'brain_remember', '{"content": "Worth keeping."}'], { env: userIn(folder) });

async function ruinedAfterBackup(folder: string) {
  const app = appIn(folder);
  const { backup } = await app.host.group('brain');
  await remember(folder);
  await backup.renewIfDue();
  writeFileSync(backup.brainPath, 'Not a database. '.repeat(1_000));
  return { app, backup };
}

test('damage that another process meets shows in the tray, until the brain is restored', async ({ folder }) => {
  const { app } = await ruinedAfterBackup(folder);
  expect((await remember(folder)).code).not.toBe(0);

  await eventually(app.labels).toEqual(expect.arrayContaining(['Needs attention', DAMAGED]));
  expect(await app.api('diagnostics/checks')).toContainEqual(
    expect.objectContaining({ name: 'Brain', status: 'fail', fix: expect.stringContaining('--restore') }),
  );
  expect((await runCommand(['doctor', '--restore'], { env: userIn(folder) })).code).toBe(0);
  await eventually(app.labels).toContain('Ready');
});

test('damage that only the window meets shows in the tray, until the file is mended in place', async ({ folder }) => {
  const { app, backup } = await ruinedAfterBackup(folder);
  await expect(app.host.callAs(app.host.origin('window'))('brain_health', {})).rejects.toThrow('damaged');
  await eventually(app.labels).toContain(DAMAGED);
  writeFileSync(backup.brainPath, readFileSync(backup.path));
  await eventually(app.labels).toContain('Ready');
});

test.for([0, 4_096])(
  'a call log damaged from byte %i is no reason to roll back the brain',
  async (start, { folder }) => {
    await remember(folder);
    const path = join(folder, 'data', 'activity.db');
    settle(path);
    writeFileSync(path, readFileSync(path).fill(255, start));

    const { problems, brains } = await appIn(folder).status();
    expect(problems).toMatchObject([{ remedy: { kind: 'repair', file: 'calls' } }]);
    expect(brains).toMatchObject([{ id: 'local' }]);
    const { stdout } = await runCommand(['doctor'], { env: userIn(folder) });
    expect(stdout).toContain(path);
    expect(stdout).not.toContain('--restore');
    expect((await remember(folder)).code).toBe(0);
  },
);

test('damage that only the daily backup meets shows in the tray', async ({ folder }) => {
  const app = appIn(folder);
  const { backup } = await app.host.group('brain');
  await remember(folder);
  damageTable(backup.brainPath, 'docs');

  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const reply = await app.host.run('brain_remember', { content: 'Still stored.' }, app.host.origin('claude-ai'));
  vi.advanceTimersByTime(10_000).useRealTimers();

  expect(reply.isError).toBeFalsy();
  await eventually(app.labels).toContain(DAMAGED);
});

test('a server’s damaged database is not blamed on the local brain', async ({ folder }) => {
  const app = appIn(folder);
  await remember(folder);
  const call = { tool: 'brain_list', client: 'cursor', ms: 1, tokens: 1, memories: [] };
  app.host.activity.record({ ...call, at: new Date().toISOString(), outcome: 'database.damaged' });
  await app.status();
  await (await app.host.group('brain')).backup.verifyBrain();
  expect(await app.labels()).toContain('Ready');
});
