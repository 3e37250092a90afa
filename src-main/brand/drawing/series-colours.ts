import { clampChroma, formatHex, oklch, wcagContrast } from 'culori';
import type { Palette } from './drawing.ts';

const [GOLD, BLUE, TEAL, RUST, PLUM] = [80, 245, 190, 35, 315];

/** The accent, then colours that go with it. Neighbours differ in lightness, so that they part in grey too. */
export function seriesColours({ accent }: Palette): string[] {
  const { l: lightness = 0.5, c: chroma = 0, h: hue = 0 } = oklch(accent) ?? {};
  const far = (wanted: number, otherwise: number): number =>
    Math.abs(((hue - wanted + 540) % 360) - 180) > 55 ? wanted : otherwise;
  const [second, third] = [far(GOLD, BLUE), far(RUST, TEAL)];
  const colours = [
    [lightness > 0.7 ? 0.5 : 0.8, chroma * 0.55, hue],
    [0.7, 0.13, second],
    [lightness < 0.47 ? 0.6 : 0.33, chroma * 0.7, hue],
    [0.86, 0.01, hue],
    [0.54, 0.12, third],
    [0.88, 0.08, second],
    [0.5, 0.01, hue],
    [0.78, 0.08, third],
    [0.46, 0.09, second],
    [0.68, 0.09, far(PLUM, TEAL)],
    [0.92, chroma * 0.25, hue],
  ] as const;
  return [accent, ...colours.map(([l, c, h]) => formatHex(clampChroma({ mode: 'oklch', l, c, h }, 'oklch')))];
}

export const textColourOn = (fill: string, { ink }: Palette): string =>
  wcagContrast(fill, '#fff') >= 3.5 ? '#ffffff' : ink;
