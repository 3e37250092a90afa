import { parse } from 'postcss';
import { loadStyles } from './document/styles.ts';
import type { Kit } from './kit.ts';
import { parseColour } from './tokens/colour.ts';
import { CssTokens } from './tokens/css.ts';
import { BASE_THEME } from './tokens/token.ts';

let last: { css: string; palette: Map<string, string> } | undefined;

/** The colours that the kit's documents use, as hex, by their CSS variables' names without the dashes. */
export async function paletteOf(kit: Kit): Promise<ReadonlyMap<string, string>> {
  const colours = coloursIn((await loadStyles(kit)).css);
  // As in the templates, text on the accent is paper unless that would be hard to read.
  return new Map([...colours, ['on-accent', colours.get('on-accent') ?? colours.get('paper') ?? '#ffffff']]);
}

export function coloursIn(css: string): ReadonlyMap<string, string> {
  if (last?.css === css) return last.palette;
  const colours = new CssTokens(parse(css)).all().flatMap(({ name, theme, resolved }): [string, string][] => {
    const colour = theme === BASE_THEME && parseColour(resolved ?? '');
    return colour ? [[name.replace(/^--/, '').toLowerCase(), colour.hex]] : [];
  });
  last = { css, palette: new Map(colours) };
  return last.palette;
}
