import { AppError } from '../../base/errors.ts';
import { notUtf8Error, readTextFile } from '../../base/files.ts';
import { locator, type Span, sourceOf } from '../positions.ts';
import { articleEnding, articleFor } from './articles.ts';
import type { Finding, Hit } from './finding.ts';
import type { Match } from './matcher.ts';
import { type Prose, proseOfMarkdown, proseOfText } from './prose.ts';
import type { Entry, Rules } from './rules.ts';
import { titleHits } from './titles.ts';

const MAX_LINT_BYTES = 10_000_000;
const MAX_MATCH_SHOWN = 300;

const byPlace = (a: Span, b: Span): number => a.start - b.start || b.end - a.end;

function inCaseOf(match: string, replacement: string): string {
  // A replacement with capitals of its own, such as "GitHub" or "iPhone", is spelt as it must be.
  if (replacement !== replacement.toLowerCase() || match.toLowerCase() === replacement) return replacement;
  if (match.length > 1 && match === match.toUpperCase() && match !== match.toLowerCase()) {
    return replacement.toUpperCase();
  }
  return /^\p{Lu}/u.test(match) ? replacement.charAt(0).toUpperCase() + replacement.slice(1) : replacement;
}

/** A swap must not make "a account" of "a client". */
function fitsAfter(before: string, replacement: string): boolean {
  const article = articleEnding(before);
  return !article || article.toLowerCase() === articleFor(replacement);
}

/** Of two matches in one place, an exception comes first, then an error, and a team's own before ours. */
const precedence = ({ verdict, builtIn }: Entry): number =>
  (verdict ? (verdict.severity === 'error' ? 2 : 4) : 0) + (builtIn ? 1 : 0);

/** A hit is dropped only when it lies wholly inside an exception, or inside a hit that is at least as grave. */
function unexcusedHits(text: string, matches: Match<Entry>[], titles: Hit[]): Hit[] {
  matches.sort((a, b) => byPlace(a, b) || precedence(a.value) - precedence(b.value));
  const reach = { ownException: 0, builtInException: 0, error: 0, any: 0 };
  const allowedSpans = new Set<string>();
  const hits: Hit[] = [];
  for (const { start, end, value } of matches) {
    const { verdict, builtIn } = value;
    if (!verdict) {
      const kind = builtIn ? 'builtInException' : 'ownException';
      reach[kind] = Math.max(reach[kind], end);
      if (!builtIn) allowedSpans.add(`${start}:${end}`);
      continue;
    }
    const covering = verdict.severity === 'error' ? reach.error : reach.any;
    if (end <= Math.max(covering, reach.ownException, builtIn ? reach.builtInException : 0)) continue;
    const match = text.slice(start, end);
    const replacement = verdict.replacement && inCaseOf(match, verdict.replacement);
    if (replacement === match) continue;
    const fits = replacement && fitsAfter(text.slice(Math.max(0, start - 4), start), replacement);
    const worded = replacement ? { suggestion: replacement, replacement: fits ? replacement : undefined } : {};
    hits.push({ start, end, verdict: { ...verdict, ...worded } });
    reach.any = Math.max(reach.any, end);
    if (verdict.severity === 'error') reach.error = Math.max(reach.error, end);
  }
  return [...hits, ...titles.filter(({ start, end }) => !allowedSpans.has(`${start}:${end}`))];
}

export async function lintProse(source: string, prose: Prose, rules: Rules): Promise<Finding[]> {
  const titles = rules.titles ? titleHits(prose, rules.titles.ordinaryWords) : [];
  const hits = unexcusedHits(prose.text, await rules.matcher.find(prose.text), titles);
  const locate = locator(source);
  return hits.sort(byPlace).map((hit) => {
    const { start, end, plain } = prose.toSource(hit);
    const [from, to] = [locate(start), locate(end)];
    const { rule, severity, message, suggestion, replacement, source: authority } = hit.verdict;
    const finding: Finding = {
      rule,
      severity,
      line: from.line,
      column: from.column,
      end_line: to.line,
      end_column: to.column,
      match: source.slice(start, Math.min(end, start + MAX_MATCH_SHOWN)),
      message,
      suggestion,
    };
    if (plain && replacement !== undefined) finding.replacement = replacement;
    if (plain && hit.rewrite && end - start <= MAX_MATCH_SHOWN) finding.replacement = hit.rewrite(finding.match);
    if (authority) finding.source = authority;
    return finding;
  });
}

export async function lintMarkdown(text: string, rules: Rules): Promise<Finding[]> {
  if (text.length > MAX_LINT_BYTES) {
    throw new AppError('brand.text-too-long', 'The text is over the limit of 10 MB.', 'Lint it in parts.');
  }
  const source = sourceOf(text);
  return lintProse(source, await proseOfMarkdown(source), rules);
}

/** Markdown that a reader made of another kind of file. It chose the levels of the headings, so those are not judged. */
export async function lintConverted(text: string, rules: Rules): Promise<Finding[]> {
  const prose = await proseOfMarkdown(text);
  return lintProse(text, { ...prose, titles: prose.titles.map((title) => ({ ...title, depth: 0 })) }, rules);
}

/** Text that was read from a file or a pipe. It is Markdown unless its name says otherwise. */
export async function lintContents(name: string, text: string, rules: Rules): Promise<Finding[]> {
  // UTF-16 can pass for UTF-8, and would come out clean.
  if (text.includes('\0')) throw notUtf8Error(name, undefined);
  if (!/\.te?xt$/i.test(name)) return lintMarkdown(text, rules);
  const source = sourceOf(text);
  return lintProse(source, proseOfText(source), rules);
}

export async function lintFile(path: string, rules: Rules): Promise<Finding[]> {
  return lintContents(path, await readTextFile(path, MAX_LINT_BYTES), rules);
}
