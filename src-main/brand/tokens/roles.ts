// A company names its colours in its own way. This finds the ones that play the parts which our layout has.
import { formatHex, interpolate, oklch, wcagContrast } from 'culori';
import { colourOf, keyOf } from './pairs.ts';
import { BASE_THEME, type Token } from './token.ts';

/** `name` is what its file calls it. */
export type Named = { name: string; hex: string };
export type Roles = Partial<Record<'accent' | 'ink' | 'muted' | 'tint' | 'surface' | 'line' | 'danger', Named>>;

const contrast = (hex: string): number => wcagContrast(hex, '#fff');
const chroma = (hex: string): number => oklch(hex)?.c ?? 0;

/** Neither a grey nor nearly white. */
export const isVivid = (hex: string): boolean => chroma(hex) > 0.04 && isVisible(hex);
export const isVisible = (hex: string): boolean => contrast(hex) > 1.2;
export const isPale = (hex: string): boolean => contrast(hex) < 3;

export const tintOf = (accent: string): string => formatHex(interpolate(['#fff', accent])(0.08));

const words = (choices: string): RegExp => new RegExp(`(?:^|-)(?:${choices})(?:-|$)`);

const PRIMARY = '(?:primary|main|brand|principale?|primaire)';
const PART = '(?:text|texte|foreground|fg|background|bg|border)';
const NOT_ACCENT = words(`(?:on|${PART})-(?:${PRIMARY}|accent)|(?:${PRIMARY}|accent)-${PART}|hover`);
const STATUS = words('danger|error|erreur|destructive|success|warning|info');
const QUIET = '(?:muted|secondary|subtle)';

type Rule = { means: RegExp[]; not?: RegExp; suits(hex: string): boolean };

const RULES: Record<keyof Roles, Rule> = {
  accent: {
    means: [words('primary|principale?|primaire'), words('main|brand'), words('accent')],
    not: NOT_ACCENT,
    suits: isVisible,
  },
  ink: {
    means: [words('ink|text|texte|foreground|body')],
    not: words(`on|${QUIET}|link|heading|headings|${STATUS.source}`),
    suits: (hex) => contrast(hex) >= 7 && chroma(hex) < 0.08,
  },
  muted: {
    means: [words(`muted|${QUIET}-${PART}|${PART}-${QUIET}`)],
    suits: (hex) => contrast(hex) >= 4.5 && contrast(hex) < 10,
  },
  tint: { means: [words('tint')], suits: (hex) => contrast(hex) < 1.3 },
  surface: { means: [words('surface')], suits: (hex) => contrast(hex) < 1.3 && hex !== '#ffffff' },
  line: { means: [words('line|border|divider')], not: STATUS, suits: (hex) => isVisible(hex) && isPale(hex) },
  danger: { means: [words('danger|error|erreur|destructive')], suits: (hex) => !isPale(hex) },
};

type Candidate = Named & { key: string };

/** The opaque colours of the light theme, which is the one that paper has. */
export function paperColours(tokens: Token[]): Candidate[] {
  return tokens.flatMap((token) => {
    const hex = token.theme === BASE_THEME ? colourOf(token)?.hex : undefined;
    return hex?.length === 7 ? { name: token.name, hex, key: keyOf(`${token.name} ${token.role ?? ''}`) } : [];
  });
}

/** `--primary` before `--primary-600`, and that before `--primary-100`. A guide's own order stands. */
function remoteness({ name, key }: Candidate): number {
  if (!name.startsWith('--')) return 0;
  const shade = Number(/-(\d{2,3})$/.exec(key)?.[1] ?? 560);
  return key.split('-').length + Math.abs(shade - 560) / 1000;
}

export function rolesIn(tokens: Token[]): Roles {
  const colours = paperColours(tokens).sort((a, b) => remoteness(a) - remoteness(b));
  const found = Object.entries(RULES).flatMap(([role, { means, not, suits }]) => {
    const suited = colours.filter(({ key, hex }) => suits(hex) && !not?.test(key));
    const [colour] = means.flatMap((meaning) => suited.filter(({ key }) => meaning.test(key)));
    return colour ? [[role, { name: colour.name, hex: colour.hex }]] : [];
  });
  return Object.fromEntries(found);
}

/** For a palette that gives no roles: people list their main colour first. */
export function firstVivid(tokens: Token[]): Named | undefined {
  return paperColours(tokens).find(
    ({ key, hex }) => isVivid(hex) && !STATUS.test(key) && !words('ink|muted|tint|line').test(key),
  );
}
