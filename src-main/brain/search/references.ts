// To the embedding model, INV-20417 and INV-20471 are the same. So a question's references are matched letter for letter.
import { termsOf } from '../text/terms.ts';

const CODE = /(?<![\p{L}\p{N}.-])[a-z][a-z\d]*(?:[.-][a-z\d]+){0,8}/giu;
const SPACED_CODE = /\b[A-Z]{2,4} (?!(?:19|20)\d\d\b)\d{3,}\b/g;
/** A number alone may be an amount, whose update has another number. */
const LABELLED_NUMBER =
  /(?<=#|\b(?:invoice|order|ticket|case|issue|job|quote|claim|booking|receipt|room|unit)(?: no\.?| number)? )\d{3,}\b/gi;

const MAX_REFERENCES = 8;
/** With fewer, another code of the same form may be a new value, such as a renewed policy's number. */
const LEAST_OTHERS = 3;

type Indexed = { terms: string; doc_path?: string | null };

export type Reference = {
  /** As the question has it. */
  written: string;
  /** The runs of terms that the index may have for it: `PO4471`, `PO-4471` and `PO 4471` are one. */
  spellings: string[];
  /** Finds any reference of its form among terms. */
  form: RegExp;
};

function referenceOf(written: string): Reference {
  const pieces = written.match(/[a-z]+|\d+/gi) ?? [];
  const ways = [written.replace(/[.-]/g, ' '), pieces.join(' '), pieces.join('')];
  const spellings = [...new Set(ways.map((way) => termsOf(way).join(' ')))];
  const forms = spellings.map((one) => (pieces.length > 1 ? one.replace(/\d+/g, '\\d+') : `\\d{${one.length}}`));
  return { written, spellings, form: new RegExp(`(?<!\\S)(?:${forms.join('|')})(?!\\S)`, 'g') };
}

const isAmount = (written: string): boolean =>
  Intl.supportedValuesOf('currency').includes(written.replace(/ ?\d+$/, ''));

export function referencesIn(text: string): Reference[] {
  const found = [CODE, SPACED_CODE, LABELLED_NUMBER].flatMap((pattern) => text.match(pattern) ?? []);
  return [...new Set(found.filter((one) => one.replace(/\D/g, '').length >= 3 && !isAmount(one)))]
    .slice(0, MAX_REFERENCES)
    .map(referenceOf);
}

/** The terms to look up for them. */
export const termsOfReferences = (references: Reference[]): string[] =>
  references.flatMap(({ spellings }) => spellings.flatMap((one) => one.match(/\S*\d\S*/g) ?? []));

export const holdsReference = (terms: string, { spellings }: Reference): boolean =>
  spellings.some((one) => ` ${terms} `.includes(` ${one} `));

const holdsAny = (terms: string, references: Reference[]): boolean =>
  references.some((one) => holdsReference(terms, one));

/** The references of the same form that a text has in place of those asked for. */
export const othersIn = (terms: string, references: Reference[]): string[] =>
  holdsAny(terms, references) ? [] : references.flatMap(({ form }) => terms.match(form) ?? []);

/** Tells a text about another ticket or invoice than the one asked for, if `all` the texts found show that there are several. */
export function aboutAnother(references: Reference[], all: Indexed[]): (text: Indexed) => boolean {
  const others = new Set(all.flatMap(({ terms }) => othersIn(terms, references)));
  if (others.size < LEAST_OTHERS) return () => false;
  // The passage with an invoice's total does not say whose it is.
  const docs = new Set(all.filter(({ terms }) => holdsAny(terms, references)).map(({ doc_path }) => doc_path));
  return ({ terms, doc_path }) => othersIn(terms, references).length > 0 || Boolean(doc_path && !docs.has(doc_path));
}
