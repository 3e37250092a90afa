import { existsSync, lstatSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { parse as parseToml } from 'smol-toml';
import { expect } from 'vitest';
import { jsonFormat } from '../../src-main/clients/json-format.ts';
import { tomlFormat } from '../../src-main/clients/toml-format.ts';
import { test } from '../support/fixtures.ts';
import { claudeFile, clientsIn, codexFile, cursorFile, read, serversIn, write } from './support.ts';

const others = {
  globalShortcut: 'Alt+Space',
  mcpServers: { a: { command: 'a', env: { KEY: 'theirs' } }, b: { url: 'x' } },
};

test('connecting and disconnecting change only our entry, and leave a backup', async ({ folder }) => {
  const file = write(claudeFile(folder), others);
  const original = read(file);
  const clients = clientsIn(folder);

  const { changes, notes } = await clients.apply('claude-desktop', 'connect');
  expect(JSON.parse(read(file))).toEqual({ ...others, mcpServers: { ...others.mcpServers, frame: expect.anything() } });
  expect(read(changes[0].backup)).toBe(original);
  expect(notes.join()).toContain('Quit Claude Desktop');
  expect((await clients.apply('claude-desktop', 'connect')).changes).toEqual([]);

  await clients.apply('claude-desktop', 'disconnect');
  expect(read(file)).toBe(original);
});

test('a preview shows the file and the change without secrets, and writes nothing', async ({ folder }) => {
  const frame = {
    command: '/old/node',
    args: ['/old/frame-mcp.cjs'],
    env: { BRAIN_API_KEY: 'brain_secret', AUTH: 'brain_secret' },
  };
  const file = write(claudeFile(folder), { mcpServers: { ...others.mcpServers, frame } });
  const original = read(file);

  const plan = await clientsIn(folder).plan('claude-desktop', 'connect');
  expect(plan.changes[0]).toMatchObject({ file, diff: expect.stringMatching(/^- +"command": "\/old\/node"/m) });
  expect(JSON.stringify(plan)).not.toMatch(/brain_secret|theirs/);
  expect(read(file)).toBe(original);
  expect(readdirSync(dirname(file))).toHaveLength(1);
});

test.for(['\n', '\r\n'])('comments, a trailing comma and line ends %j survive', async (lineEnd, { folder }) => {
  const lines = [
    '// mine',
    '{',
    '\t"servers": { // all',
    '\t\t// "old": { "command": "x" },',
    '\t\t"a": {}, /* a */',
    '\t},',
    '}',
    '',
  ];
  const file = write(join(folder, '.config', 'Code', 'User', 'mcp.json'), lines.join(lineEnd));
  const clients = clientsIn(folder);

  await clients.apply('vscode', 'connect');
  expect(serversIn(file, 'servers').frame.type).toBe('stdio');
  expect(read(file).split(lineEnd)).toEqual(expect.arrayContaining([...lines, '\t\t"frame": {']));
  await clients.apply('vscode', 'disconnect');
  expect(read(file)).toBe(lines.join(lineEnd));
});

test("repairing an entry keeps the user's settings and the comments among them", async ({ folder }) => {
  const env =
    '"env": {\n// work\n"BRAIN_DEFAULT_DOMAIN": "sales", "BRAIN_TIMEOUT_MS": 900, "ELECTRON_RUN_AS_NODE": "1"}';
  const file = write(
    cursorFile(folder),
    `{"mcpServers":{"mine":{"command":"x","args":["/gone/frame-mcp.cjs"],"timeout":5,${env}}}}`,
  );
  await clientsIn(folder).apply('cursor', 'connect');
  expect(read(file)).toContain('// work');
  expect(serversIn(file)).toEqual({
    mine: {
      type: 'stdio',
      command: process.execPath,
      args: [expect.not.stringContaining('gone')],
      timeout: 5,
      env: { BRAIN_DEFAULT_DOMAIN: 'sales', BRAIN_TIMEOUT_MS: '900', FRAME_HOME: join(folder, 'data') },
    },
  });
});

test("a command line of the user's own is neither rewritten nor printed", async ({ folder }) => {
  const frame = { command: 'env', args: ['BRAIN_API_KEY=brain_secret', 'node', '/app/frame-mcp.cjs'] };
  const file = write(cursorFile(folder), { mcpServers: { frame } });
  for (const action of ['connect', 'disconnect', 'connect'] as const) {
    expect(JSON.stringify(await clientsIn(folder).apply('cursor', action))).not.toContain('brain_secret');
  }
  expect(serversIn(file)).toEqual({ frame });
});

test.for(['', ' \n', '\uFEFF', '\uFEFF{}', '// nothing yet', '{"mcpServers":{}}'])(
  '%j counts as no settings',
  async (text, { folder }) => {
    const file = write(cursorFile(folder), text);
    await clientsIn(folder).apply('cursor', 'connect');
    expect(Object.keys(serversIn(file))).toEqual(['frame']);
  },
);

test.for([
  ['cursor', '{\n"mcpServers": {\n"a": {} "b": {}\n}}', 'line 3'],
  ['cursor', '[]', 'object of settings'],
  ['cursor', '{"mcpServers": []}', 'object of servers'],
  ['cursor', '['.repeat(100_000), 'nested too deeply'],
  ['codex', 'a = 1\nkey = = "secret"', 'line 2'],
  ['codex', 'mcp_servers = { a = { command = "a" } }', 'cannot be edited safely'],
])('a file that cannot be edited is left alone, with the cause %#', async ([id, text, cause], { folder }) => {
  const file = write(id === 'codex' ? codexFile(folder) : cursorFile(folder), text);
  await expect(clientsIn(folder).apply(id, 'connect')).rejects.toThrow(cause);
  expect(read(file)).toBe(text);
});

test("Codex's TOML keeps its comments and other tables", async ({ folder }) => {
  const original =
    '# mine\nmodel = "x" # fast\n\n[mcp_servers.a]\ncommand = "a"\n\n# [mcp_servers.old]\n[projects."/a b"]\nn = 1.0\n';
  const file = write(codexFile(folder), original);
  const clients = clientsIn(folder, { runtime: 'C:\\Program Files\\node.exe' });

  await clients.apply('codex', 'connect');
  expect(read(file).startsWith(original)).toBe(true);
  expect(parseToml(read(file)).mcp_servers.frame.command).toBe('C:\\Program Files\\node.exe');
  await clients.apply('codex', 'disconnect');
  expect(read(file)).toBe(original);
});

test('changes that land together leave a whole file that has both', async ({ folder }) => {
  const file = write(cursorFile(folder), others);
  let isDone = false;
  const connecting = Promise.all([1, 2].map(() => clientsIn(folder).apply('cursor', 'connect'))).finally(() => {
    isDone = true;
  });
  let theirWrites = 0;
  while (!isDone) {
    const settings = JSON.parse(read(file));
    // Each of our backups shows that a write of ours is under way.
    if (theirWrites < 2 && readdirSync(dirname(file)).length > 1)
      write(file, { ...settings, [`own${++theirWrites}`]: true });
    await new Promise(setImmediate);
  }
  await connecting;
  expect(JSON.parse(read(file))).toMatchObject({ ...others, own1: true, own2: true });
  expect(serversIn(file).frame).toBeDefined();
});

test.skipIf(process.platform === 'win32')(
  'a linked file stays a link, and keeps its permissions',
  async ({ folder }) => {
    const target = join(folder, 'dotfiles.json');
    writeFileSync(target, '{}', { mode: 0o640 });
    mkdirSync(dirname(cursorFile(folder)));
    symlinkSync(target, cursorFile(folder));

    const { changes } = await clientsIn(folder).apply('cursor', 'connect');
    expect(lstatSync(cursorFile(folder)).isSymbolicLink()).toBe(true);
    expect(serversIn(target).frame).toBeDefined();
    expect([target, changes[0].backup].map((path) => statSync(path).mode & 0o777)).toEqual([0o640, 0o600]);
  },
);

test('the first backup outlives any number of later ones', async ({ folder }) => {
  const file = write(cursorFile(folder), others);
  const clients = clientsIn(folder);
  const { changes } = await clients.apply('cursor', 'connect');
  for (let round = 0; round < 8; round++) await clients.apply('cursor', round % 2 ? 'connect' : 'disconnect');
  expect(existsSync(changes[0].backup)).toBe(true);
  expect(readdirSync(dirname(file)).length).toBeLessThanOrEqual(6);
});

const name = fc.stringMatching(/^[a-c]{1,2}$/);
const entry = fc.record({ command: fc.string(), args: fc.array(fc.string()), env: fc.dictionary(name, fc.string()) });
const servers = fc.dictionary(name, entry, { maxKeys: 4 });
const edit = fc.tuple(name, fc.option(entry, { nil: undefined }));

test.for([jsonFormat('servers'), tomlFormat('servers')])(
  'any $language edit changes one server and keeps every comment',
  (format) => {
    const mark = format.language === 'json' ? '//' : '#';
    fc.assert(
      fc.property(servers, edit, fc.infiniteStream(fc.nat(3)), (before, [edited, after], choices) => {
        const isInList = (line: string) => /^ {8}|^ {6}\]|\[$/.test(line);
        const comment = (line: string) =>
          isInList(line) ? '\n' : ['\n', '\n', ` ${mark} «,\n`, `\n${mark} «\n`][choices.next().value];
        const text = format.print(before).replace(/(.*)\n/g, (_, line) => line + comment(line));
        const result = format.setServer(text, edited, after);
        expect({ ...format.parse(result).servers }).toEqual({ ...before, [edited]: after });
        // Comments inside a removed JSON value go with it.
        if (format.language === 'toml' || !(edited in before))
          expect(result.split('«')).toHaveLength(text.split('«').length);
      }),
      { seed: 7, numRuns: 300 },
    );
  },
);
