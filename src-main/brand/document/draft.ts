import * as z from 'zod';
import { MODES } from '../lint/finding.ts';
import { PAPERS, TEMPLATES } from './choices.ts';

export const MAX_MARKDOWN_LENGTH = 1_000_000;

const field = z.string().max(500);

export const draftInput = z.object({
  template: z.enum(TEMPLATES),
  title: field,
  markdown: z.string().max(MAX_MARKDOWN_LENGTH).describe('The body. Images are local files'),
  paper: z.enum(PAPERS).optional(),
  date: field.optional(),
  author: field.optional(),
  recipient: field.optional(),
  amends: field.optional().describe('The agreement that an addendum amends'),
  mode: z.enum(MODES).optional(),
});

export type Draft = z.output<typeof draftInput>;

/** Something that the document does not show as it was asked to. */
export type Warning = { code: string; message: string; line?: number };
