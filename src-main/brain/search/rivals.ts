import { termsOf } from '../text/terms.ts';
import { holdsAny, type Reference, rivalsIn } from './references.ts';

/** With fewer, another code of the same form may be a new value, such as a renewed policy's number. */
const LEAST_RIVALS = 3;

/** A text with one of these may tell what became of the one asked for: "reissued as INV-1188". */
const CHANGE_TERMS = new Set(
  termsOf(
    'now new longer instead changed moved replaced reissued renewed renumbered cancelled canceled merged duplicate',
  ),
);

type Indexed = { terms: string; doc_path?: string | null };

/** Tells a text about another ticket or invoice than the one asked for, if `all` the texts found show that there are several. */
export function aboutAnother(references: Reference[], all: Indexed[]): (text: Indexed) => boolean {
  if (new Set(all.flatMap(({ terms }) => rivalsIn(terms, references))).size < LEAST_RIVALS) return () => false;
  const hasRival = (terms: string): boolean => rivalsIn(terms, references).length > 0;
  const docsWhere = (holds: (terms: string) => boolean): Set<Indexed['doc_path']> =>
    new Set(all.flatMap(({ terms, doc_path }) => (doc_path && holds(terms) ? doc_path : [])));
  // The passage with an invoice's total does not say whose it is.
  const [ours, theirs] = [docsWhere((terms) => holdsAny(terms, references)), docsWhere(hasRival)];
  return ({ terms, doc_path }) =>
    (hasRival(terms) || (theirs.has(doc_path) && !ours.has(doc_path))) &&
    (Boolean(doc_path) || !terms.split(' ').some((term) => CHANGE_TERMS.has(term)));
}
