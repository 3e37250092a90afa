// The parser's own reading of dollars takes "$5 to $10" for a formula, and without it Markdown would eat a formula's
// backslashes and stars. So formulas are found here, and are disguised as code of the same length while the text is parsed.
import type { Root } from 'mdast';
import { endOf, parseMarkdown, startOf, walk } from '../markdown.ts';
import { type Formula, rewrite } from './nodes.ts';

/** As in Pandoc, no space lies inside a single dollar, and no digit follows the second. */
const SINGLE = /(?<![\\$\p{L}\p{N}])\$(?![\s/.,;:)*_])((?:[^$\0\n\\]|\\.){1,500})(?<!\s)\$(?![$\p{L}\p{N}])/u;
const DOUBLE = /(?<![\\$])\$\$((?:[^$\0\\\n]|\\.|\n(?![ \t>\r]*\n)){1,5000})\$\$(?![$\d])/;
const TEX_SIGN = /\\[a-z]|[\^=]|[a-z)}]_[\w{]/i;
/** Words, an amount, or what joins one price to the next. */
const PROSE = /\s\p{L}{2}|\p{L}{2}[\s,.)]|^\d[\d,. ]*[kmb]?\+?$|[-–—/(*~,+<>"'“]$|^[\W_]*$/iu;
const LITERAL = /^(?:code|inlineCode|definition|yaml|toml|image)$/;

function* formulasIn(text: string): Generator<RegExpExecArray> {
  const pattern = new RegExp(`${DOUBLE.source}|${SINGLE.source}`, 'gsu');
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const tex = (found[1] ?? found[2] ?? '').trim();
    const standsAlone = found[1]?.includes('\n');
    if (standsAlone || (TEX_SIGN.test(tex) && !/^\d.*\s\p{L}{3}/u.test(tex.split('\\')[0] ?? '')) || !PROSE.test(tex))
      yield found;
    else pattern.lastIndex = found.index + 1;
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
  for (const { 0: written, 1: display, 2: inline, index } of formulasIn(withoutLiterals(source, tree))) {
    disguised += `${source.slice(disguised.length, index)}\`${'x'.repeat(written.length - 2)}\``;
    formulas.set(index, { value: (display ?? inline ?? '').replace(/\n[ \t>]*/g, '\n').trim(), display: !inline });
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
