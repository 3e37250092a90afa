import {
  type Bounds,
  type Box,
  grown,
  intersection,
  isEmpty,
  NOTHING,
  rectangleBox,
  shapeBox,
  union,
} from '../model/bounds.ts';
import type { Design } from '../model/design.ts';
import { multiply, translation } from '../model/matrix.ts';
import { paintOf } from '../model/paint.ts';
import { childIdsOf, type DesignNode, type FrameNode, type Matrix, type Size, type TextNode } from '../model/types.ts';
import { FONT_FAMILY } from './fonts.ts';
import { outline, type Shape, short, styleAttributes, textBars, textElements, transformAttribute } from './markup.ts';
import type { Layout, Typesetter } from './typesetter.ts';

const BLANK_PAGE: Box = { left: 0, top: 0, right: 400, bottom: 300 };
// SVG's default miter limit lets a sharp corner reach this many half-widths.
const MITER_REACH = 4;
// Letters of three pixels can just be read, but a page full of them is slow to draw.
const SMALLEST_TEXT_PIXELS = { usual: 2, crowded: 4 };
const CROWDED_CHARACTERS = 5_000;
const CROP_REGION =
  'filterUnits="userSpaceOnUse" x="0" y="0" width="100%" height="100%" color-interpolation-filters="sRGB"';

/** A node that shows, with its page matrix and the box around all that it paints. */
type Item = { node: DesignNode; matrix: Matrix; ink: Box; children: Item[]; layout?: Layout };

const inkOf = (items: Item[]): Box => items.reduce((all, { ink }) => union(all, ink), NOTHING);

function shapeInk(node: Shape, matrix: Matrix): Box {
  const reach = ((node.stroke?.width ?? 0) / 2) * (node.type === 'path' ? MITER_REACH : 1);
  const [a, b, c, d] = matrix.map(Math.abs) as [number, number, number, number];
  return grown(shapeBox(node, matrix), reach * (a + c), reach * (b + d));
}

/** Text is never cut off: it may run past its stored box, and tight lines let letters stick out above and below. */
function textInk(node: TextNode, layout: Layout, matrix: Matrix): Box {
  const overhang = Math.max(0, node.fontSize * 1.2 - node.lineHeight) / 2;
  const size = {
    width: Math.max(node.width, layout.width),
    height: Math.max(node.height, layout.height) + 2 * overhang,
  };
  return rectangleBox(size, multiply(matrix, translation(0, -overhang)));
}

/** Some nodes and their descendants, ready to draw. */
export class Scene {
  /** In page space, on whole units. */
  readonly view: Box;
  /** Families that a PNG shows in the bundled font instead. */
  readonly otherFamilies = new Set<string>();
  /** Characters for which a text in the brand's font is shown in the bundled one. */
  readonly lackingInBrand = new Set<string>();
  /** Characters that the bundled font lacks. */
  readonly lacking = new Set<string>();
  /** The names of texts whose lines run out of the foot of their box. */
  readonly overflowing: string[] = [];
  readonly #items: Item[];
  #clips = 0;
  #pixel = 0;
  #characters = 0;

  constructor(
    private readonly design: Design,
    roots: DesignNode[],
    private readonly typesetter: Typesetter,
    area?: Bounds,
  ) {
    this.#items = this.#itemsOf(roots, design.pageMatrix(roots[0]?.parentId ?? null));
    const ink = area ? rectangleBox(area, translation(area.x, area.y)) : inkOf(this.#items);
    const [left, top] = [Math.floor(ink.left), Math.floor(ink.top)];
    const [right, bottom] = [Math.max(left + 1, Math.ceil(ink.right)), Math.max(top + 1, Math.ceil(ink.bottom))];
    this.view = isEmpty(ink) ? BLANK_PAGE : { left, top, right, bottom };
  }

  get isBlank(): boolean {
    return this.#items.length === 0;
  }

  /** `pixel` is given for a PNG: the size on the page of one of its pixels. */
  svg({ width, height }: Size, background?: string, pixel = 0): string {
    const { left, top, right, bottom } = this.view;
    const [viewWidth, viewHeight] = [short(right - left), short(bottom - top)];
    [this.#clips, this.#pixel] = [0, pixel];
    return [
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${viewWidth} ${viewHeight}" preserveAspectRatio="none">`,
      pixel ? `<filter id="crop" ${CROP_REGION}><feOffset/></filter>` : '',
      background
        ? `<rect width="${viewWidth}" height="${viewHeight}"${styleAttributes(paintOf(background), null)}/>`
        : '',
      this.#draw(this.#items, this.view),
      '</svg>\n',
    ].join('');
  }

  #itemsOf(nodes: DesignNode[], parentMatrix: Matrix): Item[] {
    return nodes
      .filter((node) => node.visible && node.opacity > 0)
      .map((node) => this.#itemOf(node, multiply(parentMatrix, node.transform)))
      .filter(({ ink }) => Number.isFinite(ink.right - ink.left + ink.bottom - ink.top));
  }

  #itemOf(node: DesignNode, matrix: Matrix): Item {
    if (node.type === 'text') {
      const layout = this.typesetter.layOut(node);
      this.#takeNoteOf(node, layout);
      return { node, matrix, layout, ink: textInk(node, layout, matrix), children: [] };
    }
    const children = this.#itemsOf(
      childIdsOf(node).map((id) => this.design.node(id)),
      matrix,
    );
    const own = node.type === 'group' ? NOTHING : shapeInk(node, matrix);
    const clips = node.type === 'frame' && node.clipChildren;
    return { node, matrix, children, ink: clips ? own : union(own, inkOf(children)) };
  }

