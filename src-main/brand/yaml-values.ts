import { isMap, isScalar, parseDocument, type YAMLError } from 'yaml';
import type { Span } from './positions.ts';

/** `start` and `end` are of the value as it was written, quotes included. */
export type YamlValue = Span & { key: string; value: string };

/** The top-level keys of front matter; a list or mapping has an empty value. Undefined if it is not a mapping. */
export function frontMatterValues(yaml: string): YamlValue[] | undefined {
  const { contents, errors } = parseDocument(yaml, { schema: 'failsafe', uniqueKeys: false });
  if (!isMap(contents) || errors.length > 0) return undefined;
  return contents.items.map(({ key, value }) => ({
    key: String(key).toLowerCase(),
    value: isScalar(value) ? String(value.value ?? '') : '',
    start: value?.range[0] ?? 0,
    end: value?.range[1] ?? 0,
  }));
}

/** The kind of mistake. The parser's own message may quote the file, which may be any file that the caller named. */
export const mistakeOf = ({ code }: YAMLError): string =>
  code
    .toLowerCase()
    .replaceAll('_', ' ')
    .replace(/\bchar\b/, 'character');
