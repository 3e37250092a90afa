import { eld } from 'eld/extrasmall';
import type { Signal } from './detector.ts';

/** "OK" and "Ship?" are in no language. */
const MIN_BYTES = 10;
/** Short jargon scores much alike in several languages, so English or French need only come close to the best. */
const NEAR_BEST = 0.95;

/** The language of a passage that is neither English nor French. */
function foreignLanguageOf(passage: string): string | undefined {
  if (Buffer.byteLength(passage.replace(/\P{L}/gu, '')) < MIN_BYTES) return undefined;
  const found = eld.detect(passage);
  const { en = 0, fr = 0, [found.language]: best = 1 } = found.getScores();
  if (Math.max(en, fr) >= NEAR_BEST * best) return undefined;
  return found.language ? `perhaps ${new Intl.DisplayNames('en', { type: 'language' }).of(found.language)}` : 'unknown';
}

export type Texts = { task: string; answers: { role: string; output: string }[] };

/**
 * The texts in which the detector's silence means nothing. A task is read a sentence at a time, since it may quote
 * another language. An answer is judged whole, since its lists and code are in none.
 */
export function unreadIn({ task, answers }: Texts): Signal[] {
  const sources = [
    { source: 'task', passages: [task, ...task.split(/[.?!:;]\s|["“”„«»\n]/)] },
    ...answers.map(({ role, output }) => ({ source: role, passages: [output] })),
  ];
  return sources.flatMap(({ source, passages }) => {
    const evidence = passages.map(foreignLanguageOf).find(Boolean);
    return evidence ? [{ area: 'unread-language', source, evidence }] : [];
  });
}
