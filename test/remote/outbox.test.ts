import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished } from 'vitest';
import { readEnvironment } from '../../src-main/base/environment.ts';
import { createApp } from '../../src-main/panel/app.ts';
import { eventually, userIn } from '../panel/support.ts';
import { connectHttp, serve } from '../server/support.ts';
import { connectStdio, runCommand, startService, stopProcess } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { startRelay } from './relay.ts';
import { filesHolding, signIn, startTeam } from './support.ts';

async function startMember(folder: string, connect: any) {
  const server = await serve(join(folder, 'server'));
  const relay = await startRelay(server.url);
  const env = { BRAIN_URL: relay.url, BRAIN_API_KEY: await server.key('acme', 'write', 'ana') };
  const ben = await server.connect('acme', 'write', 'ben');
  const stored = async () =>
    (await ben.call('brain_list', { domain: '*' })).memories.map(({ content }: any) => content).reverse();
  return { server, relay, env, ana: await connect(env), ben, stored };
}

function appIn(folder: string, extra: object) {
  const variables = { ...userIn(folder), ...extra };
  const app = createApp(readEnvironment(variables, folder), { quit() {}, openUrl: async () => {} }, variables);
  onTestFinished(app.close);
  const outbox = async (body?: object): Promise<any> =>
    (
      await app.handle(new Request('http://window/api/outbox', body && { method: 'POST', body: JSON.stringify(body) }))
    ).json();
  return { outbox, problems: async () => (await app.status()).problems.filter(({ part }) => part === 'Outbox') };
}

test('notes written in an outage are found meanwhile, and arrive in order through another client', async ({
  folder,
  home,
  connect,
}) => {
  const { relay, env, ben, stored } = await startMember(folder, connect);
  const ana = await connect({ ...env, BRAIN_DEFAULT_DOMAIN: 'sales' });
  await ana.call('brain_remember', { content: 'Norvik is my hardest client.', private: true });
  relay.set('down');

  const first = await ana.call('brain_remember', { content: 'Norvik wants 40 pallets.', tier: 1 });
  const second = await ana.call('brain_remember', { content: 'Norvik wants 60 pallets.', supersedes: first.id });
  const slip = await ana.call('brain_remember', { content: 'Norvik is rude.' });
  await ana.call('brain_forget', { id: slip.id });
  const found = await ana.call('brain_recall', { query: 'Norvik pallets' });

  expect(first).toMatchObject({ queued: true, kept_in: 'outbox' });
  expect(found).toMatchObject({ team_missing: true, note: expect.stringContaining("The team's part is missing") });
  expect(found.results).toMatchObject([{ id: second.id, queued: true }, { private: true }]);
  expect((await ana.call('brain_ask', { question: 'How many pallets does Norvik want?' })).citations[0]).toMatchObject({
    id: second.id,
    queued: true,
  });
  expect((await ana.call('brain_wake_up')).memories).toMatchObject([{ id: second.id }]);
  expect((await ana.call('brain_list', { id: first.id })).memories[0].superseded).toBe(true);

  await ana.close();
  relay.set('up');
  const other = await connect(env);
  await other.call('brain_remember', { content: 'Back in the office.' });

  expect(await stored()).toEqual(['Norvik wants 40 pallets.', 'Norvik wants 60 pallets.', 'Back in the office.']);
  expect((await ben.call('brain_recall', { query: 'Norvik', domain: 'sales' })).results).toHaveLength(1);
  expect((await other.call('brain_pin', { id: second.id, tier: 2 })).kept_in).toBe('team');
  expect(filesHolding(join(home, 'outbox'), 'Norvik')).toEqual([]);
});

