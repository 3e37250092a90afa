// The brain's side of a sync. No client lists these: the app calls them, here or on a team's server. None takes a path
// to read, so a member can send a server text, and never make it open a file.

import * as z from 'zod';
import { claimFiles } from '../docs/synced/claim.ts';
import { AGAIN, markGone, markRead, stampsOf, stateOf } from '../docs/synced/files.ts';
import { removeSource, retireGone, summaryOf } from '../docs/synced/finish.ts';
import { outlineOf, relink } from '../docs/synced/links.ts';
import { putDocs } from '../docs/synced/put.ts';
import { fileName, incomingDoc, readFile, type Shelf, stamp, stampFiles, WHOLE_SOURCE } from '../docs/synced/shapes.ts';
import { label } from '../fields.ts';
import { type Context, defineTool, inputOf, oneDomain, provenanceOf } from './context.ts';

const MAX_AT_ONCE = 200;

const source = label(100);

/** Each member's sources are their own, whatever they call them. */
function shelfOf(input: { source: string; domain?: string }, context: Context): Shelf {
  const domain = oneDomain(input.domain, context);
  const provenance = provenanceOf(context);
  const source = JSON.stringify([input.source, domain, provenance.created_by]);
  return { store: context.brain.store.inBulk(), source, domain, provenance };
}

const writing = <Value>(shelf: Shelf, work: (shelf: Shelf) => Promise<Value>): Promise<Value> =>
  shelf.store.write((store) => work({ ...shelf, store }));

export const sourceTools = [
  defineTool({
    name: 'brain_source_state',
    description: "A source's stamp, its docs and notes, and the files to read again.",
    effect: 'read',
    unlisted: true,
    input: inputOf({ source, again: z.array(z.enum(AGAIN)) }),
    async run(input, context) {
      const shelf = shelfOf(input, context);
      return { ...(await stateOf(shelf, input.again)), ...(await summaryOf(shelf)) };
    },
  }),
  defineTool({
    name: 'brain_source_claim',
    description: "Refuse a new source whose files are another's, or take that one over.",
    effect: 'write',
    unlisted: true,
    input: inputOf({
      source,
      sample: z
        .array(z.object({ file: fileName, stamp }))
        .min(1)
        .max(MAX_AT_ONCE),
      files: z.int().min(1),
      take_over: z.boolean(),
    }),
    async run(input, context) {
      await writing(shelfOf(input, context), (shelf) => claimFiles(shelf, input));
      return {};
    },
  }),
  defineTool({
    name: 'brain_source_files',
    description: 'The stamp of each file that was read.',
    effect: 'read',
    unlisted: true,
    input: inputOf({ source, after: fileName.optional() }),
    run: (input, context) => stampsOf(shelfOf(input, context), input.after),
  }),
  defineTool({
    name: 'brain_source_put',
    description: 'Take in docs, the files that have been read, and those that are gone.',
    effect: 'write',
    unlisted: true,
    input: inputOf({
      source,
      name: label(400),
      revive: z.boolean(),
      overwrite: z.boolean(),
      gone: z.array(fileName),
      docs: z.array(incomingDoc).max(MAX_AT_ONCE),
      read: z.array(readFile).max(MAX_AT_ONCE),
    }),
    run: ({ gone, docs, read, ...input }, context) =>
      writing(shelfOf(input, context), async (shelf) => {
        await markGone(shelf, gone);
        const counts = await putDocs(shelf, docs, {
          name: input.name,
          revive: input.revive,
          overwrite: input.overwrite,
        });
        await markRead(
          shelf,
          docs.map(({ file }) => file),
          read,
        );
        return counts;
      }),
  }),
  defineTool({
    name: 'brain_source_outline',
    description: "Each doc's origin, aliases and links.",
    effect: 'read',
    unlisted: true,
    input: inputOf({ source, after: z.int().optional() }),
    run: (input, context) => outlineOf(shelfOf(input, context), input.after),
  }),
  defineTool({
    name: 'brain_source_link',
    description: "Set where docs' links lead.",
    effect: 'write',
    unlisted: true,
    input: inputOf({
      source,
      docs: z.array(z.object({ id: z.int(), targets: z.array(z.int()).max(5_000) })).max(MAX_AT_ONCE),
    }),
    async run(input, context) {
      await writing(shelfOf(input, context), (shelf) => relink(shelf, input.docs));
      return {};
    },
  }),
  defineTool({
    name: 'brain_source_finish',
    description: 'Retire the docs whose files are gone, and stamp the source.',
    effect: 'write',
    unlisted: true,
    input: inputOf({ source, stamp }),
    async run(input, context) {
      const shelf = shelfOf(input, context);
      const retired = await retireGone(shelf);
      await writing(shelf, (shelf) => stampFiles(shelf, [{ file: WHOLE_SOURCE, stamp: input.stamp, notes: null }]));
      return { retired };
    },
  }),
  defineTool({
    name: 'brain_source_remove',
    description: 'Forget a source, and erase its docs.',
    effect: 'destroy',
    unlisted: true,
    input: inputOf({ source, keep_docs: z.boolean() }),
    run: (input, context) => removeSource(shelfOf(input, context), input.keep_docs),
  }),
];
