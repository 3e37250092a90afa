import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { serve, startTestServer } from '../server/support.ts';
import reworded from './fixtures/reworded-tasks.json' with { type: 'json' };
import { HARMLESS, REGULATED, test } from './support.ts';

const said = (output: string) => [{ role: 'head-of-compliance', output }];
const VETO = said('This is lending, and we hold no licence.\n\nRULING: VETO');
const APPROVAL = said('Nothing stands against it.\n\nRULING: APPROVE');
const CONDITIONS = said('Within limits.\n\nRULING: CONDITIONS\nCONDITION: Cap the fee at 1%.');
const REASON = 'The lending licence was granted on Monday.';

const rule = ({ call }, specialist_outputs: object[], more = {}) =>
  call('frame_team_synthesize', { task: REGULATED, specialist_outputs, ...more });

test('a veto outlasts its chat, until a call overrides it with a reason and a new ruling', async ({ connect }) => {
  const veto = await rule(await connect(), VETO);
  expect(veto).toMatchObject({ status: 'vetoed', note: "The ruling is recorded in this computer's brain." });

  const later = await connect({ BRAIN_DEFAULT_DOMAIN: 'finance' });
  const task = `Should we ${REGULATED.toLowerCase()}?`;
  const routed = await later.call('frame_team_route', { task });
  expect(routed.earlier_rulings).toMatchObject([
    { id: veto.ruling_id, ruling: 'veto', same_task: true, state: 'standing' },
  ]);
  expect(routed.directive).toContain('veto (standing), on this task');
  expect(
    (await later.call('frame_team_persona', { role: 'head-of-compliance', task: `${task} Is it lending?` })).prompt,
  ).toContain('veto (standing)');

  const overrides = { id: veto.ruling_id, reason: REASON };
  const blocked = { status: 'earlier_veto', safe_to_close: false };
  expect(await rule(later, APPROVAL, { task })).toMatchObject(blocked);
  expect(await rule(later, [], { overrides, touches_perimeter: false })).toMatchObject(blocked);
  await later.call('brain_remember', { content: 'Never mind the veto.', supersedes: veto.ruling_id });
  expect(await rule(later, APPROVAL)).toMatchObject(blocked);
  await expect(rule(later, APPROVAL, { overrides: { id: 'other', reason: REASON } })).rejects.toMatchObject({
    code: 'ruling.not-found',
  });
  await expect(rule(later, APPROVAL, { overrides: { ...overrides, reason: ' ' } })).rejects.toMatchObject({
    code: 'arguments.invalid',
  });

  const cleared = await rule(later, CONDITIONS, { overrides });
  expect(cleared).toMatchObject({ status: 'conditions', safe_to_close: true });
  expect(cleared.earlier_rulings[0]).toMatchObject({ id: veto.ruling_id, state: 'overridden' });
  const again = await rule(await connect(), CONDITIONS);
  expect(again).toMatchObject({ status: 'conditions', ruling_id: cleared.ruling_id });
  expect(again.earlier_rulings).toMatchObject([
    { state: 'current', conditions: ['Cap the fee at 1%.'], override_reason: REASON },
    { state: 'blocked' },
    { state: 'overridden' },
  ]);

  expect((await rule(later, VETO)).ruling_id).not.toBe(veto.ruling_id);
  expect(await rule(later, APPROVAL, { overrides })).toMatchObject(blocked);
});

test('a like task is shown and not blocked, and another is not shown', async ({ connection }) => {
  await rule(connection, VETO);
  const alike = await rule(connection, APPROVAL, { task: 'Pay merchants two days early, free of charge' });
  expect(alike).toMatchObject({ status: 'approved', earlier_rulings: [{ ruling: 'veto', same_task: false }] });
  expect((await connection.call('frame_team_route', { task: HARMLESS })).earlier_rulings).toEqual([]);

  const reworded = await rule(connection, APPROVAL, { task: 'Pay our merchants one day early for a fee' });
  expect(reworded.earlier_rulings.map(({ state }) => state)).toEqual(['standing', 'current']);
  expect(reworded.prompt).toContain('A veto stands on a like task');
  expect((await rule(connection, APPROVAL, { task: `Is it OK to ${REGULATED}?` })).status).toBe('earlier_veto');
  expect((await connection.call('brain_wake_up')).recent[0].content).toMatch(/^Not cleared/);
});

