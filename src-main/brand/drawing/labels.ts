import { DomUtils, parseDocument } from 'htmlparser2';
import type { Drawing, Label } from './drawing.ts';

const TEXT = /<text\b.*?<\/text>|<style\b.*?<\/style>/gs;
/** From the baseline up to the middle of a line, in ems. */
const MIDDLE = 0.35;

function labelsOf(markup: string): Label[] {
  const [text] = DomUtils.getElementsByTagName('text', parseDocument(markup, { xmlMode: true }));
  if (!text) return [];
  const { x = 0, y = 0, dy = 0, transform = '', style = '', fill = '', ...more } = text.attribs;
  const stated = (name: string): string => more[name] ?? new RegExp(`${name}:([^;]+)`).exec(style)?.[1] ?? '';
  const [, left = 0, top = 0] = /translate\((\S+) (\S+)\)/.exec(transform) ?? [];
  const size = Number.parseFloat(stated('font-size'));
  const lines = DomUtils.getElementsByTagName('tspan', text.children).filter(({ attribs }) => attribs.x);
  let middle = Number(top) + Number(y) + Number(dy) - (more['dominant-baseline'] ? 0 : size * MIDDLE);
  return (lines.length > 0 ? lines : [text]).map((line) => {
    if (line !== text) middle += Number(line.attribs.dy ?? 0);
    return {
      text: DomUtils.textContent(line),
      x: Number(left) + Number(x),
      y: middle,
      anchor: (['middle', 'end'] as const).find((side) => side === stated('text-anchor')) ?? 'start',
      size,
      bold: Number(stated('font-weight')) >= 600,
      // A diagram's source may name its own colours.
      colour: /^#?\w+$/.test(fill) ? fill : 'inherit',
    };
  });
}

/** The PDF engine would draw an SVG's words as outlines, and a browser would not give them the page's fonts. */
export function withLabelsApart(svg: string, width: number, height: number): Drawing {
  const labels = (svg.match(TEXT) ?? []).flatMap(labelsOf).filter(({ text }) => text.trim());
  return { svg: svg.replace(TEXT, ''), width, height, labels };
}
