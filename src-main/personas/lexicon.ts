import english from './perimeter/en.json';
import french from './perimeter/fr.json';
import { fold } from './words.ts';

/** A concept named at a place in a text, counted in words. */
export type Mention = { concept: string; at: number; words: string[] };

type Term = { concept: string; words: string[]; inflect(word: string): string[] };

/** A new line counts as this many words, so that the items of a list are less likely to be read together. */
const LINE_DISTANCE = 8;

/** Any number reads as 0, so that the term "0 %" stands for every percentage. */
const tokensOf = (text: string): string[] =>
  fold(text)
    .replace(/\d+(?:[.,]\d+)*k?/g, '0')
    .match(/[a-z]+|[0$%\n]/g) ?? [];

const withEndings = (stem: string, endings: string): string[] => endings.split(' ').map((ending) => stem + ending);

function englishForms(word: string): string[] {
  const stem = word.replace(/e$/, '');
  const forms = [`${word}s`, ...withEndings(stem, 'es ed ing'), ...withEndings(word + word.at(-1), 'ed ing')];
  return word.endsWith('y') ? [...forms, ...withEndings(word.slice(0, -1), 'ies ied')] : forms;
}

function frenchForms(word: string): string[] {
  if (word.endsWith('er'))
    return withEndings(word.slice(0, -2), 'ers e es ee ees ent ons ez ait aient ant era erait eront');
  if (word.endsWith('ir')) return withEndings(word.slice(0, -2), 'i is ie ies it issent issons ira irait');
  if (word.endsWith('al')) return withEndings(word.slice(0, -2), 'ale ales aux');
  return withEndings(word, word.endsWith('el') ? 's le les' : 's x e es');
}

/** The terms that begin with the same `depth` words. What may follow is worked out when a text first gets this far. */
class Branch {
  readonly terms: Term[] = [];
  /** The concepts of the terms that end here. */
  readonly concepts: string[] = [];
  #next: Map<string, Branch> | undefined;

  constructor(private readonly depth: number) {}

  add(term: Term): void {
    if (term.words.length === this.depth) this.concepts.push(term.concept);
    else this.terms.push(term);
  }

  after(word: string): Branch | undefined {
    this.#next ??= this.#grow();
    return this.#next.get(word);
  }

  #grow(): Map<string, Branch> {
    const next = new Map<string, Branch>();
    for (const term of this.terms) {
      const word = term.words[this.depth] as string;
      // Endings would turn short words and acronyms into other words: "us" into "used".
      for (const form of new Set([word, ...(word.length > 2 ? term.inflect(word) : [])])) {
        if (!next.has(form)) next.set(form, new Branch(this.depth + 1));
        next.get(form)?.add(term);
      }
    }
    return next;
  }
}

/** The first two letters, which no ending changes. A short task then needs the forms of only a few terms. */
const openingOf = (word: string): number => word.charCodeAt(0) * 128 + (word.length > 1 ? word.charCodeAt(1) : 0);

function indexTerms(): Map<number, Branch> {
  const roots = new Map<number, Branch>();
  const languages: [Record<string, string[]>, Term['inflect']][] = [
    [english, englishForms],
    [french, frenchForms],
  ];
  for (const [concepts, inflect] of languages) {
    for (const [concept, lines] of Object.entries(concepts)) {
      for (const phrase of lines.join(', ').split(', ')) {
        const words = tokensOf(phrase);
        const opening = openingOf(words[0] ?? '');
        if (!roots.has(opening)) roots.set(opening, new Branch(0));
        roots.get(opening)?.add({ concept, words, inflect: phrase.startsWith('=') ? () => [] : inflect });
      }
    }
  }
  return roots;
}

let roots: Map<number, Branch> | undefined;

/** Concepts in order of appearance. A `harmless` phrase, such as "food bank", hides the terms that lie wholly inside it. */
export function mentionsIn(text: string): Mention[] {
  roots ??= indexTerms();
  const words: string[] = [];
  const places: number[] = [];
  let lines = 0;
  for (const token of tokensOf(text)) {
    if (token === '\n') lines++;
    else places.push(words.push(token) + lines * LINE_DISTANCE);
  }
  const mentions: Mention[] = [];
  let harmlessEnd = 0;
  for (let start = 0; start < words.length; start++) {
    const earlier = mentions.length;
    let branch = roots.get(openingOf(words[start] as string));
    for (let end = start + 1; branch && end <= words.length; end++) {
      branch = branch.after(words[end - 1] as string);
      if (!branch || end <= harmlessEnd) continue;
      if (branch.concepts.includes('harmless')) {
        harmlessEnd = end;
        // Those found so far at this word are shorter, and so lie inside it.
        mentions.length = earlier;
        continue;
      }
      for (const concept of branch.concepts)
        mentions.push({ concept, at: places[start] as number, words: words.slice(start, end) });
    }
  }
  return mentions;
}
