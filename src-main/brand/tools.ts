import * as z from 'zod';
import { withinBudget } from '../base/budget.ts';
import { AppError, type ErrorReport } from '../base/errors.ts';
import { imageReply, toolsNeeding } from '../base/tool.ts';
import { draftInput } from './document/draft.ts';
import { MODES, type Mode, STRICT_NOTICE } from './lint/finding.ts';
import type { ReadOfficeFile } from './lint/office-file.ts';
import { pageImages } from './page-images.ts';
import { pagesTool } from './pages-tool.ts';
import { savePdf } from './pdf/output.ts';
import type { Review, Studio } from './studio.ts';

export type BrandNeeds = {
  studio: Studio;
  readOfficeFile: ReadOfficeFile;
  /** Any error as one that users may see. */
  report(error: unknown): AppError;
  /** Present when the caller has a shared server. */
  share?(pdf: Uint8Array, fileName: string): Promise<{ url: string; expires_at: string }>;
};

const defineTool = toolsNeeding<BrandNeeds>();

const HOW_TO_SHARE =
  'Not uploaded. If the user wants a link, call again with share: true; anyone who has it can download the PDF for seven days.';
const LIST_BUDGET = 32_000;
const offset = z.number().min(0).optional().describe("A reply's next_offset");
const MAX_SHOWN_PAGES = 6;
const documentInput = draftInput.extend({
  title: draftInput.shape.title.optional().describe('Default: the first # heading'),
});

const SYNTAX = [
  'GitHub Markdown, with footnotes, callouts (> [!NOTE]), local images (![caption](a.png){width=50%}), $TeX$ and mermaid.',
  'Lines: [TOC], \\newpage, "Table: caption", "> [!CTA] Title" (call to action).',
  'A chart fence: lines "type: bar" (stacked, line, pie) and "title: …", then a table: labels, and a column per series.',
  'A stats fence: lines of "label: $4M".',
  'Front matter: subtitle, label: Proposal (replaces "Brief"), lang, cover: true (brief), ' +
    'numbering: legal (nested lists as 1.1, (a); default in addendum), columns: 2 (default in one-pager)',
].join(' ');

function pageOf<Item>(items: Item[], from = 0): { shown: Item[]; total: number; next_offset?: number } {
  const shown = withinBudget(items.slice(from), LIST_BUDGET);
  const next = Math.floor(from) + shown.length;
  return { shown, total: items.length, ...(next < items.length && { next_offset: next }) };
}

const noticeFor = (mode?: Mode): { notice?: string } => (mode === 'strict' ? { notice: STRICT_NOTICE } : {});

type Reviewed = Review & { more_findings?: string; more_warnings?: string; notice?: string };

function reviewed({ findings, warnings, files }: Review, mode?: Mode): Reviewed {
  const shown = { findings: withinBudget(findings, 24_000), warnings: withinBudget(warnings, 8_000) };
  const [moreFindings, moreWarnings] = [
    findings.length - shown.findings.length,
    warnings.length - shown.warnings.length,
  ];
  return {
    ...shown,
    ...(moreFindings > 0 && { more_findings: `${moreFindings} more; frame_brand_lint lists them all.` }),
    ...(moreWarnings > 0 && { more_warnings: `${moreWarnings} more; fix these and call again.` }),
    files: withinBudget(files, 4_000),
    ...noticeFor(mode),
  };
}

const lint = defineTool({
  name: 'frame_brand_lint',
  description:
    'Use before copy is sent or published: checks a text or file against the brand voice, and gives positions and rewrites. ' +
    'A clean result is not legal approval.',
  effect: 'read',
  input: z.object({
    text: z.string().optional(),
    path: z.string().optional().describe('A Markdown, text, Word, PowerPoint or PDF file, instead of text'),
    mode: z
      .enum(MODES)
      .optional()
      .describe('strict adds restricted financial wording; use it for customers and regulators'),
    rules_path: z.string().optional().describe('A YAML file of further rules'),
    offset,
  }),
  async run(input, call) {
    const { findings, ...read } = await call.studio.lint(input, call);
    const { shown, ...paging } = pageOf(findings, input.offset);
    return { findings: shown, ...paging, ...read, ...noticeFor(input.mode) };
  },
});

