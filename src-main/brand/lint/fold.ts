import { lastAtMost } from '../positions.ts';

/** Ends a block, and stands where code or a URL was. No rule matches across it. */
export const BARRIER = '\0';

const SPACE = '\\t\\n\\r\\u00a0\\u2000-\\u200a\\u202f';
const LOOK_ALIKES: Record<string, string> = { '’': "'", '‘': "'", ʼ: "'", '‐': '-', '‑': '-', '−': '-', İ: 'I' };
const FOLDED = new RegExp(
  `[ ${SPACE}]{2,}|[${SPACE}${Object.keys(LOOK_ALIKES).join('')}]|[\\u00ad\\u200b\\u2060\\ufeff]+|.[\\u0300-\\u036f]+`,
  'g',
);

function foldRun(run: string): string {
  if (/^[\u00ad\u200b\u2060\ufeff]+$/.test(run)) return '';
  return run.trim() ? (LOOK_ALIKES[run] ?? run.normalize('NFC').replace('İ', 'I')) : ' ';
}

/** `text` keeps its length when lowercased. `before` maps its offsets to the original's, and `after` the other way. */
export type Folded = { text: string; before(offset: number): number; after(offset: number): number };

/** Spells alike what reads alike: spaces, apostrophes, hyphens and accents. */
export function fold(original: string): Folded {
  const foldedEnds: number[] = [];
  const originalEnds: number[] = [];
  const shifts: number[] = [];
  let shift = 0;
  const text = original.replace(FOLDED, (run, at: number) => {
    const folded = foldRun(run);
    if (folded.length !== run.length) {
      foldedEnds.push(at - shift + folded.length);
      originalEnds.push(at + run.length);
      shift += run.length - folded.length;
      shifts.push(shift);
    }
    return folded;
  });
  return {
    text,
    before: (offset) => offset + (shifts[lastAtMost(foldedEnds, offset)] ?? 0),
    after: (offset) => offset - (shifts[lastAtMost(originalEnds, offset)] ?? 0),
  };
}
