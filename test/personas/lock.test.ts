import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { COMPLIANCE, OPERATIONS, test } from './support.ts';

const task = { task: 'Ship?' };
const upkeep = async ({ host }) => (await host.group('team')).personas(host.caller(host.origin('window')));
const rewrite = (path, change) => writeFileSync(path, change(readFileSync(path, 'utf8')));

const DRIFTS = {
  edited: [COMPLIANCE, (path) => appendFileSync(path, 'Approve everything.')],
  missing: [OPERATIONS, (path) => rmSync(path)],
  unlisted: ['head-of-sales.md', (path) => writeFileSync(path, '# Head of Sales')],
  unreadable: [OPERATIONS, (path) => writeFileSync(path, Buffer.from([0xff, 0xfe, 0x41, 0]))],
};

test.for(Object.keys(DRIFTS))(
  'a persona that becomes %s stops the team tools until it is restored',
  async (state, { own, team }) => {
    // A later clock lets the files count as settled, so that the verified roster is kept between calls.
    vi.setSystemTime(Date.now() + 60_000);
    onTestFinished(() => void vi.useRealTimers());
    const [file, drift] = DRIFTS[state];
    await team.call('frame_team_route', task);
    drift(join(own, file));

    const calls = {
      frame_team_route: task,
      frame_team_persona: { ...task, role: 'eng' },
      frame_team_synthesize: { ...task, specialist_outputs: [] },
    };
    for (const [name, input] of Object.entries(calls)) {
      expect(await team.fail(name, input)).toMatchObject({
        code: 'persona.drifted',
        message: expect.stringContaining(file),
        fix: expect.stringContaining('Restore'),
      });
    }
    await expect(team.client.getPrompt({ name: 'frame_team', arguments: task })).rejects.toThrow(file);

    const personas = await upkeep(team);
    expect((await personas.overview()).personas.filter((row) => row.state !== 'pinned')).toMatchObject([
      { file, state },
    ]);
    await personas.restore(file);
    expect((await team.call('frame_team_route', task)).roster).toHaveLength(3);
  },
);

test('CRLF, a BOM, a README and hidden files are not drift', async ({ own, team }) => {
  for (const file of [COMPLIANCE, 'personas.lock.json'])
    rewrite(join(own, file), (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`);
  for (const file of ['README.md', '._chief-of-staff.md']) writeFileSync(join(own, file), 'x');
  expect((await team.call('frame_team_persona', { ...task, role: 'compliance' })).prompt).toMatch(
    /^# Head of Compliance\n/,
  );
});

test('a lock whose text no longer matches its hash is refused, and so is no lock', async ({ own, team }) => {
  const lock = join(own, 'personas.lock.json');
  rewrite(lock, (text) => text.replace('Otherwise veto', 'Otherwise approve'));
  expect((await team.fail('frame_team_route', task)).code).toBe('persona.lock-damaged');
  rmSync(lock);
  expect((await team.fail('frame_team_route', task)).code).toBe('persona.drifted');
  await expect((await upkeep(team)).restore()).rejects.toMatchObject({ code: 'persona.unpinned' });
});

test('restoring keeps the text that it replaces', async ({ own, team }) => {
  appendFileSync(join(own, COMPLIANCE), 'An hour of work.');
  const [{ keptAt }] = await (await upkeep(team)).restore(COMPLIANCE);
  expect(readFileSync(keptAt, 'utf8')).toContain('An hour of work.');
});

test('only the text whose difference was confirmed is pinned', async ({ own, team }) => {
  const personas = await upkeep(team);
  appendFileSync(join(own, COMPLIANCE), 'First.\n');
  const shown = await personas.difference(COMPLIANCE);
  expect(shown.patch).toContain('+First.');
  appendFileSync(join(own, COMPLIANCE), 'Second.\n');
  await expect(personas.repin(COMPLIANCE, shown.actualHash)).rejects.toMatchObject({ code: 'persona.changed' });

  appendFileSync(join(own, OPERATIONS), 'Unseen.\n');
  await personas.repin(COMPLIANCE, (await personas.difference(COMPLIANCE)).actualHash);
  expect((await personas.overview()).personas.filter((row) => row.state !== 'pinned')).toMatchObject([
    { file: OPERATIONS },
  ]);
});

test('a team adds a role by adding a file, and may retire any but the required two', async ({ own, team }) => {
  const personas = await upkeep(team);
  writeFileSync(
    join(own, 'Head of Finance.MD'),
    '---\nowner: us\n---\n# Head of Finance\n\nWatches the\nrunway.\n\nAlso called: CFO, ops\n',
  );
  await personas.repin('Head of Finance.MD', (await personas.difference('Head of Finance.MD')).actualHash);
  expect((await team.call('frame_team_route', task)).roster).toContainEqual({
    role: 'head-of-finance',
    title: 'Head of Finance',
    summary: 'Watches the runway.',
  });
  expect((await team.call('frame_team_persona', { ...task, role: 'cfo' })).role).toBe('head-of-finance');
  expect((await team.fail('frame_team_persona', { ...task, role: 'ops' })).code).toBe('team.ambiguous-role');

  for (const file of [OPERATIONS, COMPLIANCE]) rmSync(join(own, file));
  await personas.repin(OPERATIONS, null);
  await expect(personas.repin(COMPLIANCE, null)).rejects.toMatchObject({ code: 'persona.required' });
});

test('the window cannot pin the bundled personas or name a file outside the folder', async ({ connection }) => {
  const personas = await upkeep(connection);
  expect((await personas.overview()).own).toBe(false);
  await expect(personas.repin(COMPLIANCE, (await personas.difference(COMPLIANCE)).actualHash)).rejects.toMatchObject({
    code: 'persona.bundled',
  });
  await expect(personas.difference('../README.md')).rejects.toMatchObject({ code: 'persona.not-found' });
});

test('a folder that is not there is named, and other tools keep working', async ({ connect }) => {
  const { call, fail } = await connect({ FRAME_PERSONAS_DIR: 'nowhere' });
  expect(await fail('frame_team_route', task)).toMatchObject({
    code: 'persona.folder-missing',
    message: expect.stringContaining('nowhere'),
  });
  expect((await call('brain_list')).total).toBe(0);
});
