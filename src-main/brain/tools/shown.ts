import { hash } from 'node:crypto';
import type { Source } from '../ask/sources.ts';

// The call log keeps what a reply showed as a list of words: a memory's id, or one of these.

/** A path is the user's text, which the log never holds. */
export const docRef = ({ path = '' }: { path?: string }): string => `doc:${hash('sha256', path).slice(0, 16)}`;

export const factRefs = ({ length }: unknown[]): string[] => (length > 0 ? [`facts:${length}`] : []);

export const sourceRefs = (sources: Pick<Source, 'kind' | 'id' | 'path'>[]): string[] => [
  ...sources.flatMap(({ kind, id }) => (kind === 'memory' && id) || []),
  ...sources.filter(({ kind }) => kind === 'doc').map(docRef),
  ...factRefs(sources.filter(({ kind }) => kind === 'fact')),
];

export type Shown = { memories: string[]; docs: string[]; facts: number };

export const shownBy = (refs: string[]): Shown => ({
  memories: refs.filter((ref) => !ref.includes(':')),
  docs: [...new Set(refs.filter((ref) => ref.startsWith('doc:')))],
  facts: Number(refs.find((ref) => ref.startsWith('facts:'))?.split(':')[1] ?? 0),
});
