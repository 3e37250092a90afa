import * as z from 'zod';
import { readArguments } from '../../base/arguments.ts';
import { batchOf, type IdOfName, type Step } from '../edits/batch.ts';
import { duplicateNodes } from '../edits/duplicate.ts';
import { DesignError } from '../errors.ts';
import type { Typesetter } from '../render/typesetter.ts';
import { editing, nodeIds, optional } from './arguments.ts';
import { pageStep } from './documents.ts';
import { type EditStep, largeEditOutput, runLargeEdit } from './edit-replies.ts';
import { nodeTools } from './nodes.ts';
import { defineTool } from './replies.ts';

const MAX_STEPS = 200;
const ID_ARGUMENTS = ['nodeId', 'nodeIds', 'parentId', 'pageId'];

const duplicating = z.strictObject({
  ...editing,
  nodeIds: nodeIds(1),
  ...optional({ translateX: z.number(), translateY: z.number(), name: z.string() }),
});

const duplicate: EditStep<typeof duplicating> = {
  name: 'duplicate',
  input: duplicating,
  edit: (input) => duplicateNodes(input.nodeIds, input),
};

const shortName = (tool: string): string => tool.replace(/^brings_/, '');

const STEPS = new Map<string, EditStep>(
  [...nodeTools, pageStep, duplicate].map((step) => [shortName(step.name), step]),
);

const badStep = (message: string, fix: string): DesignError => new DesignError('arguments.invalid', '/', message, fix);

function resolved(value: unknown, idOf: IdOfName): unknown {
  if (Array.isArray(value)) return value.map((each) => resolved(each, idOf));
  if (typeof value !== 'string' || !value.startsWith('$')) return value;
  const id = idOf(value.slice(1));
  if (id) return id;
  const message = `No earlier step made anything named ${JSON.stringify(value.slice(1, 61))}.`;
  throw new DesignError(
    'node.not-found',
    '/',
    message,
    'Pass that name in the step that makes it. For an older node, use its id.',
  );
}

function stepOf(tool: string, given: Record<string, unknown>, path: string, typesetter: Typesetter): Step {
  const edit: Step['edit'] = (idOf) => {
    const step = STEPS.get(shortName(tool));
    if (!step)
      throw badStep(
        'That tool cannot be a step.',
        `Use one of: ${[...STEPS.values()].map(({ name }) => name).join(', ')}.`,
      );
    if (given.dryRun || (given.path ?? path) !== path)
      throw badStep('A step cannot have its own path or dryRun.', 'Pass them once, beside steps.');
    const ids = ID_ARGUMENTS.filter((key) => key in given).map((key) => [key, resolved(given[key], idOf)]);
    const read = readArguments(step.input, { ...given, ...Object.fromEntries(ids), path, expectedRevision: 0 });
    if ('data' in read) return step.edit(read.data, typesetter);
    const takes = Object.keys(step.input.shape).filter((key) => !(key in editing));
    throw badStep(`Invalid arguments: ${read.problems}.`, `It takes ${takes.join(', ')}.`);
  };
  return { tool: tool.slice(0, 60), edit };
}

// Some models refuse an object that lists no property.
const stepArguments = z.looseObject({ name: z.string().optional() });

export const batch = defineTool({
  name: 'brings_batch',
  description:
    'Use for several edits, all or none. tool is a brings_* edit or duplicate (nodeIds, translateX, translateY, name). ' +
    'As an id, "$Name" is the last node of that name made by a step.',
  effect: 'destroy',
  input: z.object({
    ...editing,
    steps: z
      .array(z.strictObject({ tool: z.string(), arguments: stepArguments }))
      .refine(({ length }) => length >= 1 && length <= MAX_STEPS, `must be 1 to ${MAX_STEPS} steps`),
  }),
  output: largeEditOutput,
  run(input, context) {
    const edit = context.renderer
      .typesetter()
      .then((typesetter) =>
        batchOf(input.steps.map((step) => stepOf(step.tool, step.arguments, input.path, typesetter))),
      );
    return runLargeEdit('document.batch', input, context, edit);
  },
});
