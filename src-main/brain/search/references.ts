// To the embedding model, INV-20417 and INV-20471 are the same. So a question's references are matched letter for letter,
// against the terms that the index holds of a text.
import { termsOf } from '../text/terms.ts';

const CODE = /(?<![\p{L}\p{N}.-])[a-z][a-z\d]*(?:[.-][a-z\d]+){0,8}/giu;
const SPACED_CODE = /\b[A-Z]{2,4} (?!(?:19|20)\d\d\b)\d{3,}\b/g;
/** A number alone may be an amount or a year. One label may stand before several: "rooms 101 and 115". */
const LABELS = 'invoice|order|ticket|case|issue|job|quote|claim|booking|receipt|room|unit';
const LABELLED_NUMBERS = new RegExp(
  String.raw`\b(${LABELS})s?(?: no\.?| number)? ((?:#?\d[\d-]*(?:, | and | or )?){1,8})`,
  'gi',
);
const LABEL_TERMS = termsOf(LABELS);

const LEAST_DIGITS = 3;
const MAX_LENGTH = 64;
const MAX_REFERENCES = 8;

export type Reference = {
  /** As the question has it, without a label. */
  written: string;
  /** Its terms in every spelling. */
  terms: string[];
  /** Finds it: `PO4471`, `PO-4471` and `PO 4471` are one. */
  own: RegExp;
  /** Finds any reference of its form. */
  form: RegExp;
};

function referenceOf(written: string, label?: string): Reference {
  const pieces = written.match(/[a-z]+|\d+/gi) ?? [];
  const ways = [written.replace(/[.-]/g, ' '), pieces.join(' '), pieces.join('')].map(termsOf);
  const spellings = [...new Set(ways.map((terms) => terms.join(' ')))].join('|');
  const labels = label ? termsOf(`${label} ${label.slice(0, 3)}`) : [];
  const before = label ? `(?:${labels.join('|')})(?: no| number| id)? ` : '';
  const pattern = (body: string): string => `(?<!\\S)${before}(?:${body})(?!\\S)`;
  return {
    written,
    terms: [...new Set([...termsOf(written), ...ways.flat()])],
    own: new RegExp(pattern(spellings)),
    form: new RegExp(pattern(spellings.replace(/\d+/g, '\\d+')), 'g'),
  };
}

const isAmount = (written: string): boolean =>
  Intl.supportedValuesOf('currency').includes(written.replace(/ ?\d+$/, ''));

export function referencesIn(text: string): Reference[] {
  const labels = new Map<string, string | undefined>();
  for (const code of [CODE, SPACED_CODE].flatMap((pattern) => text.match(pattern) ?? [])) labels.set(code, undefined);
  for (const [, label, numbers = ''] of text.matchAll(LABELLED_NUMBERS))
    for (const number of numbers.match(/\d+(?:-\d+)*/g) ?? []) labels.set(number, label);
  return [...labels]
    .filter(([written]) => written.length <= MAX_LENGTH && written.replace(/\D/g, '').length >= LEAST_DIGITS)
    .filter(([written]) => !isAmount(written))
    .slice(0, MAX_REFERENCES)
    .map(([written, label]) => referenceOf(written, label));
}

/** What a question asks beside naming them. */
export const withoutReferences = (terms: string[], references: Reference[]): string[] =>
  terms.filter((term) => !LABEL_TERMS.includes(term) && !references.some((one) => one.terms.includes(term)));

export const holdsAny = (terms: string, references: Reference[]): boolean =>
  references.some(({ own }) => own.test(terms));

/** The references of the same form that a text has in place of those asked for. */
export const rivalsIn = (terms: string, references: Reference[]): string[] =>
  holdsAny(terms, references) ? [] : references.flatMap(({ form }) => terms.match(form) ?? []);
