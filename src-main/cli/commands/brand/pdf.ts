import { join, parse } from 'node:path';
import { AppError } from '../../../base/errors.ts';
import { readTextFile } from '../../../base/files.ts';
import { resolveUserPath } from '../../../base/paths.ts';
import { withoutComments } from '../../../brand/comments.ts';
import { templateOf } from '../../../brand/document/choices.ts';
import { type Draft, MAX_MARKDOWN_LENGTH } from '../../../brand/document/draft.ts';
import { parseMarkdown, textOf } from '../../../brand/markdown.ts';
import { frontMatterValues } from '../../../brand/yaml-values.ts';
import type { InputOf } from '../../../host/call.ts';
import { EXIT_FINDINGS, type Runtime, withHost } from '../../runtime.ts';
import { findingLine } from './lint.ts';

type Options = Partial<Draft> & {
  output?: string;
  overwrite?: boolean;
  share?: boolean;
  json?: boolean;
  strict?: boolean;
};
/** What the file says about itself, for the options that were not given. */
async function statedIn(markdown: string): Promise<Partial<Record<'title' | 'template' | 'amends', string>>> {
  const blocks = (await parseMarkdown((await withoutComments(markdown)).text)).children;
  const front = blocks[0]?.type === 'yaml' ? frontMatterValues(blocks[0].value) : undefined;
  const stated = (name: string): string | undefined => front?.find(({ key }) => key === name)?.value || undefined;
  const top = blocks[front ? 1 : 0];
  return {
    title: stated('title') ?? (top?.type === 'heading' && top.depth === 1 ? textOf(top) : undefined),
    template: stated('template'),
    amends: stated('amends'),
  };
}

export async function pdf(
  file: string,
  { output, json, strict: _, ...given }: Options,
  runtime: Runtime,
): Promise<void> {
  const { cwd } = runtime.environment;
  const path = resolveUserPath(file, cwd);
  const { dir, name } = parse(path);
  const markdown = await readTextFile(path, MAX_MARKDOWN_LENGTH);
  const stated = await statedIn(markdown);
  const title = stated.title || name;
  const template =
    templateOf({ ...stated, title: given.title ?? title, amends: given.amends ?? stated.amends }) ?? 'brief';
  // A trailing slash says "folder", and resolving would drop it.
  const output_path = output
    ? resolveUserPath(output, cwd) + (/[/\\]$/.test(output) ? '/' : '')
    : join(dir, `${name}.pdf`);
  const input = { title, template, ...given, markdown, output_path };
  // Images are found beside the Markdown, wherever the command runs.
  const { sharing: _forModels, ...result } = await withHost(runtime, (host, origin) =>
    host.callAs({ ...origin, cwd: dir })('frame_pdf_generate', input as InputOf<'frame_pdf_generate'>),
  ).catch((error: unknown) => {
    if (!(error instanceof AppError) || error.code !== 'pdf.exists') throw error;
    throw new AppError(error.code, error.message, 'Pass --overwrite, or choose another name with -o.');
  });

  // A title that came from the file is already reported at its place there.
  const findings = result.findings.filter(({ field }) => field !== 'title' || given.title || !stated.title);
  const problems = [...result.warnings, ...(result.share_error ? [result.share_error] : [])];
  if (findings.length + problems.length > 0) process.exitCode = EXIT_FINDINGS;
  if (json) return console.log(JSON.stringify({ ...result, findings }, null, 2));
  const remarks = [
    ...findings.map((finding) => findingLine(file, finding)),
    result.more_findings,
    ...problems.map(({ code, message }) => `${file}: ${message} [${code}]`),
    result.more_warnings,
    result.notice,
  ];
  for (const remark of remarks) if (remark) console.error(remark);
  console.log([result.path, result.url].filter(Boolean).join('\n'));
}
