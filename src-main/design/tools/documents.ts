// The tools that work on a document or a page as a whole.
import { basename } from 'node:path';
import * as z from 'zod';
import { resolveUserPath } from '../../base/paths.ts';
import type { Edit } from '../edits/draft.ts';
import { activatePage, addPage, emptyDesign, renamePage } from '../edits/pages.ts';
import { MAX_UNDO_STEPS } from '../files/history.ts';
import { listNodes } from '../listing.ts';
import { count, editing, id, optional, path } from './arguments.ts';
import { type EditStep, editOutput, envelopeOf, IDS_IN_ONE_REPLY, reply, requestOf } from './edit-replies.ts';
import { defineTool, orFailure, reporting } from './replies.ts';

const heading = { id: z.string(), name: z.string(), revision: z.int() };

const inspect = defineTool({
  name: 'brings_inspect_document',
  description:
    'Use before editing an existing Brings design file: validates it and gives the revision that edits need as expectedRevision.',
  effect: 'read',
  exactArguments: true,
  input: z.object({ path }),
  output: orFailure({ ...heading, pages: z.int(), nodes: z.int() }),
  run: (input, { store, cwd }) =>
    reporting(async () => {
      const { id, name, revision, pages, nodes } = (await store.read(resolveUserPath(input.path, cwd))).document;
      return { id, name, revision, pages: pages.length, nodes: nodes.length };
    }),
});

const createDocument = defineTool({
  name: 'brings_create_document',
  description:
    'Use to start a wireframe, diagram or other design: makes a file with one empty page, at revision 0. Never overwrites.',
  effect: 'write',
  input: z.object({ path, ...optional({ name: z.string(), pageName: z.string() }) }),
  output: orFailure({ ok: z.boolean(), file: z.string(), ...heading, pageId: z.string() }),
  run: (input, { store, cwd }) =>
    reporting(async () => {
      const file = resolveUserPath(input.path, cwd);
      const { name = basename(file).replace(/(\.brings)?(\.json)?$/i, ''), pageName = 'Page 1' } = input;
      const design = emptyDesign(crypto.randomUUID(), name, { id: crypto.randomUUID(), name: pageName });
      await store.create(file, design);
      return { ok: true, file, id: design.document.id, name, revision: 0, pageId: design.activePage.id };
    }),
});

const list = defineTool({
  name: 'brings_list_nodes',
  description:
    'Use to find ids and positions: lists pages, and layers from back to front with page-space bounds. ' +
    'Narrow by pageId, nodeId or depth (0: top level). properties adds every field. Pass nextCursor as cursor for more.',
  effect: 'read',
  input: z.object({
    path,
    ...optional({
      pageId: id,
      nodeId: id,
      depth: count,
      properties: z.boolean(),
      limit: z.int().min(1),
      cursor: z.string(),
    }),
  }),
  output: orFailure({
    ...heading,
    activePageId: z.string(),
    pages: z.array(z.object({ id: z.string(), name: z.string(), nodes: z.int() })),
    nodes: z.array(
      z.looseObject({ id: z.string(), name: z.string(), type: z.string() }).meta({ additionalProperties: true }),
    ),
    total: z.int(),
    nextCursor: z.string(),
  }),
  run: (input, { store, cwd }) =>
    reporting(async () => listNodes(await store.read(resolveUserPath(input.path, cwd)), input)),
});

type PageEdit = { action: 'add' | 'rename' | 'activate'; pageId?: string; name?: string };

function pageEdit({ action, pageId, name }: PageEdit): Edit {
  if (action === 'add') return addPage(pageId ?? crypto.randomUUID(), name);
  return action === 'rename' ? renamePage(pageId, name as string) : activatePage(pageId);
}

const editPage = defineTool({
  name: 'brings_edit_page',
  description:
    'Use to add or rename a page, or to activate one before changing its nodes: only those on the active page can be edited.',
  effect: 'write',
  input: z
    .object({
      ...editing,
      action: z.enum(['add', 'rename', 'activate']),
      ...optional({ pageId: id, name: z.string() }),
    })
    .refine(({ action, name }) => action !== 'rename' || name !== undefined, 'rename needs a name')
    .refine(
      ({ action, pageId, name }) => action !== 'activate' || (pageId && name === undefined),
      'activate takes a pageId and no name',
    ),
  output: editOutput.extend({ pageId: z.string().optional() }),
  async run(input, context) {
    const { action, pageId = action === 'add' ? crypto.randomUUID() : undefined } = input;
    const outcome = await context.store.edit(requestOf(input, context), pageEdit({ ...input, pageId }));
    const page = outcome.change && { pageId: pageId ?? outcome.change.after.activePage.id };
    return reply({ ...envelopeOf(`page.${action}`, input, outcome), ...page });
  },
});

export const pageStep: EditStep<typeof editPage.input> = { ...editPage, edit: pageEdit };

const undo = defineTool({
  name: 'brings_undo',
  description:
    'Use after a mistake: takes back the last edits made with these tools (steps, default 1), as a new revision.',
  // There is no redo.
  effect: 'destroy',
  input: z.object({ ...editing, steps: z.int().min(1).max(MAX_UNDO_STEPS).optional() }),
  output: editOutput,
  async run(input, context) {
    const outcome = await context.store.undo(requestOf(input, context), input.steps ?? 1);
    return reply(envelopeOf('document.undo', { ...input, maxIds: IDS_IN_ONE_REPLY }, outcome));
  },
});

export const documentTools = [inspect, createDocument, list, editPage, undo];
