import * as z from 'zod';
import { type Call, type Prompt, toolsNeeding } from '../base/tool.ts';
import type { RulingBook } from './precedent.ts';
import { consult, route, wholeFlow } from './prompts.ts';
import type { Roster } from './roster.ts';
import { RULINGS } from './ruling.ts';
import { type Needs, synthesize } from './synthesis.ts';

const MAX_TEXT = 100_000;
const MAX_REASON = 4_000;
const MAX_OUTPUTS = 40;

const defineTool = toolsNeeding<Needs>();

const textUpTo = (max: number) =>
  z
    .string()
    .max(max)
    .refine((value) => value.trim() !== '', 'must not be blank');
const text = textUpTo(MAX_TEXT);
const role = z.string().max(100);

const teamRoute = defineTool({
  name: 'frame_team_route',
  description:
    "Start here to put a decision or plan to the virtual team. Returns the Chief of Staff's prompt, the roster, earlier rulings and a directive to follow.",
  effect: 'read',
  input: z.object({ task: text.describe("The decision or question, in the user's words") }),
  run: async ({ task }, { roster, book }) => route(roster, task, await book.find(task)),
});

const teamPersona = defineTool({
  name: 'frame_team_persona',
  description: "Get one specialist's prompt, then answer in that lens. Call it for each owner after frame_team_route.",
  effect: 'read',
  input: z.object({
    role: role.describe('A role from the roster, such as head-of-compliance'),
    task: text.describe("The task and this specialist's sub-question"),
  }),
  run: ({ role, task }, { roster, book }) => consult(roster, role, task, book),
});

const teamSynthesize = defineTool({
  name: 'frame_team_synthesize',
  description:
    "Last step: get the prompt that joins the specialists' answers into one recommendation, and the " +
    'compliance gate, which records its ruling. A Compliance veto is binding: never present a task as settled while safe_to_close is false.',
  effect: 'write',
  openWorld: true,
  input: z.object({
    task: text.describe('The original task'),
    specialist_outputs: z
      .array(
        z.strictObject({
          role,
          output: text.describe('The whole answer, unedited'),
          ruling: z.enum(RULINGS).optional().describe('Head of Compliance only'),
        }),
      )
      .max(MAX_OUTPUTS),
    touches_perimeter: z.boolean().optional().describe("False only if nothing on the directive's checklist applies"),
    share: z.boolean().optional().describe("Record the ruling in the team's brain"),
    overrides: z
      .strictObject({ id: z.string(), reason: textUpTo(MAX_REASON) })
      .optional()
      .describe("Lift an earlier veto, only for the user's own reason"),
  }),
  run: (input, needs) => synthesize(needs, input),
});

export const personaTools = [teamRoute, teamPersona, teamSynthesize];

export const teamPrompt = (
  rosterFor: (call: Call) => Promise<Roster>,
  bookFor: (call: Call) => RulingBook,
): Prompt => ({
  name: 'frame_team',
  description: 'Put a decision to the virtual team and get one recommendation, checked by Compliance.',
  arguments: [{ name: 'task', description: 'The decision or question', required: true }],
  text: async ({ task = '' }, call) => wholeFlow(await rosterFor(call), task, await bookFor(call).find(task)),
});
