/** What the Insert menu offers. The part between « and » is selected afterwards, or takes the text that was selected. */
export const BLOCKS = {
  Table: '| «Item» | Amount |\n| --- | ---: |\n| First | 100 |\n| Second | 250 |\n\nTable: What it shows',
  Chart:
    '```chart\ntype: bar\ntitle: «Revenue by quarter»\n| Quarter | Revenue |\n| --- | --- |\n| Q1 | $120k |\n| Q2 | $150k |\n| Q3 | $210k |\n```',
  'Large figures': '```stats\n«$41M» | Paid out\n1,200 | Customers\n98% | On time\n```',
  Diagram: '```mermaid\nflowchart LR\n  A[«Request»] --> B[Review] --> C[Decision]\n```',
  Formula: '$$\n«A = P(1 + r)^n»\n$$',
  Note: '> [!NOTE]\n> «What the reader should know.»',
  Warning: '> [!WARNING]\n> «What could go wrong.»',
  'Call to action': '> [!CTA]\n> «Book a call at example.com.»',
  Contents: '[TOC]',
  'Page break': '\\newpage',
};

/** These are set at the top of the text, in its front matter. */
export const SETTINGS = { 'Numbered clauses': 'numbering: legal', 'Cover page': 'cover: true' };

/** `selected` is where to put the selection, counted from `start`. */
export type Insertion = { start: number; end: number; text: string; selected: [from: number, to: number] };

/** A block goes after the line of the selection, with an empty line on each side. It never replaces text. */
export function blockAt(block: string, source: string, selection: { from: number; to: number }): Insertion {
  const chosen = source.slice(selection.from, selection.to);
  const wraps = block.startsWith('>') && chosen.trim() !== '';
  const lineEnd = `${source}\n`.indexOf('\n', selection.to);
  const isAtLineStart = selection.to === 0 || source[selection.to - 1] === '\n';
  const place = isAtLineStart ? selection.to : lineEnd;
  const [start, end] = wraps ? [selection.from, selection.to] : [place, place];
  const breaks = (text: string): string => '\n'.repeat(2 - text.length);
  const lead = start === 0 ? '' : breaks(/\n{0,2}$/.exec(source.slice(Math.max(0, start - 2), start))?.[0] ?? '');
  const tail = breaks(/^\n{0,2}/.exec(source.slice(end, end + 2))?.[0] ?? '');
  const [, head = block, sample = '', rest = ''] = /^(.*)«(.*)»(.*)$/s.exec(block) ?? [];
  const middle = wraps ? chosen.trim().replaceAll('\n', '\n> ') : sample;
  const text = lead + head + middle + rest + tail;
  const from = lead.length + head.length;
  return { start, end, text, selected: middle ? [from, from + middle.length] : [text.length, text.length] };
}

export function settingIn(setting: string, source: string): Insertion {
  const front = /^---[ \t]*\n(?=[\w-]+:).*?\n(?=---)/s.exec(source)?.[0];
  if (!front) return { start: 0, end: 0, text: `---\n${setting}\n---\n\n`, selected: [4, 4 + setting.length] };
  const { 0: earlier = '', index: start = front.length } =
    new RegExp(`^${setting.split(':')[0]}:.*\\n`, 'm').exec(front) ?? {};
  return { start, end: start + earlier.length, text: `${setting}\n`, selected: [0, setting.length] };
}

/** The brackets allow spaces in the path, and Markdown would read a backslash as an escape. */
export function pictureBlock(path: string): string {
  return `![](<${path.replaceAll('\\', '/')}>)`;
}
