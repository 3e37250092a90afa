import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { readEnvironment } from '../../src-main/base/environment.ts';
import { createApp } from '../../src-main/panel/app.ts';
import { clientList } from '../../src-main/panel/routes/clients.ts';
import { connectStdio } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { eventually, startTeam, userIn, writeFile } from './support.ts';

async function openApp(folder: string) {
  const variables = { ...userIn(folder), XDG_CONFIG_HOME: join(folder, '.config') };
  const app = createApp(readEnvironment(variables, folder), { quit() {} }, variables);
  await app.open();
  return app;
}

test('a client keeps its name when the app restarts under it', async ({ folder }) => {
  const first = await openApp(folder);
  const cursor = await connectStdio({ env: userIn(folder), client: 'cursor-vscode' });
  await cursor.call('brain_list');
  await first.close();
  const restartedAt = new Date().toISOString();
  const second = await openApp(folder);
  onTestFinished(second.close);
  await cursor.call('brain_list');

  await eventually(async () =>
    (await second.host.activity.sightings()).map(({ client, at }) => [client, at >= restartedAt]),
  ).toEqual([['cursor-vscode', true]]);
  expect((await clientList(second)).others).toEqual([]);
});

test('Claude Desktop is listed under one brain, whatever its other name once used', async ({ folder }) => {
  writeFile(join(folder, '.config/Claude/Claude Extensions/ours/manifest.json'), { name: 'frame-companion' });
  const [app, team] = [await openApp(folder), await startTeam(folder)];
  onTestFinished(app.close);
  app.host.activity.sawClient('local-agent-mode-frame', team.url);
  await app.host.savedSettings.update({ BRAIN_URL: team.url });
  await (await connectStdio({ env: userIn(folder), client: 'claude-ai' })).client.ping();
  await app.host.savedSettings.update({ BRAIN_URL: '' });

  expect((await app.status()).brains).toMatchObject([{ id: 'local', clients: ['Claude Desktop'] }]);
});
