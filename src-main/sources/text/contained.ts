import { blockTokens } from './syntax.ts';

/** What could be a heading, or open a block that an empty line does not end. */
const RISKY = /#|```|~~~|<|^[ \t>]*(?:=+|-+)[ \t]*$/m;

function demoted(text: string, below: number): string {
  const lines = text.split('\n');
  for (const { type, map, markup } of blockTokens(text)) {
    if (type !== 'heading_open' || !map) continue;
    const at = map[1] - 1;
    const line = lines[at] as string;
    lines[at] = markup.startsWith('#')
      ? line.replace(markup, '#'.repeat(Math.min(markup.length + below, 6)))
      : line.replace(/[=-]+\s*$/, '');
  }
  return lines.join('\n');
}

/**
 * Someone's Markdown, made fit to stand under a heading of this level: its own headings go below that one, and it leaves
 * nothing open that would swallow the next. Otherwise one speaker's words would be cited as another's.
 */
export function contained(markdown: string, level: number): string {
  const text = markdown.replace(/\r\n?/g, '\n').trim();
  if (!RISKY.test(text)) return text;
  const lowered = demoted(text, level);
  const tokens = blockTokens(`${lowered}\n\n# next`);
  const high = tokens.filter(({ type, tag }) => type === 'heading_open' && Number(tag[1]) <= level);
  if (high.length === 1 && high[0] === tokens.at(-3)) return lowered;
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2) + 1);
  return `${fence}\n${text}\n${fence}`;
}
