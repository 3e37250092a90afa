import { execFileSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';
import { runCommand } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { cursorFile, serversIn } from './support.ts';

const userIn = (folder: string) => ({ HOME: folder, USERPROFILE: folder });

/** The packed app, where the installers workflow names its executable, or else a copy of the build. */
function installation(folder: string) {
  if (process.env.FRAME_PACKED_APP) {
    const runtime = resolve(process.env.FRAME_PACKED_APP);
    return { runtime, app: join(runtime, '..', process.platform === 'darwin' ? '../Resources' : 'resources', 'app') };
  }
  const app = join(folder, 'My Apps', 'frame companion');
  for (const part of ['dist', 'assets', 'personas']) {
    cpSync(packagePath(part), join(app, part), { recursive: true, filter: (path) => !path.endsWith('.wasm') });
  }
  symlinkSync(packagePath('node_modules'), join(app, 'node_modules'), 'junction');
  return { runtime: process.execPath, app };
}

test('the entry starts from a folder with spaces, with no PATH, and reaches the same data folder', async ({
  folder,
  connect,
}) => {
  const { runtime, app } = installation(folder);
  const launcher = join(app, 'dist', 'main', 'frame-mcp.cjs');
  execFileSync(runtime, [launcher, 'connect', 'cursor'], { env: { ...userIn(folder), ELECTRON_RUN_AS_NODE: '1' } });

  const entry = serversIn(cursorFile(folder)).frame;
  expect(isAbsolute(entry.command)).toBe(true);
  expect(entry.args).toEqual([launcher]);
  const client = new Client({ name: 'cursor-vscode', version: '1' });
  const env = { ...userIn(join(folder, 'elsewhere')), PATH: '', FRAME_EMBEDDINGS: 'off', ...entry.env };
  await client.connect(new StdioClientTransport({ ...entry, env, stderr: 'ignore' }));
  await client.listTools();
  await client.close();

  const { host } = await connect({ FRAME_HOME: join(folder, '.frame-mcp') });
  expect((await host.activity.sightings()).map((sighting) => sighting.client)).toContain('cursor-vscode');
});

test('the commands preview, connect, list and disconnect', async ({ folder }) => {
  const run = (...args: string[]) => runCommand(args, { env: userIn(folder) });
  expect((await run('connect', '--dry-run')).stdout).toMatch(/Would change .*claude_desktop_config\.json/);
  expect((await run('connect', '--list')).stdout).toMatch(/claude-desktop +not found/);
  expect(await run('connect')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Claude Desktop was not found'),
  });
  expect((await run('connect', '--list')).stdout).toMatch(/claude-desktop +connected/);
  expect((await run('disconnect', 'claude-desktop')).stdout).toMatch(/^- +"frame"[\s\S]*Backup: /m);
  expect((await run('connect', 'codex', '--snippet')).stdout).toContain('[mcp_servers.frame]');
  expect(await run('connect', 'emacs')).toMatchObject({ code: 2, stderr: expect.stringContaining('--snippet') });
});
