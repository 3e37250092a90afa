import { AppError, messageOf } from '../../base/errors.ts';
import { cachedByFiles } from '../file-cache.ts';
import { bundledFile, type Kit } from '../kit.ts';
import type { Mode, Verdict } from './finding.ts';
import { fold } from './fold.ts';
import { Matcher } from './matcher.ts';
import { forProse } from './patterns.ts';
import { invalidRules, type RulesFile, readRulesFile, type Term, type Wording } from './rules-file.ts';

/** The built-in exceptions excuse only built-in terms: a team that bans a word means it. */
export type Entry = { builtIn: boolean; verdict?: Verdict };

export type Rules = {
  /** An entry without a verdict is an exception. */
  matcher: Matcher<Entry>;
  /** Undefined when titles are not checked. */
  titles?: { ordinaryWords: Set<string> };
  /** The team's own name, and the file that gives it. */
  company?: { name: string; file: string };
  files: string[];
};

const BUILT_IN: Record<Mode, string[]> = { default: ['rules.yaml'], strict: ['rules.yaml', 'rules-strict.yaml'] };

const readRules = cachedByFiles(readRulesFile);
const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
const anyOf = (names: string[]): string =>
  names.length > 0 ? `(?:${names.map((name) => escapeRegExp(fold(name).text)).join('|')})` : '(?!)';

const tooSlow = (path: string, pattern: string): AppError =>
  new AppError(
    'brand.rule-too-slow',
    `The pattern ${pattern} in ${path} ran out of time on this text.`,
    'Remove any repeat within a repeat, such as (\\w+ ?)+, or list phrases under `match`.',
  );

/** A suggestion that ends in a full stop is advice; any other can replace the match. */
function verdictOf({ rule, severity, message, source }: Term, suggest: string | undefined): Verdict {
  return {
    rule,
    severity,
    message: message ?? 'The brand rules ask for other wording.',
    suggestion: suggest || 'Reword it or leave it out.',
    ...(suggest && !suggest.endsWith('.') && { replacement: suggest }),
    ...(source && { source }),
  };
}

function compile(builtIn: RulesFile[], own: RulesFile[], mode: Mode): Rules {
  const files = [...builtIn, ...own];
  const brand = files.findLast((file) => file.brand.length > 0)?.brand ?? [];
  const banks = files.flatMap((file) => file.banks);
  const entity = files.findLast((file) => file.entity)?.entity ?? 'other';
  const disabled = new Set(files.flatMap((file) => file.disable));
  const matcher = new Matcher<Entry>();

  function add(file: RulesFile, { match, pattern, case_sensitive }: Wording, verdict?: Verdict): void {
    const entry = { builtIn: builtIn.includes(file), verdict };
    if (!case_sensitive) for (const phrase of match) matcher.addPhrase(phrase, entry);
    for (const source of case_sensitive && match.length > 0 ? [anyOf(match), ...pattern] : pattern) {
      const filled = forProse(source)
        .replaceAll('{brand}', () => anyOf(brand))
        .replaceAll('{bank}', () => anyOf(banks));
      try {
        // Unicode mode is several times slower, so only patterns that need it get it.
        const flags = `g${case_sensitive ? '' : 'i'}${/\\[pPu]\{/.test(filled) ? 'u' : ''}`;
        // The lookahead makes `bank|banking` try its longer choice; the matcher checks the edges in full.
        const compiled = new RegExp(`(?:${filled})(?!(?<=[a-zà-öø-ÿ])[a-zà-öø-ÿ])`, flags);
        if (entry.builtIn) matcher.addPattern(compiled, entry);
        else matcher.addTeamPattern(compiled, entry, () => tooSlow(file.path, source));
      } catch (error) {
        throw invalidRules(file.path, `the pattern ${source} is wrong:${messageOf(error).split(':').at(-1)}`);
      }
    }
  }

  for (const file of files) {
    for (const term of file.terms) {
      if (disabled.has(term.rule) || term.except_for.includes(entity) || (term.strict && mode !== 'strict')) continue;
      add(file, term, verdictOf(term, term.suggest));
      for (const [from, to] of Object.entries(term.swap)) {
        add(file, { ...term, match: [from], pattern: [] }, verdictOf(term, to));
      }
    }
    for (const exception of file.allow) add(file, exception);
  }
  for (const name of banks) matcher.addPhrase(name, { builtIn: true });

  const ordinaryWords = new Set(files.flatMap((file) => file.ordinary_words.toLowerCase().split(/\s+/)));
  const checksTitles = builtIn.length > 0 && !disabled.has('title-shape');
  const [company] = own.toReversed().flatMap(({ brand: [name], path }) => (name ? { name, file: path } : []));
  return {
    matcher,
    company,
    titles: checksTitles ? { ordinaryWords } : undefined,
    files: files.map(({ path }) => path),
  };
}

function loaderFor(mode: Mode): (...ownPaths: string[]) => Promise<Rules> {
  return cachedByFiles(async (...ownPaths: string[]) => {
    const own = await Promise.all(ownPaths.map((path) => readRules(path)));
    const names = own.some(({ defaults }) => defaults === false) ? [] : BUILT_IN[mode];
    return compile(await Promise.all(names.map((name) => readRules(bundledFile(name)))), own, mode);
  });
}

const loaders = { default: loaderFor('default'), strict: loaderFor('strict') };

/** Ours, then the kit's, then the file named in the call. Later files win. */
export function loadRules(kit: Kit, mode: Mode, namedPath?: string): Promise<Rules> {
  const kitPaths = BUILT_IN[mode].map((name) => kit.own(name, name.replace('.yaml', '.yml')));
  return loaders[mode](...[...kitPaths, namedPath].filter((path) => path !== undefined));
}