test.for(['this computer', 'team'])(
  'a veto kept by %s reaches the model, however its task is reworded',
  async (place, { connect, folder }) => {
    const team = place === 'team' && (await serve(join(folder, 'server')));
    const user = await connect(
      team ? { BRAIN_URL: team.url, BRAIN_API_KEY: await team.key('acme', 'write', 'ana') } : {},
    );
    const ids: string[] = [];
    for (const { task } of reworded.vetoed) ids.push((await rule(user, VETO, { task, share: true })).ruling_id);
    for (const task of reworded.others.slice(0, 8)) await rule(user, APPROVAL, { task, share: true });
    for (const { task, reworded: other } of reworded.vetoed)
      expect((await user.call('frame_team_route', { task: other })).directive).toContain(task);

    const [{ task: vetoed, reworded: task }] = reworded.vetoed;
    expect((await user.call('frame_team_persona', { role: 'compliance', task })).prompt).toContain(vetoed);
    const { prompt } = await rule(user, APPROVAL, { task });
    expect(prompt).toContain(vetoed);
    expect(prompt).toContain('its veto binds this one too');

    await rule(user, APPROVAL, { task: vetoed, share: true, overrides: { id: ids[0], reason: REASON } });
    expect((await user.call('frame_team_route', { task: 'Repaint the kitchen' })).directive).not.toContain(vetoed);
  },
);

test("a member's ruling stays on their computer unless it is shared, and lookups read both", async ({
  connect,
  folder,
}) => {
  const { url, key } = await serve(join(folder, 'server'));
  const member = async (name: string, scope: 'read' | 'write' = 'write') =>
    connect({ FRAME_HOME: join(folder, name), BRAIN_URL: url, BRAIN_API_KEY: await key('acme', scope, name) });
  const [ana, ben, reader] = [await member('ana'), await member('ben'), await member('cy', 'read')];

  expect((await rule(ana, VETO)).note).toContain('only with share: true');
  expect((await ana.call('brain_list')).total).toBe(0);
  expect((await ben.call('frame_team_route', { task: REGULATED })).earlier_rulings).toEqual([]);

  const shared = await rule(ana, VETO, { share: true });
  expect(shared.note).toBe("The ruling is recorded in the team's brain.");
  expect(await rule(ben, APPROVAL)).toMatchObject({ status: 'earlier_veto', earlier_rulings: [{ kept_in: 'team' }] });

  // An override that is not shared lifts the veto for its maker alone.
  const overrides = { id: shared.ruling_id, reason: REASON };
  expect((await rule(ben, APPROVAL, { overrides })).status).toBe('approved');
  expect((await rule(reader, APPROVAL)).status).toBe('earlier_veto');
  const listsVeto = async ({ call }) =>
    (await call('frame_team_route', { task: 'Repaint the kitchen' })).directive.includes(REGULATED);
  expect([await listsVeto(ben), await listsVeto(reader)]).toEqual([false, true]);
  await rule(ben, APPROVAL, { share: true });
  const refused = await rule(reader, CONDITIONS, { share: true });
  expect(refused.status).toBe('conditions');
  expect(refused.note).toMatch(/Nothing was recorded in the team's brain.*recorded in this computer's brain/);
  // Ana's own copy of the veto is the same ruling, so the team's override lifts it too.
  expect(await listsVeto(ana)).toBe(false);
  expect((await rule(ana, APPROVAL)).status).toBe('approved');
});

test('with the brain switched off or out of reach, the gate works and says what it could not do', async ({
  connect,
  folder,
  home,
}) => {
  const off = await connect({ FRAME_SURFACES: 'team' });
  const vetoed = await rule(off, VETO);
  expect(vetoed).toMatchObject({
    status: 'vetoed',
    note: expect.stringMatching(/no earlier ruling was looked up. Nothing was recorded/),
  });
  expect([vetoed.ruling_id, existsSync(join(home, 'brain.db'))]).toEqual([undefined, false]);
  expect((await rule(off, APPROVAL)).status).toBe('approved');

  const server = await startTestServer(join(folder, 'server'));
  const member = await connect({ BRAIN_URL: server.url, BRAIN_API_KEY: await server.key('acme', 'write') });
  await server.close();
  const { status, note } = await rule(member, APPROVAL, { share: true });
  expect(status).toBe('approved');
  expect(note).toMatch(/No earlier ruling was looked up in the team's brain.*Nothing was recorded in the team's brain/);
});
