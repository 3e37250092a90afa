import type { Root } from 'mdast';
import { slugOf, textOf } from '../markdown.ts';
import { frontMatterValues } from '../yaml-values.ts';
import { FIELDS, type Field, type Paper } from './choices.ts';
import type { Draft, Warning } from './draft.ts';
import { today } from './words.ts';

/** With the values that each may have. `template` is for the command and the window. */
const SETTINGS: Record<string, RegExp> = {
  template: /^/,
  paper: /^(?:letter|a4)$/i,
  label: /^/,
  subtitle: /^/,
  lang: /^[a-z]{2,3}(?:[-_][a-z\d]{2,8})*$/i,
  numbering: /^(?:legal|plain)$/i,
  cover: /^(?:true|yes|false|no)$/i,
  columns: /^[12]$/,
};

export type Front = {
  fields: Record<Field | 'subtitle', string>;
  /** What the document calls itself, in place of "Brief" or "Memo". */
  label?: string;
  paper: Paper;
  lang: string;
  isLegal: boolean;
  hasCover: boolean;
  hasColumns: boolean;
};

const oneLine = (text = ''): string => text.replace(/\s+/g, ' ').trim();

/** Takes front matter, and a first heading that repeats the title, out of the body. Arguments win over both. */
export function takeFront(draft: Draft, tree: Root, warnings: Warning[]): Front {
  const [first] = tree.children;
  const front = first?.type === 'yaml' ? frontMatterValues(first.value) : undefined;
  if (front) tree.children.shift();
  const known = front?.filter(
    ({ key, value }) => FIELDS.includes(key as Field) || (Object.hasOwn(SETTINGS, key) && SETTINGS[key]?.test(value)),
  );
  const stated = (name: string): string => oneLine(known?.find(({ key }) => key === name)?.value);
  const unused = front?.filter((entry) => !known?.includes(entry)).map(({ key }) => key) ?? [];
  if (unused.length > 0) {
    warnings.push({
      code: 'front-matter.not-printed',
      message: `This front matter is neither printed nor a setting that we know: ${unused.join(', ').slice(0, 300)}.`,
    });
  }
  const fields = Object.fromEntries(FIELDS.map((name) => [name, oneLine(draft[name]) || stated(name)])) as Record<
    Field,
    string
  >;
  const [top] = tree.children;
  if (
    top?.type === 'heading' &&
    top.depth === 1 &&
    top.children.every(({ type }) => /^(?:text|strong|emphasis|inlineCode)$/.test(type))
  ) {
    fields.title ||= oneLine(textOf(top));
    if (slugOf(textOf(top)) === slugOf(fields.title)) tree.children.shift();
  }
  const lang = stated('lang').replaceAll('_', '-') || 'en';
  // A contract's date is never guessed.
  if (draft.template === 'memo' || draft.template === 'brief') fields.date ||= today(lang);
  const isSet = (name: string, value: RegExp, byDefault: boolean): boolean =>
    stated(name) ? value.test(stated(name)) : byDefault;
  return {
    fields: { ...fields, subtitle: stated('subtitle') },
    label: known?.some(({ key }) => key === 'label') ? stated('label') : undefined,
    paper: draft.paper ?? (isSet('paper', /a4/i, false) ? 'a4' : 'letter'),
    lang,
    isLegal: isSet('numbering', /legal/i, draft.template === 'addendum'),
    hasCover: isSet('cover', /true|yes/i, false),
    hasColumns: isSet('columns', /2/, draft.template === 'one-pager'),
  };
}
