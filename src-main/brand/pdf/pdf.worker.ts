import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { initSync, PdfRenderer, type RenderOptions } from 'takumi-pdf/no-init';
import { AppError, messageOf } from '../../base/errors.ts';
import { vendorPath } from '../../base/paths.ts';
import { serveJobs } from '../../base/worker.ts';
import { MARGIN } from '../document/choices.ts';
import type { Composed } from '../document/compose.ts';
import type { Face } from '../document/styles.ts';
import { stampOf } from '../file-cache.ts';
import { failingImages, imagesIn, svgLabels } from './embedded-images.ts';
import { systemFontsFor } from './system-fonts.ts';

const MAX_FONT_SEARCHES = 3;

export type Layout = Omit<Composed, 'findings' | 'warnings' | 'files' | 'inputs'>;
type Printed = { bytes: Uint8Array; pages: number; uncovered: number[] };
/** With `undrawable`, nothing was made: the document must be composed again without those images. */
export type Rendered = Printed | { undrawable: string[] };

// Left alone, V8 spends more on optimising the engine than a first document takes, and on every core. The app stays open, so there it pays.
if (!process.versions.electron) {
  setFlagsFromString('--wasm-tiering-budget=100000000');
  setFlagsFromString('--wasm-num-compilation-tasks=1');
}
initSync({ module: readFileSync(vendorPath('takumi_pdf_wasm_bg.wasm')) });

/** A renderer with one kit's fonts, and the system fonts that its documents have needed so far. */
class Press {
  readonly renderer = new PdfRenderer();
  readonly #families = new Set<string>();
  readonly #tried = new Set<string>();
  /** The images of the latest document. The logo, at least, will come again. */
  #readable: string[] = [];

  async addFace({ path, family, weight = '', style }: Face): Promise<void> {
    // A range such as "100 900" is a variable font's own.
    const fixedWeight = Number({ normal: 400, bold: 700 }[weight] ?? weight) || undefined;
    const registered = await this.renderer.registerFont({
      data: readFileSync(path),
      name: family,
      weight: fixedWeight,
      style,
    });
    if (registered.length === 0) throw new Error('it holds no font');
    for (const { name } of registered) this.#families.add(name);
  }

  async render(layout: Layout): Promise<Rendered> {
    const images = imagesIn(layout.html + layout.footer);
    // An image that the engine cannot read is left out in silence, and has no height.
    const unseen = images.filter((uri) => !this.#readable.includes(uri));
    const blank = await failingImages(unseen, async (html) => (await this.renderer.measure(html)).height > 0);
    if (blank.length > 0) return { undrawable: [...blank, ...(await this.#undecodable(images))] };
    this.#readable = images;
    try {
      // The engine draws boxes in an SVG without a word, so a trial page finds fonts for that text, or names what has none.
      const labels = svgLabels(images);
      const trial = labels
        ? await this.#print({ ...layout, html: `<p>${labels}</p>`, footer: '<div></div>' })
        : undefined;
      const printed = await this.#print(layout);
      return { ...printed, uncovered: [...new Set([...printed.uncovered, ...(trial?.uncovered ?? [])])] };
    } catch (error) {
      return this.#explain(error, images);
    }
  }

  async #print({ html, footer, css, paper, title, author, lang }: Layout): Promise<Printed> {
    const metadata = { title, authors: author ? [author] : [], creator: 'Frame Companion' };
    const options: RenderOptions = { css, footer, lang, metadata, size: paper, margin: MARGIN, outline: true };
    let uncovered: number[] = [];
    for (let searches = 0; ; searches++) {
      try {
        const uncoveredText = uncovered.length > 0 ? 'placeholder' : 'error';
        const bytes = await this.renderer.render(html, {
          ...options,
          uncoveredText,
          fontFamilies: [...this.#families],
        });
        return { bytes, pages: pageCount(bytes), uncovered };
      } catch (error) {
        const missing = [...messageOf(error).matchAll(/\(U\+([\dA-F]+)\)/g)].map(([, hex = '']) =>
          Number.parseInt(hex, 16),
        );
        if (missing.length === 0 || uncovered.length > 0) throw error;
        if (searches === MAX_FONT_SEARCHES || !(await this.#addSystemFonts(missing))) uncovered = missing;
      }
    }
  }

  async #addSystemFonts(codePoints: number[]): Promise<boolean> {
    const paths = systemFontsFor(codePoints, this.#tried);
    for (const path of paths) {
      this.#tried.add(path);
      // The next search passes over a font that the engine cannot use.
      await this.addFace({ path }).catch(() => {});
    }
    return paths.length > 0;
  }

  #undecodable(images: string[]): Promise<string[]> {
    return failingImages(images, async (html) => Boolean(await this.renderer.render(html)));
  }

  async #explain(cause: unknown, images: string[]): Promise<Rendered> {
    const undrawable = await this.#undecodable(images);
    if (undrawable.length > 0) return { undrawable };
    throw new AppError(
      'pdf.not-rendered',
      `The PDF could not be made: ${messageOf(cause).slice(0, 300)}`,
      'If the kit has its own CSS or templates, remove what this names; otherwise try a shorter document.',
    );
  }
}

function pageCount(pdf: Uint8Array): number {
  const bytes = Buffer.from(pdf.buffer, pdf.byteOffset, pdf.length);
  const marker = 'obj\n<</Type/Pages/Count ';
  const at = bytes.indexOf(marker) + marker.length;
  return Number.parseInt(bytes.toString('latin1', at, at + 8), 10);
}

let current: { stamp: string; press: Press } | undefined;

async function pressFor(faces: Face[]): Promise<Press> {
  const stamp = JSON.stringify(faces) + stampOf(faces.map(({ path }) => path));
  if (current?.stamp === stamp) return current.press;
  const press = new Press();
  for (const face of faces) {
    await press.addFace(face).catch((error: unknown) => {
      throw new AppError(
        'brand.font-invalid',
        `The font ${face.path} cannot be used: ${messageOf(error)}`,
        'Replace or remove it.',
      );
    });
  }
  current?.press.renderer.free();
  current = { stamp, press };
  return press;
}

const jobs = {
  /** The engine's code is compiled as it first runs, so a word is printed while the document is still being composed. */
  async start(_: undefined): Promise<void> {
    const renderer = new PdfRenderer();
    await renderer.render('<h1>A</h1>', { css: 'h1{color:#000}', outline: true }).finally(() => renderer.free());
  },
  render: async (layout: Layout): Promise<Rendered> => (await pressFor(layout.faces)).render(layout),
};

export type PdfJobs = typeof jobs;
serveJobs(jobs);
