import { statSync } from 'node:fs';
import { AppError } from '../base/errors.ts';
import { makePrivateFolder } from '../base/files.ts';
import { resolveUserPath } from '../base/paths.ts';
import type { Call, Caller } from '../base/tool.ts';
import { Workers } from '../base/worker.ts';
import type { Composed } from './document/compose.ts';
import type { Draft, Warning } from './document/draft.ts';
import { stampOf } from './file-cache.ts';
import { Kit } from './kit.ts';
import type { Finding, Mode } from './lint/finding.ts';
import { isOfficeFile, type ReadOfficeFile } from './lint/office-file.ts';
import { slugOf } from './markdown.ts';
import type { PdfJobs } from './pdf/pdf.worker.ts';
import type { PageJobs, PagePicture, PageRange } from './pdf/pdf-pages.worker.ts';
import { Previews } from './previews.ts';
import { type Linted, type TextJobs, textJobs } from './text-jobs.ts';
import type { DriftReport } from './tokens/check.ts';

const MAX_NAMED_GLYPHS = 40;

/** Characters of Markdown. A shorter text is done before a thread could start. */
const IN_PLACE_TEXT = 50_000;
const LONG_TEXT = 300_000;
/** Characters of HTML, pictures included: about twenty pages. */
const LONG_LAYOUT = 100_000;
const LONG_PDF_BYTES = 2_000_000;

type Who = Pick<Call, 'cwd' | 'settings' | 'signal'>;

export type LintInput = { text?: string; path?: string; mode?: Mode; rules_path?: string };
export type TokenPaths = { brand_md_path?: string; css_path?: string };
export type Review = { findings: Finding[]; warnings: Warning[]; files: string[] };
export type Pdf = Review & { bytes: Uint8Array; pages: number; title: string; fileName: string };

const baseName = (title: string): string => [...slugOf(title)].slice(0, 50).join('').replace(/-$/, '') || 'document';
const named = (path: string | undefined, cwd: string): string | undefined =>
  path ? resolveUserPath(path, cwd) : undefined;

const sizeOf = (path: string): number => statSync(path).size;

function glyphWarning(codePoints: number[]): Warning {
  const names = codePoints
    .slice(0, MAX_NAMED_GLYPHS)
    .map((code) => `${String.fromCodePoint(code)} (U+${code.toString(16).toUpperCase().padStart(4, '0')})`);
  const more = codePoints.length > names.length ? ` and ${codePoints.length - names.length} more` : '';
  const message = `No font here can draw ${names.join(', ')}${more}; each is shown as a box. Add a font that can to the kit's fonts folder.`;
  return { code: 'glyph.not-drawn', message };
}

/** The brand work that tools, commands and the window share. Each part loads on first use. */
export class Studio {
  readonly #texts = new Workers<TextJobs>('text', 30_000);
  readonly #engines = new Workers<PdfJobs>('pdf');
  readonly #pages = new Workers<PageJobs>('pdf-pages');
  readonly previews: Previews;

  constructor(private readonly home: string) {
    this.previews = new Previews(home);
  }

  async lint(
    { text, path, mode = 'default', rules_path }: LintInput,
    { cwd, settings, signal, readOfficeFile }: Who & { readOfficeFile: ReadOfficeFile },
  ): Promise<Linted> {
    const file = named(path, cwd);
    if (file ? text : text === undefined) {
      throw new AppError('arguments.invalid', 'Lint takes either text or a path.', 'Pass exactly one of them.');
    }
    const parts = file && isOfficeFile(file) ? await readOfficeFile(file, signal) : undefined;
    const order = { settings, mode, text: text ?? '', file, parts, rulesPath: named(rules_path, cwd) };
    const length = parts?.reduce((sum, part) => sum + part.text.length, 0) ?? (file ? sizeOf(file) : order.text.length);
    return this.#read('lint', order, length, signal);
  }

