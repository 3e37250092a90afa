// Flex layout. Yoga does the arithmetic, and asks our typesetter how much room each text needs.
import { Align, Edge, FlexDirection, Gutter, Justify, loadYoga, type Node, Wrap, type Yoga } from 'yoga-layout/load';
import { lazy } from '../../base/lazy.ts';
import { translation } from '../model/matrix.ts';
import type { Point, Size, TextNode } from '../model/types.ts';
import type { Typesetter } from '../render/typesetter.ts';
import type { Composable, Styled } from './style.ts';
import { paddingOf, type TreeNode } from './tree.ts';

const ALIGN = { stretch: Align.Stretch, start: Align.FlexStart, center: Align.Center, end: Align.FlexEnd };
const JUSTIFY = {
  start: Justify.FlexStart,
  center: Justify.Center,
  end: Justify.FlexEnd,
  'space-between': Justify.SpaceBetween,
};
const EDGES = [Edge.Top, Edge.Right, Edge.Bottom, Edge.Left];
const ELLIPSE_SIDE = 40;
/** Text up to this wide is a label, such as a button's or a price. In a crowded row it stays whole, and longer text wraps. */
const LABEL_WIDTH = 160;

/** Yoga computes in single precision, so a whole number may come back as slightly less. */
const whole = (value: number): number => Math.floor(value + 0.013);
const rounded = (value?: number): number | undefined => value && Math.round(value);

/** A node with its place and size. Children are placed from its top left. */
export type Placed = Omit<Styled, 'children'> & { children: Placed[] };

/** `canWrap` is true if the node can give up width by wrapping something inside it. */
type Box = { styled: Styled; flex: Node; canWrap: boolean; children: Box[] };

function sizeOf({ type, width, height }: TreeNode): Partial<Size> {
  if (type !== 'ellipse') return { width: rounded(width), height: rounded(height) };
  return { width: rounded(width ?? height ?? ELLIPSE_SIDE), height: rounded(height ?? width ?? ELLIPSE_SIDE) };
}

function setFlow(flex: Node, given: TreeNode): void {
  flex.setFlexDirection(given.direction === 'row' ? FlexDirection.Row : FlexDirection.Column);
  flex.setAlignItems(ALIGN[given.align ?? 'stretch']);
  flex.setJustifyContent(JUSTIFY[given.justify ?? 'start']);
  flex.setFlexWrap(given.wrap ? Wrap.Wrap : Wrap.NoWrap);
  flex.setGap(Gutter.All, rounded(given.gap));
  for (const [side, length] of paddingOf(given).entries()) flex.setPadding(EDGES[side] as Edge, length);
}

type Engine = { yoga: Yoga; config: ReturnType<Yoga['Config']['create']> };

const engine = lazy(async (): Promise<Engine> => {
  const yoga = await loadYoga();
  const config = yoga.Config.create();
  // Yoga's own rounding widens text boxes, which lets them overlap their neighbours.
  config.setPointScaleFactor(0);
  return { yoga, config };
});

export class FlexLayout {
  static async load(typesetter: Typesetter): Promise<FlexLayout> {
    return new FlexLayout(await engine(), typesetter);
  }

  constructor(
    private readonly engine: Engine,
    private readonly typesetter: Typesetter,
  ) {}

  place(root: Styled): Placed {
    const box = this.#boxOf(root, false);
    try {
      box.flex.calculateLayout(undefined, undefined);
      return this.#placed(box, { x: 0, y: 0 });
    } finally {
      box.flex.freeRecursive();
    }
  }

  /** `isWidthGiven` is true if the parent decides this node's width, whatever the node holds. */
  #boxOf(styled: Styled, isWidthGiven: boolean): Box {
    const { given, node } = styled;
    const { width, height } = sizeOf(given);
    const flex = this.engine.yoga.Node.create(this.engine.config);
    flex.setWidth(width);
    flex.setHeight(height);
    // The format allows nothing smaller. It also makes a rectangle without a height a divider.
    flex.setMinWidth(1);
    flex.setMinHeight(1);
    if (node.type === 'frame') setFlow(flex, given);
    const isLongText = node.type === 'text' && this.#measure(flex, node) > LABEL_WIDTH;

    const isRow = given.direction === 'row';
    const passesWidthOn = (isWidthGiven || width !== undefined) && !given.wrap;
    const children = styled.children.map((child, index) => {
      const { grow = 0, width: ownWidth } = child.given;
      const fillsWidth = passesWidthOn && (isRow ? grow > 0 : (given.align ?? 'stretch') === 'stretch');
      const box = this.#boxOf(child, fillsWidth);
      box.flex.setFlexGrow(grow);
      // Like `flex: 1` in CSS: cards that grow alike come out equally wide, whatever they hold.
      if (isRow && fillsWidth && ownWidth === undefined) box.flex.setFlexBasis(0);
      else if (isRow && box.canWrap) box.flex.setFlexShrink(1);
      flex.insertChild(box.flex, index);
      return box;
    });
    const holdsWrapping = isLongText || (isRow && given.wrap === true) || children.some((child) => child.canWrap);
    return { styled, flex, canWrap: width === undefined && holdsWrapping, children };
  }

  /** Tells Yoga how to measure a text, and returns its width when nothing wraps. */
  #measure(flex: Node, text: TextNode): number {
    const unwrapped = this.typesetter.fit(text);
    const wrapped = new Map<number, Size>();
    flex.setMeasureFunc((room) => {
      // Without a limit, `room` is NaN.
      const width = Math.max(1, whole(room));
      if (!(width < unwrapped.width)) return unwrapped;
      if (!wrapped.has(width)) wrapped.set(width, this.typesetter.fit({ ...text, layoutMode: 'fixedBox', width }));
      return wrapped.get(width) as Size;
    });
    return unwrapped.width;
  }

  /** Edges are rounded, not sizes, so that neighbours which touch still do. `origin` is the parent's, before rounding. */
  #placed({ styled, flex, children }: Box, origin: Point): Placed {
    const computed = flex.getComputedLayout();
    const [x, y] = [origin.x + computed.left, origin.y + computed.top];
    const [width, height] = [whole(x + computed.width) - whole(x), whole(y + computed.height) - whole(y)];
    const transform = translation(whole(x) - whole(origin.x), whole(y) - whole(origin.y));
    const node: Composable = { ...styled.node, transform, width: Math.max(1, width), height: Math.max(1, height) };
    if ('cornerRadii' in node)
      node.cornerRadii = node.cornerRadii.map((radius) => Math.min(radius, width / 2, height / 2));
    if (node.type === 'text' && (styled.given.width || width !== this.typesetter.fit(node).width))
      node.layoutMode = 'fixedBox';
    return { ...styled, node, children: children.map((child) => this.#placed(child, { x, y })) };
  }
}
