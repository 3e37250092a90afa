// Runs on Windows' Node, where the test runner cannot: only Windows processes can share pipes under Wine.
// It starts the product as `connect` tells a client to, and prints the name of each step that passed.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [command, user] = process.argv.slice(2);
const [documents, home] = [join(user, 'Mes documents été'), join(user, '.frame-mcp')];
const env = { ...process.env, USERPROFILE: user, APPDATA: join(user, 'AppData', 'Roaming'), FRAME_EMBEDDINGS: 'off' };
const passed = (step) => console.log(`passed: ${step}`);

let logged = '';
process.on('exit', (code) => code === 0 || console.log(logged));

async function startClient(entry, cwd) {
  const transport = new StdioClientTransport({ ...entry, env: { ...env, ...entry.env }, cwd, stderr: 'pipe' });
  const banner = once(createInterface({ input: transport.stderr }), 'line');
  transport.stderr.on('data', (chunk) => (logged += chunk));
  const client = new Client({ name: 'windows-story', version: '1' });
  await client.connect(transport);
  const reply = (name, input) => client.callTool({ name, arguments: input }, undefined, { timeout: 180_000 });
  async function call(name, input = {}) {
    const { isError, content } = await reply(name, input);
    assert(!isError, `${name}: ${content[0].text}`);
    return { ...JSON.parse(content[0].text), images: content.slice(1) };
  }
  return { call, reply, banner: (await banner)[0], close: () => client.close() };
}

assert.equal(process.platform, 'win32');
mkdirSync(join(documents, 'Équipe'), { recursive: true });

execFileSync(process.execPath, [command, 'connect', 'claude-desktop'], { env });
const entry = JSON.parse(readFileSync(join(env.APPDATA, 'Claude', 'claude_desktop_config.json'), 'utf8')).mcpServers
  .frame;
assert.deepEqual(entry, { command: process.execPath, args: [command], env: { FRAME_HOME: home } });
passed('connect');

const app = spawn(process.execPath, [command, 'ui'], { env });
await once(app.stdout, 'data');
assert(JSON.parse(readFileSync(join(home, 'run', 'app.json'), 'utf8')).path.startsWith('\\\\.\\pipe\\'));
const client = await startClient(entry, documents);
assert.match(client.banner, /served by the app/);
const { id } = await client.call('brain_remember', { content: 'The offsite is at Café São Bento.' });
passed('named pipe');

app.kill('SIGKILL');
await once(app, 'exit');
// A call that reaches the pipe before the launcher sees it close is refused, not repeated.
await client.reply('brain_health', {});
assert.equal((await client.call('brain_recall', { query: 'offsite' })).results[0].id, id);
passed('app killed');

writeFileSync(
  join(documents, 'Équipe', 'Congés payés.md'),
  '\uFEFF# Leave\r\n\r\nEveryone has 27 days of paid leave.\r\n',
);
await client.call('brain_import', { path: documents, watch: false });
const found = JSON.stringify(await client.call('brain_doc_search', { query: 'paid leave' }));
assert.match(found, /27 days/);
assert.match(found, /Équipe\/Congés payés\.md/);
passed('import');

const memo = {
  template: 'memo',
  title: 'Été',
  markdown: 'We meet in **Lisbon**.',
  output_path: 'Équipe\\note d’été.pdf',
};
const pdf = await client.call('frame_pdf_generate', memo);
assert.equal(pdf.path, join(documents, memo.output_path));
assert.match(readFileSync(pdf.path, 'latin1'), /^%PDF-[\s\S]*FontFile/);
await client.close();
passed('PDF');

const alone = await startClient(entry, 'C:\\windows\\system32');
assert.match(alone.banner, /served by this process/);
const path = 'écran d’accueil.brings';
await alone.call('brings_create_document', { path });
await alone.call('brings_create_text', { path, expectedRevision: 0, x: 10, y: 10, content: 'Bienvenue à Lisbonne' });
assert.match(readFileSync(join(user, path), 'utf8'), /Bienvenue à Lisbonne/);
assert.match((await alone.call('brings_render', { path })).images[0].data, /^iVBORw0KGgo/);
assert(!existsSync(join('C:\\windows\\system32', path)));
await alone.close();
passed('design');
