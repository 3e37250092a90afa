import type { RootContent } from 'mdast';
import { CALLOUTS, type Division } from '../markdown/nodes.ts';
import { textOf } from '../markdown.ts';
import { direction, escapeHtml, keptWhole } from './html.ts';
import { emsOf } from './text-width.ts';
import type { Writer } from './writer.ts';

const CALLOUT_PADDING = 36;
const COLUMN_GAP = 32;
const MOST_ABREAST = 4;
const FIGURE_SIZE = 30;

export function divisionHtml(writer: Writer, division: Division): string {
  const { kind, align, title, children } = division;
  const callout = CALLOUTS.find((name) => name === kind);
  const dir = direction(textOf(division));
  if (!callout && kind !== 'cta') {
    const inner = writer.narrowed(kind === 'details' || kind === 'meaning' ? 20 : 0, () => writer.blocks(children));
    return `<div class="${kind === 'details' ? 'disclosure' : kind}"${align ? ` style="text-align:${align}"` : ''}${dir}>${inner}</div>`;
  }
  const heading = title ? writer.run(title) : callout && writer.options.words[callout];
  const inner =
    (heading ? `<p class="callout-title">${heading}</p>` : '') +
    writer.narrowed(CALLOUT_PADDING, () => writer.blocks(children));
  return keptWhole('div', `${callout ? 'callout ' : ''}${kind}`, dir, inner);
}

/** `$41M | Payouts | up 28%`, `Payouts: $41M` or `38% of volume`. The figure comes first. */
function cellsOf(line: string): string[] {
  const cells = line.includes('|')
    ? line.replace(/^\||\|$/g, '').split('|')
    : (/^(.+?): (.+)$/.exec(line) ?? /^(\S+)(.*)$/.exec(line) ?? []).slice(1);
  const [first = '', second = '', ...rest] = cells.map((cell) => cell.trim().replace(/^\*\*(.*)\*\*$/, '$1'));
  return !/\d/.test(first) && /^\P{L}*\d/u.test(second) ? [second, first, ...rest] : [first, second, ...rest];
}

export function statsHtml(source: string, room: number): string {
  const stats = source
    .split('\n')
    .map((line) => line.trim().replace(/^[-*•] +(?=\S)/, ''))
    .filter((line) => !/^[-|:\s]*$/.test(line))
    .map(cellsOf);
  const most = room > 400 ? MOST_ABREAST : 2;
  const abreast = Math.ceil(stats.length / Math.ceil(stats.length / most));
  const width = Math.floor((room - (abreast - 1) * 20) / abreast);
  const size = Math.floor(
    stats.reduce((least, [figure = '']) => Math.max(15, Math.min(least, width / emsOf(figure))), FIGURE_SIZE),
  );
  const boxes = stats.map(([figure = '', label = '', ...notes]) => {
    const lines = [label, ...notes].map(
      (text, at) => text && `<div class="${at === 0 ? 'stat-label' : 'stat-note'}">${escapeHtml(text)}</div>`,
    );
    return `<div class="stat" style="width:${width}px"><div class="stat-figure" style="font-size:${size}px">${escapeHtml(figure)}</div>${lines.join('')}</div>`;
  });
  return `<div class="stats"${direction(source)}>${boxes.join('')}</div>`;
}

const standsApart = (block: RootContent): boolean =>
  /^(?:pageBreak|contents|thematicBreak)$/.test(block.type) ||
  (block.type === 'division' && block.kind === 'cta') ||
  (block.type === 'code' && block.lang === 'stats');

const isWide = (block: RootContent): boolean =>
  block.type === 'table'
    ? (block.children[0]?.children.length ?? 0) > 3
    : block.type === 'code' && block.lang !== 'chart';

/** Sections side by side, two to a row. Any other block, and a section that is wide or has no partner, takes the whole width. */
export function inPairs(blocks: RootContent[]): (RootContent | RootContent[][])[] {
  const depths = blocks.flatMap((block) => (block.type === 'heading' ? block.depth : []));
  const top = [1, 2, 3].find((depth) => depths.indexOf(depth as 1) !== depths.lastIndexOf(depth as 1)) ?? 0;
  const groups: { isSection: boolean; blocks: RootContent[] }[] = [];
  for (const block of blocks) {
    const last = groups.at(-1);
    const isHeading = block.type === 'heading' && block.depth <= top;
    if (last?.isSection && !isHeading && !standsApart(block)) last.blocks.push(block);
    else groups.push({ isSection: isHeading && block.depth === top, blocks: [block] });
  }
  const fits = (group?: (typeof groups)[number]): boolean =>
    Boolean(group?.isSection && group.blocks.length > 1 && !group.blocks.some(isWide));
  const rows: ReturnType<typeof inPairs> = [];
  for (let at = 0; at < groups.length; at++) {
    const pair = groups.slice(at, at + 2);
    if (fits(pair[0]) && fits(pair[1])) {
      rows.push(pair.map((group) => group.blocks));
      at++;
    } else for (const block of pair[0]?.blocks ?? []) rows.push(block);
  }
  return rows;
}

export function columnsHtml(writer: Writer, pair: RootContent[][]): string {
  const width = (writer.room - COLUMN_GAP) / 2;
  const columns = pair.map(
    (blocks) => `<div style="width:${width}px">${writer.inColumn(width, () => writer.blocks(blocks))}</div>`,
  );
  return `<div class="columns"${direction(pair.flat().map(textOf).join(''))}>${columns.join('')}</div>`;
}
