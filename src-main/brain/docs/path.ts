import { type RawBuilder, sql } from 'kysely';
import { AppError } from '../../base/errors.ts';
import { identityOf, nameKey } from '../text/fold.ts';

const MAX_DEPTH = 32;
const MAX_PATH_LENGTH = 600;

/** `text` is the path as it was written. Spellings that differ only in case or word breaks share one `key`. */
export type DocPath = { text: string; key: string };

export const pathKey = (text: string): string => text.split('.').map(identityOf).join('.');

/** Without accents, for finding. */
export const foldedPath = (text: string): string => text.split('.').map(nameKey).join('.');

export function parsePath(written: string): DocPath {
  const labels = written.split(/[./]/).map((label) => label.trim());
  const text = labels.join('.');
  const folded = foldedPath(text);
  const problem =
    (labels.includes('') && 'has an empty part') ||
    (labels.length > MAX_DEPTH && `is over ${MAX_DEPTH} parts deep`) ||
    (folded.length > MAX_PATH_LENGTH && `is over ${MAX_PATH_LENGTH} characters`) ||
    (/[^\p{L}\p{N}\p{M} _.-]/u.test(text) && 'holds a character that a path cannot') ||
    (folded.split('.').length !== labels.length && 'holds a character that reads as a dot');
  if (problem) {
    throw new AppError(
      'doc.path-invalid',
      `The path "${written.slice(0, 100)}" ${problem}.`,
      'Join names with dots, as in eng.oncall.rota. A name may hold letters, digits, spaces, - and _.',
    );
  }
  return { text, key: pathKey(text) };
}

const nameInPath = (name: string): string =>
  name
    .normalize()
    // Such as ⒈, which is found as "1.".
    .replace(/\p{No}/gu, (sign) => (nameKey(sign).includes('.') ? ' ' : sign))
    .replace(/[^\p{L}\p{N}\p{M} _-]+/gu, ' ')
    .replace(/ +/g, ' ')
    .trim() || '_';

/** The path for a file's folders and name, whatever they hold. One that is too deep or long keeps its end. */
export function pathOfNames(names: string[]): DocPath {
  const text = names.map(nameInPath).join('.');
  try {
    return parsePath(text);
  } catch {
    const rest = names.length > 1 ? names.slice(1) : [text.slice(0, text.length / 2).toWellFormed()];
    return pathOfNames(rest);
  }
}

/** The doc at a path and all below it. "/" is the character after ".", so this is one range of the index. */
export const inSubtree = ({ key }: DocPath): RawBuilder<boolean> =>
  sql`(docs.path_key >= ${key} and docs.path_key < ${`${key}/`} and (docs.path_key = ${key} or docs.path_key > ${`${key}.`}))`;

/** A prefix may end in a dot or `.*`, and a blank one means everything. */
export function parsePrefix(prefix = ''): DocPath | undefined {
  const written = prefix.trim().replace(/[./]?\*?$/, '');
  return written ? parsePath(written) : undefined;
}
