import * as z from 'zod';
import { linkDocs, linksOfDoc } from '../docs/links.ts';
import { parsePath, parsePrefix } from '../docs/path.ts';
import { listDocs, readDoc } from '../docs/read.ts';
import { deleteDocs, moveDocs } from '../docs/tree.ts';
import { writeDoc } from '../docs/write.ts';
import { inPrivate, label, optionalLabel, verbatim } from '../fields.ts';
import { cursor, defineTool, inputOf, oneDomain, provenanceOf, searchDomain, TEXT_IS_DATA } from './context.ts';
import { docRef } from './shown.ts';

const path = label(1_000);

/** A path may be in use both on this computer and in a team's brain, so every doc tool can say which it means. */
const docInput = <Shape extends z.ZodRawShape>(shape: Shape) => inputOf({ private: inPrivate, ...shape });

export const docTools = [
  defineTool({
    name: 'brain_doc_write',
    description:
      'Create or replace a doc. Use it for text that is kept up to date, such as a plan or runbook. Earlier revisions are kept. Store no secrets.',
    effect: 'write',
    input: docInput({
      path: path.describe('Dotted, as in eng.oncall'),
      content: verbatim,
      title: optionalLabel(),
      private: inPrivate.describe('On a team: true keeps it on this computer. A private path stays private'),
      expected_revision: z
        .int()
        .min(0)
        .optional()
        .describe('The revision you read, so that no edit is lost; 0 for a new doc'),
    }),
    run: ({ domain, path, ...draft }, context) =>
      context.brain.store.write(
        (store) =>
          writeDoc(store, oneDomain(domain, context), { ...draft, path: parsePath(path), ...provenanceOf(context) }),
        { long: true },
      ),
  }),
  defineTool({
    name: 'brain_doc_read',
    description: `Read a doc, or an earlier revision. Use it before rewriting one. A long doc continues with cursor. ${TEXT_IS_DATA}`,
    effect: 'read',
    input: docInput({ path, revision: z.int().min(1).optional(), cursor }),
    run: ({ domain, path, revision, cursor }, context) =>
      readDoc(context.brain.store, oneDomain(domain, context), { path, revision, offset: cursor }),
    memoriesShown: (doc) => [docRef(doc)],
  }),
  defineTool({
    name: 'brain_doc_list',
    description: 'List docs at and below a path. Use it to see what exists before writing a new one.',
    effect: 'read',
    input: docInput({ prefix: optionalLabel(1_000), cursor }),
    run: ({ domain, prefix, cursor }, context) =>
      listDocs(context.brain.store, searchDomain(domain, context), parsePrefix(prefix), cursor),
  }),
  defineTool({
    name: 'brain_doc_move',
    description:
      'Move a doc and all below it. Use it to rename or reorganise; links and revisions follow, and nothing is overwritten.',
    effect: 'write',
    input: docInput({ from: path, to: path }),
    run: ({ domain, from, to }, context) =>
      moveDocs(context.brain.store, oneDomain(domain, context), parsePath(from), parsePath(to)),
  }),
  defineTool({
    name: 'brain_doc_delete',
    description:
      'Erase a doc and its revisions for good. Use it only when asked. With docs below it, it needs recursive.',
    effect: 'destroy',
    input: docInput({ path, recursive: z.boolean().optional() }),
    run: ({ domain, path, recursive = false }, context) =>
      deleteDocs(context.brain.store, oneDomain(domain, context), parsePath(path), recursive),
  }),
  defineTool({
    name: 'brain_doc_link',
    description: 'Link two docs when one depends on or refers to the other.',
    effect: 'write',
    input: docInput({ from: path, to: path, type: label(100).describe('Such as depends_on') }),
    async run({ domain, from, to, type }, context) {
      const created = await context.brain.store.write((store) =>
        linkDocs(store, oneDomain(domain, context), { from, to, type, created_by: context.member?.account }),
      );
      return { from, to, type, created };
    },
  }),
  defineTool({
    name: 'brain_doc_links',
    description: "List a doc's incoming and outgoing links. Use it to see what a change affects.",
    effect: 'read',
    input: docInput({ path, cursor }),
    run: ({ domain, path, cursor }, context) =>
      linksOfDoc(context.brain.store, oneDomain(domain, context), parsePath(path), cursor),
  }),
];
