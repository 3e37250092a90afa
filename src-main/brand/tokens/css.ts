import { type AtRule, type Container, type CssSyntaxError, type Declaration, list, parse, type Root } from 'postcss';
import { AppError } from '../../base/errors.ts';
import { BASE_THEME, type Token, themeIn, themeNamed } from './token.ts';

const MAX_REFERENCE_DEPTH = 100;
const MAX_VALUE_LENGTH = 2_000;

type Scope = { theme: string; specificity: number };
type Declared = Token & { rank: number[] };

class Unresolved extends Error {}

export function parseCss(css: string, path: string): Root {
  try {
    return parse(css, { map: false });
  } catch (error) {
    const { line, column, reason } = error as CssSyntaxError;
    // The parser's other reasons quote the file, which may be any file that the caller named.
    const cause = /^Unclosed \w+$/.test(reason) ? `: ${reason}` : '';
    const fix = 'Correct it, or check that this is the stylesheet.';
    throw new AppError('brand.css-invalid', `${path}:${line}:${column} is not valid CSS${cause}.`, fix);
  }
}

const THEME_SELECTOR =
  /\[data-[\w-]*(?:theme|mode|scheme)\s*[~|]?=\s*["']?([\w-]+)["']?\s*\]|\.(?:theme-)?(dark|light)(?:-theme|-mode)?\b/i;

/** Undefined for a selector that styles a component rather than the page. */
function scopeOf(selector: string): Scope | undefined {
  const bare = selector.replace(/:not\([^()]*\)/g, '').replace(/:(?:where|is)\(([^(),]*)[^()]*\)/g, '$1');
  const [themed, attribute, className] = THEME_SELECTOR.exec(bare) ?? [];
  const rest = bare.replace(themed ?? '', '').replace(/:root|:host|\bhtml\b|\bbody\b|[&*\s]/gi, '');
  if (rest) return undefined;
  const specificity = /\bbody\b/i.test(bare) ? 2 : themed || /:root|:host/i.test(bare) ? 1 : 0;
  return { theme: themeNamed(attribute ?? className ?? BASE_THEME), specificity };
}

function scopesOf(declaration: Declaration): Scope[] {
  let scopes: Scope[] = [{ theme: BASE_THEME, specificity: 1 }];
  const narrow = (inner: Scope[]): void => {
    scopes = scopes.flatMap((scope) =>
      inner.map(({ theme, specificity }) => ({ specificity, theme: theme === BASE_THEME ? scope.theme : theme })),
    );
    scopes = [...new Map(scopes.map((scope) => [`${scope.theme} ${scope.specificity}`, scope])).values()];
  };
  for (let node: Container | undefined = declaration.parent; node; node = node.parent as Container | undefined) {
    if ('selectors' in node) narrow((node.selectors as string[]).flatMap((selector) => scopeOf(selector) ?? []));
    if (node.type !== 'atrule') continue;
    const { name, params } = node as AtRule;
    const isScheme = /prefers-color-scheme/i.test(params) || name === 'variant';
    if (isScheme) narrow([{ theme: themeIn(params) ?? BASE_THEME, specificity: scopes[0]?.specificity ?? 1 }]);
    else if (!/^(?:layer|theme|supports)$/i.test(name) && !/^(?:all|screen)$/i.test(params)) return [];
  }
  return scopes;
}

function layerOf(declaration: Declaration): string | undefined {
  for (let node: Container | undefined = declaration.parent; node; node = node.parent as Container | undefined) {
    const { name, params } = node as AtRule;
    if (name === 'layer') return params;
    if (name === 'theme') return 'theme';
  }
  return undefined;
}

/** The winner of the cascade for each custom property, by theme. */
function cascade(root: Root): Map<string, Map<string, Declared>> {
  const layers: string[] = [];
  root.walkAtRules('layer', ({ params }) => void layers.push(...list.comma(params)));
  const themes = new Map([[BASE_THEME, new Map<string, Declared>()]]);
  root.walkDecls(/^--/, (declaration) => {
    const { prop: name, value, important, source } = declaration;
    const layer = layerOf(declaration);
    const layerRank = layer === undefined ? layers.length : layers.indexOf(layer);
    const position = { line: source?.start?.line ?? 1, column: source?.start?.column ?? 1 };
    for (const { theme, specificity } of scopesOf(declaration)) {
      // `!important` turns the order of layers round.
      const rank = important ? [1, -layerRank, specificity] : [0, layerRank, specificity];
      const declared = themes.get(theme) ?? new Map<string, Declared>();
      const held = declared.get(name)?.rank ?? [];
      const lead = rank.map((part, index) => part - (held[index] ?? -Infinity)).find(Boolean) ?? 0;
      if (lead >= 0)
        declared.set(name, { name, theme, value: value.replace(/\/\*.*?\*\//gs, '').trim(), position, rank });
      themes.set(theme, declared);
    }
  });
  return themes;
}

/** Replaces each outermost `var()` and `light-dark()`. */
function replaceCalls(value: string, replace: (name: string, args: string[]) => string): string {
  const call = /\b(var|light-dark)\(/i.exec(value);
  if (!call) return value;
  const open = call.index + call[0].length;
  let close = open;
  for (let depth = 1; depth > 0 && close < value.length; close++)
    depth += { '(': 1, ')': -1 }[value.charAt(close)] ?? 0;
  const replaced = replace(call[0].toLowerCase(), list.comma(value.slice(open, close - 1)));
  return value.slice(0, call.index) + replaced + replaceCalls(value.slice(close), replace);
}

/** A stylesheet's page-level custom properties. */
export class CssTokens {
  readonly #themes: Map<string, Map<string, Declared>>;
  readonly #resolved = new Map<string, string | Unresolved>();

  constructor(root: Root) {
    this.#themes = cascade(root);
    const usesLightDark = this.#declaredIn(BASE_THEME).some(({ value }) => /light-dark\(/i.test(value));
    if (usesLightDark && !this.#themes.has('dark')) this.#themes.set('dark', new Map());
  }

  /** Every token of the base theme, and those that another theme declares or changes. */
  all(): Token[] {
    const base = this.#declaredIn(BASE_THEME).map(({ name }) => name);
    return [...this.#themes].flatMap(([theme, declared]) =>
      [...new Set([...base, ...declared.keys()])]
        .map((name) => this.get(name, theme) as Token)
        .filter(({ name, resolved }) => declared.has(name) || resolved !== this.get(name, BASE_THEME)?.resolved),
    );
  }

  get(name: string, theme: string): Token | undefined {
    const declared = this.#winner(name, theme);
    if (!declared) return undefined;
    const outcome = this.#resolve(declared, theme, []);
    const { value, position } = declared;
    return {
      name,
      theme,
      value,
      position,
      ...(outcome instanceof Unresolved ? { problem: outcome.message } : { resolved: outcome }),
    };
  }

  /** A value with its references filled in, or empty if one of them is not defined. */
  fill(value: string): string {
    const outcome = this.#resolve({ name: `value ${value}`, value }, BASE_THEME, []);
    return typeof outcome === 'string' ? outcome : '';
  }

  #declaredIn(theme: string): Declared[] {
    return [...(this.#themes.get(theme)?.values() ?? [])];
  }

  #winner(name: string, theme: string): Declared | undefined {
    const [own, base] = [this.#themes.get(theme)?.get(name), this.#themes.get(BASE_THEME)?.get(name)];
    return own && (own.rank[0] ?? 0) >= (base?.rank[0] ?? 0) ? own : base;
  }

  #resolve({ name, value }: Pick<Token, 'name' | 'value'>, theme: string, through: string[]): string | Unresolved {
    if (through.includes(name)) return new Unresolved(`its references form a cycle through ${name}`);
    if (through.length > MAX_REFERENCE_DEPTH) return new Unresolved('its references nest too deeply');
    const fill = (text: string): string => {
      if (text.length > MAX_VALUE_LENGTH) throw new Unresolved('its value is too long for a colour');
      return replaceCalls(text, (call, [first = '', ...rest]) => {
        if (call !== 'var(') return fill(theme === 'dark' ? (rest[0] ?? '') : first);
        const target = this.#winner(first, theme);
        const found = target && this.#resolve(target, theme, [...through, name]);
        if (typeof found === 'string') return found;
        // A fallback does not rescue a member of a cycle.
        if (rest.length > 0 && !found?.message.includes('cycle')) return fill(rest.join(', '));
        throw found ?? new Unresolved(`${first} is not defined`);
      });
    };
    const key = `${theme} ${name}`;
    try {
      // Filling twice checks the length of the result as well.
      if (!this.#resolved.has(key)) this.#resolved.set(key, fill(fill(value)));
    } catch (error) {
      if (!(error instanceof Unresolved)) throw error;
      this.#resolved.set(key, error);
    }
    return this.#resolved.get(key) as string | Unresolved;
  }
}
