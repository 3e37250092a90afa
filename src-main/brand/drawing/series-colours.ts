import { clampChroma, formatHex, oklch, wcagContrast } from 'culori';
import type { Palette } from '../document/palette.ts';

/** Lightness, share of the accent's chroma, and turn of hue. Neighbours differ in lightness, so they part in grey too. */
const STEPS = [
  [0.8, 0.5, 0],
  [0.33, 0.35, 0],
  [0.76, 0.85, 170],
  [0.62, 0.1, 0],
  [0.52, 0.7, 170],
  [0.88, 0.12, 0],
  [0.62, 0.7, 70],
  [0.42, 0.6, -70],
  [0.82, 0.5, 70],
  [0.7, 0.5, -70],
  [0.9, 0.4, 170],
] as const;

/** The accent, then colours made from it. */
export function seriesColours({ accent }: Palette): string[] {
  const { l: own = 0.5, c = 0, h = 0 } = oklch(accent) ?? {};
  const made = STEPS.map(([l, share, turn]) => {
    const isLikeAccent = turn === 0 && share > 0.3 && Math.abs(l - own) < 0.14;
    const chroma = turn === 0 ? c : Math.max(c, 0.14);
    return formatHex(
      clampChroma({ mode: 'oklch', l: isLikeAccent ? 0.56 : l, c: chroma * share, h: h + turn }, 'oklch'),
    );
  });
  return [accent, ...made];
}

export const textColourOn = (fill: string, { ink }: Palette): string =>
  wcagContrast(fill, '#fff') >= 3.5 ? '#ffffff' : ink;
