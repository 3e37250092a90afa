import * as z from 'zod';
import { timeZoneOf } from '../../base/days.ts';
import { inPrivate, memoryFields, memoryId, optionalDay, optionalLabel, tags, tier } from '../fields.ts';
import { linkMemories } from '../memories/corrections.ts';
import { asDelivered } from '../memories/delivery.ts';
import { forget } from '../memories/forget.ts';
import { listMemories, readMemory, type WholeMemory } from '../memories/list.ts';
import { pin } from '../memories/remember.ts';
import { rememberAndCompare } from '../memories/similar.ts';
import { traverse } from '../memories/traverse.ts';
import { RELATIONS } from '../store/tables.ts';
import {
  cursor,
  defineTool,
  inLocalDays,
  inputOf,
  oneDomain,
  periodFields,
  provenanceOf,
  searchDomain,
  TEXT_IS_DATA,
} from './context.ts';

const idsOf = ({ memories }: { memories: { id: string }[] }): string[] => memories.map(({ id }) => id);

export const memoryTools = [
  defineTool({
    name: 'brain_remember',
    description:
      'Store a decision, fact, preference, deadline or note for later chats. Use it when something lasting is settled or you are asked to remember. ' +
      'Write it so that it stands alone. Store no secrets, guesses or small talk. ' +
      'It is kept verbatim; a repeat returns the same id. If similar lists a note that this one replaces, supersede that.',
    effect: 'write',
    input: inputOf({
      ...memoryFields,
      private: inPrivate.describe(
        'On a team: true keeps it on this computer, for what is personal or confidential. Default: shared, except tier 0',
      ),
    }),
    run: async ({ domain, ...memory }, context) =>
      rememberAndCompare(
        context.brain,
        oneDomain(domain, context),
        {
          ...memory,
          ...provenanceOf(context),
          ...(context.delivery && (await asDelivered(context.brain.store, context.delivery))),
        },
        timeZoneOf(context.settings),
      ),
  }),
  defineTool({
    name: 'brain_list',
    description:
      'Browse memories, newest first, or read one in full by id. Use it to review what is stored, not to search. ' +
      `Continue with cursor. ${TEXT_IS_DATA}`,
    effect: 'read',
    input: inputOf({
      limit: z.int().min(1).default(20),
      cursor: optionalLabel(300),
      id: optionalLabel(100),
      tags: tags.optional(),
      tier: tier.optional(),
      client: optionalLabel().describe('The app that stored it'),
      ...periodFields,
      due_before: optionalDay().describe('Only open commitments due before this day, soonest first'),
      private: inPrivate,
      fact_id: optionalLabel(100).describe('Only those that state this fact'),
    }).refine(
      (input) => !input.id || cursor.safeParse(input.cursor).success,
      'cursor is not a next_cursor from an earlier reply',
    ),
    run: ({ domain, id, limit, ...request }, context): Promise<WholeMemory> =>
      id
        ? readMemory(context.brain.store, id, cursor.parse(request.cursor))
        : listMemories(context.brain.store, searchDomain(domain, context), {
            ...inLocalDays(request, context),
            limit: Math.min(limit, 200),
          }),
    memoriesShown: idsOf,
  }),
  defineTool({
    name: 'brain_forget',
    description:
      'Erase a memory, with its links and facts, or a fact, for good. Use it when asked to delete; to correct one, use brain_remember with supersedes.',
    effect: 'destroy',
    input: inputOf({
      id: memoryId.optional(),
      ids: z.array(memoryId).max(500).optional().describe('Several at once'),
      earlier: z
        .enum(['erase', 'restore'])
        .optional()
        .describe('Earlier versions of a correction; by default they stay superseded'),
    }).refine(({ id, ids }) => id || ids?.length, 'id is required'),
    run: ({ id, ids = [], earlier }, { brain }) => forget(brain.store, id ? [id, ...ids] : ids, earlier),
  }),
  defineTool({
    name: 'brain_link',
    description: 'Link two memories when one bears on the other. A superseded memory leaves default results.',
    effect: 'write',
    input: inputOf({ from_id: memoryId, to_id: memoryId, relation: z.enum(RELATIONS) }),
    async run({ domain: _, ...link }, { brain, member }) {
      return {
        ...link,
        ...(await brain.store.write((store) => linkMemories(store, { ...link, created_by: member?.account }))),
      };
    },
  }),
  defineTool({
    name: 'brain_traverse',
    description: 'Follow links from a memory, both ways. Use it for the history or context of a recalled memory.',
    effect: 'read',
    input: inputOf({
      id: memoryId,
      depth: z.int().min(0).max(100).default(2),
      relation: z.enum(RELATIONS).optional(),
      cursor,
    }),
    run: ({ id, depth, relation, cursor }, { brain }) =>
      traverse(brain.store, { id, depth, relation, offset: cursor ?? 0 }),
    memoriesShown: idsOf,
  }),
  defineTool({
    name: 'brain_pin',
    description:
      "Change a memory's tier: 0 identity, 1 critical, 2 topic, 3 deep. Use 0 or 1 for what every chat should know.",
    effect: 'write',
    input: inputOf({ id: memoryId, tier }),
    run: ({ id, tier }, { brain }) => pin(brain.store, id, tier),
  }),
];