test('a queued note keeps the date when it was written', async ({ folder, connect }) => {
  const { relay, ana, ben } = await startMember(folder, connect);
  relay.set('down');
  await ana.call('brain_remember', { content: 'Norvik pays 40 euros a pallet.' });
  const newer = await ben.call('brain_remember', { content: 'Norvik pays 45 euros a pallet.' });
  relay.set('up');

  const { results } = await ana.call('brain_recall', { query: 'What does Norvik pay a pallet?' });

  const byDate = results.toSorted((a: any, b: any) => a.created_at.localeCompare(b.created_at));
  expect(byDate).toMatchObject([{ content: 'Norvik pays 40 euros a pallet.' }, { id: newer.id }]);
  expect(byDate[0].queued).toBeUndefined();
  expect(byDate[1].may_be_replaced_by).toBeUndefined();
});

test('a note that was erased after its answer was lost does not come back', async ({ folder, connect }) => {
  const { server, relay, env, ana, ben, stored } = await startMember(folder, connect);
  await ana.call('brain_health');
  relay.set('loses-answers');
  await ana.call('brain_remember', { content: 'Ida earns 90k.' });
  const admin = await server.connect('acme', 'admin');
  await admin.call('brain_forget', { id: (await ben.call('brain_list')).memories[0].id });
  relay.set('up');

  await ana.call('brain_health');

  expect(await stored()).toEqual([]);
  expect(JSON.stringify(await appIn(folder, env).outbox())).toContain('has been erased there since');
  await ana.call('brain_remember', { content: 'Ida earns 90k.' });
  expect(await stored()).toEqual(['Ida earns 90k.']);
});

test('a note whose answer was lost is stored once, and one that would be refused is not queued', async ({
  folder,
  connect,
}) => {
  const { relay, ana, stored } = await startMember(folder, connect);
  await ana.call('brain_health');
  relay.set('loses-answers');

  expect((await ana.call('brain_remember', { content: 'The lease ends in May.' })).queued).toBe(true);
  expect((await ana.fail('brain_remember', { content: 'Anywhere.', domain: '*' })).code).toBe('domain.invalid');
  relay.set('up');

  expect((await ana.call('brain_recall', { query: 'lease' })).results).toEqual([
    expect.not.objectContaining({ queued: true }),
  ]);
  expect(await stored()).toEqual(['The lease ends in May.']);
});

test('a note goes to no other server and no other key, which do not find it either', async ({ folder, connect }) => {
  const { server, relay, env, ana, stored } = await startMember(folder, connect);
  relay.set('down');
  await ana.call('brain_remember', { content: 'The lease ends in May.' });
  relay.set('up');

  const namesake = await connect({ ...env, BRAIN_API_KEY: await server.key('globex', 'write', 'ana') });
  const elsewhere = await connect({ ...env, BRAIN_URL: server.url });
  for (const { call } of [namesake, elsewhere])
    expect((await call('brain_recall', { query: 'lease' })).results).toEqual([]);

  expect(await stored()).toEqual([]);
  await ana.call('brain_health');
  expect(await stored()).toEqual(['The lease ends in May.']);
});

test('a note waits for the person who wrote it to sign in again', async ({ folder, connect }) => {
  const team = await startTeam(join(folder, 'server'));
  const member = await connect(team.env);
  await signIn(member, team.oidc);
  const courier = await (await member.host.remote()).courier();
  const sender = await courier.senderOf(team.env);
  await member.call('brain_signout');
  await courier.outbox.add({ sender: sender!, server: team.url, client: 'test', input: { content: 'From Ana.' } });

  await signIn(member, team.oidc, 'ben@acme.test');
  expect((await member.call('brain_list')).total).toBe(0);
  await signIn(member, team.oidc);
  expect((await member.call('brain_list')).memories).toMatchObject([
    { content: 'From Ana.', created_by: 'ana@acme.test' },
  ]);
});

