import fc from 'fast-check';
import { expect } from 'vitest';
import { parseQuery } from '../../src-main/brain/search/query.ts';
import { referencesIn, rivalsIn } from '../../src-main/brain/search/references.ts';
import { termsOf } from '../../src-main/brain/text/terms.ts';
import { test } from '../support/brain.ts';
import { referenceCases } from './reference-cases.ts';

referenceCases(test);

test.for([
  ['Is OPS-417 done, or ticket no. 88123?', ['OPS-417', '88123']],
  ['Who has ISO 9001 and AB-12-345X?', ['AB-12-345X', 'ISO 9001']],
  ['What is in rooms 101 and #115, or on invoice 2026-0042?', ['101', '115', '2026-0042']],
  [`Is ${'a1'.repeat(40)} a key?`, []],
  ['Is the budget 50000 or 250k, as of Q3 2026?', []],
  ['Did USD 5000 arrive at 10am on 2026-03-04?', []],
])('the references in "%s"', async ([question, written]) => {
  expect((await parseQuery(question as string, [])).references.map((one) => one.written)).toEqual(written);
});

test('a reference is held in every spelling, and by no other number', () => {
  const spelled = fc.constantFrom('', '-', ' ');
  const number = fc.integer({ min: 2_100, max: 999_999 });
  fc.assert(
    fc.property(fc.stringMatching(/^[K-T]{2,4}$/), number, number, spelled, spelled, (prefix, asked, stored, a, b) => {
      const references = referencesIn(`What about ${prefix}${a}${asked}?`);
      const termsWith = (n: number) => termsOf(`We paid ${prefix}${b}${n}.`).join(' ');
      expect(references.map(({ own }) => own.test(termsWith(asked)))).toEqual([true]);
      expect(rivalsIn(termsWith(stored), references).length).toBe(stored === asked ? 0 : 1);
    }),
    { seed: 22 },
  );
});
