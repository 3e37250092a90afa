import type { Hit, Verdict } from './finding.ts';
import { BARRIER } from './fold.ts';
import type { Prose, Title } from './prose.ts';

const MAX_TITLE_LENGTH = 70;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}']*/gu;
const CAPITALISED = /^\p{Lu}[\p{Ll}']*$/u;
const ORDINARY_ENDING = /^.{3,}(?:ing|tions?|ments?|ness|ities|ity|ful|ous|ized?|able|ed)$/;
const PROPER_NAME = /\b(?:Act|Inc|Ltd|Corp|Corporation|LLC|LLP|University|Regulations)\b/;
/** A numbered thing is named with a capital in any style: "No. 1", "Section 4", "Schedule B". */
const NUMBERED = new RegExp(
  String.raw`\b(?:Nos?|Number|Addendum|Amendment|Annex|Appendix|Article|Clause|Exhibit|Figure|Form|Item|Note|Option|Page|Part|Phase|` +
    String.raw`Release|Schedule|Section|Step|Table|Version)(?:\.? (?:No\.? ?)?|\.)#?(?:\d[\d.]*|[A-Z]|[IVX]+)\b`,
  'g',
);
const ABBREVIATION = /\b(?:etc|inc|ltd|corp|co|jr|sr|[a-z]\.[a-z])\.$/i;
const EMOJI = /(?:\p{Emoji_Presentation}|\p{Extended_Pictographic}\ufe0f)(?:\p{Emoji_Presentation}|\ufe0f)*/u;
const TEASERS = [
  "you won't believe",
  "here's (?:why|how|what)",
  'what happen(?:s|ed) next',
  'the secret (?:to|of)',
  'one (?:weird|simple) trick',
  'you need to know',
  'will (?:shock|surprise|amaze) you',
  'nobody tells you',
];
const TEASER = new RegExp(`\\b(?:${TEASERS.join('|')})\\b|(?:\\.\\.\\.|…)$`, 'i');

/** Words that the body capitalises in mid-sentence, and so are names. */
function namesIn({ text, titles }: Prose): Set<string> {
  const names = new Set<string>();
  let from = 0;
  for (const { start, end } of [...titles, { start: text.length, end: text.length }]) {
    for (const [, run = ''] of text.slice(from, start).matchAll(/[a-z,]((?: [A-Z][a-z']+)+)/g)) {
      for (const name of run.split(' ')) names.add(name);
    }
    from = end;
  }
  return names;
}

function isOrdinaryIn(ordinaryWords: Set<string>, word: string): boolean {
  const lower = word.toLowerCase();
  return ordinaryWords.has(lower) || ordinaryWords.has(lower.replace(/s$/, '')) || ORDINARY_ENDING.test(lower);
}

/** A word that may be a name keeps its capital. In a title that is all capitals, a short one may be an acronym. */
function inSentenceCase(title: string, isCommon: (word: string) => boolean): string {
  const numbered = [...title.matchAll(NUMBERED)];
  const isShouted = title === title.toUpperCase();
  return title.replace(WORD, (word, at: number) => {
    const isFirst = /(?:^\W*|[:.?!–—(] ?| - |^\d\S* )$/.test(title.slice(0, at));
    const isNumbered = numbered.some(({ index, 0: name }) => index <= at && at < index + name.length);
    const capitalised =
      isShouted && (word.length > 4 || isCommon(word)) ? word.charAt(0) + word.slice(1).toLowerCase() : word;
    return !isFirst && !isNumbered && CAPITALISED.test(capitalised) && isCommon(capitalised)
      ? word.toLowerCase()
      : capitalised;
  });
}

/** No list holds every name, so Title Case needs evidence: most of the capitalised words must be ordinary ones. */
function breaksSentenceCase(title: string, ordinaryWords: Set<string>, names: () => Set<string>): boolean {
  const isOrdinary = (word: string): boolean => isOrdinaryIn(ordinaryWords, word);
  if (title === title.toUpperCase()) return (title.match(WORD) ?? []).filter(isOrdinary).length >= 2;
  // A colon, dash or number starts a new sentence.
  const later = title
    .replace(NUMBERED, 'N')
    .split(/[:.?!–—(\0]| - |^\d\S* /)
    .flatMap((part) => part.match(WORD)?.slice(1) ?? []);
  if (PROPER_NAME.test(title) || later.some((word) => word.length > 4 && /^\p{Ll}+$/u.test(word))) return false;
  const capitalised = later.filter((word) => word.length > 1 && CAPITALISED.test(word));
  const ordinary = capitalised.filter(isOrdinary);
  const isMost = (words: string[]): boolean => words.length * 2 > capitalised.length;
  return isMost(ordinary) && isMost(ordinary.filter((word) => !names().has(word)));
}

const verdictOf = (message: string, suggestion: string): Verdict => ({
  rule: 'title-shape',
  severity: 'warning',
  message,
  suggestion,
});

export function titleHits(prose: Prose, ordinaryWords: Set<string>): Hit[] {
  const hits: Hit[] = [];
  let names: Set<string> | undefined;
  let lowerCase: Set<string> | undefined;
  function isCommon(word: string): boolean {
    names ??= namesIn(prose);
    lowerCase ??= new Set(prose.text.match(/(?<!\p{L})\p{Ll}+/gu));
    return !names.has(word) && (isOrdinaryIn(ordinaryWords, word) || lowerCase.has(word.toLowerCase()));
  }
  let previous: Title | undefined;
  let seenTop = false;
  for (const title of prose.titles) {
    const text = prose.text.slice(title.start, title.end).trimEnd();
    const [from, to] = [text.search(/[^\0 ]/), text.search(/[^\0 ][\0 ]*$/) + 1];
    const flag = (message: string, suggestion: string, start = from, end = to, replacement?: string): void => {
      const verdict = verdictOf(message, suggestion);
      // A title that is all code has no prose to point at.
      if (from === -1) return;
      const span = { start: title.start + start, end: title.start + end };
      hits.push({ ...span, verdict: replacement === undefined ? verdict : { ...verdict, replacement } });
    };

    const { length } = [...text.replaceAll(BARRIER, '')];
    if (length > MAX_TITLE_LENGTH) flag(`This title has ${length} characters.`, `Cut it to ${MAX_TITLE_LENGTH}.`);
    if (breaksSentenceCase(text, ordinaryWords, () => (names ??= namesIn(prose)))) {
      const verdict = verdictOf('Titles are in sentence case.', 'Capitalise only the first word, names and acronyms.');
      const rewrite = (written: string): string => inSentenceCase(written, isCommon);
      hits.push({ start: title.start + from, end: title.start + to, verdict, rewrite });
    }
    const closing = /(?<![.!])(?:\.|!+)$/.exec(text);
    if (closing && !ABBREVIATION.test(text)) {
      flag('A title has no closing full stop or exclamation mark.', 'Remove it.', closing.index, text.length, '');
    }
    const emoji = EMOJI.exec(text);
    if (emoji) flag('A title has no emoji.', 'Remove it.', emoji.index, emoji.index + emoji[0].length, '');
    if (TEASER.test(text)) flag('This title teases.', 'State the point itself.');

    if (title.depth === 0) continue;
    if (title.depth === 1 && seenTop) flag('A document has one top-level heading.', 'Make this one level 2 (##).');
    if (previous && title.depth > previous.depth + 1) {
      flag(
        `This heading skips from level ${previous.depth} to ${title.depth}.`,
        `Make it level ${previous.depth + 1}.`,
      );
    }
    seenTop ||= title.depth === 1;
    previous = title;
  }
  return hits;
}
