import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { downloadFolder } from '../../src-main/brain/semantic/download.ts';
import { DEFAULT_MODEL, TOKENIZER } from '../../src-main/brain/semantic/model-files.ts';
import { modelDir } from './mcp.ts';

const SYLLABLES = 'ba ko ri tan mel dor fi sun lo ver pa nix ga tu rel om shi ka den vo'.split(' ');
const COMMON = 'the to of and a in for on is with we that by will from at it this be'.split(' ');
const VOCABULARY_SIZE = 30_000;

export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

function wordAt(rank: number): string {
  let word = '';
  for (let rest = rank + SYLLABLES.length; rest > 0; rest = Math.floor(rest / SYLLABLES.length)) {
    word += SYLLABLES[rest % SYLLABLES.length];
  }
  return word;
}

/** Made-up notes of 12 to 28 words, whose frequencies follow Zipf's law as those of real text do. */
export function makeNotes(count: number, seed = 1): string[] {
  const random = seededRandom(seed);
  const word = (): string =>
    random() < 0.35
      ? (COMMON[Math.floor(random() * COMMON.length)] ?? '')
      : wordAt(Math.floor(10 * (VOCABULARY_SIZE / 10) ** random()) - 10);
  return Array.from(
    { length: count },
    () => `${Array.from({ length: 12 + Math.floor(random() * 17) }, word).join(' ')}.`,
  );
}

/** A question made of some of a note's own words. */
export const questionAbout = (note: string): string => `What about ${note.split(' ').slice(2, 8).join(' ')}?`;

/** Made-up words would look like a foreign language, and recall would rightly skip the vectors. */
export function englishNotes(count: number): string[] {
  const folder = downloadFolder({ name: DEFAULT_MODEL, modelDir });
  const { model } = JSON.parse(readFileSync(join(folder, TOKENIZER), 'utf8')) as { model: { vocab: object } };
  const english = Object.keys(model.vocab).filter((word) => /^[a-z]{5,}$/.test(word));
  const words = new Map<string, string>();
  const translate = (word: string): string => {
    if (!words.has(word)) words.set(word, english[words.size % english.length] ?? word);
    return words.get(word) ?? word;
  };
  return makeNotes(count).map((note) => note.replace(/(?!(?:with|that|will|from|this)\b)\b\w{4,}/g, translate));
}
