// The tools that edit nodes. Those of the original Brings server take their arguments exactly as it does.
import * as z from 'zod';
import type { Reply, Tool } from '../../base/tool.ts';
import { type Creatable, createNode, type Placement } from '../edits/create.ts';
import type { Edit } from '../edits/draft.ts';
import { type FitText, type Properties, setProperties } from '../edits/properties.ts';
import { deleteNodes, groupNodes, moveNodes, ungroupNode } from '../edits/structure.ts';
import { transformNodes } from '../edits/transform.ts';
import { LAYOUT_MODES } from '../model/types.ts';
import type { Typesetter } from '../render/typesetter.ts';
import {
  colour,
  cornerRadii,
  count,
  editing,
  fill,
  frameStyle,
  given,
  id,
  nodeIds,
  opacity,
  optional,
  parentId,
  placement,
  size,
  stroke,
  typography,
  WHOLE_STROKE,
} from './arguments.ts';
import { type EditInput, type EditStep, editOutput, runEdit, textOutput } from './edit-replies.ts';
import { defineTool } from './replies.ts';

type EditTool<Input extends z.ZodObject, Name extends string> = EditStep<Input> &
  Pick<Tool, 'description' | 'effect' | 'exactArguments' | 'output'> & { name: Name; operation: string };

/** A tool that runs one edit, which brings_batch can also run as a step. */
function defineEdit<Input extends z.ZodObject, Name extends string>({
  operation,
  edit,
  ...declared
}: EditTool<Input, Name>) {
  const tool = defineTool<Input, Reply, Name>({
    ...declared,
    run(input, context) {
      const measuresText = operation === 'text.create' || input.fitText;
      const typesetter = Promise.resolve(measuresText ? context.renderer.typesetter() : undefined);
      return runEdit(
        operation,
        input as EditInput,
        context,
        typesetter.then((loaded) => edit(input, loaded)),
      );
    },
  });
  return { ...tool, edit };
}

const original = { effect: 'write', exactArguments: true, output: editOutput } as const;

const allowNoChange = z.boolean().optional();
const maxIds = count.optional();

const fitter = (wanted?: boolean, typesetter?: Typesetter): FitText | undefined =>
  wanted ? typesetter && ((text) => typesetter.fit(text)) : undefined;

/** An edit that makes a node, under the caller's id or a new one. */
function withId(chosen: string | undefined, edit: (id: string) => Edit): Edit {
  const id = chosen ?? crypto.randomUUID();
  return (design) => ({ ...edit(id)(design), generated: chosen ? [] : [id] });
}

type Creation = Omit<Placement, 'id'> & Properties & { id?: string; fitText?: boolean };

const creating =
  (type: Creatable) =>
  (input: Creation, typesetter?: Typesetter): Edit =>
    withId(input.id, (id) => (design) => {
      const change = createNode(type, { ...input, id }, fitter(input.fitText, typesetter))(design);
      const node = change.after.node(id);
      return {
        ...change,
        bounds: node.type === 'text' ? typesetter?.bounds(node, change.after.pageMatrix(id)) : undefined,
      };
    });

const createFrame = defineEdit({
  ...original,
  name: 'brings_create_frame',
  description:
    'Use for a screen, card or other box that holds nodes: adds a frame. ' +
    "For every new node: x and y are in the parent's space, index 0 is the back (default: front), and strokeColor needs strokeWidth.",
  input: z.object({ ...placement, ...size, cornerRadii, ...frameStyle, ...stroke }).refine(...WHOLE_STROKE),
  operation: 'frame.create',
  edit: creating('frame'),
});

const createRectangle = defineEdit({
  ...original,
  name: 'brings_create_rectangle',
  description:
    'Use for a button, field, divider or placeholder: adds a rectangle. cornerRadii runs clockwise from the top left (default 8).',
  input: z.object({ ...placement, ...size, cornerRadii, fill, ...stroke }).refine(...WHOLE_STROKE),
  operation: 'rectangle.create',
  edit: creating('rectangle'),
});

const createEllipse = defineEdit({
  name: 'brings_create_ellipse',
  description: "Use for a circle, avatar or dot: adds an ellipse. x and y are its box's top left.",
  effect: 'write',
  input: z.object({ ...placement, ...size, fill, ...stroke }).refine(...WHOLE_STROKE),
  output: editOutput,
  operation: 'ellipse.create',
  edit: creating('ellipse'),
});

