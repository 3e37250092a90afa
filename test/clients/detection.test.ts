import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { knownAs } from '../../src-main/clients/known-clients.ts';
import { clientChecks } from '../../src-main/host/clients.ts';
import { test } from '../support/fixtures.ts';
import { claudeFile, clientsIn, cursorFile, serversIn, write } from './support.ts';

test.for([
  ['darwin', 'Library/Application Support', '.config'],
  ['linux', '.config', '.config'],
  ['win32', 'AppData/Roaming', 'AppData/Roaming'],
] as const)('on %s, each client gets the file that it reads', async ([platform, appData, config], { folder }) => {
  const clients = clientsIn(folder, { platform });
  expect((await clients.list()).filter(({ detected }) => detected)).toEqual([]);
  for (const { id } of await clients.list()) await clients.apply(id, 'connect');

  const files = [
    `${appData}/Claude/claude_desktop_config.json`,
    '.claude.json',
    '.cursor/mcp.json',
    `${appData}/Code/User/mcp.json`,
    '.codex/config.toml',
    `${config}/devin/mcp_config.json`,
    '.gemini/settings.json',
  ];
  expect(await clients.list()).toMatchObject(
    files.map((file) => ({ file: join(folder, file), detected: true, configured: true, problem: undefined })),
  );
});

test('a packaged Claude Desktop, an older Windsurf and a moved Codex are found', async ({ folder }) => {
  const msix = join(folder, 'Local', 'Packages', 'Claude_pzs8sxrjxfjjc');
  for (const path of [msix, join(folder, 'AppData/Roaming/Claude'), join(folder, '.codeium/windsurf')])
    mkdirSync(path, { recursive: true });
  const clients = clientsIn(
    folder,
    { platform: 'win32' },
    { LOCALAPPDATA: join(folder, 'Local'), CODEX_HOME: join(folder, 'x') },
  );
  const fileOf = async (id: string) => (await clients.apply(id, 'connect')).file;

  expect(await fileOf('Claude Desktop')).toBe(join(msix, 'LocalCache/Roaming/Claude/claude_desktop_config.json'));
  expect(await fileOf('windsurf')).toBe(join(folder, '.codeium/windsurf/mcp_config.json'));
  expect(await fileOf('codex')).toBe(join(folder, 'x/config.toml'));
});

test("a packaged Claude Desktop gets no new file that would hide the user's own", async ({ folder }) => {
  const own = join(folder, 'AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json');
  mkdirSync(dirname(own), { recursive: true });
  const usual = write(join(folder, 'AppData/Roaming/Claude/claude_desktop_config.json'), { mcpServers: { a: {} } });
  const clients = clientsIn(folder, { platform: 'win32' });
  expect((await clients.apply('claude-desktop', 'connect')).file).toBe(usual);
  write(own, {});
  expect((await clients.apply('claude-desktop', 'connect')).file).toBe(own);
});

test("the user's settings come back after a disconnect, or after the client drops the entry", async ({ folder }) => {
  const env = { BRAIN_URL: 'https://brain.example', BRAIN_API_KEY: 'brain_secret' };
  const file = write(cursorFile(folder), {
    mcpServers: { frame: { command: 'node', args: ['frame-mcp.cjs'], timeout: 5, env } },
  });
  const clients = clientsIn(folder);
  await clients.apply('cursor', 'disconnect');
  expect(JSON.stringify(await clients.apply('cursor', 'connect'))).not.toContain('brain_secret');
  expect(serversIn(file).frame).toMatchObject({ command: process.execPath, timeout: 5, env });

  write(file, {});
  await clients.apply('cursor', 'connect');
  expect(serversIn(file).frame.env).toMatchObject(env);
});

test('an entry that the client drops shows as not connected, with a repair', async ({ folder }) => {
  const clients = clientsIn(folder);
  await clients.apply('claude-desktop', 'connect');
  expect(await clientChecks(clients)).toMatchObject([{ name: 'Claude Desktop', status: 'ok' }]);

  write(claudeFile(folder), { preferences: {} });
  expect(await clients.status('claude-desktop')).toMatchObject({
    configured: false,
    problem: { code: 'client.entry-dropped', repair: 'connect' },
  });
  await clients.apply('claude-desktop', 'connect');
  expect(await clients.status('claude-desktop')).toMatchObject({ configured: true, problem: undefined });
  await clients.apply('claude-desktop', 'disconnect');
  expect(await clientChecks(clients)).toEqual([]);
});

test('a moved installation and a malformed file each show their own problem', async ({ folder }) => {
  await clientsIn(folder, { launcher: join(folder, 'gone', 'frame-mcp.cjs') }).apply('cursor', 'connect');
  write(claudeFile(folder), '{');
  const problems = (await clientsIn(folder).list()).flatMap(({ problem }) => problem?.code ?? []);
  expect(problems).toEqual(['client.config-malformed', 'client.entry-stale']);
});

test("disconnecting removes each entry of ours in each of the client's files, and no namesake", async ({ folder }) => {
  const local = { command: process.execPath, args: ['/app/dist/main/frame-mcp.cjs'] };
  const remote = { ...local, env: { BRAIN_URL: 'https://brain.example' } };
  const frame = { command: 'picture-frame' };
  const newer = write(join(folder, '.config/devin/mcp_config.json'), { mcpServers: { frame, local, remote } });
  const older = write(join(folder, '.codeium/windsurf/mcp_config.json'), { mcpServers: { frame: local } });

  await clientsIn(folder).apply('windsurf', 'disconnect');
  expect([serversIn(newer), serversIn(older)]).toEqual([{ frame }, {}]);
});

