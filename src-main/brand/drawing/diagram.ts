import { renderMermaidSVG } from 'beautiful-mermaid';
import { diagramSource } from './diagram-source.ts';
import type { Drawing, Order, Palette } from './drawing.ts';
import { withLabelsApart } from './labels.ts';

const MAX_HEIGHT = 780;
/** Below these, text is small, and then too small to read. */
const [SMALL_SCALE, LEAST_SCALE] = [0.65, 0.4];

/** The library colours with CSS variables, which the PDF engine does not read in an SVG. */
function colourOf(variable: string, { ink, muted, accent, tint, surface, line }: Palette): string {
  const colours = {
    text: ink,
    fg: ink,
    bg: '#ffffff',
    'group-fill': '#ffffff',
    'node-fill': tint,
    'node-stroke': accent,
    'group-hdr': surface,
    'key-badge': surface,
    'inner-stroke': line,
  };
  return colours[variable as keyof typeof colours] ?? muted;
}

function laidOut(text: string, palette: Palette): Drawing {
  const svg = renderMermaidSVG(text, { padding: 8, nodeSpacing: 22, layerSpacing: 36, transparent: true });
  const [, width, height] = /viewBox="0 0 (\S+) (\S+)"/.exec(svg) ?? [];
  const coloured = svg.replace(/(?<==")var\(--_?([\w-]+)\)/g, (_, name: string) => colourOf(name, palette));
  return withLabelsApart(coloured, Number(width), Number(height));
}

export function drawDiagram({ source, width, palette }: Order): Drawing {
  const { text, title, words } = diagramSource(source);
  const scaleOf = (drawing: Drawing): number => Math.min(1, width / drawing.width, MAX_HEIGHT / drawing.height);
  let drawing = laidOut(text, palette);
  const downwards = text.replace(/^(graph|flowchart) +LR/, '$1 TD');
  if (scaleOf(drawing) < SMALL_SCALE && downwards !== text) {
    const turned = laidOut(downwards, palette);
    if (scaleOf(turned) > scaleOf(drawing)) drawing = turned;
  }
  const shown = drawing.labels.map((label) => label.text).join(' ');
  const lost = words.find((word) => !shown.includes(word));
  if (lost || !shown) throw new Error(lost ? `the part with "${lost}" could not be read` : 'it is empty');
  const scale = scaleOf(drawing);
  if (scale < LEAST_SCALE) throw new Error('it is too large to be read on one page; split it up');
  const labels = drawing.labels.map((label) => ({
    ...label,
    x: label.x * scale,
    y: label.y * scale,
    size: label.size * scale,
  }));
  return { svg: drawing.svg, width: drawing.width * scale, height: drawing.height * scale, labels, title };
}
