import { firstVivid, isPale, type Named, paperColours, rolesIn, tintOf } from '../tokens/roles.ts';
import { logoColours } from './logo-colours.ts';
import type { Given, Materials } from './materials.ts';

const OUR_NAME = /^--(accent|ink|muted|tint|surface|line|danger)$/;

/**
 * The layout's colours, by role. In a stylesheet that is applied, a variable with one of our names keeps its meaning.
 * Without an accent there, the rest come from the one file that is clearest about the main colour.
 */
export async function coloursOf({ sheets, guide, logo }: Materials): Promise<Map<string, Given>> {
  const colours = new Map<string, Given>();
  const give = (role: string, { name, hex }: Named, file: string): void => {
    if (!colours.has(role)) colours.set(role, { value: hex, file, as: name });
  };
  const inCss = sheets.map(({ path, tokens, isApplied }) => ({ path, isApplied, tokens: tokens.all() }));
  for (const { path, tokens } of inCss.filter(({ isApplied }) => isApplied)) {
    const { accent: primary } = rolesIn(tokens);
    for (const colour of paperColours(tokens)) {
      const role = OUR_NAME.exec(colour.name)?.[1];
      // Websites often have a pale `--accent` for backgrounds, beside their `--primary`.
      const isBackdrop = role === 'accent' && primary && primary.name !== colour.name && isPale(colour.hex);
      if (role && !isBackdrop) give(role, colour, path);
    }
  }

  const withPrimary = inCss.filter(({ tokens }) => rolesIn(tokens).accent);
  for (const { path, tokens } of [...withPrimary, ...(guide ? [guide] : []), ...inCss]) {
    const { accent = firstVivid(tokens), ...others } = rolesIn(tokens);
    if (!accent || colours.has('accent')) continue;
    for (const [role, colour] of Object.entries({ accent, ...others })) give(role, colour, path);
  }
  const [fromLogo] = logo && !colours.has('accent') ? await logoColours(logo) : [];
  if (logo && fromLogo) colours.set('accent', { value: fromLogo, file: logo });

  const accent = colours.get('accent');
  if (accent) give('tint', { name: 'a pale shade of the main colour', hex: tintOf(accent.value) }, accent.file);
  return colours;
}
