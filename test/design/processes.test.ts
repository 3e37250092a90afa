import { existsSync, readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished } from 'vitest';
import { readDesign } from '../../src-main/design/model/schema.ts';
import { connectStdio, runCommand, spawnCommand } from '../support/commands.ts';
import { test } from '../support/fixtures.ts';
import { editor, rectangles, sidecars, writeDesign } from './support.ts';

const origin = { x: 0, y: 0 };
const onDisk = (path: string) => readDesign(JSON.parse(readFileSync(path, 'utf8'))).document;

/** Resolves when a file with such a name appears. */
function appearance(folder: string, name: RegExp) {
  return new Promise<void>((resolve) => {
    const watcher = watch(folder, (_, file) => name.test(file ?? '') && resolve());
    onTestFinished(() => watcher.close());
  });
}

/** A server that edits without a pause until it is stopped. Resolves to the last revision that it acknowledged. */
async function keepEditing(path: string, home: string) {
  const server = await connectStdio({ command: 'brings-mcp', env: { FRAME_HOME: home } });
  let acknowledged = onDisk(path).revision;
  const { edit } = editor(server, path, acknowledged);
  const next = async () => {
    acknowledged = (await edit('create_frame', origin)).revision.after;
  };
  await next();
  const ended = (async () => {
    for (;;) await next();
  })().catch(() => acknowledged);
  return { pid: server.pid, ended };
}

test('four processes racing on one file lose no acknowledged edit', async ({ folder, home }) => {
  const path = writeDesign(folder, rectangles(20));
  const servers = await Promise.all(
    ['brings-mcp', 'frame-mcp', 'brings-mcp', 'frame-mcp'].map((command) =>
      connectStdio({ command, env: { FRAME_HOME: home } }),
    ),
  );

  const made = await Promise.all(
    servers.map(async ({ client, call }) => {
      const ids: string[] = [];
      while (ids.length < 15) {
        const { revision } = await call('brings_inspect_document', { path });
        const result = await client.callTool({
          name: 'brings_create_frame',
          arguments: { path, expectedRevision: revision, ...origin },
        });
        const { ok, error, generatedNodeIds } = result.structuredContent as any;
        if (ok) ids.push(...generatedNodeIds);
        else expect(['document.locked', 'document.revision-conflict']).toContain(error.code);
        await sleep(Math.random() * 5);
      }
      return ids;
    }),
  );

  expect(onDisk(path).revision).toBe(60);
  expect(
    onDisk(path)
      .nodes.slice(20)
      .map(({ id }) => id)
      .sort(),
  ).toEqual(made.flat().sort());
  expect(sidecars(folder)).toEqual([]);
  await editor(servers[0]!, path, 60).edit('undo', { steps: 60 });
  expect(onDisk(path).nodes).toHaveLength(20);
});

