import type { Query } from '../search/query.ts';
import { LIGHT_WORDS } from '../search/stop-words.ts';
import { formsOf } from '../search/verb-forms.ts';
import { termsOf } from '../text/terms.ts';
import type { Source } from './sources.ts';

const MAX_WORDS = 6;
const WORD = /[\p{L}\p{N}\p{M}]+(?:['’.-][\p{L}\p{N}\p{M}]+)*/gu;

/** The key words of a question that no source holds: a note on staging comes close to a question on production. */
export function unmentionedWords(question: string, query: Query, sources: Source[]): string[] {
  if (query.isOpen) return [];
  const { topic, names, framing, dateTerms, references } = query;
  const texts = sources.flatMap(({ quote, author, path, heading, table_header }) => [
    quote,
    author,
    path,
    heading,
    table_header,
  ]);
  const all = termsOf(texts.join(' '));
  const held = new Set(all.flatMap(formsOf));
  const isKey = (term: string): boolean =>
    (topic.has(term) || names.has(term)) && !framing.has(term) && !dateTerms.has(term);
  const missing = [...new Set(question.match(WORD))].filter((word) => {
    const reference = references.find(({ written }) => written.split(' ').includes(word));
    if (reference) return !reference.own.test(all.join(' ')) && !termsOf(word).every((term) => held.has(term));
    const terms = termsOf(word).filter(isKey);
    return terms.length > 0 && !LIGHT_WORDS.has(word.toLowerCase()) && !terms.some((term) => held.has(term));
  });
  return missing.slice(0, MAX_WORDS);
}
