import type { Paint } from './types.ts';

export const HEX_COLOUR = /^#([0-9a-f]{6}|[0-9a-f]{8})$/i;

export function paintOf(hex: string): Paint {
  const [r = 0, g = 0, b = 0, a = 255] = Buffer.from(hex.slice(1), 'hex');
  return { type: 'solid', r: r / 255, g: g / 255, b: b / 255, a: a / 255 };
}

/** Without the alpha. */
export const hexOf = ({ r, g, b }: Pick<Paint, 'r' | 'g' | 'b'>): string =>
  `#${Buffer.from([r, g, b].map((channel) => Math.round(channel * 255))).toString('hex')}`;
