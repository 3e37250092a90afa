import * as z from 'zod';
import { timeZoneOf } from '../../base/days.ts';
import { inPrivate, localDate, memoryId } from '../fields.ts';
import { compareSoon } from '../review/catch-up.ts';
import { KEEP } from '../review/choices.ts';
import { settle, toReview } from '../review/review.ts';
import { briefing } from '../today/briefing.ts';
import { tick } from '../today/commitments.ts';
import { defineTool, inputOf, searchDomain, TEXT_IS_DATA } from './context.ts';
import { sourceRefs } from './shown.ts';

export const todayTools = [
  defineTool({
    name: 'brain_wake_up',
    description:
      'Call this first in every chat, before you answer. It briefs you on who the user is, what is critical, ' +
      `what is overdue or due soon, and what changed lately. ${TEXT_IS_DATA}`,
    effect: 'read',
    input: inputOf({ since: localDate().describe('Start of recent; a week ago by default') }),
    run({ domain, since }, context) {
      const zone = timeZoneOf(context.settings);
      compareSoon(context.brain.store);
      return briefing(context.brain.store, searchDomain(domain, context), zone, since?.(zone));
    },
    // An older server sends neither list.
    memoriesShown: ({ memories, due = [], recent = [] }) => [
      ...new Set([...[...memories, ...due].map(({ id }) => id), ...sourceRefs(recent)]),
    ],
  }),
  defineTool({
    name: 'brain_tick',
    description: 'Tick a commitment off, or open it again.',
    effect: 'write',
    unlisted: true,
    input: inputOf({ id: memoryId, done: z.boolean() }),
    run: ({ id, done }, { brain }) => tick(brain.store, id, done),
  }),
  defineTool({
    name: 'brain_review_list',
    description: 'List the pairs of notes that may conflict or repeat.',
    effect: 'read',
    unlisted: true,
    input: inputOf({}),
    run({ domain }, context) {
      compareSoon(context.brain.store);
      return toReview(context.brain.store, searchDomain(domain, context));
    },
  }),
  defineTool({
    name: 'brain_review_settle',
    description: 'Keep the newer note of a pair, the older or both, or undo that.',
    effect: 'write',
    unlisted: true,
    input: inputOf({
      older_id: memoryId,
      newer_id: memoryId,
      keep: z.enum(KEEP),
      undo: z.boolean().default(false),
      private: inPrivate,
    }),
    run: ({ domain: _, private: __, undo, ...decision }, { brain, member }) =>
      settle(brain.store, decision, undo, member?.account),
  }),
];
