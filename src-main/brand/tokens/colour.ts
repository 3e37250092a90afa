import { type Color, differenceCiede2000, formatHex, formatHex8, parse } from 'culori';

export type Colour = { hex: string; notation: string; exact: Color };

const BARE_HSL = /^[\d.]+(?:deg)?[\s,]+[\d.]+%[\s,]+[\d.]+%(?:\s*\/\s*[\d.]+%?)?$/;
const BARE_RGB = /^\d{1,3} \d{1,3} \d{1,3}$/;
const FUNCTION =
  /\b(?:rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch)|color|color-mix|light-dark|var)\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/;
const LITERAL = new RegExp(`(?<![\\w&])#[\\da-z]{3,9}\\b|${FUNCTION.source}|\\b[\\d.]+ [\\d.]+% [\\d.]+%`, 'gi');

const COLOUR = `(?:#[\\da-f]{3,8}\\b|${FUNCTION.source})`;
const OFFSETS = '(?:(?<![\\w.#])(?:0|-?[\\d.]+(?:px|r?em))(?![\\w.%]) ?){2,4}';
/** A gradient or a shadow holds colours without being one. */
const EFFECT = new RegExp(
  [
    '-gradient\\((?:[^()]|\\((?:[^()]|\\([^()]*\\))*\\))*\\)',
    `${COLOUR}(?: ?(?:→|->|to) ?${COLOUR})+`,
    `${OFFSETS}${COLOUR}`,
    `${COLOUR} (?=\\S+ (?:0|-?[\\d.]+px)\\b)${OFFSETS}`,
  ].join('|'),
  'gi',
);

const withoutEffects = (text: string): string => text.replace(EFFECT, (effect) => ' '.repeat(effect.length));

/** All in some text that is written like a colour, valid or not. */
export const coloursIn = (text: string): RegExpExecArray[] => [...withoutEffects(text).matchAll(LITERAL)];
export const colourIn = (text: string): string | undefined => coloursIn(text)[0]?.[0];

export const isOnlyEffect = (text: string): boolean => withoutEffects(text) !== text && !colourIn(text);

export function parseColour(written: string): Colour | undefined {
  const lowered = written.trim().toLowerCase().replace(/\s+/g, ' ');
  // culori would read `700` and `bad` as hex.
  if (/^[\da-f]+$/.test(lowered)) return undefined;
  const value = BARE_HSL.test(lowered) ? `hsl(${lowered})` : BARE_RGB.test(lowered) ? `rgb(${lowered})` : lowered;
  const exact = parse(value);
  if (!exact) return undefined;
  const hex = formatHex8(exact).endsWith('ff') ? formatHex(exact) : formatHex8(exact);
  // Hex, names and whole-number rgb() all state the 8-bit value itself, so nothing is rounded between them.
  const statesBytes = exact.mode === 'rgb' && !value.startsWith('color(') && !/^rgba?\([^,\s]*%/.test(value);
  return { hex, notation: statesBytes ? 'bytes' : exact.mode, exact };
}

const distance = differenceCiede2000();

export function compareColours(a: Colour, b: Colour): 'match' | 'rounding' | 'drift' {
  if (a.hex === b.hex) return 'match';
  // CIEDE2000 ignores alpha.
  const sameAlpha = Math.abs((a.exact.alpha ?? 1) - (b.exact.alpha ?? 1)) < 0.005;
  if (!sameAlpha) return 'drift';
  if (a.hex.slice(0, 7) === b.hex.slice(0, 7)) return 'rounding';
  return a.notation !== b.notation && distance(a.exact, b.exact) < 1 ? 'rounding' : 'drift';
}
