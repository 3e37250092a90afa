// What a model would otherwise have to notice in the picture: content that does not fit, and text that is hard to read.
import { blend, type Rgb, wcagContrast } from 'culori';
import { DesignError } from '../errors.ts';
import type { Design } from '../model/design.ts';
import { hexOf } from '../model/paint.ts';
import type { Paint, TextNode } from '../model/types.ts';
import type { Typesetter } from '../render/typesetter.ts';
import type { Placed } from './layout.ts';
import { paddingOf } from './tree.ts';

const CLEAR: Rgb = { mode: 'rgb', r: 0, g: 0, b: 0, alpha: 0 };
const PAGE: Rgb = { mode: 'rgb', r: 1, g: 1, b: 1 };

const label = ({ node }: Placed): string => `${node.type} ${JSON.stringify(node.name.slice(0, 60))}`;

/** How far a child reaches past its frame's padding. */
function excessOf(frame: Placed, { node }: Placed): { across: number; down: number } {
  const [top, right, bottom, left] = paddingOf(frame.given);
  const [, , , , x, y] = node.transform;
  const outside = (before: number, after: number): number => Math.max(0, before) + Math.max(0, after);
  return {
    across: outside(left - x, x + node.width - (frame.node.width - right)),
    down: outside(top - y, y + node.height - (frame.node.height - bottom)),
  };
}

/** One warning for a frame, about the child that sticks out furthest. */
function frameOverflow(frame: Placed): DesignError[] {
  const [worst] = frame.children
    .map((child) => ({ child, ...excessOf(frame, child) }))
    .sort((a, b) => b.across + b.down - (a.across + a.down));
  if (!worst || worst.across + worst.down === 0) return [];
  const amounts = [worst.across && `${worst.across} in width`, worst.down && `${worst.down} in height`].filter(Boolean);
  const message = `The ${label(worst.child)} overflows the padded ${label(frame)} by ${amounts.join(' and ')}.`;
  const fix =
    'Enlarge the frame, leave out its size, or make its content smaller. In a row, give long text grow, or the row wrap.';
  const code = worst.child.node.type === 'text' ? 'text.overflow' : 'layout.overflow';
  return [new DesignError(code, worst.child.pointer, message, fix)];
}

function textOverflow(placed: Placed, text: TextNode, typesetter: Typesetter): DesignError[] {
  const { height } = typesetter.layOut(text);
  const warning = (problem: string, fix: string): DesignError[] => [
    new DesignError('text.overflow', placed.pointer, `The ${label(placed)} ${problem}.`, fix),
  ];
  if (height > text.height)
    return warning(`needs a height of ${height}, and has ${text.height}`, 'Give it more room, or shorten it.');
  return typesetter.splitsWord(text)
    ? warning(`has a word wider than its ${text.width}`, 'Widen it, or lower its fontSize.')
    : [];
}

const rgbOf = ({ r, g, b, a }: Paint): Rgb => ({ mode: 'rgb', r, g, b, alpha: a });
const over = (top: Rgb, bottom: Rgb): Rgb => blend([bottom, top], 'normal', 'rgb');

/** The colour that shows where a text paints with `paint`, through its frames' fills and opacities, on a white page. */
function seenColour(design: Design, text: TextNode, paint: Rgb): Rgb {
  const layered = design.lineage(text.id).reduce((colour, node) => {
    const filled = node.type === 'frame' && node.background ? over(colour, rgbOf(node.background)) : colour;
    return { ...filled, alpha: (filled.alpha ?? 1) * node.opacity };
  }, paint);
  return over(layered, PAGE);
}

/** By WCAG 2, level AA. `reported` holds the pairs of colours that already have a warning. */
function poorContrast(placed: Placed, text: TextNode, design: Design, reported: Set<string>): DesignError[] {
  const [ink, ground] = [seenColour(design, text, rgbOf(text.fill)), seenColour(design, text, CLEAR)];
  const isLarge = text.fontSize >= 24 || (text.fontSize >= 18.66 && text.fontWeight >= 700);
  const [ratio, needed] = [wcagContrast(ink, ground), isLarge ? 3 : 4.5];
  const pair = `${hexOf(ink)} on ${hexOf(ground)}`;
  if (ratio >= needed || !text.content.trim() || reported.has(pair)) return [];
  reported.add(pair);
  const message = `The ${label(placed)} is ${pair}: a contrast of ${Math.floor(ratio * 10) / 10}, where it needs ${needed}.`;
  return [
    new DesignError('text.contrast', placed.pointer, message, 'Change one of the colours, wherever this pair is used.'),
  ];
}

/** `design` already holds the nodes. */
export function warningsOf(nodes: Placed[], design: Design, typesetter: Typesetter): DesignError[] {
  const reported = new Set<string>();
  return nodes.flatMap((placed) => {
    const { node } = placed;
    if (node.type !== 'text') return frameOverflow(placed);
    return [...textOverflow(placed, node, typesetter), ...poorContrast(placed, node, design, reported)];
  });
}
