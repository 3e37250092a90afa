import { type RawBuilder, sql } from 'kysely';
import { hasAccents, identityOf, nameKey } from '../text/fold.ts';

type LabelKind = 'tag' | 'author';

const escaped = (text: string): string => text.replace(/[%_!]/g, '!$&');

export const holdsText = (column: string, text: string): RawBuilder<boolean> =>
  sql`${sql.ref(column)} like ${`%${escaped(text)}%`} escape '!'`;

export const tagKeys = (tags: string[]): string => (tags.length > 0 ? `\n${tags.map(nameKey).join('\n')}\n` : '');

export function distinctTags(tags: string[]): string[] {
  const identities = tags.map(identityOf);
  return tags.filter((tag, at) => tag && identities.indexOf(identities[at] ?? '') === at);
}

const entryStart = (kind: LabelKind, name: string): string => `\n${kind}\t${nameKey(name)}\t`;

const entry = (kind: LabelKind, name: string): string =>
  hasAccents(name) ? `${entryStart(kind, name)}${identityOf(name)}\n` : '';

/** The keys of a memory's author and tags have no accents, so its `accented` column lists those names that do. */
export const accentedLabels = (author: string | null, tags: string[]): string =>
  entry('author', author ?? '') + tags.map((tag) => entry('tag', tag)).join('');

/** For a name with accents: rules out the memories whose label has other ones. */
export function withoutOtherAccents(kind: LabelKind, name: string): RawBuilder<boolean> | false {
  const holds = (text: string): RawBuilder<boolean> => holdsText('memories.accented', text);
  return hasAccents(name) && sql`(${holds(entry(kind, name))} or not ${holds(entryStart(kind, name))})`;
}
