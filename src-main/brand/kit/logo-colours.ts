import { differenceCiede2000 } from 'culori';
import { IdleWorker } from '../../base/worker.ts';
import { readPicture } from '../document/images.ts';
import { cachedByFiles } from '../file-cache.ts';
import { isPale, isVisible, isVivid } from '../tokens/roles.ts';
import type { LogoJobs } from './logo.worker.ts';

const MAX_OFFERED = 5;
const MAX_SHADES = 2_000;
/** Closer than this, two shades are one colour with a JPEG's noise. */
const SAME_COLOUR = 12;
/** Rarer than this, a shade is only the soft edge between two colours. */
const LEAST_SHARE = 0.03;

const distance = differenceCiede2000();

function mainColours(pixels: Uint8Array): string[] {
  const bytes = Buffer.from(pixels);
  const counts = new Map<string, number>();
  for (let at = 0; at < bytes.length; at += 4) {
    const hex = `#${bytes.toString('hex', at, at + 3)}`;
    if (bytes[at + 3] === 255) counts.set(hex, (counts.get(hex) ?? 0) + 1);
  }
  const shades = [...counts].sort(([, a], [, b]) => b - a).slice(0, MAX_SHADES);
  const colours: { hex: string; count: number }[] = [];
  let total = 0;
  for (const [hex, count] of shades.filter(([shade]) => isVisible(shade))) {
    const same = colours.find((colour) => distance(colour.hex, hex) < SAME_COLOUR);
    if (same) same.count += count;
    else colours.push({ hex, count });
    total += count;
  }
  const main = colours
    .filter(({ count }) => count >= total * LEAST_SHARE)
    .sort((a, b) => b.count - a.count)
    .map(({ hex }) => hex);
  return [...new Set([...main.filter(isVivid), ...main.filter((hex) => !isPale(hex))])].slice(0, MAX_OFFERED);
}

/** Vivid colours first, each kind by the room that it takes. None for a white logo, or a WebP, which resvg cannot decode. */
export const logoColours = cachedByFiles(async (path: string): Promise<string[]> => {
  const picture = await readPicture(path);
  if ('problem' in picture) return [];
  const worker = new IdleWorker<LogoJobs>('logo');
  return worker
    .run('pixels', picture.uri)
    .then(mainColours, () => [])
    .finally(() => worker.release());
});
