// What brings_compose takes: nested nodes with flex layout, and no coordinates.
import * as z from 'zod';
import { ALIGNMENTS } from '../model/types.ts';
import { fontWeight, optional } from '../tools/arguments.ts';

// Each level is an object in a list, and a call's arguments may nest 32 deep.
export const MAX_TREE_DEPTH = 15;
export const MAX_TREE_NODES = 2_000;
export const MAX_TREE_CHARACTERS = 100_000;
const MAX_LENGTH = 100_000;

/** These refinements, unlike `min` and `max`, add nothing to the tool list. */
const between = (least: number, most: number): z.ZodNumber =>
  z.number().refine((value) => value >= least && value <= most, `must be from ${least} to ${most}`);

const [length, side] = [between(0, MAX_LENGTH), between(1, MAX_LENGTH)];

const padding = z.preprocess(
  (given) => (typeof given === 'number' ? [given] : given),
  z.array(length).refine((sides) => sides.length >= 1 && sides.length <= 4, 'must be one to four numbers, as in CSS'),
);

const COMMON = optional({
  name: z.string().refine((name) => name.length <= 1024, 'must be at most 1,024 characters'),
  width: side,
  height: side,
  grow: between(0, 1000),
  fill: z.string(),
  opacity: between(0, 1),
});
const OUTLINE = optional({ strokeColor: z.string(), strokeWidth: length });
const CORNERS = optional({ radius: length });
const FLEX = optional({
  direction: z.enum(['column', 'row']),
  gap: length,
  padding,
  align: z.enum(['stretch', 'start', 'center', 'end']),
  justify: z.enum(['start', 'center', 'end', 'space-between']),
  wrap: z.boolean(),
  clipChildren: z.boolean(),
});
const TEXT = optional({
  text: z.string(),
  fontSize: between(1, 2000),
  fontWeight,
  lineHeight: between(0.5, 4000),
  horizontalAlign: z.enum(ALIGNMENTS),
});

const FIELDS_OF = {
  frame: [...Object.keys({ ...COMMON, ...OUTLINE, ...CORNERS, ...FLEX }), 'children'],
  text: Object.keys({ ...COMMON, ...TEXT }),
  rectangle: Object.keys({ ...COMMON, ...OUTLINE, ...CORNERS }),
  ellipse: Object.keys({ ...COMMON, ...OUTLINE }),
};

const ownFields = z.strictObject({
  type: z.enum(['frame', 'text', 'rectangle', 'ellipse']),
  ...COMMON,
  ...OUTLINE,
  ...CORNERS,
  ...FLEX,
  ...TEXT,
});

export type TreeNode = z.output<typeof ownFields> & { children?: TreeNode[] };

/** A field that would do nothing is refused, or the model would take the picture for what it asked. */
function checkFields({ type, ...fields }: TreeNode, context: z.RefinementCtx): void {
  const stray = Object.entries(fields).find(([key, value]) => value !== undefined && !FIELDS_OF[type].includes(key));
  if (stray) context.addIssue(`a ${type} has no ${stray[0]}; it takes ${FIELDS_OF[type].join(', ')}`);
  if (type === 'text' && fields.text === undefined) context.addIssue('a text needs text');
}

// Several models refuse a recursive schema. The list shows only the first half of this pipe, and both halves are checked.
const child: z.ZodType<TreeNode> = z.looseObject({ type: z.string().optional() }).pipe(z.lazy(() => node) as never);

const node: z.ZodType<TreeNode> = ownFields
  .extend({ children: z.array(child).describe('like tree').optional() })
  .superRefine(checkFields);

/** Runs before the nodes are checked one by one, so that a huge tree is refused at once. */
function checkSize(root: unknown, context: z.RefinementCtx): unknown {
  let [nodes, characters] = [0, 0];
  let level = [root] as (Partial<Record<keyof TreeNode, unknown>> | null | undefined)[];
  for (let depth = 1; level.length > 0; depth++) {
    nodes += level.length;
    for (const given of level) characters += typeof given?.text === 'string' ? given.text.length : 0;
    if (depth > MAX_TREE_DEPTH || nodes > MAX_TREE_NODES || characters > MAX_TREE_CHARACTERS) {
      const limits = `${MAX_TREE_DEPTH} levels, ${MAX_TREE_NODES} nodes and ${MAX_TREE_CHARACTERS} characters of text`;
      context.addIssue(`may have at most ${limits}; compose the rest in another call, with parentId`);
      break;
    }
    level = level.flatMap((given) => (Array.isArray(given?.children) ? given.children : []));
  }
  return root;
}

export const tree = z.preprocess(checkSize, node);

/** Top, right, bottom and left, in whole units. */
export function paddingOf({ padding = [] }: TreeNode): [number, number, number, number] {
  const [top = 0, right = top, bottom = top, left = right] = padding.map(Math.round);
  return [top, right, bottom, left];
}
