import { hash } from 'node:crypto';
import type { Triple } from '../fields.ts';
import { identityOf, nameKey } from '../text/fold.ts';

export type Names = Pick<Triple, 'subject' | 'predicate' | 'object'>;

/** PostgreSQL cannot index a long text. */
const MAX_STEM_LENGTH = 100;

const digest = (text: string): string => hash('sha256', text, 'base64url').slice(0, 22);

/** What the keys of all spellings of a name start with. */
export const stemOf = (name: string): string => nameKey(name).slice(0, MAX_STEM_LENGTH).toWellFormed();

/** One key for each entity. Hưng and Hùng get different keys with one stem, so they are neighbours in the index. */
export function entityKey(name: string): string {
  const [stem, identity] = [stemOf(name), identityOf(name)];
  return stem === identity ? stem : `${stem}\n${digest(identity)}`;
}

/** `object_key` only finds the object as an entity. As a value it is compared as written, through `triple_key`. */
export function keysOf(domain: string, { subject, predicate, object }: Names) {
  const [subject_key, predicate_key] = [entityKey(subject), entityKey(predicate)];
  const triple_key = digest(JSON.stringify([domain, subject_key, predicate_key, object.normalize()]));
  return { subject_key, predicate_key, object_key: entityKey(object), triple_key };
}

/** A fact's place in a timeline: its start, or else when it was said. One that had ended by then goes first. */
export function timelinePlace(valid_from: string | null, valid_to: string | null, saidAt: string): string {
  return valid_from ?? (valid_to !== null && valid_to < saidAt ? '' : saidAt);
}
