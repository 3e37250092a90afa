// Turns a tree's nodes into Brings nodes that have their looks, but no place or size yet.
import { formatHex8 } from 'culori';
import { newNode } from '../edits/create.ts';
import { DesignError } from '../errors.ts';
import { IDENTITY } from '../model/matrix.ts';
import { paintOf } from '../model/paint.ts';
import type { EllipseNode, FrameNode, Paint, RectangleNode, TextNode } from '../model/types.ts';
import { type BrandFonts, FONT_FAMILY } from '../render/fonts.ts';
import type { TreeNode } from './tree.ts';

const NAME_FROM_TEXT = 40;
const NAMED_TOKENS = 30;
const HEADING_SIZE = 24;
// Nobody means a line under 4 units high, so a smaller number is a multiple of the font size, as in CSS.
const LEAST_LINE_HEIGHT = 4;

/** The brand's colours as hex, by names such as `accent`. */
export type Palette = ReadonlyMap<string, string>;

export type Brand = { palette: Palette; fonts: BrandFonts };

export type Composable = FrameNode | RectangleNode | EllipseNode | TextNode;

/** `pointer` is the place of `given` in the call's arguments. */
export type Styled = { given: TreeNode; pointer: string; node: Composable; children: Styled[] };

function paintFor(colour: string, palette: Palette, pointer: string): Paint {
  const written = colour.trim().toLowerCase();
  if (written === 'none') return paintOf('#00000000');
  const hex = palette.get(written.replace(/^--/, '')) ?? formatHex8(written);
  // culori would read `700` and `bad` as hex.
  if (hex && !/^[\da-f]{3,4}$/.test(written)) return paintOf(hex);
  const fix = `Use a CSS colour such as #rrggbb, or a brand colour: ${[...palette.keys()].slice(0, NAMED_TOKENS).join(', ')}.`;
  throw new DesignError('colour.unknown', pointer, `${JSON.stringify(colour.slice(0, 60))} is not a colour.`, fix);
}

function lineHeightOf({ fontSize = 16, lineHeight = fontSize < HEADING_SIZE ? 1.5 : 1.2 }: TreeNode): number {
  return Math.max(1, Math.round(lineHeight < LEAST_LINE_HEIGHT ? lineHeight * fontSize : lineHeight));
}

function nameOf({ name, text, type }: TreeNode): string {
  const excerpt = text?.trim().slice(0, NAME_FROM_TEXT).replace(/\s+/g, ' ').toWellFormed();
  return name ?? (excerpt || type.charAt(0).toUpperCase() + type.slice(1));
}

function nodeOf(
  given: TreeNode,
  id: string,
  parentId: string | null,
  pointer: string,
  { palette, fonts }: Brand,
): Composable {
  const { type, fill, strokeWidth, strokeColor = strokeWidth ? 'line' : undefined, opacity = 1 } = given;
  const filled = (colour: string): Paint => paintFor(colour, palette, `${pointer}/fill`);
  const common = { ...newNode(id, nameOf(given), parentId, IDENTITY), opacity, width: 1, height: 1 };
  if (type === 'text') {
    const { text: content = '', fontSize = 16, fontWeight = 400, horizontalAlign = 'left' } = given;
    const family = (fontSize < HEADING_SIZE ? fonts.text : fonts.heading)?.family;
    const font = {
      fontFamilies: [...(family ? [family] : []), FONT_FAMILY],
      fontWeight,
      fontSize,
      lineHeight: lineHeightOf(given),
    };
    return { ...common, type, content, ...font, horizontalAlign, layoutMode: 'autoWidth', fill: filled(fill ?? 'ink') };
  }
  const stroke = strokeColor
    ? { paint: paintFor(strokeColor, palette, `${pointer}/strokeColor`), width: strokeWidth ?? 1 }
    : null;
  const cornerRadii = Array<number>(4).fill(given.radius ?? 0);
  if (type === 'frame') {
    const [background, clipChildren] = [fill ? filled(fill) : null, given.clipChildren ?? false];
    return { ...common, type, childIds: [], cornerRadii, background, stroke, clipChildren };
  }
  const shape = { ...common, fill: fill || !stroke ? filled(fill ?? 'accent') : null, stroke };
  return type === 'ellipse' ? { ...shape, type } : { ...shape, type, cornerRadii };
}

export function styled(given: TreeNode, id: string, parentId: string | null, brand: Brand, pointer = '/tree'): Styled {
  const node = nodeOf(given, id, parentId, pointer, brand);
  const children = (given.children ?? []).map((child, index) =>
    styled(child, crypto.randomUUID(), id, brand, `${pointer}/children/${index}`),
  );
  if (node.type === 'frame') node.childIds = children.map((child) => child.node.id);
  return { given, pointer, node, children };
}
