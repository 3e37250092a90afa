import { readFile } from 'node:fs/promises';
import { constants } from 'node:zlib';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import { PNG } from 'pngjs';
import { lazy } from '../../base/lazy.ts';
import { vendorPath } from '../../base/paths.ts';
import { serveJobs } from '../../base/worker.ts';
import { FONT_FAMILY, readFontFiles } from './fonts.ts';

const fonts = lazy(async () => {
  await initWasm(readFile(vendorPath('index_bg.wasm')));
  return readFontFiles();
});

const COARSE_STEP = 255 / 15;

type Pixels = { width: number; height: number; pixels: Uint8Array };

/** On white, in 16 levels a channel. Fine detail then packs to under half the size, with no need to draw it again. */
function coarsePng({ width, height, pixels }: Pixels): Buffer {
  const coarse = Uint8Array.from({ length: 256 }, (_, level) => Math.round(level / COARSE_STEP) * COARSE_STEP);
  for (let alpha = 3; alpha < pixels.length; alpha += 4) {
    // resvg's colours are premultiplied.
    const white = 255 - (pixels[alpha] as number);
    for (let at = alpha - 3; at <= alpha; at++) pixels[at] = coarse[(pixels[at] as number) + white] as number;
  }
  const options = { filterType: 0, deflateLevel: 6, deflateStrategy: constants.Z_DEFAULT_STRATEGY };
  return PNG.sync.write({ width, height, data: pixels } as PNG, options);
}

export type PngOrder = { svg: string; moreFonts: string[]; coarseOverBytes?: number };

const jobs = {
  async png({ svg, moreFonts, coarseOverBytes = Infinity }: PngOrder): Promise<{ png: Uint8Array; isCoarse: boolean }> {
    const more = await Promise.all(moreFonts.map((path) => readFile(path)));
    const font = {
      fontBuffers: [...(await fonts()), ...more],
      defaultFontFamily: FONT_FAMILY,
      sansSerifFamily: FONT_FAMILY,
    };
    const drawing = new Resvg(svg, { font });
    const image = drawing.render();
    const exact = image.asPng();
    const isCoarse = exact.length > coarseOverBytes;
    const png = isCoarse ? coarsePng(image) : exact;
    image.free();
    drawing.free();
    return { png, isCoarse };
  },
};

export type PngJobs = typeof jobs;

serveJobs(jobs);
