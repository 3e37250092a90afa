import * as z from 'zod';
import { tree } from '../compose/tree.ts';
import { editing, given, id, optional } from './arguments.ts';
import { largeEditOutput, runLargeEdit } from './edit-replies.ts';
import { defineTool } from './replies.ts';

export const compose = defineTool({
  name: 'brings_compose',
  description:
    'Use first for a screen or section: lays out a tree like CSS flexbox (default: column). ' +
    'Frames fit their children and text wraps. Colours: hex or brand accent, on-accent, ink, muted, tint, surface, line, paper. ' +
    'To revise, resend with replaceId.',
  // Replacing deletes what was there.
  effect: 'destroy',
  view: 'design',
  input: z
    .object({
      ...editing,
      tree,
      ...optional({ replaceId: id, parentId: id, pageId: id, x: z.number(), y: z.number() }),
    })
    .refine(
      (input) => !input.replaceId || given(input, 'parentId', 'pageId') === 0,
      'replaceId keeps the parent and page, so pass neither',
    ),
  output: largeEditOutput,
  run(input, context) {
    const edit = Promise.all([import('../compose/composer.ts'), context.renderer.typesetter(), context.palette()]).then(
      async ([{ Composer }, typesetter, palette]) => (await Composer.load(typesetter)).compose(input, palette),
    );
    return runLargeEdit('tree.compose', input, context, edit);
  },
});
