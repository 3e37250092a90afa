import * as z from 'zod';
import { imageReply, toolsNeeding } from '../base/tool.ts';
import { draftInput } from './document/draft.ts';
import { pageImages } from './page-images.ts';
import type { Studio } from './studio.ts';

const PAGES_AT_ONCE = 6;

/** It prints the draft again, since a later call may have replaced the file. So the pages are those that Share would upload. */
export const pagesTool = toolsNeeding<{ studio: Studio; share?: unknown }>()({
  name: 'frame_pdf_pages',
  description: "Draws a draft's pages for its view, and saves nothing.",
  effect: 'read',
  unlisted: true,
  view: 'document',
  input: draftInput.partial({ title: true }).extend({ first: z.int().min(1).default(1) }),
  async run({ first, ...draft }, call) {
    const { bytes, pages, title } = await call.studio.pdf({ title: '', ...draft }, call);
    const wanted = Array.from({ length: PAGES_AT_ONCE }, (_, at) => first + at).filter((page) => page <= pages);
    const images = await pageImages(call.studio, bytes, wanted, call.signal);
    return imageReply({ title, pages, can_share: call.share !== undefined }, images);
  },
});
