import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textWithinBudget } from '../../src-main/base/budget.ts';
import { parsePeriod } from '../../src-main/base/dates.ts';
import { MAX_CHUNK_LENGTH, splitIntoChunks } from '../../src-main/brain/text/chunking.ts';
import { termsOf } from '../../src-main/brain/text/terms.ts';

const seeded = { seed: 7, numRuns: 150 };
const longText = fc
  .array(
    fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom(' ', '. ', '\n\n', '。', '🦉'.repeat(300), 'x'.repeat(700)),
    ),
    { maxLength: 40, size: 'max' },
  )
  .map((parts) => parts.join(''));
const withoutSpace = (text: string) => text.replace(/\s/g, '');

test('chunks are exact, bounded pieces that lose nothing', () => {
  fc.assert(
    fc.property(longText, (text) => {
      const chunks = splitIntoChunks(text);
      expect(
        chunks.every((chunk) => chunk.length <= MAX_CHUNK_LENGTH && chunk.isWellFormed() && text.includes(chunk)),
      ).toBe(true);
      expect(withoutSpace(chunks.join(''))).toBe(withoutSpace(text));
    }),
    seeded,
  );
});

test('terms hold nothing that an index could read as syntax, and ignore how text is composed', () => {
  fc.assert(
    fc.property(fc.oneof(longText, fc.string({ unit: 'grapheme' })), (text) => {
      const terms = termsOf(text);
      expect(terms.filter((term) => !/^(?:[a-z0-9]|[^\p{ASCII}\s])+$/u.test(term))).toEqual([]);
      expect(termsOf(text.normalize('NFD'))).toEqual(terms);
    }),
    seeded,
  );
});

test('a text cut to a budget is a whole-character start that fits', () => {
  fc.assert(
    fc.property(longText, fc.integer({ min: 20, max: 2_000 }), (text, budget) => {
      const part = textWithinBudget(text, budget);
      expect(text.startsWith(part) && part.isWellFormed() && (part !== '' || text === '')).toBe(true);
      expect(Buffer.byteLength(JSON.stringify(part))).toBeLessThanOrEqual(budget);
    }),
    seeded,
  );
});

test('every spelling of a date gives the same day', () => {
  const dates = fc.date({ min: new Date('1900-01-01'), max: new Date('2200-01-01'), noInvalidDate: true });
  fc.assert(
    fc.property(dates, (date) => {
      const iso = date.toISOString();
      const day = iso.slice(0, 10);
      const written = (locale: string, dateStyle) => date.toLocaleDateString(locale, { dateStyle, timeZone: 'UTC' });
      expect(parsePeriod(iso)).toEqual({ start: iso, end: iso });
      for (const text of [
        day,
        day.replaceAll('-', '/'),
        written('en-US', 'long'),
        written('en-US', 'full'),
        written('en-GB', 'medium'),
      ]) {
        expect(parsePeriod(text), text).toEqual({ start: `${day}T00:00:00.000Z`, end: `${day}T23:59:59.999Z` });
      }
    }),
    seeded,
  );
  expect(parsePeriod('2024-12').end).toBe('2024-12-31T23:59:59.999Z');
  expect(parsePeriod('2024').end).toBe('2024-12-31T23:59:59.999Z');
  expect(parsePeriod('3/14/2025 2:30 PM -05:00').start).toBe('2025-03-14T19:30:00.000Z');
  for (const text of ['soon', '2025-13-01', '2025-01-00', '2025-01-01T25:00'])
    expect(parsePeriod(text)).toHaveProperty('problem');
});
