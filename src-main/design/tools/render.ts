import { stat } from 'node:fs/promises';
import { extname } from 'node:path';
import * as z from 'zod';
import { jsonBytes, REPLY_BUDGET } from '../../base/budget.ts';
import { writeFileAtomic } from '../../base/files.ts';
import { resolveUserPath } from '../../base/paths.ts';
import { imageReply } from '../../base/tool.ts';
import { DesignError } from '../errors.ts';
import { createFile, stampOf, writeError } from '../files/document-file.ts';
import type { Design } from '../model/design.ts';
import type { Painter, Picture, PictureRequest } from '../render/renderer.ts';
import { colour, id, optional, path, positive } from './arguments.ts';
import { defineTool, reporting } from './replies.ts';

// Claude scales down any image larger than this, and its desktop app refuses a result over 1 MB.
const IMAGE_SIDE = 1568;
const MAX_IMAGE_BYTES = 700_000;

export async function imageOf(renderer: Painter, design: Design, request: PictureRequest): Promise<Picture> {
  const picture = await renderer.render(design, {
    fitWithin: IMAGE_SIDE,
    coarseOverBytes: MAX_IMAGE_BYTES,
    ...request,
  });
  if (picture.bytes.length <= MAX_IMAGE_BYTES) return picture;
  const shrink = 0.9 * Math.sqrt(MAX_IMAGE_BYTES / picture.bytes.length);
  return imageOf(renderer, design, { ...request, fitWithin: Math.max(picture.width, picture.height) * shrink });
}

async function save(file: string, bytes: Buffer, source: string, overwrite = false): Promise<void> {
  if (await createFile(file, [bytes])) return;
  const taken = (state: string, fix: string): DesignError =>
    new DesignError('file.exists', '/outputPath', `${file} ${state}.`, fix);
  if (stampOf(file) === stampOf(source)) throw taken('is the design itself', 'Choose another path.');
  if (!overwrite) throw taken('already exists', 'Choose another path, or pass overwrite.');
  try {
    await writeFileAtomic(file, bytes, (await stat(file)).mode & 0o777);
  } catch (error) {
    throw writeError(file, error);
  }
}

const formatOfName = (file: string): string => extname(file).slice(1).toLowerCase();

export const render = defineTool({
  name: 'brings_render',
  description:
    'Use to check your work or export it: draws a page (default: the active one) or a node as an image, or saves it to a .png or .svg outputPath.',
  effect: 'destroy',
  view: 'design',
  input: z
    .object({
      path,
      ...optional({
        pageId: id,
        nodeId: id,
        format: z.enum(['png', 'svg']),
        scale: positive.max(100),
        background: colour,
        outputPath: path,
        overwrite: z.boolean(),
      }),
    })
    .refine(
      ({ outputPath, format }) =>
        !outputPath || (format ? [format] : ['png', 'svg']).includes(formatOfName(outputPath)),
      'outputPath must end in .png or .svg, to match the format',
    ),
  // No output schema: clients refuse a reply without `structuredContent` from a tool that has one.
  run: ({ path, outputPath, overwrite, ...options }, { store, renderer, cwd, signal }) =>
    reporting(async () => {
      const source = resolveUserPath(path, cwd);
      const design = await store.read(source);
      const format = options.format ?? (formatOfName(outputPath ?? '') === 'svg' ? 'svg' : 'png');
      const asImage = !outputPath && format === 'png';
      // Clients show transparency as black or white as they please, and dark text would vanish on black.
      const { bytes, ...picture } = await (asImage
        ? imageOf(renderer, design, { background: '#ffffff', ...options, format, signal })
        : renderer.render(design, { ...options, format, signal }));
      if (picture.scale < (options.scale ?? 1) / 2)
        picture.notes.unshift('The picture is much reduced. Render one node with nodeId to see detail.');
      const result = { revision: design.document.revision, format, ...picture };
      signal?.throwIfAborted();
      if (outputPath) {
        const file = resolveUserPath(outputPath, cwd);
        await save(file, bytes, source, overwrite);
        return { ...result, outputPath: file };
      }
      if (asImage) return imageReply(result, [bytes]);
      const withSvg = { ...result, svg: bytes.toString() };
      if (jsonBytes(withSvg) <= REPLY_BUDGET) return withSvg;
      throw new DesignError(
        'render.too-large',
        '/format',
        'The SVG is too long for a reply.',
        'Pass outputPath, or ask for a PNG.',
      );
    }),
});
