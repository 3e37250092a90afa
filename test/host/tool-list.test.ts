import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { filesHolding } from '../support/on-disk.ts';

test('the list stays small, and a surface can be switched off', async ({ client, connect }) => {
  expect(Buffer.byteLength(JSON.stringify(await client.listTools()))).toBeLessThan(38_000);
  const teamOnly = await connect({ FRAME_SURFACES: ' Team, ' });
  expect((await teamOnly.client.listTools()).tools.map(({ name }) => name.slice(0, 10))).toEqual(
    Array(3).fill('frame_team'),
  );
  expect((await teamOnly.fail('brain_health')).code).toBe('tool.unknown');
  await expect(connect({ FRAME_SURFACES: 'brian' })).rejects.toThrow('"brian", which is not a surface');
});

test('tools say whether they read, write or destroy, and the server says when to use them', async ({ client }) => {
  const hints = Object.fromEntries(
    (await client.listTools()).tools.map(({ name, annotations }) => [name, annotations]),
  );
  expect(hints.brain_recall).toEqual({ readOnlyHint: true, openWorldHint: false });
  expect(hints.brain_remember).toMatchObject({ readOnlyHint: false, destructiveHint: false });
  expect(hints.brain_forget).toMatchObject({ destructiveHint: true });
  expect(client.getServerVersion()?.name).toBe('frame');
  expect(client.getInstructions()).toMatch(/brain_recall.*brain_remember/s);
  expect(client.getInstructions()?.length).toBeLessThan(2_048);
});

test('a result is complete as text and as structure, and no output schema can reject it', async ({ client }) => {
  expect((await client.listTools()).tools.filter(({ outputSchema }) => outputSchema)).toEqual([]);
  const result: any = await client.callTool({ name: 'brain_remember', arguments: { content: 'x' } });
  expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
});

test("the call log names tool, client and outcome, and holds none of the user's text", async ({
  call,
  fail,
  host,
  home,
}) => {
  await call('brain_recall', { query: 'pangolinharp', domain: 'pangolinharp' });
  await fail('brain_forget', { id: 'pangolinharp' });
  await fail('pangolinharp');
  expect((await (await host.activity.calls()).recent(10)).reverse()).toMatchObject([
    { tool: 'brain_recall', client: 'test-client', outcome: 'ok', ms: expect.any(Number) },
    { tool: 'brain_forget', outcome: 'memory.not-found' },
  ]);
  expect(filesHolding(home, 'pangolinharp')).toEqual([]);
});

test("a client's own settings win over saved ones, and placeholders count as unset", async ({ host, connect }) => {
  await host.savedSettings.update({ BRAIN_DEFAULT_DOMAIN: 'saved' });
  const domainWith = async (value) =>
    (await (await connect({ BRAIN_DEFAULT_DOMAIN: value })).call('brain_health')).domain;
  // biome-ignore lint/suspicious/noTemplateCurlyInString: an install form leaves this text for an empty field.
  expect([await domainWith('own'), await domainWith(' '), await domainWith('${user_config.domain}')]).toEqual([
    'own',
    'saved',
    'saved',
  ]);
});

test("a client's key never goes to a saved server", async ({ host }) => {
  await host.savedSettings.update({ BRAIN_URL: 'http://127.0.0.1:1' });
  const { settings } = host.caller({ client: 'x', cwd: '.', settings: { BRAIN_API_KEY: 'for another server' } });
  expect(settings).toEqual({ BRAIN_URL: 'http://127.0.0.1:1', brainUrlSaved: true });
});

test('a broken settings file is named, and never read as defaults', async ({ fail, home }) => {
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, 'settings.json'), '{"BRAIN_URL": ');
  expect((await fail('brain_remember', { content: 'x' })).message).toContain('settings.json');
});
