import { capitalisedWordsOf, termsOf, termsOfWord, wordsOf } from '../text/terms.ts';
import { type NamedPeriod, periodIn } from './period.ts';
import { type Reference, referencesIn } from './references.ts';
import { FRAMING_WORDS, LIGHT_WORDS, STOP_WORDS } from './stop-words.ts';

const MAX_TERMS = 64;

/** Terms to look for, each with the word of the query that it came from. */
export type Terms = Map<string, string>;

export type Query = {
  /** What it is about. */
  topic: Terms;
  /** The keys of the authors that it names, and the terms that name them. */
  authors: Set<string>;
  names: Terms;
  /** Its codes and numbers that each stand for one thing, such as an invoice. */
  references: Reference[];
  /** The terms of the topic that may be names: those with a capital, or the only one. */
  proper: string[];
  period?: NamedPeriod;
  /** The terms that name the period. A note of that time need not hold them. */
  dateTerms: Terms;
  /** It asks for the latest of something. `text` is the words that say so, and `of` the term after them. */
  latest?: { text: string; of?: string };
  /** The terms that only frame the question, as in "what is our policy on" or "how often". */
  framing: Terms;
  /** True if it names an author or a date and nothing else, as in "what did Ines say last week". */
  isOpen: boolean;
  /** The query as the embedding model is given it. */
  gist: string;
};

const withoutEnding = (word: string): string => word.replace(/'.{1,2}$/, '');

function termsOfWords(words: string[]): Terms {
  const terms = words.flatMap((word) =>
    termsOfWord(word).map((term): [string, string] => [
      term,
      word.length > 2 && word.includes(term) && /[^\0-\u07ff]/.test(term) ? term : word,
    ]),
  );
  return new Map([...new Map(terms)].slice(0, MAX_TERMS));
}

/** An author is named in full, or by a capitalised part of the name that no fully named author accounts for. */
function namedAuthors(text: string, words: string[], authors: string[]): Map<string, string[]> {
  if (authors.length === 0) return new Map();
  const phrase = ` ${words.map(withoutEnding).join(' ')} `;
  const all = authors.map((key): [string, string[]] => [key, wordsOf(key)]);
  const inFull = all.filter(([, parts]) => parts.some(isTelling) && phrase.includes(` ${parts.join(' ')} `));
  const capitalised = new Set(capitalisedWordsOf(text).filter(isTelling));
  for (const [, parts] of inFull) for (const part of parts) capitalised.delete(part);
  const inPart = all.map(([key, parts]): [string, string[]] => [key, parts.filter((part) => capitalised.has(part))]);
  return new Map([...inPart.filter(([, parts]) => parts.length > 0), ...inFull]);
}

const isTelling = (word: string): boolean => !STOP_WORDS.has(withoutEnding(word));

/** Replaces authors' names with "you". People rarely write their own name, so the model would favour notes that address them. */
function withoutNames(text: string, names: Set<string>): string {
  return text
    .replace(/\p{Lu}[\p{L}\p{M}]*(['’]s\b)?/gu, (word, owns) =>
      names.has(withoutEnding(wordsOf(word)[0] ?? '')) ? (owns ? 'your' : 'you') : word,
    )
    .replace(/\b(you )+(?=your?\b)/g, '');
}

const MEASURE = /(?<=\bhow )(?:long|often|far|soon)\b|(?<=\bwhat )(?:time|day|date|kind|sort|type)\b/gi;

function framingWords(text: string, topical: string[]): string[] {
  const measures = wordsOf(text.match(MEASURE)?.join(' ') ?? '');
  const framing = topical.filter((word) => FRAMING_WORDS.has(word) || measures.includes(word));
  return framing.length < topical.length ? framing : [];
}

const LATEST =
  /\b(latest|newest|current|most recent|(?<=\b(?:the|our|my|their|its|his|her|your|at|in|from) )last(?! (?:time|day|name)\b)) (\p{L}+)/iu;

function latestIn(text: string): Query['latest'] {
  const [, words, next = ''] = LATEST.exec(text) ?? [];
  return words ? { text: words, of: termsOf(next)[0] } : undefined;
}

/** The terms that a source must hold to answer it. */
export const keyTermsOf = ({ topic, framing }: Query): string[] =>
  [...topic].flatMap(([term, word]) => (framing.has(term) || LIGHT_WORDS.has(word) ? [] : term));

/** The query without the words that name its time, which it still asks about. Undefined if it names no time, or nothing else. */
export function withoutTimeWords(query: Query): Query | undefined {
  const time = (query.period ?? query.latest)?.text;
  if (!time) return undefined;
  const ofTime = new Set(termsOf(time));
  const topic = new Map([...query.topic].filter(([term]) => !ofTime.has(term)));
  return topic.size > 0 ? { ...query, topic, gist: query.gist.replace(time, '') } : undefined;
}

/** `authors` are the keys of everyone who has written in the searched domains. */
export async function parseQuery(text: string, authors: string[]): Promise<Query> {
  // In a team's brain, "did the team" says no more than "did we".
  const words = wordsOf(text.replace(/\b(did|does|has) (the|our) (team|group)\b/gi, '$1 we'));
  const period = await periodIn(text);
  const named = namedAuthors(text, words, authors);
  const names = new Set([...named.values()].flat());
  const telling = words.filter(isTelling);
  const topical = telling.filter((word) => !names.has(withoutEnding(word)));
  const dateWords = wordsOf(period?.text ?? '');
  const isOpen =
    telling.length > 0 && topical.every((word) => dateWords.includes(word) || (period && /^happen/.test(word)));
  const topic = termsOfWords([topical, telling].find((some) => some.length > 0) ?? words);
  const capitalised = capitalisedWordsOf(text).flatMap(termsOfWord);
  return {
    topic,
    references: referencesIn(text).filter(({ written }) => !period?.text.includes(written)),
    proper: [...topic.keys()].filter((term) => topic.size === 1 || capitalised.includes(term)),
    authors: new Set(named.keys()),
    names: termsOfWords([...names].filter(isTelling)),
    period,
    latest: latestIn(text),
    dateTerms: termsOfWords(dateWords),
    framing: termsOfWords(framingWords(text, topical)),
    isOpen,
    gist: isOpen || names.size === 0 ? text : withoutNames(text, names),
  };
}