test('the app delivers what a client left, and shows a refused note with its text until the user decides', async ({
  folder,
  home,
  connect,
}) => {
  const { server, relay, env, ana, stored } = await startMember(folder, connect);
  relay.set('down');
  for (const content of ['We buy Norvik.', 'We sell the depot.'])
    await ana.call('brain_remember', { content, domain: 'board' });
  await ana.call('brain_remember', { content: 'Lunch is at noon.' });
  await ana.close();
  await server.store.domains.restrict('acme', 'board', ['key:ben']);
  relay.set('up');

  const app = appIn(folder, env);
  await eventually(app.problems).toMatchObject([
    { title: expect.stringContaining('2 notes were refused'), detail: expect.stringContaining('We buy Norvik.') },
  ]);
  expect(await stored()).toEqual(['Lunch is at noon.']);
  const [buy, sell] = await app.outbox();
  expect(buy).toMatchObject({
    content: 'We buy Norvik.',
    refusal: expect.stringContaining('not available'),
    sendsAs: 'same',
  });

  await app.outbox({ id: sell.id, choice: 'keep' });
  await server.store.domains.open('acme', 'board');
  await app.outbox({ id: buy.id, choice: 'send' });

  expect(await app.problems()).toEqual([]);
  expect(await stored()).toEqual(['Lunch is at noon.', 'We buy Norvik.']);
  expect((await (await connect()).call('brain_list', { domain: 'board' })).memories).toMatchObject([
    { content: 'We sell the depot.' },
  ]);

  writeFileSync(join(home, 'outbox', `${'1'.repeat(15)}-${buy.id}.json`), '{"input":{"content":"Half a no');
  expect(await app.outbox()).toMatchObject([
    { content: expect.stringContaining('Half a no'), refusal: 'Its file is damaged.' },
  ]);
});

test('across 50 rounds of killing the server and the client, every queued note arrives once and in order', {
  timeout: 240_000,
}, async ({ folder, home }) => {
  const serverEnv = { FRAME_HOME: join(folder, 'server'), FRAME_RATE_LIMIT: '100000' };
  const key = (
    await runCommand(['keys', 'create', '--company', 'acme', '--scope', 'write'], { env: serverEnv })
  ).stdout.trim();
  const startServer = () => startService(['serve', '--port', '0'], { env: serverEnv });
  let server = await startServer();
  const relay = await startRelay(server.url);
  const startClient = () =>
    connectStdio({ env: { FRAME_HOME: home, BRAIN_URL: relay.url, BRAIN_API_KEY: key, FRAME_SURFACES: 'brain' } });
  let client = await startClient();
  const [promised, written]: string[][] = [[], []];
  async function write(content: string) {
    written.push(content);
    const reply = await client.call('brain_remember', { content }).catch(() => undefined);
    if (reply) promised.push(content);
    return reply;
  }
  const waiting = () => readdirSync(join(home, 'outbox')).filter((name) => name.endsWith('.json')).length;

  for (const [round, delay] of fc.sample(fc.nat(12), { seed: 20, numRuns: 50 }).entries()) {
    relay.set('down');
    for (const at of [1, 2, 3]) expect((await write(`Round ${round}, note ${at}.`)).queued).toBe(true);
    relay.set('up', server.url);
    const before = waiting();
    let isDone = false;
    const writing = write(`Round ${round}, during the kill.`).finally(() => (isDone = true));
    // The kill falls while notes are on their way, however slow the machine is.
    while (!isDone && waiting() >= before) await sleep(1);
    await sleep(delay);
    if (round % 2) {
      process.kill(client.pid, 'SIGKILL');
      await writing;
      client = await startClient();
    } else {
      await stopProcess(server.child, 'SIGKILL');
      await writing;
      server = await startServer();
    }
  }
  relay.set('up', server.url);
  await client.call('brain_health');

  const { call } = await connectHttp(`${server.url}/mcp/acme`, key);
  const arrived: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await call('brain_list', { limit: 200, cursor });
    arrived.unshift(...page.memories.map(({ content }: any) => content).reverse());
    cursor = page.next_cursor;
  } while (cursor);
  expect(arrived.filter((content) => promised.includes(content))).toEqual(promised);
  expect(arrived).toEqual(written.filter((content) => arrived.includes(content)));
  expect(waiting()).toBe(0);
});
