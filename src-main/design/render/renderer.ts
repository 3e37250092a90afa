import { lazy } from '../../base/lazy.ts';
import { type IdleWorker, Workers } from '../../base/worker.ts';
import { existingNode, existingPage } from '../edits/guards.ts';
import { DesignError } from '../errors.ts';
import { type Bounds, boundsOf } from '../model/bounds.ts';
import type { Design } from '../model/design.ts';
import type { Size } from '../model/types.ts';
import type { PngJobs, PngOrder } from './design-png.worker.ts';
import { type BrandFonts, FONT_FAMILY } from './fonts.ts';
import { Scene } from './scene.ts';
import type { Typesetter } from './typesetter.ts';

const MAX_PNG_SIDE = 16_384;
const MAX_PNG_PIXELS = 40_000_000;
const MAX_SEARCHED_CHARACTERS = 500;
const PNG_LIMIT_MS = 45_000;
const WORKER_IDLE_MS = 30_000;
const LIGHT_SVG_LENGTH = 2_000_000;
const LIGHT_PIXELS = 5_000_000;

export type PictureRequest = {
  format: 'svg' | 'png';
  pageId?: string;
  nodeId?: string;
  /** Draws only this part of the page. */
  area?: Bounds;
  /** Pixels for each unit of the page. Without it, a PNG that would be too large is made smaller. */
  scale?: number;
  /** The most pixels on the longer side. */
  fitWithin?: number;
  /** A PNG over this many bytes is packed again with fewer colours, and may still be over. */
  coarseOverBytes?: number;
  /** Transparent without it. */
  background?: string;
  signal?: AbortSignal;
};

/** `bounds` is the part of the page that the picture shows. */
export type Picture = Size & { bytes: Buffer; pageId: string; bounds: Bounds; scale: number; notes: string[] };

function scaleFor({ width, height }: Size, { format, scale, fitWithin = Infinity }: PictureRequest): number {
  const side = Math.max(width, height);
  const wanted = Math.min(scale ?? 1, fitWithin / side);
  const most = format === 'png' ? Math.min(MAX_PNG_SIDE / side, Math.sqrt(MAX_PNG_PIXELS / width / height)) : Infinity;
  if (wanted <= most || scale === undefined) return Math.min(wanted, most);
  const message = `A PNG may have ${MAX_PNG_SIDE} pixels on a side and 40 million in all.`;
  throw new DesignError(
    'render.too-large',
    '/scale',
    message,
    `Pass a scale under ${most.toPrecision(3)}, or use SVG.`,
  );
}

function fontNotes({ otherFamilies, lackingInBrand, lacking }: Scene): string[] {
  const families = [...otherFamilies].slice(0, 5).join(', ');
  const characters = [...lacking].slice(0, 10).join('');
  const notInBrand = [...lackingInBrand].slice(0, 10).join('');
  return [
    notInBrand && `The brand's font lacks ${notInBrand}, so a text that holds any is drawn in ${FONT_FAMILY}.`,
    families && `Text in ${families} is drawn in ${FONT_FAMILY}. An SVG keeps the font's name.`,
    characters &&
      `${FONT_FAMILY} lacks ${characters}. ` +
        'This PNG tries the installed fonts, and may show boxes or gaps, as for emoji. The document and an SVG keep the text.',
  ].filter(Boolean);
}

function overflowNotes({ overflowing }: Scene): string[] {
  const names = overflowing.slice(0, 5).map((name) => JSON.stringify(name.slice(0, 40).toWellFormed()));
  const more = overflowing.length > names.length ? ` and ${overflowing.length - names.length} more` : '';
  return names.length > 0
    ? [`Text is taller than its box, and may cover what is below: ${names.join(', ')}${more}.`]
    : [];
}

async function rasterise(worker: IdleWorker<PngJobs>, order: PngOrder, isLarge: boolean): ReturnType<PngJobs['png']> {
  const limit = setTimeout(() => worker.release(), PNG_LIMIT_MS);
  // WebAssembly gives memory back only when its thread ends, and cannot be used again once it has run out.
  let keepWorker = false;
  try {
    const result = await worker.run('png', order);
    keepWorker = !isLarge;
    return result;
  } catch (cause) {
    const message = `The PNG could not be drawn within ${PNG_LIMIT_MS / 1000} seconds and the memory available.`;
    const fix = 'Render one node with nodeId, pass a smaller scale, or use SVG.';
    throw new DesignError('render.failed', '/', message, fix, { cause });
  } finally {
    clearTimeout(limit);
    if (!keepWorker) await worker.release();
  }
}

