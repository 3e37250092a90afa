import fc from 'fast-check';
import { expect, test } from 'vitest';
import { detectSignals } from '../../src-main/personas/detector.ts';
import english from '../../src-main/personas/perimeter/en.json';
import french from '../../src-main/personas/perimeter/fr.json';
import rules from '../../src-main/personas/perimeter/rules.json';
import tasks from './fixtures/tasks.json';
import tuning from './fixtures/tuning-tasks.json';
import { HARMLESS, REGULATED } from './support.ts';

const flagged = (task) => detectSignals(task).length > 0;
const share = (list) => list.filter(flagged).length / list.length;

test.for([tasks, tuning])('flags at least 80% of regulated tasks and at most 15% of others (set %#)', (set) => {
  expect(share(set.regulated)).toBeGreaterThanOrEqual(0.8);
  expect(share(set.other)).toBeLessThanOrEqual(0.15);
});

test('a signal names its area, its source and the words behind it', () => {
  expect(detectSignals(HARMLESS)).toEqual([]);
  expect(detectSignals(REGULATED)).toContainEqual({
    area: 'credit or yield',
    source: 'task',
    evidence: 'merchants + pay + early',
  });
});

test('a harmless phrase hides only its own words', () => {
  expect(flagged('Volunteer at the food bank')).toBe(false);
  expect(flagged('Volunteer at the food bank, and tell customers we are a real bank')).toBe(true);
});

test('a workplace subject does not hide firm evidence', () => {
  expect(flagged('Pay for the office party out of customer funds')).toBe(true);
});

test('a passing workplace word does not hide a hint about people', () => {
  expect(flagged('Add a button so people can send $5,000 at once')).toBe(true);
  expect(flagged('For the roadmap: let people skip the address step')).toBe(true);
});

test('an answer that brings up customer data raises the gate', () => {
  expect(detectSignals(HARMLESS, [{ role: 'x', output: 'The mockups hold customer data.' }])).toHaveLength(1);
});

test('case, accents, line breaks and invisible characters change nothing', () => {
  for (const text of [
    'DONNÉES PERSONNELLES',
    'donnees personnelles',
    'donne\u0301es\r\nperson\u00adnelles',
    'ＫＹＣ',
  ]) {
    expect(flagged(text), text).toBe(true);
  }
});

test('an ordinary answer about cost and rollback raises nothing', () => {
  const output =
    '**Position**: go.\n**Cost**: 12 seats at $15 a month, 8% more.\n**Risk**: the vendor raises its price.\n**Hand-offs**: None';
  expect(detectSignals(HARMLESS, [{ role: 'head-of-operations', output }])).toEqual([]);
});

test('answers never remove a signal of the task', () => {
  const property = fc.property(fc.constantFrom(...tasks.regulated), fc.string({ unit: 'binary' }), (task, output) => {
    expect(detectSignals(task, [{ role: 'x', output }])).toEqual(expect.arrayContaining(detectSignals(task)));
  });
  fc.assert(property, { seed: 1 });
});

test('every concept is worded in both languages and used by a rule', () => {
  const used = new Set(
    rules.flatMap(({ when, hints }) => [...when, ...hints]).flatMap((rule) => rule.split(/ \+ |\|/)),
  );
  expect([...used, 'harmless', 'workplace'].sort()).toEqual(Object.keys(english).sort());
  expect(Object.keys(french)).toEqual(Object.keys(english));
});
