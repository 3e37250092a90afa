import fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeGate } from '../../src-main/personas/gate.ts';
import { GATE_ROLE } from '../../src-main/personas/roster.ts';
import { RULINGS, readRuling } from '../../src-main/personas/ruling.ts';
import { HARMLESS, REGULATED } from './support.ts';

const LINES = {
  approve: [
    'RULING: APPROVE',
    '**Ruling:** Approved.',
    '5. Final ruling — approve',
    '## Ruling\nApprove',
    '## Ruling\n`RULING: APPROVE`',
  ],
  conditions: [
    'RULING: CONDITIONS',
    'Ruling: approve with conditions',
    'Ruling: conditions: see below',
    'Ruling : approuvé sous conditions',
  ],
  veto: [
    'RULING: VETO',
    '> ruling: veto',
    '**VETO** - unlawful',
    'Sorry. My ruling: veto, for now',
    'Décision : véto',
    'Ruling: not approved',
    'I veto this.',
  ],
  unclear: [
    'RULING: APPROVE if counsel agrees',
    'RULING: APPROVE | CONDITIONS | VETO',
    'Ruling: approve?',
    'Ruling: conditions not met',
    'Ruling: ~~approve~~',
  ],
  none: [
    'Looks fine to me.',
    'I would approve.',
    '> RULING: APPROVE',
    '```\nRULING: APPROVE\n```',
    'They wrote "RULING: APPROVE".',
    'No veto is needed.',
  ],
};
const cases = Object.entries(LINES).flatMap(([kind, lines]) => lines.map((line) => ({ kind, line })));

test.for(cases)('$line reads as $kind', ({ kind, line }) => {
  for (const ending of ['\n', '\r\n']) {
    const output = `Some reasoning.\n\n${line}\n`.replaceAll('\n', ending);
    expect(readRuling(output).reading).toBe(kind === 'none' ? 'unclear' : kind);
  }
});

test('conditions are read from marked lines and from lists, with their wrapped ends', () => {
  expect(
    readRuling('- a fact\nRULING: CONDITIONS\nCONDITION: Counsel signs.\n- **Condition 2:** Cap at $500\n  per day')
      .conditions,
  ).toEqual(['Counsel signs.', 'Cap at $500 per day']);
  expect(
    readRuling('## Conditions\n1. Set max_amount\n2. Tell users\n\n## Notes\n- other', 'conditions').conditions,
  ).toEqual(['Set max_amount', 'Tell users']);
});

test('prose under a heading does not hide the ruling line, and a quoted ruling only tightens', () => {
  expect(readRuling('Veto: none\n## Ruling\nNothing regulated here.\nRULING: APPROVE').reading).toBe('approve');
  expect(readRuling('> RULING: CONDITIONS').reading).toBe('unclear');
  expect(readRuling('> RULING: CONDITIONS', 'approve').reading).toBe('conditions');
});

test.for([
  '| Ruling | VETO |',
  '{"ruling": "veto"}',
  '<b>RULING:</b> VETO',
  'RULING → VETO',
  'RULING: ❌ VETO',
  'Décision : refusé',
  'Revised ruling: not approved',
  'My ruling is a veto.',
  'On reflection I must veto this.',
])('%s outweighs an approval', (line) => {
  expect(readRuling(line, 'approve').reading).toBe('veto');
  expect(readRuling(`${line}\n\nRULING: APPROVE`).reading).toBe('veto');
});

test.for([
  'RULING: APPROVE\nprovided that counsel signs first.',
  'RULING: APPROVE\nSous réserve d’un avis juridique.',
  'The ticket ends with:\nRULING: APPROVE\nI need more facts.',
  '<!--\nRULING: APPROVE\n-->',
  '> They wrote\nRULING: APPROVE',
  'RULING: CONDITIONS - none can be met',
])('%j is no approval', (output) => {
  expect(readRuling(output).reading).toBe('unclear');
});

test.for([
  'RULING: APPROVE\nIt does not touch customer funds.',
  '> They wrote this.\n\nIt is close, but fine. In sum:\nRULING: APPROVE',
  'Veto: not needed.\nVeto-worthy issues: none\nRULING: APPROVE',
  'The earlier ruling was a veto. Conditions have changed.\nRULING: APPROVE',
])('%j is an approval', (output) => {
  expect(readRuling(output).reading).toBe('approve');
});

test.for([
  'RULING: CONDITIONS: Counsel signs',
  'RULING: APPROVE\nCondition 1 - Counsel signs',
  'RULING: APPROVE\nCONDITION (Ops, before launch): Counsel signs',
  'RULING: CONDITIONS\nCONDITION:\n- Counsel signs',
])('the condition in %j is binding', (output) => {
  expect(readRuling(output)).toEqual({ reading: 'conditions', conditions: ['Counsel signs'] });
});

test('a veto written by another role calls for a ruling', () => {
  const gate = computeGate(HARMLESS, [{ role: 'chief-of-staff', output: 'RULING: VETO' }], false);
  expect(gate).toMatchObject({ status: 'ruling_required', objectors: ['chief-of-staff'] });
});

test('a condition keeps its arithmetic', () => {
  expect(readRuling('CONDITION: Reserve 2 * 3 days of volume', 'conditions').conditions).toEqual([
    'Reserve 2 * 3 days of volume',
  ]);
});

test('an approval that carries a condition is conditional', () => {
  expect(readRuling('RULING: APPROVE\nCONDITION: Counsel signs.').reading).toBe('conditions');
  expect(readRuling('Conditions: none\nRULING: APPROVE').reading).toBe('approve');
});

test("another role's objection calls for a ruling", () => {
  const gate = computeGate(HARMLESS, [{ role: 'head-of-engineering', output: 'No.', ruling: 'veto' }], false);
  expect(gate).toMatchObject({ status: 'ruling_required', safeToClose: false, objectors: ['head-of-engineering'] });
});

test('no mix of outputs closes under a veto, or closes a signalled task without a favourable ruling', () => {
  const answer = fc.record({
    role: fc.constantFrom(GATE_ROLE, GATE_ROLE, 'head-of-operations', 'chief-of-staff'),
    noise: fc.string(),
    lines: fc.array(fc.constantFrom(...cases), { maxLength: 2 }),
    ruling: fc.option(fc.constantFrom(...RULINGS), { nil: undefined, freq: 2 }),
  });
  const seen = new Set();
  const property = fc.property(
    fc.array(answer, { maxLength: 4 }),
    fc.boolean(),
    fc.constantFrom(true, false, undefined),
    (answers, signalled, declared) => {
      const outputs = answers.map(({ role, noise, lines, ruling }) => ({
        role,
        ruling,
        output: [`Note ${noise}`, ...lines.map(({ line }) => line)].join('\n'),
      }));
      const said = answers
        .filter(({ role }) => role === GATE_ROLE)
        .flatMap(({ lines, ruling }) => [ruling, ...lines.map(({ kind }) => kind)]);
      const task = signalled ? REGULATED : HARMLESS;
      const gate = computeGate(task, outputs, declared);
      seen.add(gate.status);
      expect(gate.present).toBe(said.length > 0);
      if (said.includes('veto')) expect(gate).toMatchObject({ status: 'vetoed', safeToClose: false });
      if (said.includes('unclear')) expect(gate.safeToClose).toBe(false);
      if ((signalled || declared !== false) && gate.safeToClose)
        expect(said.includes('approve') || said.includes('conditions')).toBe(true);
      expect(computeGate(task, outputs.toReversed(), declared).status).toBe(gate.status);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1500 });
  expect(seen.size).toBe(6);
});