/** Gives the paths of installed fonts that hold these code points. */
type FindFonts = (codePoints: number[]) => Promise<string[]>;

/** A renderer for one caller, who has one brand's fonts. */
export type Painter = {
  typesetter(): Promise<Typesetter>;
  render(design: Design, request: PictureRequest): Promise<Picture>;
};

/** Draws pages and nodes. Fonts and the rasteriser load on first use. */
export class Renderer {
  readonly #workers = new Workers<PngJobs>('design-png', WORKER_IDLE_MS);
  #latest?: { stamp: string; typesetter: Typesetter };
  #fallback = { searched: new Set<string>(), fonts: [] as string[] };

  constructor(private readonly findFonts: FindFonts) {}

  close(): Promise<void> {
    return this.#workers.release();
  }

  /** `stamp` changes when the fonts do. */
  painter(brandFonts: () => Promise<BrandFonts & { stamp: string }>): Painter {
    const typesetter = lazy(async () => {
      const [{ stamp, ...fonts }, { Typesetter }] = await Promise.all([brandFonts(), import('./typesetter.ts')]);
      if (this.#latest?.stamp !== stamp) this.#latest = { stamp, typesetter: new Typesetter(fonts) };
      return this.#latest.typesetter;
    });
    return { typesetter, render: async (design, request) => this.#render(design, request, await typesetter()) };
  }

  /** A node is drawn by itself, even if hidden: its ancestors give it their transforms, but no clipping or opacity. */
  async #render(design: Design, request: PictureRequest, typesetter: Typesetter): Promise<Picture> {
    const node = request.nodeId ? existingNode(design, request.nodeId, '/nodeId') : undefined;
    const page = node ? design.pageOf(node.id) : existingPage(design, request.pageId);
    const roots = node ? [{ ...node, visible: true }] : page.rootNodeIds.map((id) => design.node(id));
    const scene = new Scene(design, roots, typesetter, request.area);
    const bounds = boundsOf(scene.view);
    const scale = scaleFor(bounds, request);
    const [width, height] = [
      Math.max(1, Math.round(bounds.width * scale)),
      Math.max(1, Math.round(bounds.height * scale)),
    ];
    const svg = scene.svg({ width, height }, request.background, request.format === 'png' ? 1 / scale : 0);
    const notes = [
      ...(scene.isBlank ? ['There is nothing visible to draw.'] : []),
      ...(node && design.lineage(node.id).some(({ visible }) => !visible) ? ['This node is hidden on its page.'] : []),
      ...overflowNotes(scene),
    ];
    const picture = { pageId: page.id, bounds, width, height, scale, notes };
    if (request.format === 'svg') return { ...picture, bytes: Buffer.from(svg) };
    const own = Object.values(typesetter.brand).flatMap((font) => font?.files.map(({ path }) => path) ?? []);
    const moreFonts = [...new Set([...own, ...(await this.#fontsFor(scene.lacking))])];
    const order = { svg, moreFonts, coarseOverBytes: request.coarseOverBytes };
    const long = svg.length > LIGHT_SVG_LENGTH || width * height > LIGHT_PIXELS;
    const { png, isCoarse } = await this.#workers.lend({ long, signal: request.signal }, (worker) =>
      rasterise(worker, order, long),
    );
    notes.push(...fontNotes(scene), ...(isCoarse ? ['Colours are rounded to keep the image small.'] : []));
    return { ...picture, bytes: Buffer.from(png) };
  }

  /** The search reads every installed font, so the last answer serves for as long as it can. */
  async #fontsFor(characters: Set<string>): Promise<string[]> {
    if (characters.size === 0) return [];
    if ([...characters].some((character) => !this.#fallback.searched.has(character))) {
      const codePoints = [...characters]
        .slice(0, MAX_SEARCHED_CHARACTERS)
        .map((character) => character.codePointAt(0) ?? 0);
      this.#fallback = { searched: characters, fonts: await this.findFonts(codePoints) };
    }
    return this.#fallback.fonts;
  }
}
