// Runs edits and words their replies. A single edit answers in the original's envelope, with the id of every node that it
// touched. Composing and batches touch too many for that, and list the nodes that a model will want to name next.
import * as z from 'zod';
import { jsonBytes, REPLY_BUDGET, withinBudget } from '../../base/budget.ts';
import type { ErrorReport } from '../../base/errors.ts';
import { resolveUserPath } from '../../base/paths.ts';
import { type Call, Reply } from '../../base/tool.ts';
import type { Edit } from '../edits/draft.ts';
import { allowingNoChange } from '../edits/guards.ts';
import { fileError } from '../errors.ts';
import type { EditOutcome, EditRequest } from '../files/store.ts';
import { type Bounds, boundsOf, pageBoxes } from '../model/bounds.ts';
import type { Typesetter } from '../render/typesetter.ts';
import { type Context, problem } from './replies.ts';

// Ids cost about 25 tokens each, and Claude Code shows only the start of a reply over 25,000.
export const IDS_IN_ONE_REPLY = 500;
const IDS_WITHIN_BUDGET = 900;
const MAX_WARNINGS = 20;

const RELEASE_FAILED = fileError(
  'document.lock-release-failed',
  'The lock could not be removed, or another program had replaced it.',
  'If later edits report document.locked, follow their advice.',
);

const strings = z.array(z.string());
const bounds = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });

const outputWith = (fields: z.ZodRawShape): z.ZodObject =>
  z.object({
    ok: z.boolean(),
    operation: z.string(),
    file: z.string(),
    revision: z
      .object({ before: z.int(), after: z.int(), expected: z.int(), actual: z.int().min(0).nullable() })
      .partial(),
    warnings: z.array(problem),
    ...z.object({ dryRun: z.boolean(), ...fields, notes: strings, error: problem }).partial().shape,
  });

export const editOutput = outputWith({
  affectedNodeIds: strings,
  omittedNodeIds: z.int(),
  generatedNodeIds: strings,
  selection: z.object({ nodeIds: strings, activeNodeId: z.null() }),
});

export const textOutput = editOutput.extend({ bounds: bounds.optional() });

export const largeEditOutput = outputWith({
  nodes: z.array(z.object({ name: z.string(), id: z.string(), bounds: bounds.optional() })),
  omittedNodes: z.int(),
  omittedWarnings: z.int(),
});

/** An edit as a tool and as a step of a batch. A step always has the typesetter; a tool loads it only for text. */
export type EditStep<Input extends z.ZodObject = z.ZodObject> = {
  name: string;
  input: Input;
  edit(input: z.output<Input>, typesetter?: Typesetter): Edit;
};

type Envelope = Record<string, unknown>;
type Edited = ReturnType<Edit>;
export type EditInput = EditRequest & { allowNoChange?: boolean; maxIds?: number };

/** JSON has no infinity, which enormous transforms can lead to. */
const isWritable = (bounds: Bounds): boolean => Object.values(bounds).every(Number.isFinite);

export const reply = (envelope: Envelope): Reply =>
  new Reply({
    content: [{ type: 'text', text: JSON.stringify(envelope) }],
    structuredContent: envelope,
    isError: envelope.ok === false,
  });

export const requestOf = ({ path, expectedRevision, dryRun }: EditRequest, { cwd, signal }: Call): EditRequest => ({
  path: resolveUserPath(path, cwd),
  expectedRevision,
  dryRun,
  signal,
});

/** A failure's whole reply, or the start of a success, which `details` completes. */
function envelopeWith(
  operation: string,
  { path: file, expectedRevision: expected, dryRun = false }: EditRequest,
  { change, error, actual, lockReleased }: EditOutcome,
  details: (change: Edited, warnings: ErrorReport[]) => Envelope,
): Envelope {
  const warnings = lockReleased ? [] : [RELEASE_FAILED.toJSON()];
  if (!change || (dryRun && !lockReleased)) {
    const reported = (error ?? RELEASE_FAILED).toJSON();
    return {
      ok: false,
      operation,
      file,
      error: reported,
      revision: { expected, actual },
      warnings: error ? warnings : [],
    };
  }
  const revision = { before: actual, after: change.after.document.revision };
  return { ok: true, operation, file, dryRun, revision, ...details(change, warnings) };
}

/** The original's envelope has the ids before the fields that matter more, which a client that cuts the reply would lose. */
function summaryOf(dryRun: boolean, affected: number, generatedNodeIds: string[], warnings: ErrorReport[]): string {
  return [
    `${dryRun ? 'The edit would succeed' : 'The edit is saved, so do not repeat it'}, even if the ${affected} ids that follow are cut off.`,
    ...generatedNodeIds.map((id) => `The new node is ${id}.`),
    ...warnings.map(({ message }) => message),
  ].join(' ');
}

export const envelopeOf = (operation: string, input: EditInput, outcome: EditOutcome): Envelope =>
  envelopeWith(
    operation,
    input,
    outcome,
    ({ targets, written, removed, generated = [], bounds, notes: own = [] }, warnings) => {
      const affectedNodeIds = [...new Set([...targets, ...written, ...removed])];
      const omittedNodeIds = affectedNodeIds.splice(input.maxIds ?? Infinity).length;
      const isLong = affectedNodeIds.length > IDS_IN_ONE_REPLY;
      const notes = isLong
        ? [summaryOf(input.dryRun ?? false, affectedNodeIds.length, generated, warnings), ...own]
        : own;
      return {
        ...(notes.length > 0 && { notes }),
        affectedNodeIds,
        ...(omittedNodeIds > 0 && { omittedNodeIds }),
        generatedNodeIds: generated,
        warnings,
        selection: { nodeIds: [], activeNodeId: null },
        ...(bounds && isWritable(bounds) && { bounds }),
      };
    },
  );

export async function runEdit(
  operation: string,
  input: EditInput,
  context: Context,
  strictEdit: Promise<Edit>,
): Promise<Reply> {
  const edit = input.allowNoChange ? strictEdit.then(allowingNoChange) : strictEdit;
  const outcome = await context.store.edit(requestOf(input, context), edit);
  const maxIds = input.maxIds ?? (context.listsEveryId ? undefined : IDS_WITHIN_BUDGET);
  return reply(envelopeOf(operation, { ...input, maxIds }, outcome));
}

/** The warnings, then as many of the edit's targets as fit, each with its name and its bounds on the page. */
function largeEditDetails(
  { after, targets, notes = [], warnings: found = [] }: Edited,
  lockWarnings: ErrorReport[],
): Envelope {
  const warnings = [...lockWarnings, ...found.slice(0, MAX_WARNINGS).map((warning) => warning.toJSON())];
  const boxOf = pageBoxes(after);
  const rows = targets.slice(0, IDS_IN_ONE_REPLY).map((id) => {
    const bounds = boundsOf(boxOf(id));
    return { name: after.node(id).name, id, ...(isWritable(bounds) && { bounds }) };
  });
  const nodes = withinBudget(rows, REPLY_BUDGET * 0.8 - jsonBytes(warnings));
  return {
    ...(notes.length > 0 && { notes }),
    warnings,
    ...(found.length > MAX_WARNINGS && { omittedWarnings: found.length - MAX_WARNINGS }),
    nodes,
    ...(targets.length > nodes.length && { omittedNodes: targets.length - nodes.length }),
  };
}

export async function runLargeEdit(
  operation: string,
  input: EditRequest,
  context: Context,
  edit: Promise<Edit>,
): Promise<Reply> {
  const outcome = await context.store.edit(requestOf(input, context), edit);
  return reply(envelopeWith(operation, input, outcome, largeEditDetails));
}