  #takeNoteOf(text: TextNode, { lines, height }: Layout): void {
    this.#characters += text.content.length;
    const lackingInBrand = this.typesetter.lackingInBrand(text);
    if (!lackingInBrand && text.fontFamilies[0] !== FONT_FAMILY) this.otherFamilies.add(text.fontFamilies[0] as string);
    for (const character of lackingInBrand ?? []) this.lackingInBrand.add(character);
    for (const character of this.typesetter.lacking(text)) this.lacking.add(character);
    if (text.layoutMode === 'fixedBox' && lines.length > 1 && height - text.height >= text.lineHeight / 2)
      this.overflowing.push(text.name);
  }

  #draw(items: Item[], visible: Box): string {
    return items
      .map((item) => (isEmpty(intersection(item.ink, visible)) ? '' : this.#drawItem(item, visible)))
      .join('');
  }

  /** SVG renderers compute in single precision, so we multiply nested transforms ourselves and give each element the result. */
  #drawItem(item: Item, visible: Box): string {
    const { node, matrix, children, layout } = item;
    const placed = transformAttribute(multiply(translation(-this.view.left, -this.view.top), matrix));
    let content: string;
    if (node.type === 'group') content = this.#draw(children, visible);
    else if (node.type === 'frame') content = this.#drawFrame(node, placed, item, visible);
    else if (node.type === 'text') content = this.#drawText(node, placed, matrix, layout as Layout);
    else content = `<${outline(node)}${placed}${styleAttributes(node.fill, node.stroke)}/>\n`;
    return node.opacity < 1
      ? this.#layer(`opacity="${short(node.opacity)}"`, content, inkOf([item, ...children]))
      : content;
  }

  #drawText(text: TextNode, placed: string, matrix: Matrix, layout: Layout): string {
    const smallest = SMALLEST_TEXT_PIXELS[this.#characters > CROWDED_CHARACTERS ? 'crowded' : 'usual'];
    const draw = text.fontSize * Math.hypot(matrix[2], matrix[3]) < smallest * this.#pixel ? textBars : textElements;
    const shown = this.#pixel ? { ...text, fontFamilies: [this.typesetter.familyOf(text)] } : text;
    return `${draw(shown, layout, Math.max(text.width, layout.width), placed)}\n`;
  }

  /** The stroke goes over the children, so that a border is never hidden. */
  #drawFrame(frame: FrameNode, placed: string, { children, matrix }: Item, visible: Box): string {
    const shape = outline(frame) + placed;
    const inside = frame.clipChildren ? intersection(visible, shapeBox(frame, matrix)) : visible;
    let content = this.#draw(children, inside);
    if (content && frame.clipChildren) {
      const id = `clip${++this.#clips}`;
      content = `<clipPath id="${id}"><${shape}/></clipPath>${this.#layer(`clip-path="url(#${id})"`, content, inkOf(children))}`;
    }
    const behind = frame.background ? `<${shape}${styleAttributes(frame.background, null)}/>\n` : '';
    return behind + content + (frame.stroke ? `<${shape}${styleAttributes(null, frame.stroke)}/>\n` : '');
  }

  /** resvg loses or fails on a layer that reaches far outside the picture. A filter that does nothing crops it. */
  #layer(attribute: string, content: string, ink: Box): string {
    const { left, top, right, bottom } = this.view;
    const near = grown(this.view, (right - left) / 2, (bottom - top) / 2);
    const reachesFar = ink.left < near.left || ink.top < near.top || ink.right > near.right || ink.bottom > near.bottom;
    return `<g ${attribute}${this.#pixel && reachesFar ? ' filter="url(#crop)"' : ''}>\n${content}</g>\n`;
  }
}
