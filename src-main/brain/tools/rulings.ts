import * as z from 'zod';
import { memoryId, optionalLabel, verbatim } from '../fields.ts';
import { rulingFields } from '../rulings/fields.ts';
import { listRulings, markCondition, recordRuling, rulingsOn } from '../rulings/rulings.ts';
import { cursor, defineTool, inputOf, oneDomain, provenanceOf } from './context.ts';

/** For the virtual team's gate and the Personas page. A model reaches rulings through the gate. */
export const rulingTools = [
  defineTool({
    name: 'brain_ruling_record',
    description: 'Record a Compliance ruling.',
    effect: 'write',
    unlisted: true,
    input: inputOf({
      id: z.uuid().toLowerCase().optional().describe('Its id in another brain'),
      task: verbatim,
      reasoning: verbatim,
      ...rulingFields,
    }),
    run: ({ domain, ...ruling }, context) =>
      recordRuling(context.brain.store, oneDomain(domain, context), ruling, provenanceOf(context)),
  }),
  defineTool({
    name: 'brain_ruling_find',
    description: 'Find the rulings on a task and on like tasks.',
    effect: 'read',
    unlisted: true,
    input: inputOf({ task: verbatim }),
    run: ({ task }, { brain }) => rulingsOn(brain, task),
  }),
  defineTool({
    name: 'brain_ruling_list',
    description: 'List rulings, latest first.',
    effect: 'read',
    unlisted: true,
    input: inputOf({ cursor, task_key: optionalLabel() }),
    run: ({ cursor, task_key }, { brain }) => listRulings(brain.store, cursor, task_key),
  }),
  defineTool({
    name: 'brain_ruling_mark',
    description: "Mark a ruling's condition as met, or as open.",
    effect: 'write',
    unlisted: true,
    input: inputOf({ id: memoryId, condition: z.int().min(0), met: z.boolean() }),
    run: ({ id, condition, met }, { brain }) => markCondition(brain.store, id, condition, met),
  }),
];
