// Finds the names in plain text by their capitals, so that people and things can be listed when nobody stored a fact.
import { STOP_WORDS } from '../search/stop-words.ts';
import { fold } from '../text/fold.ts';

const WORD = String.raw`(?:\p{Lu}['’])?\p{Lu}[\p{L}\p{M}]+(?:-\p{L}+|['’]\p{Lu}\p{L}+)*`;
const CAPITALISED = new RegExp(
  String.raw`(?<![\p{L}\p{N}@/_-])${WORD}(?: (?:& )?${WORD}){0,3}(?![\p{L}\p{N}@_])`,
  'gu',
);
const SENTENCE_START = /(?:^|[.!?:\n|#*>•"“(-])\s*$/;

const CALENDAR =
  /^(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|march|april|june|july|august|september|october|november|december)$/;

/** Words that often open a note and stand before a name, as in "Ask Priya". */
const OPENERS: ReadonlySet<string> = new Set(
  'ask book call check chase email every give invite meet met pay remind renew review send sign thank thanks update use'.split(
    ' ',
  ),
);

const isFiller = (word: string): boolean => STOP_WORDS.has(fold(word)) || CALENDAR.test(fold(word)) || word === 'May';

type Run = { words: string[]; opensSentence: boolean };

function runsIn(text: string): Run[] {
  return [...text.matchAll(CAPITALISED)].flatMap(({ 0: run, index }) => {
    const all = run.split(' ');
    const words = all.slice(
      all.findIndex((word) => !isFiller(word)),
      all.findLastIndex((word) => !isFiller(word)) + 1,
    );
    const opensSentence = words[0] === all[0] && SENTENCE_START.test(text.slice(Math.max(0, index - 4), index));
    return words.length > 0 ? { words, opensSentence } : [];
  });
}

/** The names in each text. Any word has a capital at the start of a sentence, so there a name needs other evidence. */
export function namesIn(texts: string[], known: string[]): string[][] {
  const runs = texts.map(runsIn);
  const inSentences = runs.flat().flatMap(({ words, opensSentence }) => (opensSentence ? [] : words.join(' ')));
  const sure = new Set([...known, ...inSentences].flatMap((name) => [name, name.split(' ')[0] ?? '']).map(fold));
  const common = new Set(texts.flatMap((text) => text.match(/(?<!\S)\p{Ll}+(?![\p{L}@]|\.\S)/gu) ?? []));
  function nameOf({ words, opensSentence }: Run): string {
    const [whole, first, rest] = [words.join(' '), fold(words[0] ?? ''), words.slice(1).join(' ')];
    if (!opensSentence || words[1] === '&' || sure.has(fold(whole))) return whole;
    return !rest || sure.has(fold(rest)) || OPENERS.has(first) || common.has(first) ? rest : whole;
  }
  return runs.map((own) => [...new Set(own.map(nameOf))].filter(Boolean));
}
