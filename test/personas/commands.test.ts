import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { packagePath } from '../../src-main/base/paths.ts';
import { runCommand } from '../support/commands.ts';
import { COMPLIANCE, OPERATIONS, test } from './support.ts';

const personas = (folder, ...args) =>
  runCommand(['personas', ...args], {
    cwd: folder,
    env: { FRAME_HOME: join(folder, 'data'), FRAME_PERSONAS_DIR: 'our personas' },
  });

test('check shows an edit and exits 1 until it is pinned', async ({ folder, own }) => {
  appendFileSync(join(own, COMPLIANCE), 'Ask about gift cards.\n');
  expect(await personas(folder, 'check')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('+Ask about gift cards.'),
  });
  expect((await personas(folder, 'sync')).code).toBe(0);
  expect((await personas(folder, 'check')).code).toBe(0);
});

test("sync follows a source checkout's edits and removals", async ({ folder, own }) => {
  await personas(folder, 'init', 'checkout/personas');
  appendFileSync(join(folder, 'checkout/personas', COMPLIANCE), 'New.\n');
  rmSync(join(folder, 'checkout/personas', OPERATIONS));
  expect(await personas(folder, 'check', '--source', 'checkout')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('not in the source'),
  });
  expect((await personas(folder, 'sync', '--source', 'checkout')).stdout).toContain(
    `Removed ${OPERATIONS}; its earlier text is in`,
  );
  expect(existsSync(join(own, OPERATIONS))).toBe(false);
  expect((await personas(folder, 'check', '--source', 'checkout')).code).toBe(0);
});

test('a wrong source or a folder of other notes is refused, and nothing is removed', async ({ folder, own }) => {
  mkdirSync(join(folder, 'notes'));
  writeFileSync(join(folder, 'notes/diary.md'), 'Mine.');
  expect(await personas(folder, 'sync', '--source', 'notes')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('has no chief-of-staff.md'),
  });
  expect(await personas(folder, 'sync', '--source', own, '--dir', 'notes')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('diary.md'),
  });
  expect([join(own, OPERATIONS), join(folder, 'notes/diary.md')].every(existsSync)).toBe(true);
});

test.skipIf(process.platform === 'win32')(
  'the script passes the bundled personas, and fails on a source that differs',
  ({ folder, home, own }) => {
    const env = { PATH: `${dirname(process.execPath)}:${process.env.PATH}`, FRAME_HOME: home };
    const check = (more) =>
      spawnSync(packagePath('scripts/sync-personas.sh'), ['--check'], { cwd: folder, env: { ...env, ...more } }).status;
    expect(check({})).toBe(0);
    appendFileSync(join(own, COMPLIANCE), 'New.\n');
    expect(check({ FRAME_PERSONAS_SOURCE: own })).toBe(1);
  },
);
