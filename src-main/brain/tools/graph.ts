import { AppError } from '../../base/errors.ts';
import { listEntities } from '../entities/list.ts';
import { mentionsOf } from '../entities/mentions.ts';
import { label, optionalDate, optionalLabel, tripleFields } from '../fields.ts';
import { invalidateFact, listedIds } from '../graph/end.ts';
import { entitiesLike } from '../graph/entities.ts';
import { entityKey } from '../graph/keys.ts';
import { factsAbout } from '../graph/read.ts';
import { addFact, checkTriple } from '../graph/write.ts';
import type { Store } from '../store/store.ts';
import { couldMean } from '../text/fold.ts';
import { defineTool, inputOf, cursor as offset, oneDomain, provenanceOf, searchDomain } from './context.ts';
import { factRefs } from './shown.ts';

const entity = label(1_000);
const cursor = optionalLabel(300);

/** A caller who left out an accent would otherwise never learn that it has begun a second entity. */
async function namesakes(store: Store, domain: string, subject: string): Promise<object | undefined> {
  const alike = await entitiesLike(store, domain, subject);
  const others = alike.filter(({ key, name }) => key !== entityKey(subject) && couldMean(subject, name));
  if (others.length === 0) return undefined;
  const note = `${subject} is a different entity from the suggestions. If one of them was meant, forget this fact and use that spelling.`;
  return { suggestions: others.map(({ name }) => name), note };
}

export const graphTools = [
  defineTool({
    name: 'brain_kg_add',
    description:
      'Record a fact as subject, predicate and object, with the dates it holds. Use it for owners, roles and statuses that change.',
    effect: 'write',
    input: inputOf(tripleFields),
    run({ domain: named, ...triple }, context) {
      checkTriple(triple);
      const domain = oneDomain(named, context);
      return context.brain.store.write(async (store) => {
        const { ended, ...added } = await addFact(store, domain, { ...triple, ...provenanceOf(context) });
        return { ...added, ...listedIds('ended', ended), ...(await namesakes(store, domain, triple.subject)) };
      });
    },
  }),
  defineTool({
    name: 'brain_kg_query',
    description:
      'Get the facts that hold about a person, project or thing. Use it for what is true now, or as of a date.',
    effect: 'read',
    input: inputOf({ entity, as_of: optionalDate('end'), cursor }),
    run: ({ domain, entity, as_of = new Date().toISOString(), cursor }, context) =>
      factsAbout(context.brain.store, searchDomain(domain, context), { entity, as_of, cursor }),
    memoriesShown: ({ facts }) => factRefs(facts),
  }),
  defineTool({
    name: 'brain_kg_timeline',
    description: 'Get every fact about an entity, ended ones too, oldest first. Use it to see how something changed.',
    effect: 'read',
    input: inputOf({ entity, cursor }),
    run: ({ domain, entity, cursor }, context) =>
      factsAbout(context.brain.store, searchDomain(domain, context), { entity, cursor }),
    memoriesShown: ({ facts }) => factRefs(facts),
  }),
  defineTool({
    name: 'brain_kg_invalidate',
    description:
      'End a fact when it stops being true. Name it by id, or by subject, predicate and object. It stays in the timeline.',
    effect: 'write',
    input: inputOf({
      id: optionalLabel(100),
      subject: optionalLabel(),
      predicate: optionalLabel(),
      object: optionalLabel(1_000),
      ended_at: optionalDate(),
    }),
    run({ domain, id, subject, predicate, object, ended_at = new Date().toISOString() }, context) {
      const which = id ? { id: id.toLowerCase() } : subject && predicate && object && { subject, predicate, object };
      if (!which)
        throw new AppError(
          'arguments.invalid',
          'Invalid arguments: no fact is named.',
          'Pass id, or subject, predicate and object.',
        );
      return invalidateFact(context.brain.store, (id ? searchDomain : oneDomain)(domain, context), which, ended_at);
    },
  }),
  defineTool({
    name: 'brain_entity_list',
    description: 'List the people and things that facts, notes and docs name.',
    effect: 'read',
    unlisted: true,
    input: inputOf({ part: optionalLabel(1_000) }),
    run: ({ domain, part }, context) => listEntities(context.brain.store, searchDomain(domain, context), part),
  }),
  defineTool({
    name: 'brain_entity_mentions',
    description: 'List the notes and docs that mention a person or thing.',
    effect: 'read',
    unlisted: true,
    input: inputOf({ entity, cursor: offset }),
    run: ({ domain, entity, cursor }, context) =>
      mentionsOf(context.brain.store, searchDomain(domain, context), entity, cursor),
  }),
];
