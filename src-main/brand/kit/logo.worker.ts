import { readFileSync } from 'node:fs';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import { lazy } from '../../base/lazy.ts';
import { vendorPath } from '../../base/paths.ts';
import { serveJobs } from '../../base/worker.ts';

const SIDE = 160;

const started = lazy(() => initWasm(readFileSync(vendorPath('index_bg.wasm'))));

const jobs = {
  /** A picture stretched over a small square, as RGBA. */
  async pixels(uri: string): Promise<Uint8Array> {
    await started();
    const size = `width="${SIDE}" height="${SIDE}"`;
    const image = `<image ${size} preserveAspectRatio="none" image-rendering="optimizeSpeed" href="${uri}"/>`;
    return new Resvg(`<svg xmlns="http://www.w3.org/2000/svg" ${size}>${image}</svg>`).render().pixels;
  },
};

export type LogoJobs = typeof jobs;
serveJobs(jobs);
