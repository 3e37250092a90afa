import type { Caller, Check } from '../base/tool.ts';
import type { KitReview } from './kit/review.ts';
import type { Studio } from './studio.ts';
import type { DriftReport } from './tokens/check.ts';

const MAX_NAMED_FILES = 12;

function filesCheck({ parts, unused }: KitReview): Check {
  const gave = new Map<string, string[]>();
  for (const { what, value, file = '' } of parts) {
    gave.set(file, [...(gave.get(file) ?? []), [what.toLowerCase(), value && `(${value})`].filter(Boolean).join(' ')]);
  }
  const sentences = [...gave].map(([file, given]) => `${file || 'From no file'}: ${given.join(', ')}.`);
  const names = unused.slice(0, MAX_NAMED_FILES).map(({ file }) => file);
  if (unused.length > names.length) names.push(`${unused.length - names.length} more`);
  if (names.length > 0) sentences.push(`Not used: ${names.join(', ')}.`);
  return { name: 'Brand files', status: 'ok', detail: sentences.join(' ') };
}

function paletteCheck({ in_sync, counts, brand_md_path, css_path }: DriftReport): Check {
  const tally = Object.entries(counts).map(([status, count]) => `${count} ${status}`);
  const detail = `${tally.join(', ')} between ${brand_md_path} and ${css_path}`;
  return in_sync
    ? { name: 'Palette', status: 'ok', detail }
    : { name: 'Palette', status: 'warn', detail, fix: 'Run `frame-mcp tokens` to see each one.' };
}

export async function brandChecks(studio: Studio, caller: Caller): Promise<Check[]> {
  const review = await (await import('./kit/review.ts')).reviewKit(studio, caller);
  const { folder, problems, drift } = review;
  const fix = 'Correct the kit, or set up your brand in the brand preview.';
  const kit: Check =
    problems.length === 0
      ? { name: 'Brand kit', status: 'ok', detail: folder ?? 'bundled' }
      : { name: 'Brand kit', status: 'warn', detail: problems.join(' '), fix };
  return [kit, ...(folder ? [filesCheck(review)] : []), ...(drift ? [paletteCheck(drift)] : [])];
}
