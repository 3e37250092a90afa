import { isMap, isScalar, isSeq, parseDocument, type YAMLError } from 'yaml';
import type { Span } from './positions.ts';

/** `start` and `end` are of the value as it was written, quotes included. */
export type YamlValue = Span & { key: string; value: string };

const ENTRY = /^([\w-]+(?: [\w-]+)?):[ \t]+(.*?)[ \t]*\r?$/gm;

/** People write `title: Re: parking` and `title: [Draft] Plan`, which are not YAML. Each line then means what it says. */
function valuesByLine(yaml: string): YamlValue[] | undefined {
  if (
    yaml
      .replace(ENTRY, '')
      .replace(/^(?:[ \t#-].*|[\w-]+:)\r?$/gm, '')
      .trim()
  )
    return undefined;
  const values = [...yaml.matchAll(ENTRY)].map(({ 0: line, 1: key = '', 2: value = '', index }) => {
    const start = index + line.lastIndexOf(value);
    return {
      key: key.toLowerCase(),
      value: value.replace(/^(["'])([^"']*)\1$/, '$2'),
      start,
      end: start + value.length,
    };
  });
  return values.length > 0 ? values : undefined;
}

/** The top-level keys of front matter; a mapping has an empty value. Undefined if it has no keys. */
export function frontMatterValues(yaml: string): YamlValue[] | undefined {
  const { contents, errors } = parseDocument(yaml, { schema: 'failsafe', uniqueKeys: false });
  if (errors.length > 0) return valuesByLine(yaml);
  if (!isMap(contents)) return undefined;
  return contents.items.map(({ key, value }) => {
    const [start = 0, end = 0] = value?.range ?? [];
    // To YAML, the number in "Addendum #2" starts a comment.
    const rest = /^ +#\d.*/.exec(yaml.slice(end))?.[0] ?? '';
    const scalars = (isSeq(value) ? value.items : [value]).filter((item) => isScalar(item));
    return {
      key: String(key).toLowerCase(),
      value: scalars.map((item) => item.value ?? '').join(', ') + rest,
      start,
      end: end + rest.length,
    };
  });
}

/** The kind of mistake. The parser's own message may quote the file, which may be any file that the caller named. */
export const mistakeOf = ({ code }: YAMLError): string =>
  code
    .toLowerCase()
    .replaceAll('_', ' ')
    .replace(/\bchar\b/, 'character');
