import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandPath, runCommand, startService } from '../../bench/support/mcp.ts';
import { startOidc } from '../support/oidc.ts';
import { readMemberFiles } from './member-files.ts';

/** Uses the app as a member of a team would, in a new home under `root`, and returns the files that this leaves. */
export async function memberFixture(root: string) {
  const oidc = await startOidc();
  const serverEnv = { HOME: root, FRAME_HOME: join(root, 'team'), FRAME_EMBEDDINGS: 'off', ...oidc.serverEnv };
  const key = await runCommand(serverEnv, 'keys', 'create', '--company', 'acme', '--scope', 'read', '--name', 'kiosk');
  await runCommand(serverEnv, 'companies', 'set', 'acme', '--google-domain', 'acme.test');
  const server = await startService(['serve', '--port', '0'], serverEnv);

  const folder = join(root, 'member');
  mkdirSync(join(folder, '.cursor'), { recursive: true });
  const env = { HOME: folder, PATH: '', FRAME_EMBEDDINGS: 'off' };
  const app = await startService(['ui'], env);
  async function window(route: string, body: object) {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`${app.url}api/${route}`, { method: 'POST', headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
  }
  const call = async (tool: string, input: object, settings = {}) =>
    JSON.parse(await runCommand({ ...env, ...settings }, 'call', tool, JSON.stringify(input)));

  const path = join(folder, 'plan.brings.json');
  const id = '11111111-1111-4111-8111-111111111111';
  await call('brings_create_document', { path, name: 'Plan' });
  await call('brings_create_rectangle', { path, expectedRevision: 0, id, x: 10, y: 20, name: 'Card' });
  await call('brings_set_node_properties', { path, expectedRevision: 1, nodeId: id, name: 'Renamed' });
  await call('brings_edit_page', { path, expectedRevision: 2, action: 'add', name: 'Undone' });
  await call('brings_undo', { path, expectedRevision: 3 });
  await call('brings_delete_nodes', { path, expectedRevision: 4, nodeIds: [id] });
  await call('brings_edit_page', { path, expectedRevision: 5, action: 'add', name: 'Second' });

  const draft = { template: 'memo', title: 'Lease — café', markdown: 'It ends in **March**.', paper: 'a4' };
  await window('brand/keep', {
    id: 'sample',
    writer: 'tab',
    base: 0,
    draft: { ...draft, author: 'Operations', recipient: 'Engineering' },
  });
  await window('window/preferences', { theme: 'dark', setUp: true });
  await call('frame_pdf_preview_html', { ...draft, title: 'From a client' });

  await runCommand(env, 'connect', 'cursor');
  const configPath = join(folder, '.cursor', 'mcp.json');
  const config = JSON.parse(readFileSync(configPath, 'utf8'));
  config.mcpServers.frame.env = { BRAIN_DEFAULT_DOMAIN: 'sales' };
  writeFileSync(configPath, JSON.stringify(config));
  await runCommand(env, 'disconnect', 'cursor');

  await window('settings', { FRAME_TOKEN_STORE: 'file' });
  await oidc.completeSignIn((await call('brain_auth', {}, { BRAIN_URL: server.url })).url, 'member@acme.test');
  await window('settings/join', { address: server.url, key });

  await Promise.all([app.stop(), server.stop(), oidc.close()]);
  const credentials = join(folder, '.frame-mcp', 'credentials');
  const notes = readdirSync(credentials).map((name) => JSON.parse(readFileSync(join(credentials, name), 'utf8')));
  const { session } = JSON.parse(notes.find(({ name }) => name.startsWith('Sign-in')).secret);
  const secrets = { key, session, refreshToken: oidc.refreshTokens[0] };
  const programs = { node: process.execPath, launcher: commandPath(), cwd: process.cwd() };
  return readMemberFiles({ folder, server: server.url, issuer: oidc.issuer, ...secrets, ...programs });
}
