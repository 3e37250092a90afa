import type { Nodes } from 'mdast';
import { textOf } from '../markdown.ts';
import type { Position } from '../positions.ts';
import { coloursIn, parseColour } from './colour.ts';
import { entry, themeNoteIn, VARIABLE, withoutNotation } from './entry.ts';
import { type Token, themeIn } from './token.ts';

const BOLD = /\0([^\0]+)\0/g;
const STATE = /^(?:hover|active|pressed|focus|disabled)$/i;
const THEME_ALONE = /^(?:light|dark)(?: mode| theme)?$/i;
export const PROHIBITION = /\b(?:never|avoid|do not|don['’]t)\b/i;

const plain = (text: string): string => text.replaceAll('\0', '');

/** A paragraph's text, with its line breaks kept and a NUL on either side of what is bold. */
export function markedText(node: Nodes): string {
  if (node.type === 'break') return '\n';
  if (node.type === 'strong') return `\0${textOf(node)}\0`;
  return 'children' in node ? node.children.map(markedText).join('') : textOf(node);
}

function firstName(before: string, after: string, inList: boolean): string | undefined {
  if (inList && !plain(before).trim()) return /\p{L}[\p{L}\d -]*/u.exec(after)?.[0];
  const bold = [...before.matchAll(BOLD)][0];
  // Bold in mid-sentence is a name only when the colour follows closely.
  if (bold && (bold.index === 0 || before.length - bold.index - bold[0].length < 8)) return bold[1];
  const text = plain(before);
  const isLabel =
    text.trim().split(/\s+/).length <= 5 && (/[:=(—–-]\s*$/.test(text) || (inList && !plain(after).trim()));
  return isLabel ? text.split(/[:(—–]| - /)[0] : undefined;
}

/** What stands between two colours on a line names the second only if it is a label, as in `, Accent: `. */
function laterName(between: string): string | undefined {
  return (
    /\0([^\0]+)\0[\s:=(—–-]*$/.exec(between)?.[1] ??
    /\b(dark)(?: mode| theme)?\b[^,;.]*$/i.exec(between)?.[1] ??
    /[,;|·•/]\s*([\p{L}-][\p{L}\d -]{0,30}?)\s*[:=(]\s*$/u.exec(between)?.[1]
  );
}

/** Reads lines such as `**Ink** (#111)` or `--ink: #111`. A sentence that only mentions a colour is not a token. */
export class LineReader {
  /** The last name met, for lines such as `Hex: #111` or `Dark mode: #eee` that have none of their own. */
  subject = '';

  tokens(text: string, inList: boolean, theme: string, { line, column }: Position): Token[] {
    return text.split('\n').flatMap((own, index) => this.#line(own, inList, theme, { line: line + index, column }));
  }

  #line(text: string, inList: boolean, theme: string, position: Position): Token[] {
    const colours = coloursIn(text)
      .filter(({ 0: value, index }) => index > 0 || !value.startsWith('var('))
      .map(({ 0: value, index }) => ({ value, index }));
    const word = /^[^:]+:[\s\0]*([a-z]+)\s*$/i.exec(text)?.[1];
    if (word && parseColour(word)) colours.push({ value: word, index: text.lastIndexOf(word) });
    const title = colours.length === 0 && /^([^:.]{1,40}):?$/.exec(plain(text).trim())?.[1];
    if (title) this.subject = title;

    let from = 0;
    return colours.flatMap(({ value, index }, place) => {
      const before = text.slice(from, index);
      from = index + value.length;
      const after = text.slice(from, colours[place + 1]?.index);
      const name = (place === 0 ? firstName(before, after, inList) : laterName(before))?.replace(/[:\s]+$/, '').trim();
      const ownVariable = place === 0 ? VARIABLE.exec(before)?.[0] : undefined;
      const variable = ownVariable ?? (name && VARIABLE.exec(after.replace(/--[\w-]+\s*:\s*$/, ''))?.[0]);
      const isRuledOut = PROHIBITION.test(place === 0 ? before.replace(/^\0(?!note|never|avoid|do).*/i, '') : before);
      if (!variable && (!name || isRuledOut)) return [];
      const label = variable || (name as string);
      // At the start of a line, "Dark" alone is a colour's name.
      if (this.subject && THEME_ALONE.test(label) && (place > 0 || label.includes(' '))) {
        return [entry(this.subject, value, themeIn(label) ?? theme, position)];
      }
      if (this.subject && place > 0 && STATE.test(label)) {
        return [entry(`${this.subject.replace(/^--/, '')} ${label}`, value, theme, position)];
      }
      // After a first colour, `RGB: ...` says the same again.
      if (!withoutNotation(label)) return place > 0 ? [] : [entry(this.subject || label, value, theme, position)];
      this.subject = label;
      return [entry(`${label} ${themeNoteIn(before)}`, value, theme, position)];
    });
  }
}
