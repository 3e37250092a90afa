import MarkdownIt, { type Token } from 'markdown-it';

/** Set as the brain's is, so that both see the same headings. */
const parser = new MarkdownIt({ html: true });

/** Without reading the words inside the blocks, which takes most of a parse. */
export function blockTokens(text: string): Token[] {
  const tokens: Token[] = [];
  parser.block.parse(text.replace(/\r\n?/g, '\n'), parser, {}, tokens);
  return tokens;
}

/** Runs of words and the marks between them. Code has types of its own. */
export const inlineTokens = (text: string): Token[] => parser.parse(text, {}).flatMap(({ children }) => children ?? []);

/** The words of the top heading that a text begins with. */
export function leadingTitle(text: string): string | undefined {
  const [opener, words] = parser.parse(text.trimStart().slice(0, 1_000), {});
  if (opener?.tag !== 'h1') return undefined;
  return words?.children?.map(({ type, content }) => (type === 'html_inline' ? '' : content)).join('');
}
