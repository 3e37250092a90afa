import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bucketsOf } from '../../src-main/panel/call-chart.ts';
import { locate } from '../../src-renderer/preview/spans.ts';

const seeded = { seed: 8, numRuns: 300 };

test('an underline keeps its words through any edit, or is dropped', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '😀'), maxLength: 12 });
  fc.assert(
    fc.property(text, text, text, fc.nat(30), fc.nat(4), (before, after, typed, at, removed) => {
      const checked = `${before}WORD${after}`;
      const current = checked.slice(0, at) + typed + checked.slice(at + removed);
      const lines = before.split('\n');
      const [line, column] = [lines.length, lines.at(-1)!.length + 1];
      const found = locate([{ line, column, end_line: line, end_column: column + 4 }], checked, current);
      expect(found.map(({ start, end }) => current.slice(start, end))).toEqual(found.map(() => 'WORD'));
      if (at >= before.length + 4) expect(found).toHaveLength(1);
    }),
    seeded,
  );
});

test('the chart counts every call of the last month once', () => {
  const now = Date.parse('2027-01-01T12:00:00Z');
  const call = fc.record({
    at: fc.integer({ min: -5_000, max: 29 * 86_400_000 }).map((age) => new Date(now - age).toISOString()),
    outcome: fc.constantFrom('ok', 'tool.failed'),
  });
  fc.assert(
    fc.property(fc.array(call), (calls) => {
      const { buckets } = bucketsOf(
        calls.map(({ at, outcome }) => ({ at, calls: 1, errors: Number(outcome !== 'ok') })),
        now,
      );
      expect(buckets.reduce((sum, bucket) => sum + bucket.calls, 0)).toBe(calls.length);
      expect(buckets.reduce((sum, bucket) => sum + bucket.errors, 0)).toBe(
        calls.filter(({ outcome }) => outcome !== 'ok').length,
      );
    }),
    seeded,
  );
});
