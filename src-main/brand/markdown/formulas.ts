// The parser's own reading of dollars takes "$5 to $10" for a formula, and without it Markdown would eat a formula's
// backslashes and stars. So formulas are found here, and are disguised as code of the same length while the text is parsed.
import type { Root } from 'mdast';
import { endOf, parseMarkdown, startOf, walk } from '../markdown.ts';
import { type Formula, rewrite } from './nodes.ts';

/** As in Pandoc, no space lies inside a single dollar, and no digit follows the second. */
const SINGLE = /(?<![\\$\p{L}\p{N}])\$(?![\s/.,;:)*_])((?:[^$\0\n\\]|\\.){1,500})(?<!\s)\$(?![$\p{L}\p{N}])/u;
const DOUBLE = /(?<![\\$])\$\$((?:[^$\0\\\n]|\\.|\n(?![ \t>\r]*\n)){1,5000})\$\$(?![$\d])/;
/** LaTeX's own \(x\) and \[x\], as chat assistants write them. Editors also escape ordinary brackets that way. */
const BRACKETED =
  /(?<!\\)\\(?:\(((?:[^\0\n\\]|\\[^()\n]){1,500})\\\)|\[((?:[^\0\\\n]|\\[^[\]]|\n(?![ \t>\r]*\n)){1,5000})\\\])/;
const TEX_SIGN = /\\[a-z]|[\^=]|[a-z)}]_[\w{]/i;
/** Words, an amount, or what joins one price to the next. */
const PROSE = /\s\p{L}{2}|\p{L}{2}[\s,.)]|^\d[\d,. ]*[kmb]?\+?$|[-–—/(*~,+<>"'“]$|^[\W_]*$/iu;
const LITERAL = /^(?:code|inlineCode|definition|yaml|toml|image)$/;

function isBetweenDollars(tex: string): boolean {
  return (TEX_SIGN.test(tex) && !/^\d.*\s\p{L}{3}/u.test(tex.split('\\')[0] ?? '')) || !PROSE.test(tex);
}

function isBetweenBrackets(tex: string, written: string): boolean {
  return /\\[a-z]{2}/.test(tex) || ((TEX_SIGN.test(tex) || written.startsWith('\\( ')) && !PROSE.test(tex));
}

function* formulasIn(text: string): Generator<{ index: number; written: string; tex: string; display: boolean }> {
  const pattern = new RegExp(`${DOUBLE.source}|${SINGLE.source}|${BRACKETED.source}`, 'gsu');
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const { 0: written, index } = found;
    const [inner = '', display] = [found.slice(1).find(Boolean), /^(?:\$\$|\\\[)/.test(written)];
    const tex = inner.replace(/\n[ \t>]*/g, '\n').trim();
    const standsAlone = written.startsWith('$$') ? inner.includes('\n') : /^\\\[\r?\n/.test(written);
    if (standsAlone || (written.startsWith('$') ? isBetweenDollars(tex) : isBetweenBrackets(tex, written)))
      yield { index, written, tex, display };
    else pattern.lastIndex = index + 1;
  }
}

/** The source with barriers over code and addresses, and between the cells of a table. */
function withoutLiterals(source: string, tree: Root): string {
  let text = '';
  const bar = (start: number, end: number): void => {
    if (start >= text.length) text += source.slice(text.length, start) + '\0'.repeat(end - start);
  };
  walk(tree, (node) => {
    const isAddress = node.type === 'link' && source[startOf(node)] !== '[';
    if (node.type === 'html' || isAddress || LITERAL.test(node.type)) bar(startOf(node), endOf(node));
    else if (node.type === 'link') bar(endOf(node.children.at(-1) ?? node), endOf(node));
    else if (node.type === 'tableCell' && source[startOf(node)] === '|') bar(startOf(node), startOf(node) + 1);
  });
  return text + source.slice(text.length);
}

/** `tree` is of `source`, whose offsets the result keeps. */
export async function withFormulas(source: string, tree: Root): Promise<Root> {
  if (formulasIn(source).next().done) return tree;
  const formulas = new Map<number, Omit<Formula, 'type'>>();
  let disguised = '';
  for (const { index, written, tex, display } of formulasIn(withoutLiterals(source, tree))) {
    disguised += `${source.slice(disguised.length, index)}\`${'x'.repeat(written.length - 2)}\``;
    formulas.set(index, { value: tex, display });
  }
  if (formulas.size === 0) return tree;
  const read = await parseMarkdown(disguised + source.slice(disguised.length));
  let restored = 0;
  rewrite(read, (children) =>
    children.map((node) => {
      const formula = node.type === 'inlineCode' && formulas.get(startOf(node));
      if (!formula) return node;
      restored++;
      return { type: 'formula', ...formula, position: node.position };
    }),
  );
  // A stray backtick can pair with a disguise. The dollars then stay as they were written.
  return restored === formulas.size ? read : tree;
}
