// Markdown joins a paragraph's lines. People who paste an address, a list of "•" or clauses (a) to (c) mean them to stay.
import type { List, ListItem, Paragraph, PhrasingContent, RootContent } from 'mdast';
import { textOf } from '../markdown.ts';
import { sliceOf } from './nodes.ts';

export type Line = PhrasingContent[];

const MARKER = /^(?:([•●▪■‣·])[ \t]*|([◦○])[ \t]*|(\((?:[a-z]|([a-z])\4|[ivx]{2,5}|[A-Z]|\d{1,2})\)|[a-z]\))[ \t]+)/;
const DOTTED = /^(?:[a-z]|[ivx]{2,5})\.[ \t]+/;
const CLAUSE_NUMBER = /^\d{1,3}(?:\.\d{1,3}){1,3}\.?[ \t]+(?=[\p{Lu}"“«]|$)/u;
/** No editor wraps text narrower. */
const WRAP_WIDTH = 55;
const ENDS_SENTENCE = /[.!?:;…]["'”’»)]?$/;

export function linesOf({ children }: Paragraph): Line[] {
  const lines: Line[] = [[]];
  for (const node of children) {
    if (node.type === 'text' && node.value.includes('\n')) {
      for (const { 0: text, index } of node.value.matchAll(/[^\r\n]+|\n/g)) {
        if (text === '\n') lines.push([]);
        else lines.at(-1)?.push(sliceOf(node, index, index + text.length));
      }
    } else lines.at(-1)?.push(node);
    if (node.type === 'break' && !node.data?.html) lines.push([]);
  }
  return lines;
}

export const textOfLine = (line: Line): string => line.map(textOf).join('');

/** The line without the first characters of its first text. */
export function after(length: number, [first, ...rest]: Line): Line {
  return first?.type === 'text' && first.value.length > length ? [sliceOf(first, length), ...rest] : rest;
}

/** A break is kept unless the text was wrapped to a width, or the sentence plainly goes on. */
export function paragraphOf(lines: Line[]): Paragraph {
  const texts = lines.map((line) => textOfLine(line).trim());
  const startsAnew = (text = ''): boolean => /^\p{Lu}[^:.]{0,24}:\s/u.test(text);
  const isWrapped = texts.some(
    (text, at) =>
      at < texts.length - 1 && text.length >= WRAP_WIDTH && !ENDS_SENTENCE.test(text) && !startsAnew(texts[at + 1]),
  );
  const children = lines.flatMap((line, at): Line => {
    const [text = '', next] = [texts[at], texts[at + 1]];
    if (next === undefined || line.at(-1)?.type === 'break') return line;
    const goesOn = /^\p{Ll}+(?:[ ,.]|$)(?!\w)|^\p{Ll}+ /u.test(next) && !ENDS_SENTENCE.test(text);
    const wasFull = isWrapped && text.length + next.search(/ |$/) >= WRAP_WIDTH;
    return [...line, goesOn || wasFull ? { type: 'text', value: '\n' } : { type: 'break' }];
  });
  return { type: 'paragraph', children, position: children[0]?.position };
}

type Level = { kind: string; list: List };

/** (i) is a letter only where it follows (h). */
function kindOf(marker: string, levels: Level[]): string {
  const name = marker.replace(/[()]|\.$/g, '');
  const lastLetter = levels.find(({ kind }) => kind === 'letter')?.list.children.at(-1)?.data?.marker ?? '';
  const followsLetter = name.length === 1 && lastLetter.includes(String.fromCharCode(name.charCodeAt(0) - 1));
  if (/^[ivx]+$/.test(name) && !followsLetter) return 'roman';
  return /^[a-z]/.test(name) ? 'letter' : name.replace(/[A-Z]/, 'A').replace(/\d+/g, '1');
}

/** "v. Smith" and "p. 12" start lines too, so a letter with a dot is a marker only from "a." or "i." on. */
function markerOf(line: Line, isLegal: boolean, inList: boolean): string | undefined {
  const start = line[0]?.type === 'text' ? line[0].value : '';
  const dotted = inList || /^[ai]\./.test(start) ? DOTTED.exec(start) : null;
  return (MARKER.exec(start) ?? dotted ?? (isLegal ? CLAUSE_NUMBER.exec(start) : null))?.[0];
}

/** Blocks with their paragraphs' lines kept, and with lines that start with a marker as lists, nested by its kind. */
export function withLines(blocks: RootContent[], isLegal: boolean): RootContent[] {
  const result: RootContent[] = [];
  let levels: Level[] = [];
  const addItem = (marker: string, item: ListItem): void => {
    const kind = kindOf(marker, levels);
    let depth = levels.findIndex((level) => level.kind === kind);
    if (depth === -1) {
      const list: List = { type: 'list', children: [] };
      (levels.at(-1)?.list.children.at(-1)?.children ?? result).push(list);
      depth = levels.push({ kind, list }) - 1;
    }
    levels.length = depth + 1;
    levels[depth]?.list.children.push(item);
  };
  for (const block of blocks) {
    const lines = block.type === 'paragraph' && !block.data?.html ? linesOf(block) : [];
    const groups: { marker?: string; lines: Line[] }[] = [];
    for (const [at, line] of lines.entries()) {
      const latest = groups.length > 0 ? groups.at(-1)?.marker : levels.at(-1)?.list.children.at(-1)?.data?.marker;
      const marker = markerOf(line, isLegal, DOTTED.test(`${latest} `));
      const before = textOfLine(lines[at - 1] ?? []);
      // "under clause 4\n(a) of the Act" is one sentence, wrapped.
      const isReference =
        before.length >= WRAP_WIDTH &&
        /(?:\d|\b(?:clause|section|paragraph)s?)$/i.test(before) &&
        /^[(\d]/.test(marker ?? '');
      const endsList =
        groups.at(-1)?.marker &&
        /^\p{Lu}/u.test(textOfLine(line)) &&
        (before.length < WRAP_WIDTH || ENDS_SENTENCE.test(before));
      if (marker && !isReference) groups.push({ marker: marker.trim(), lines: [after(marker.length, line)] });
      else if (at === 0 || endsList) groups.push({ lines: [line] });
      else groups.at(-1)?.lines.push(line);
    }
    if (lines.length <= 1 && !groups[0]?.marker) {
      levels = [];
      result.push(block);
      continue;
    }
    for (const { marker, lines } of groups) {
      if (marker) addItem(marker, { type: 'listItem', children: [paragraphOf(lines)], data: { marker } });
      else {
        levels = [];
        result.push(paragraphOf(lines));
      }
    }
  }
  return result;
}
