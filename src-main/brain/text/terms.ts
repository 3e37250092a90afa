import { stemmer } from 'stemmer';
import { fold } from './fold.ts';

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]`;
const WORD = new RegExp(
  String.raw`[[${UNSPACED}]&&[\p{L}\p{N}\p{M}]]+|${LETTER}+(?:['.\-]${LETTER}+){0,8}|\p{Emoji_Presentation}`,
  'gv',
);
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');

const MAX_TERM_LENGTH = 64;
const MAX_CACHED_WORDS = 50_000;
const cache = new Map<string, string[]>();

function stem(word: string): string {
  if (/^[a-z]+$/.test(word)) return stemmer(word);
  if (/^\p{sc=Arabic}+$/u.test(word)) {
    return word.replace(/^(?:[وفبك]?ال|لل|و(?=...))(?=..)/, '').replace(/(?<=..)(?:ها|ان|ات|ون|ين|يه|ه|ي)$/, '');
  }
  // These languages inflect at the end, and the first letters are a good stem.
  return /^[\p{sc=Cyrillic}\p{sc=Greek}]+$/u.test(word) ? word.slice(0, 5) : word;
}

/** Pairs of characters need no dictionary, so the index does not change with the system's Unicode data. */
function characterPairs(run: string): string[] {
  const characters = [...run];
  const pairs = characters.slice(1).map((character, at) => `${characters[at]}${character}`);
  // One Chinese character, or the first syllable before a Korean particle, is often a word.
  const singles = characters.filter(
    (character, at) =>
      /\p{sc=Han}/u.test(character) || (at === 0 && (pairs.length === 0 || /\p{sc=Hangul}/u.test(character))),
  );
  return [...pairs, ...singles];
}

function analyse(word: string): string[] {
  const bare = word.replace(/^(?:[cdjlmnst]|qu)'|'(?:s|d|m|ll|re|ve)$/g, '').replaceAll("'", '');
  const parts = bare.split(/[.-]/).filter(Boolean);
  // A version or ticket number also counts whole.
  const whole = parts.length > 1 && /\d/.test(bare) ? [parts.join('·')] : [];
  return [...parts, ...whole].map((part) => stem(part.slice(0, MAX_TERM_LENGTH).toWellFormed()));
}

/** The folded words of a text. In a script without spaces, a whole run is one word. */
export const wordsOf = (text: string): string[] => fold(text).match(WORD) ?? [];

/** Those of its words, of three letters or more, that start with a capital and so may be names. */
export const capitalisedWordsOf = (text: string): string[] =>
  wordsOf(text.match(/\p{Lu}[\p{L}\p{M}]{2,}/gu)?.join(' ') ?? '');

export function termsOfWord(word: string): string[] {
  let terms = cache.get(word);
  if (terms) return terms;
  if (STARTS_UNSPACED.test(word)) return characterPairs(word);
  terms = analyse(word);
  if (cache.size >= MAX_CACHED_WORDS) cache.clear();
  if (word.length <= MAX_TERM_LENGTH) cache.set(word, terms);
  return terms;
}

/** What the keyword index holds of a text. Stored terms and queries must agree, so a change needs a migration. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const word of wordsOf(text)) for (const term of termsOfWord(word)) terms.push(term);
  return terms;
}