test('an installed extension is noticed, so that tools are not listed twice', async ({ folder }) => {
  const clients = clientsIn(folder);
  const base = dirname(claudeFile(folder));
  await clients.apply('claude-desktop', 'connect');
  write(join(base, 'Claude Extensions/broken/manifest.json'), '{');
  write(join(base, 'Claude Extensions/local.mcpb.ours/manifest.json'), { name: 'frame-companion' });
  expect((await clients.status('claude-desktop')).problem).toMatchObject({
    code: 'client.listed-twice',
    repair: 'disconnect',
  });

  await clients.apply('claude-desktop', 'disconnect');
  expect(await clients.apply('claude-desktop', 'connect')).toMatchObject({
    changes: [],
    notes: [expect.stringContaining('extension')],
  });
  write(join(base, 'Claude Extensions Settings/local.mcpb.ours.json'), { isEnabled: false });
  expect((await clients.apply('claude-desktop', 'connect')).changes).toHaveLength(1);
});

test.for([
  '/Volumes/Frame Companion 0.1.0-arm64/Frame Companion.app/Contents/Resources/app',
  '/private/var/folders/x/T/AppTranslocation/1/d/Frame Companion.app/Contents/Resources/app',
  '/tmp/.mount_FrameAb1/resources/app',
  'C:\\Users\\me\\AppData\\Local\\npm-cache\\_npx\\1f\\node_modules\\frame-companion',
])('the temporary path %s is never written', async (root, { folder }) => {
  const clients = clientsIn(folder, { launcher: `${root}/dist/main/frame-mcp.cjs` });
  await expect(clients.apply('cursor', 'connect')).rejects.toMatchObject({ code: 'client.temporary-path' });
  expect(() => clients.snippet()).toThrow('will not last');
  expect((await clients.status('cursor')).detected).toBe(false);
});

test('the packed app runs the launcher on its own executable, and Homebrew on the link that outlives upgrades', ({
  folder,
}) => {
  const entryOf = (overrides: object) => JSON.parse(clientsIn(folder, overrides).snippet()).mcpServers.frame;
  const app = { runtime: '/opt/Frame Companion/frame-companion', isElectron: true };
  expect(entryOf(app)).toMatchObject({ command: app.runtime, env: { ELECTRON_RUN_AS_NODE: '1' } });
  const contents = '/Applications/Frame Companion.app/Contents';
  const helper = `${contents}/Frameworks/Frame Companion Helper.app/Contents/MacOS/Frame Companion Helper`;
  for (const runtime of [`${contents}/MacOS/Frame Companion`, helper])
    expect(entryOf({ runtime, isElectron: true }).command).toBe(helper);
  expect(entryOf({ runtime: '/opt/homebrew/Cellar/node@24/24.1.0/bin/node' }).command).toBe(
    '/opt/homebrew/opt/node@24/bin/node',
  );
});

test("an entry's own data folder is kept unless FRAME_HOME chooses another", async ({ folder }) => {
  const frame = { command: 'node', args: ['frame-mcp.cjs'], env: { FRAME_HOME: '~/work' } };
  const file = write(cursorFile(folder), { mcpServers: { frame } });
  expect((await clientsIn(folder).apply('cursor', 'connect')).notes.join()).toContain('keeps its own data folder');
  expect(serversIn(file).frame.env.FRAME_HOME).toBe('~/work');
  await clientsIn(folder, {}, { FRAME_HOME: 'data' }).apply('cursor', 'connect');
  expect(serversIn(file).frame.env.FRAME_HOME).toBe(join(folder, 'data'));
});

test('handshake names lead to clients', () => {
  const names = [
    'claude-ai',
    'claude-code',
    'cursor-vscode',
    'Visual Studio Code',
    'codex-mcp-client',
    'gemini-cli-mcp-client',
    'zed',
  ];
  expect(names.map((name) => knownAs(name)?.id)).toEqual([
    'claude-desktop',
    'claude-code',
    'cursor',
    'vscode',
    'codex',
    'gemini-cli',
    undefined,
  ]);
});

test.for(['cursor', 'claude-code', 'vscode'])('%s gets the type that its documentation asks for', (id, { folder }) => {
  expect(clientsIn(folder).snippet(id)).toContain('"type": "stdio"');
});

test('a problem that connecting again would not solve offers no repair', async ({ folder }) => {
  const problemWith = async (frame: object) => {
    write(cursorFile(folder), { mcpServers: { frame } });
    const { code, repair } = (await clientsIn(folder).status('cursor')).problem!;
    return [code, repair];
  };
  const args = ['run', '--', 'node', join(folder, 'gone', 'frame-mcp.cjs')];
  expect(await problemWith({ command: 'op', args })).toEqual(['client.entry-stale', undefined]);
  expect(await problemWith({ command: 'node', args: ['frame-mcp.cjs'], disabled: true })).toEqual([
    'client.switched-off',
    undefined,
  ]);
});
