import { AppError } from '../../base/errors.ts';
import { readTextFile } from '../../base/files.ts';
import { MAX_KIT_FILE_BYTES } from '../kit.ts';
import type { Position } from '../positions.ts';
import { readStylesheet } from '../stylesheet.ts';
import { compareColours } from './colour.ts';
import { CssTokens } from './css.ts';
import { guideTokens } from './guide.ts';
import { colourOf, isMeantAsColour, pairNames } from './pairs.ts';
import { BASE_THEME, type Token } from './token.ts';

/** Worst first. */
const STATUSES = ['drift', 'missing', 'unresolved', 'undocumented', 'rounding', 'match'] as const;
export type Status = (typeof STATUSES)[number];

export type TokenReport = {
  name: string;
  theme: string;
  status: Status;
  css_name?: string;
  brand_value?: string;
  brand_hex?: string;
  brand_position?: Position;
  css_value?: string;
  css_hex?: string;
  css_position?: Position;
  note?: string;
};

export type DriftReport = {
  in_sync: boolean;
  brand_md_path: string;
  css_path: string;
  section?: string;
  counts: Partial<Record<Status, number>>;
  tokens: TokenReport[];
};

export const passes = ({ status }: TokenReport): boolean => status === 'match' || status === 'rounding';

function report(documented: Token | undefined, declared: Token | undefined): TokenReport {
  const { name, theme } = (documented ?? declared) as Token;
  const [expected, actual] = [colourOf(documented), colourOf(declared)];
  const unread = documented && !expected ? documented : declared && !actual ? declared : undefined;
  let status: Status = documented ? 'missing' : 'undocumented';
  if (unread) status = 'unresolved';
  else if (expected && actual) status = compareColours(expected, actual);
  const side = unread === documented ? 'the guide' : 'the CSS';
  return {
    name,
    theme,
    status,
    ...(documented && { brand_value: documented.value, brand_hex: expected?.hex, brand_position: documented.position }),
    ...(declared && {
      css_name: declared.name,
      css_value: declared.value.slice(0, 200),
      css_hex: actual?.hex,
      css_position: declared.position,
    }),
    ...(unread && {
      note: `In ${side}, ${unread.problem ?? `"${unread.resolved?.slice(0, 200)}" cannot be read as a colour`}.`,
    }),
  };
}

const noTokens = (path: string, fix: string): AppError =>
  new AppError('brand.no-tokens', `No colour tokens were found in ${path}.`, fix);

export async function checkTokens(guidePath: string, cssPath: string): Promise<DriftReport> {
  const { tokens: documented, section } = await guideTokens(
    await readTextFile(guidePath, MAX_KIT_FILE_BYTES),
    guidePath,
  );
  if (documented.length === 0) {
    throw noTokens(
      guidePath,
      'List the palette under a heading such as "## 1. Palette", in a table of names and hex values.',
    );
  }
  const css = new CssTokens((await readStylesheet(cssPath)).root);
  const declared = css.all();
  if (!declared.some(isMeantAsColour)) {
    throw noTokens(cssPath, 'Declare the palette as custom properties, as in `:root { --ink: #111; }`.');
  }

  const pairs = pairNames(documented, declared);
  const paired = new Set(pairs.values());
  const covered = new Set(documented.map(({ name, theme }) => `${theme} ${pairs.get(name)}`));
  // `--link: var(--accent)` adds no colour: the token it points at is the one to document.
  const isAlias = ({ name, theme, value, resolved }: Token): boolean =>
    resolved !== undefined &&
    /^(?:\w+\()?var\(\s*(--[\w-]+)\s*\)\)?$/.test(value) &&
    (!paired.has(name) || value === css.get(name, BASE_THEME)?.value || theme === BASE_THEME);
  const repeatsBase = ({ name, theme, resolved }: Token): boolean =>
    theme !== BASE_THEME && resolved === css.get(name, BASE_THEME)?.resolved;
  const extra = declared.filter(
    (token) =>
      isMeantAsColour(token) && !covered.has(`${token.theme} ${token.name}`) && !isAlias(token) && !repeatsBase(token),
  );

  const tokens = [
    ...documented.map((token) => report(token, css.get(pairs.get(token.name) ?? '', token.theme))),
    ...extra.map((token) => report(undefined, token)),
  ].sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
  const counts: DriftReport['counts'] = {};
  for (const { status } of tokens) counts[status] = (counts[status] ?? 0) + 1;
  return { in_sync: tokens.every(passes), brand_md_path: guidePath, css_path: cssPath, section, counts, tokens };
}