describe.skipIf(process.platform === 'win32')('stopping a process in the middle of a save', () => {
  test('kill -9 leaves a whole file, and a lock that, without proof of the death, only the user removes', async ({
    folder,
    home,
    host,
    connection,
  }) => {
    const path = writeDesign(folder, rectangles(3000));
    await editor(connection, path).edit('create_frame', origin);
    const design = await host.group('design');
    let locksLeft = 0;
    for (let round = 0; round < 2 || (locksLeft === 0 && round < 20); round++) {
      const { pid, ended } = await keepEditing(path, `${home}-of-another`);
      await appearance(folder, /\.lock$/);
      process.kill(pid, 'SIGKILL');
      const acknowledged = await ended;
      expect([acknowledged, acknowledged + 1]).toContain(onDisk(path).revision);

      const owner = design.lockOwner(path);
      if (owner) {
        locksLeft++;
        expect(owner).toMatchObject({ pid, running: false });
        expect((await editor(connection, path).refused('create_frame', origin)).message).toContain('no longer running');
        expect(await design.checks?.(host.caller(host.origin('test')))).toMatchObject([{ status: 'warn' }]);
        expect(design.removeLock(path, 'an earlier lock')).toBe(false);
        expect(design.removeLock(path, owner.stamp)).toBe(true);
        expect(sidecars(folder)).toEqual([]);
      }
    }
    expect(locksLeft).toBeGreaterThan(0);
  });

  test('a lock of our own stays while its holder lives, and is recovered once it is dead', async ({
    folder,
    home,
    connection,
  }) => {
    const path = writeDesign(folder, rectangles(3000));
    const { pid, ended } = await keepEditing(path, home);
    do {
      process.kill(pid, 'SIGCONT');
      await appearance(folder, /brings-tmp/);
      process.kill(pid, 'SIGSTOP');
      await sleep(100);
    } while (sidecars(folder).length < 2);
    const { edit, refused } = editor(connection, path, onDisk(path).revision);

    const whileAlive = await refused('create_frame', origin).finally(() => process.kill(pid, 'SIGKILL'));
    await ended;
    await edit('create_frame', origin);

    expect(whileAlive.code).toBe('document.locked');
    expect(sidecars(folder)).toEqual([]);
  });

  test('a lock is whole from the moment that it has its name', async ({ folder, home }) => {
    const path = writeDesign(folder, []);
    const seen = new Set<string>();
    const { pid, ended } = await keepEditing(path, home);

    while (seen.size < 100) {
      await setImmediate();
      for (let look = 0; look < 100; look++) {
        try {
          seen.add(readFileSync(`${path}.brings.lock`, 'utf8'));
        } catch {}
      }
    }
    process.kill(pid);
    await ended;

    expect(seen).not.toContain('');
  });

  test("any edit clears away a killed editor's marker, and what it left beside its documents", async ({
    folder,
    home,
    connection,
  }) => {
    const { pid, ended } = await keepEditing(writeDesign(folder, rectangles(3000)), home);
    const markers = readdirSync(join(home, 'run'));
    await appearance(folder, /brings-tmp/);
    process.kill(pid, 'SIGKILL');
    await ended;

    await editor(connection, writeDesign(folder, [], 'other.json')).edit('create_frame', origin);

    expect(markers.map((name) => existsSync(join(home, 'run', name)))).toEqual([false, false]);
    expect(sidecars(folder)).toEqual([]);
  });

  test.for(['SIGTERM', 'SIGHUP'] as const)('%s leaves no lock or temporary file', async (signal, { folder, home }) => {
    const path = writeDesign(folder, rectangles(3000));
    const { pid, ended } = await keepEditing(path, home);
    await appearance(folder, /brings-tmp/);

    process.kill(pid, signal);

    expect(await ended).toBeLessThanOrEqual(onDisk(path).revision);
    expect(readdirSync(join(home, 'run'))).toEqual([]);
    expect(sidecars(folder)).toEqual([]);
  });

  test('SIGTERM to a one-off command leaves no lock either', async ({ folder, home }) => {
    const path = writeDesign(folder, rectangles(5000));
    const locked = appearance(folder, /\.lock$/);
    const child = spawnCommand(
      ['call', 'brings_create_frame', JSON.stringify({ path, expectedRevision: 0, ...origin })],
      { env: { FRAME_HOME: home } },
    );
    const exited = new Promise((resolve) => child.on('exit', resolve));
    await locked;

    child.kill('SIGTERM');
    await exited;

    expect(sidecars(folder)).toEqual([]);
    expect(onDisk(path).revision).toBeLessThan(2);
  });
});

test("one process undoes another's edit, and lists the file as recent", async ({ folder, home, host, connection }) => {
  const path = writeDesign(folder, []);
  const input = JSON.stringify({ path: 'design.json', expectedRevision: 0, ...origin });
  await runCommand(['call', 'brings_create_frame', input], { env: { FRAME_HOME: home }, cwd: folder });

  expect(await (await host.group('design')).recentFiles()).toEqual([{ path, editedAt: expect.any(String) }]);
  await editor(connection, path, 1).edit('undo');
  expect(onDisk(path)).toMatchObject({ revision: 2, nodes: [] });
});