const tokensCheck = defineTool({
  name: 'frame_brand_tokens_check',
  description:
    "Use after a colour change, or to find drift: compares the palette in BRAND.md § 1 with brand.css. Paths default to the brand kit's.",
  effect: 'read',
  input: z.object({ brand_md_path: z.string().optional(), css_path: z.string().optional(), offset }),
  async run(input, call) {
    const report = await call.studio.tokens(input, call);
    const { shown, ...paging } = pageOf(report.tokens, input.offset);
    return { ...report, tokens: shown, ...paging };
  },
});

const previewHtml = defineTool({
  name: 'frame_pdf_preview_html',
  description:
    'Preview a branded document as a self-contained HTML file, with lint findings. Use it while drafting. Markdown as for frame_pdf_generate.',
  effect: 'write',
  view: 'document',
  input: documentInput,
  async run(draft, call) {
    const { path, ...review } = await call.studio.savePreview({ title: '', ...draft }, call);
    return { path, ...reviewed(review, draft.mode) };
  },
});

const generate = defineTool({
  name: 'frame_pdf_generate',
  description:
    'Use when the user wants a finished document: makes a branded PDF from Markdown. Returns its path and lint findings; pass on any warning.',
  effect: 'destroy',
  openWorld: true,
  view: 'document',
  input: documentInput.extend({
    markdown: draftInput.shape.markdown.describe(SYNTAX),
    show_pages: z
      .array(z.int().min(1))
      .max(MAX_SHOWN_PAGES)
      .optional()
      .describe('Page numbers to see as images, to check the layout'),
    output_path: z.string().optional().describe('Default: a new file in Downloads'),
    overwrite: z.boolean().optional(),
    share: z.boolean().optional().describe('Only if the user asks for a link: uploads it for anyone who has that link'),
  }),
  async run({ output_path, overwrite, share, show_pages = [], ...draft }, call) {
    const { bytes, pages, title, fileName, ...review } = await call.studio.pdf({ title: '', ...draft }, call);
    if (!title)
      throw new AppError(
        'arguments.invalid',
        'The document has no title.',
        'Give it one, or start the text with "# Title".',
      );
    const wanted = [...new Set(show_pages)];
    const shown = wanted.filter((page) => page <= pages);
    const images = await pageImages(call.studio, bytes, shown, call.signal);
    call.signal?.throwIfAborted();
    const path = await savePdf(bytes, fileName, { output_path, overwrite }, call.cwd);
    const sharing: Sharing = share
      ? await shared(bytes, fileName, call)
      : { ...(call.share && { sharing: HOW_TO_SHARE }) };
    const result = {
      path,
      pages,
      ...(wanted.length > 0 && { shown_pages: shown.slice(0, images.length) }),
      ...(images.length < wanted.length && {
        not_shown: shown.length > images.length ? 'No more fit in one reply.' : `The last page is ${pages}.`,
      }),
      ...sharing,
      ...reviewed(review, draft.mode),
    };
    return images.length > 0 ? imageReply(result, images) : result;
  },
});

type Sharing = { url?: string; expires_at?: string; share_error?: ErrorReport; sharing?: string };

/** The file is already saved, so a failed upload is part of the result, not the end of the call. */
async function shared(bytes: Uint8Array, fileName: string, { share, report }: BrandNeeds): Promise<Sharing> {
  try {
    if (share) return await share(bytes, fileName);
    throw new AppError(
      'pdf.no-server',
      'There is no shared server to hold a link.',
      'Send the file itself, or set BRAIN_URL.',
    );
  } catch (error) {
    return { share_error: report(error).toJSON() };
  }
}

export const brandTools = [lint, tokensCheck, previewHtml, generate, pagesTool];
