import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { connectStdio } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';

async function allIds(call) {
  const ids = new Set<string>();
  let cursor;
  do {
    const page = await call('brain_list', { limit: 200, cursor });
    for (const { id } of page.memories) ids.add(id);
    cursor = page.next_cursor;
  } while (cursor);
  return ids;
}

test('parallel calls are all answered and survive a restart', async ({ home }) => {
  const env = { FRAME_HOME: home };
  const { call, client } = await connectStdio({ env });
  const notes = Array.from({ length: 30 }, (_, n) => call('brain_remember', { content: `note ${n}` }));
  const id = async (n) => (await notes[n]).id;
  const links = [0, 1, 2, 3, 4].map(async (n) =>
    call('brain_link', { from_id: await id(n), to_id: await id(n + 5), relation: 'related' }),
  );
  const forgets = [10, 11, 12, 13, 14].map(async (n) => call('brain_forget', { id: await id(n) }));
  await Promise.all([...notes, ...links, ...forgets]);
  await client.close();
  expect((await (await connectStdio({ env })).call('brain_list')).total).toBe(25);
});

test('four processes that open a new brain and write at once lose nothing', async ({ home }) => {
  const clients = await Promise.all([0, 1, 2, 3].map(() => connectStdio({ env: { FRAME_HOME: home } })));
  await Promise.all(
    clients.flatMap(({ call }, who) =>
      Array.from({ length: 25 }, (_, n) => call('brain_remember', { content: `note ${who} ${n}` })),
    ),
  );
  expect((await allIds(clients[0].call)).size).toBe(100);
  await clients[1].call('brain_remember', { content: 'kiln fires on Tuesdays' });
  expect((await clients[0].call('brain_recall', { query: 'kiln' })).results).toHaveLength(1);
});

test('fifty kills during writes lose no acknowledged memory', { timeout: 240_000 }, async ({ home }) => {
  const env = { FRAME_HOME: home };
  const acknowledged: string[] = [];
  for (let round = 0; round < 50; round++) {
    const { call, pid } = await connectStdio({ env });
    const write = async (content) => acknowledged.push((await call('brain_remember', { content })).id);
    await write(`first of round ${round}`);
    const writers = [0, 1, 2].map(async (writer) => {
      for (let n = 0; ; n++) await write(`round ${round} writer ${writer} note ${n}`);
    });
    await sleep((round * 7) % 23);
    process.kill(pid, 'SIGKILL');
    await Promise.allSettled(writers);
  }
  const { call } = await connectStdio({ env });
  const stored = await allIds(call);
  expect(acknowledged.filter((id) => !stored.has(id))).toEqual([]);
  expect((await call('brain_health')).memory_count).toBe(stored.size);
});
