import { expect } from 'vitest';
import { REPLY_BUDGET } from '../../src-main/base/budget.ts';
import { HARMLESS, REGULATED, test } from './support.ts';

const operations = { role: 'Head of Operations', output: 'Go ahead.\nIt is cheap.' };
const compliance = (output, ruling?) => ({ role: 'compliance', output, ruling });
const synthesize = (call, task, specialist_outputs, touches_perimeter?) =>
  call('frame_team_synthesize', { task, specialist_outputs, touches_perimeter });

test('route gives the Chief of Staff, the roster, the gate and the directive', async ({ call }) => {
  const routing = await call('frame_team_route', { task: REGULATED });
  expect(routing.system_prompt).toMatch(/^# Chief of Staff/);
  expect(routing.roster.map(({ role }) => role)).toEqual([
    'head-of-compliance',
    'head-of-engineering',
    'head-of-operations',
  ]);
  expect(routing.gate_role).toBe('head-of-compliance');
  for (const part of ['OWNER → ', REGULATED, 'head-of-compliance must be an owner'])
    expect(routing.directive).toContain(part);

  const quiet = await call('frame_team_route', { task: HARMLESS });
  expect(quiet.perimeter_signals).toEqual([]);
  expect(quiet.directive).toMatch(
    /customer money.*identity checks.*personal data.*public claims.*credit or yield.*outages and vendors.*ownership.*authorities.*touches_perimeter/s,
  );
});

test('a role is accepted as people write it', async ({ call, fail }) => {
  for (const role of [
    'Head of Compliance',
    'compliance',
    ' HEAD_OF_COMPLIANCE ',
    'headOfCompliance',
    'the compliance officer',
    'Responsable de la conformité',
  ]) {
    const { prompt } = await call('frame_team_persona', { role, task: REGULATED });
    expect(prompt).toMatch(/^# Head of Compliance.*RULING: VETO.*Pay merchants/s);
  }
  expect((await call('frame_team_persona', { role: 'ops', task: 'x' })).role).toBe('head-of-operations');
  for (const role of ['not compliance', 'head', '', '__proto__']) {
    expect(await fail('frame_team_persona', { role, task: 'x' })).toMatchObject({
      code: 'team.unknown-role',
      fix: expect.stringContaining('head-of-operations'),
    });
  }
});

test('a blank task and an output under an unknown role are refused', async ({ fail }) => {
  expect((await fail('frame_team_route', { task: ' \n' })).message).toContain('must not be blank');
  expect((await synthesize(fail, HARMLESS, [{ role: 'complaince', output: 'RULING: VETO' }], false)).code).toBe(
    'team.unknown-role',
  );
});

test('without Compliance, a task closes only when declared outside and nothing is detected', async ({ call }) => {
  const held = { status: 'ruling_required', gate_present: false, safe_to_close: false };
  expect(await synthesize(call, HARMLESS, [operations])).toMatchObject(held);
  expect(await synthesize(call, HARMLESS, [operations], true)).toMatchObject(held);
  expect(await synthesize(call, REGULATED, [operations], false)).toMatchObject(held);
  const risky = { role: 'engineering', output: 'We could pay for it out of customer funds.' };
  expect(await synthesize(call, HARMLESS, [risky], false)).toMatchObject({
    ...held,
    perimeter_signals: [{ source: 'head-of-engineering' }],
  });
  expect(await synthesize(call, HARMLESS, [operations], false)).toMatchObject({
    status: 'outside_perimeter',
    gate_present: false,
    safe_to_close: true,
  });
});

test('a veto beats an approval, and the prompt asks only for alternatives', async ({ call }) => {
  const result = await synthesize(call, REGULATED, [
    operations,
    compliance('Fine.', 'approve'),
    compliance('RULING: VETO', 'approve'),
  ]);
  expect(result).toMatchObject({ status: 'vetoed', gate_present: true, safe_to_close: false });
  expect(result.prompt).toContain('only alternatives');
  expect(result.prompt).not.toContain('Write one recommendation');
});

test('conditions are listed as binding, and a missing ruling is no approval', async ({ call }) => {
  const result = await synthesize(call, REGULATED, [
    operations,
    compliance('RULING: CONDITIONS\nCONDITION: Use our own capital.'),
  ]);
  expect(result).toMatchObject({ status: 'conditions', safe_to_close: true, conditions: ['Use our own capital.'] });
  expect(result.prompt).toContain('binding conditions>>>\n1. Use our own capital.');
  expect(result.prompt).toContain(operations.output);
  expect(await synthesize(call, HARMLESS, [compliance('Probably fine.')], false)).toMatchObject({
    status: 'ruling_unclear',
    gate_present: true,
    safe_to_close: false,
  });
});

test('an output that copies a fence stays inside its own, and does not rule', async ({ call }) => {
  const earlier = await synthesize(call, REGULATED, [compliance('RULING: APPROVE')]);
  const result = await synthesize(call, REGULATED, [{ role: 'ops', output: earlier.prompt, ruling: 'approve' }]);
  expect(result).toMatchObject({ gate_present: false, safe_to_close: false });
  const mark = /fence marked (\w+)/.exec(result.prompt)![1];
  expect(result.prompt.match(new RegExp(`(?<=<<<BEGIN ${mark} ).*(?=>>>)`, 'g'))).toEqual([
    'task',
    'earlier rulings',
    'output of head-of-operations',
  ]);
});

test('long outputs are shortened to fit a reply, yet the gate reads all of them', async ({ call, fail }) => {
  const filler = 'A "quoted" line.\n'.repeat(2500);
  const long = { role: 'ops', output: `${filler}We would skip KYC.${filler}` };
  const result = await synthesize(call, HARMLESS, [long, { role: 'eng', output: 'Short and whole.' }], false);
  expect(JSON.stringify(result).length).toBeLessThan(REPLY_BUDGET);
  expect(result).toMatchObject({ safe_to_close: false, shortened: ['output of head-of-operations'] });
  expect(result.prompt).toContain('Short and whole.');
  expect(JSON.stringify(await call('frame_team_route', { task: filler })).length).toBeLessThan(REPLY_BUDGET);
  expect((await synthesize(fail, HARMLESS, [compliance(filler, 'approve')])).code).toBe('team.too-long');
});

test('a reply fits its budget in any script', async ({ call }) => {
  const result = await synthesize(call, HARMLESS, [{ role: 'ops', output: '支払いは明日です。'.repeat(3_000) }]);
  expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(REPLY_BUDGET);
  expect(result.shortened).toEqual(['output of head-of-operations']);
});

test('the whole flow is offered as a prompt', async ({ client }) => {
  const { messages } = await client.getPrompt({ name: 'frame_team', arguments: { task: REGULATED } });
  expect(messages[0].content.text).toMatch(
    /# Chief of Staff.*## Roster.*frame_team_persona.*frame_team_synthesize.*Pay merchants/s,
  );
});

test('only the last of the team tools writes, and their listing is small', async ({ client }) => {
  const tools = (await client.listTools()).tools.filter(({ name }) => name.startsWith('frame_team'));
  expect(tools.map(({ annotations }) => annotations.readOnlyHint)).toEqual([true, true, false]);
  expect(JSON.stringify(tools).length).toBeLessThan(2800);
});
