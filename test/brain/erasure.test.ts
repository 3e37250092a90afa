import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { runCommand } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { importRows } from '../support/import.ts';
import { filesHolding } from '../support/on-disk.ts';

test('a large brain says pending until the words have left every file', { timeout: 180_000 }, async ({
  call,
  host,
  home,
}) => {
  const rows = Array.from({ length: 3_000 }, (_, n) => ({
    id: crypto.randomUUID(),
    content: `${n % 5 ? 'okapithimble' : 'bystander'}${n} ${'filler '.repeat((n * n) % 67)}`,
    metadata: { padding: 'x'.repeat(3_000 + (n % 900)) },
  }));
  await importRows(host, [...rows, ...rows.map(({ metadata }, n) => ({ content: `Note ${n}`, metadata }))]);
  const { backup } = await host.group('brain');
  await backup.renewIfDue();
  const ids = rows.filter((_, n) => n % 5).map(({ id }) => id);
  const last = ids.pop();
  while (ids.length > 0) expect((await call('brain_forget', { ids: ids.splice(0, 500) })).erasure).toBe('pending');
  expect((await call('brain_health')).erasure).toBe('pending');
  await expect
    .poll(async () => (await call('brain_health')).erasure, { timeout: 60_000, interval: 200 })
    .toBeUndefined();
  expect(filesHolding(home, 'kapithimble1')).toEqual([]);

  // A command that is about to end wipes before it does.
  await runCommand(['call', 'brain_forget', JSON.stringify({ id: last })], { env: { FRAME_HOME: home } });
  expect(filesHolding(home, 'kapithimbl')).toEqual([]);
  expect((await call('brain_recall', { query: 'bystander5' })).results).toMatchObject([{ id: rows[5]!.id }]);
  await backup.verifyBrain();
});

test('an erasure that a crash cut short is finished by the next process', async ({ call, connect, home }) => {
  await call('brain_remember', { content: 'bystander' });
  const mark = join(home, 'brain.db.erased');
  writeFileSync(mark, '');
  expect((await (await connect()).call('brain_health')).erasure).toBe('pending');
  await expect.poll(() => existsSync(mark), { timeout: 20_000 }).toBe(false);
});
