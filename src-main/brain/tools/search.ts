import * as z from 'zod';
import { ask } from '../ask/ask.ts';
import { parsePrefix } from '../docs/path.ts';
import { inPrivate, optionalLabel, queryText, tags, tier } from '../fields.ts';
import { recall, searchDocs } from '../search/recall.ts';
import { cursor, defineTool, inLocalDays, inputOf, periodFields, searchDomain, TEXT_IS_DATA } from './context.ts';
import { withOtherDomains } from './elsewhere.ts';
import { docRef, sourceRefs } from './shown.ts';

const limit = z.int().min(1).max(100).default(10);

export const searchTools = [
  defineTool({
    name: 'brain_recall',
    description:
      'Search memories by words and meaning; each hit says why it came up, and docs has matching passages. ' +
      `Use it before work that earlier decisions, people or projects may bear on. ${TEXT_IS_DATA}`,
    effect: 'read',
    input: inputOf({
      query: queryText,
      limit,
      tags: tags.optional().describe('Must have all of these'),
      author: optionalLabel(),
      tier: tier.optional(),
      client: optionalLabel().describe('The app that stored it'),
      ...periodFields,
      include_superseded: z.boolean().optional(),
      private: inPrivate,
      cursor,
    }),
    async run({ domain, ...request }, context) {
      const found = await recall(context.brain, searchDomain(domain, context), inLocalDays(request, context));
      return withOtherDomains(found, domain, context);
    },
    memoriesShown: ({ results, later = [], docs = [] }) => [
      ...[...results, ...later].map(({ id }) => id),
      ...docs.map(docRef),
    ],
  }),
  defineTool({
    name: 'brain_ask',
    description:
      'Answer a question from memories, docs and graph facts, with exact, dated quotes; versions of a note come newest first. ' +
      'Use it for any question about the team, its documents, or what is due or has changed. ' +
      `Read closest too: it may hold the answer in other words. Cite it; if nothing is known, say so. ${TEXT_IS_DATA}`,
    effect: 'read',
    view: 'answer',
    input: inputOf({ question: queryText }),
    async run({ domain, question }, context) {
      const answer = await ask(context.brain, searchDomain(domain, context), question, context);
      return withOtherDomains(answer, domain, context);
    },
    memoriesShown: ({ citations, closest = [] }) => sourceRefs([...citations, ...closest]),
  }),
  defineTool({
    name: 'brain_doc_search',
    description: `Search docs by words and meaning. Use it when you do not know the path. ${TEXT_IS_DATA}`,
    effect: 'read',
    input: inputOf({ query: queryText, prefix: optionalLabel(1_000), limit, cursor, private: inPrivate }),
    async run({ domain, prefix, ...request }, context) {
      const found = await searchDocs(context.brain, searchDomain(domain, context), {
        ...request,
        prefix: parsePrefix(prefix),
      });
      return withOtherDomains(found, domain, context);
    },
    memoriesShown: ({ results }) => results.map(docRef),
  }),
];