  async tokens({ brand_md_path, css_path }: TokenPaths, { cwd, settings, signal }: Who): Promise<DriftReport> {
    const kit = new Kit(settings);
    const [guide, css] = [named(brand_md_path, cwd) ?? kit.guide(), named(css_path, cwd) ?? kit.stylesheet()];
    return this.#read('tokens', { guide, css }, sizeOf(guide) + sizeOf(css), signal);
  }

  async preview(draft: Draft, who: Who): Promise<Review & { html: string; title: string; inputs: string[] }> {
    const [composed, { previewHtml }] = await Promise.all([this.#compose(draft, who), import('./document/preview.ts')]);
    const { title, findings, warnings, files, inputs } = composed;
    return { html: await previewHtml(composed), title, findings, warnings, files, inputs };
  }

  /** Changes when the kit does, or one of a preview's `inputs`. */
  stamp(inputs: string[], { settings }: Who): string {
    return stampOf([...new Kit(settings).ownFiles(), ...inputs]);
  }

  async savePreview(draft: Draft, caller: Caller): Promise<Review & { path: string }> {
    const { html, title, inputs: _, ...review } = await this.preview(draft, caller);
    makePrivateFolder(this.home);
    const origin = { client: caller.client, cwd: caller.cwd, draft };
    return { path: await this.previews.save(html, baseName(title), origin), ...review };
  }

  async pdf(draft: Draft, who: Who, undrawable: string[] = []): Promise<Pdf> {
    // If the engine cannot start, the render says so.
    if (!this.#engines.running)
      this.#engines.lend({ long: false }, (engine) => engine.run('start', undefined)).catch(() => {});
    const { findings, warnings, files, inputs: _, ...layout } = await this.#compose(draft, who, undrawable);
    const rendered = await this.#engines.lend(
      { long: layout.html.length > LONG_LAYOUT, signal: who.signal },
      (engine) =>
        engine.run('render', layout).catch(async (error: unknown) => {
          // A failure inside WebAssembly may have left its memory in any state.
          if (error instanceof AppError && error.code === 'pdf.not-rendered') await engine.release();
          throw error;
        }),
    );
    if ('undrawable' in rendered) {
      if (undrawable.length === 0) return this.pdf(draft, who, rendered.undrawable);
      throw new AppError(
        'pdf.not-rendered',
        "An image in the kit's template cannot be decoded.",
        'Replace or remove it.',
      );
    }
    const { bytes, pages, uncovered } = rendered;
    if (uncovered.length > 0) warnings.push(glyphWarning(uncovered));
    if (draft.template === 'one-pager' && pages > 1) {
      const message = `This one-pager runs to ${pages} pages. Nothing was cut: shorten it, or use the brief template.`;
      warnings.unshift({ code: 'one-pager.overflow', message });
    }
    return { bytes, pages, title: layout.title, fileName: `${baseName(layout.title)}.pdf`, findings, warnings, files };
  }

  pictures(bytes: Uint8Array, range: PageRange = {}, signal?: AbortSignal): Promise<PagePicture[]> {
    const long = bytes.length > LONG_PDF_BYTES;
    return this.#pages.lend({ long, signal }, (worker) => worker.run('draw', { bytes, ...range }));
  }

  async close(): Promise<void> {
    await Promise.all([this.#texts.release(), this.#engines.release(), this.#pages.release()]);
  }

  #compose(draft: Draft, { cwd, settings, signal }: Who, undrawable: string[] = []): Promise<Composed> {
    return this.#read('compose', { settings, cwd, draft, undrawable }, draft.markdown.length, signal);
  }

  #read<Job extends keyof TextJobs>(
    job: Job,
    order: Parameters<TextJobs[Job]>[0],
    length: number,
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<TextJobs[Job]>>> {
    if (length <= IN_PLACE_TEXT) return textJobs[job](order as never) as Promise<Awaited<ReturnType<TextJobs[Job]>>>;
    return this.#texts.lend({ long: length > LONG_TEXT, signal }, (worker) => worker.run(job, order));
  }
}
