import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { initSync, PdfRenderer, type RenderOptions } from 'takumi-pdf/no-init';
import { AppError, messageOf } from '../../base/errors.ts';
import { vendorPath } from '../../base/paths.ts';
import { serveJobs } from '../../base/worker.ts';
import { MARGIN, PAGE_SIZES } from '../document/choices.ts';
import type { Composed } from '../document/compose.ts';
import { BLOCK_MARK, PAGE_BREAK } from '../document/html.ts';
import type { Face } from '../document/styles.ts';
import { stampOf } from '../file-cache.ts';
import { failingImages, imagesIn, svgLabels } from './embedded-images.ts';
import { ENGINE_CSS, rulesUsed, withSlantedWords } from './engine-input.ts';
import { type Trials, withNotesOnPages } from './footnotes.ts';
import { linkTargets, pageCount } from './pdf-facts.ts';
import { systemFontsFor } from './system-fonts.ts';

const MAX_FONT_SEARCHES = 3;
const BYTES_PER_ELEMENT = 20_000;
const MAX_RESERVED_BYTES = 1_500_000_000;

export type Layout = Omit<Composed, 'findings' | 'warnings' | 'files' | 'inputs'>;
type Printed = { bytes: Uint8Array; pages: number; uncovered: number[] };
/** With `undrawable`, nothing was made: the document must be composed again without those images. */
export type Rendered = Printed | { undrawable: string[] };

// Left alone, V8 spends more on optimising the engine than a first document takes, and on every core. The app stays open, so there it pays.
if (!process.versions.electron) {
  setFlagsFromString('--wasm-tiering-budget=100000000');
  setFlagsFromString('--wasm-num-compilation-tasks=1');
}
const engine = initSync({ module: readFileSync(vendorPath('takumi_pdf_wasm_bg.wasm')) });

/** The engine's memory grows in small steps, and each makes V8 collect garbage. Pages that are never used cost nothing. */
function reserveMemory(html: string): void {
  const bytes = Math.min(MAX_RESERVED_BYTES, (html.match(/<\//g)?.length ?? 0) * BYTES_PER_ELEMENT);
  if (bytes > engine.memory.buffer.byteLength) engine.__wbindgen_free(engine.__wbindgen_malloc(bytes, 1), bytes, 1);
}

/** A renderer with one kit's fonts, and the system fonts that its documents have needed so far. */
class Press {
  readonly renderer = new PdfRenderer();
  readonly #families = new Set<string>();
  /** By family, in lower case. */
  readonly #hasItalic = new Map<string, boolean>();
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
    for (const { name, faces } of registered as { name: string; faces: { style: string }[] }[]) {
      this.#families.add(name);
      const key = name.toLowerCase();
      this.#hasItalic.set(key, this.#hasItalic.get(key) || faces.some((face) => face.style !== 'normal'));
    }
  }

  async render(layout: Layout): Promise<Rendered> {
    const images = imagesIn(layout.html + layout.footer);
    // An image that the engine cannot read is left out in silence, and has no height.
    const unseen = images.filter((uri) => !this.#readable.includes(uri));
    const blank = await failingImages(unseen, async (html) => (await this.renderer.measure(html)).height > 0);
    if (blank.length > 0) return { undrawable: [...blank, ...(await this.#undecodable(images))] };
    this.#readable = images;
    reserveMemory(layout.html);
    try {
      const forEngine = this.#forEngine(layout);
      const hasNotes = layout.html.includes(BLOCK_MARK);
      // The engine draws boxes in an SVG without a word, so a trial page finds fonts for that text, or names what has none.
      // Footnotes are set by measure, so their document's fonts must be found first too.
      const rare = svgLabels(images) + (hasNotes ? [...new Set(layout.html.match(/\P{ASCII}/gu))].join(' ') : '');
      const trial = rare ? await this.#print({ ...layout, html: `<p>${rare}</p>`, footer: '<div></div>' }) : undefined;
      const html = hasNotes ? await withNotesOnPages(forEngine.html, this.#trials(forEngine)) : forEngine.html;
      const printed = await this.#print({ ...forEngine, html });
      return { ...printed, uncovered: [...new Set([...printed.uncovered, ...(trial?.uncovered ?? [])])] };
    } catch (error) {
      return this.#explain(error, images);
    }
  }

  #forEngine(layout: Layout): Layout {
    const lacksItalic = (variable: string): boolean => {
      const family = [...layout.css.matchAll(new RegExp(`${variable}: *["']?([^"',;}]+)`, 'g'))].at(-1)?.[1] ?? '';
      return this.#hasItalic.get(family.trim().toLowerCase()) === false;
    };
    const lacking = { body: lacksItalic('--font-body'), heading: lacksItalic('--font-heading') };
    const html = lacking.body || lacking.heading ? withSlantedWords(layout.html, lacking) : layout.html;
    return { ...layout, html, css: ENGINE_CSS + rulesUsed(layout.css, layout.html + layout.footer) };
  }

  #trials({ css, paper, lang }: Layout): Trials {
    const options = () => ({ css, lang, size: paper, fontFamilies: [...this.#families] });
    const top = PAGE_SIZES[paper].height - MARGIN.top;
    return {
      pageHeight: top - MARGIN.bottom,
      heightOf: async (html) => (await this.renderer.measure(html, options())).height,
      placesIn: async (html, ids) => {
        const links = ids.map((id) => `<a href="#${id}" style="display:block;height:1px"></a>`).join('');
        const pdf = await this.renderer.render(
          `<div>${html.replaceAll(' href="#', ' data-href="#')}${PAGE_BREAK}${links}</div>`,
          { ...options(), margin: MARGIN, tagged: false, uncoveredText: 'placeholder' },
        );
        return linkTargets(pdf).map(({ page, up }) => ({ page, y: top - up }));
      },
    };
  }

  async #print({ html, footer, css, paper, hasCover, title, author, lang }: Layout): Promise<Printed> {
    const metadata = { title, authors: author ? [author] : [], creator: 'Frame Companion' };
    const pages = hasCover ? { first: { footer: false as const } } : undefined;
    const options: RenderOptions = { css, footer, pages, lang, metadata, size: paper, margin: MARGIN, outline: true };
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
