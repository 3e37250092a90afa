import { guideTokens } from '../tokens/guide.ts';
import { firstVivid, isPale, type Named, paperColours, rolesIn, tintOf } from '../tokens/roles.ts';
import type { Token } from '../tokens/token.ts';
import { logoColours } from './logo-colours.ts';
import type { Given, Materials } from './materials.ts';

type Palette = { file: string; tokens: Token[] };

/**
 * The layout's colours, by role. They all come from one file: the first of stylesheet, guide and logo that has a main
 * colour. In brand.css, a variable with one of our own names keeps its meaning.
 */
export async function coloursOf({ stylesheet, guide, logo }: Materials): Promise<Map<string, Given>> {
  const colours = new Map<string, Given>();
  const give = (role: string, { name, hex }: Named, file: string): void => {
    if (!colours.has(role)) colours.set(role, { value: hex, file, as: name });
  };
  const sheet: Palette = { file: stylesheet?.path ?? '', tokens: stylesheet?.tokens.all() ?? [] };
  const { accent: primary } = rolesIn(sheet.tokens);
  for (const colour of stylesheet?.isApplied ? paperColours(sheet.tokens) : []) {
    const role = /^--(accent|ink|muted|tint|surface|line|danger)$/.exec(colour.name)?.[1];
    // Websites often have a pale `--accent` for backgrounds, beside their `--primary`.
    const isBackdrop = role === 'accent' && primary && primary.name !== colour.name && isPale(colour.hex);
    if (role && !isBackdrop) give(role, colour, sheet.file);
  }

  if (!colours.has('accent')) {
    const palettes = [sheet];
    if (guide && !primary)
      palettes.unshift({ file: guide.path, tokens: (await guideTokens(guide.text, guide.path)).tokens });
    for (const { file, tokens } of palettes) {
      const { accent = firstVivid(tokens), ...others } = rolesIn(tokens);
      if (!accent) continue;
      for (const [role, colour] of Object.entries({ accent, ...others })) give(role, colour, file);
      break;
    }
  }
  const [fromLogo] = logo && !colours.has('accent') ? await logoColours(logo) : [];
  if (logo && fromLogo) colours.set('accent', { value: fromLogo, file: logo });

  const accent = colours.get('accent');
  if (accent) give('tint', { name: 'a pale shade of the main colour', hex: tintOf(accent.value) }, accent.file);
  return colours;
}