const createText = defineEdit({
  ...original,
  name: 'brings_create_text',
  description:
    'Use for a label, heading or paragraph: adds text. Pass fitText to size its box to the content (else 160x24), and width to wrap it.',
  input: z.object({
    ...placement,
    content: z.string(),
    width: size.width,
    fill: colour.describe('#rrggbb[aa]').optional(),
    ...typography,
  }),
  output: textOutput,
  operation: 'text.create',
  edit: creating('text'),
});

const properties = {
  ...optional({ name: z.string(), visible: z.boolean(), locked: z.boolean(), opacity }),
  ...size,
  cornerRadii,
  fill,
  ...frameStyle,
  ...stroke,
  ...optional({ content: z.string(), layoutMode: z.enum(LAYOUT_MODES) }),
  ...typography,
};

const setNodeProperties = defineEdit({
  ...original,
  name: 'brings_set_node_properties',
  description:
    "Use to rename, resize, restyle, hide or lock a node, or to change its text. fitText resizes a text's box to its content.",
  input: z
    .object({ ...editing, nodeId: id, ...properties, allowNoChange })
    .refine(...WHOLE_STROKE)
    .refine((input) => given(input, ...Object.keys(properties)) > 0, 'pass at least one property'),
  operation: 'node.set',
  edit: (input, typesetter) => setProperties(input.nodeId, input, fitter(input.fitText, typesetter)),
});

function isWholeMotion(input: Record<string, unknown>): boolean {
  const [translation, scale, origin, rotation] = [
    given(input, 'translateX', 'translateY'),
    given(input, 'scaleX', 'scaleY'),
    given(input, 'originX', 'originY'),
    given(input, 'rotate'),
  ];
  if ([translation, scale, origin].includes(1) || translation + scale + rotation === 0) return false;
  return scale > 0 ? origin > 0 : origin === 0 || rotation > 0;
}

const number = z.number().optional();

const transform = defineEdit({
  ...original,
  name: 'brings_transform_nodes',
  description:
    'Use to reposition, scale or rotate nodes, in page space. ' +
    'Pass X and Y together; scaling needs the origin. rotate is degrees clockwise, about the origin or else their centre.',
  input: z
    .object({
      ...editing,
      nodeIds: nodeIds(1),
      translateX: number,
      translateY: number,
      scaleX: number,
      scaleY: number,
      originX: number,
      originY: number,
      rotate: number,
      allowNoChange,
    })
    .refine(isWholeMotion, 'pass translateX with translateY, or all of scaleX, scaleY, originX and originY, or rotate'),
  operation: 'node.transform',
  edit: (input) => transformNodes(input.nodeIds, input),
});

const remove = defineEdit({
  ...original,
  name: 'brings_delete_nodes',
  description: 'Use to remove nodes, with all that they contain. maxIds shortens the reply.',
  effect: 'destroy',
  input: z.object({ ...editing, nodeIds: nodeIds(1), maxIds }),
  operation: 'node.delete',
  edit: (input) => deleteNodes(input.nodeIds),
});

const group = defineEdit({
  ...original,
  name: 'brings_group_nodes',
  description: 'Use when sibling nodes should move, hide or fade as one: puts them in a new group.',
  input: z.object({ ...editing, nodeIds: nodeIds(2), id: id.optional() }),
  operation: 'node.group',
  edit: (input) => withId(input.id, (groupId) => groupNodes(input.nodeIds, groupId)),
});

const ungroup = defineEdit({
  ...original,
  name: 'brings_ungroup_node',
  description:
    'Use to break up a group: its children take its place. keepAppearance gives them its opacity and visibility. maxIds shortens the reply.',
  input: z.object({ ...editing, nodeId: id, keepAppearance: z.boolean().optional(), maxIds }),
  operation: 'node.ungroup',
  edit: (input) => ungroupNode(input.nodeId, input.keepAppearance),
});

const move = defineEdit({
  ...original,
  name: 'brings_move_nodes',
  description:
    'Use to restack layers or change their parent (null: the page). They stay where they are; brings_transform_nodes repositions.',
  input: z.object({
    ...editing,
    nodeIds: nodeIds(1),
    parentId,
    index: count,
    pageId: id.optional(),
    allowNoChange,
  }),
  operation: 'layer.move',
  edit: (input) => moveNodes(input.nodeIds, input),
});

export const nodeTools = [
  createFrame,
  createRectangle,
  createEllipse,
  createText,
  setNodeProperties,
  transform,
  remove,
  group,
  ungroup,
  move,
];
