import type { Nodes } from 'mdast';
import { lazy } from '../../base/lazy.ts';
import { type Drawing, type DrawingKind, type Label, PALETTE_NAMES, type Palette } from '../drawing/drawing.ts';
import { attribute, escapeHtml } from './html.ts';
import { emsOf } from './text-width.ts';
import type { BodyOptions } from './writer.ts';

const NAMES = { chart: 'chart', mermaid: 'diagram', formula: 'formula', 'inline-formula': 'formula' };
const SIDES = { start: ['left', 0], middle: ['center', 0.5], end: ['right', 1] } as const;

const easel = lazy(async () => new (await import('../drawing/easel.ts')).Easel());
const px = (length: number): string => `${Math.round(length * 100) / 100}px`;

function labelHtml({ text, x, y, anchor, size, bold, colour }: Label): string {
  const [align, share] = SIDES[anchor];
  const width = (emsOf(text) + 1) * size * 1.1;
  const box = `left:${px(x - width * share)};top:${px(y - size * 0.6)};width:${px(width)};text-align:${align}`;
  return `<div class="drawn-text" style="${box};font-size:${px(size)};color:${colour}${bold ? ';font-weight:600' : ''}">${escapeHtml(text)}</div>`;
}

function drawingHtml(
  kind: DrawingKind,
  source: string,
  { svg, width, height, depth = 0, labels, title, note, legend = [] }: Drawing,
): string {
  const size = `width:${px(width)};height:${px(height)}`;
  // As a picture, an SVG can neither run nor fetch anything.
  const picture = (alt: string, style: string): string =>
    `<img src="data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}" alt="${attribute(alt)}" style="${size};${style}">`;
  if (kind === 'inline-formula') return picture(source, `vertical-align:${px(-depth)}`);
  if (kind === 'formula') return `<span class="formula">${picture(source, 'display:block')}</span>`;
  const keys = legend.map(
    ({ name, colour }) =>
      `<div class="key"><div class="swatch" style="background:${colour}"></div><div>${escapeHtml(name)}</div></div>`,
  );
  return [
    '<div class="drawing">',
    title && `<p class="drawing-title">${escapeHtml(title)}</p>`,
    keys.length > 0 ? `<div class="legend">${keys.join('')}</div>` : '',
    `<div class="canvas" dir="ltr" style="${size}">${picture(title || NAMES[kind], 'display:block')}${labels.map(labelHtml).join('')}</div>`,
    note && `<p class="drawing-note">${escapeHtml(note)}</p>`,
    '</div>',
  ].join('');
}

/** Mermaid's pie is a chart by another spelling. */
function asDrawn(kind: DrawingKind, source: string): { kind: DrawingKind; source: string } {
  const [, rest] = (kind === 'mermaid' && /^\s*pie\b(?: +showData)?(.*)/s.exec(source)) || [];
  if (rest === undefined) return { kind, source };
  const title = /^\s*title +(.*)/m;
  const rows = rest.replace(title, '').replace(/"(.*)" *:/g, '| $1 |');
  return { kind: 'chart', source: `type: pie\ntitle: ${title.exec(rest)?.[1] ?? ''}\n| Name | |\n${rows}` };
}

type Wanted = { node: Nodes; kind: DrawingKind; source: string; width: number; asWritten: string };

/** A body is written in one go, with a gap for each drawing. They are then all drawn, and put in. */
export class Drawings {
  readonly #wanted: Wanted[] = [];

  gapFor(wanted: Wanted): string {
    return `<!--drawing ${this.#wanted.push(wanted) - 1}-->`;
  }

  async fill(
    html: string,
    { css, lang }: BodyOptions,
    warn: (node: Nodes, what: string, problem: string) => void,
  ): Promise<string> {
    if (this.#wanted.length === 0) return html;
    const colours = (await import('../palette.ts')).coloursIn(css);
    const palette = Object.fromEntries(PALETTE_NAMES.map((name) => [name, colours.get(name) ?? '#808080'])) as Palette;
    const drawn = await (await easel()).drawAll(
      this.#wanted.map(({ kind, source, width }) => ({
        ...asDrawn(kind, source),
        width: Math.floor(width),
        lang,
        palette,
      })),
    );
    const filled = drawn.map((drawing, index) => {
      const { node, kind, source, asWritten } = this.#wanted[index] as Wanted;
      if (!('problem' in drawing)) return drawingHtml(kind, source, drawing);
      warn(node, `The ${NAMES[kind]}`, drawing.problem);
      return asWritten;
    });
    return html.replace(/<!--drawing (\d+)-->/g, (_, index: string) => filled[Number(index)] ?? '');
  }
}
