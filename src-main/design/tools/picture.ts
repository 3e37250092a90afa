import * as z from 'zod';
import { resolveUserPath } from '../../base/paths.ts';
import { imageReply } from '../../base/tool.ts';
import { colour, id, optional, path } from './arguments.ts';
import { imageOf } from './render.ts';
import { defineTool } from './replies.ts';

/** brings_render can replace a file, so a client may ask before each call. This one only reads. */
export const picture = defineTool({
  name: 'brings_picture',
  description: 'Draws a page or a node for its view, and saves nothing.',
  effect: 'read',
  unlisted: true,
  view: 'design',
  input: z.object({ path, ...optional({ pageId: id, nodeId: id, background: colour }) }),
  async run({ path, ...part }, { store, renderer, cwd, signal }) {
    const design = await store.read(resolveUserPath(path, cwd));
    const request = { ...part, format: 'png', scale: 2, signal } as const;
    const { bytes, notes } = await imageOf(renderer, design, request);
    return imageReply({ revision: design.document.revision, notes }, [bytes]);
  },
});
