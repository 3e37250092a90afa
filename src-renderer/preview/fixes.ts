// The edit that does what a finding suggests, where that takes no judgement. Unlike a finding's own `replacement`, it
// may reach the words around the match, so that the sentence still reads.
import { articleEnding, articleFor } from '../../src-main/brand/lint/articles.ts';
import type { Finding } from '../../src-main/brand/lint/finding.ts';
import type { Span } from './spans.ts';

export type Edit = Span & { text: string };
export type Fix = Edit & { label: string };

const MAX_QUOTED = 18;
/** How far around a match to look. */
const REACH = 200;
const MARKUP = /[<*_`[\]]/;
const SENTENCE_START = /(?:^|[.!?]["”’)]?\s+|\n\s*\n|(?:^|\n)[ \t>]*(?:[-+*•]|\d+[.)]|#+|>) +|\| *)["“(*_]*$/;

function changeTo(text: string): string {
  if (text.trim() === '') return 'Remove';
  return text.length > MAX_QUOTED ? 'Fix' : `Change to “${text}”`;
}

/** With the "a" or "an" before it made to fit. Undefined if the spelling does not tell which. */
function withArticle(edit: Edit, source: string): Edit | undefined {
  const article = articleEnding(source.slice(0, edit.start));
  if (!article) return edit;
  const fitting = articleFor(`${edit.text}${source.slice(edit.end, edit.end + REACH)}`.replace(/^[*_"“]+/, ''));
  if (!fitting) return undefined;
  const text = `${article.charAt(0)}${fitting.slice(1)} ${edit.text}`;
  return { start: edit.start - article.length - 1, end: edit.end, text };
}

/** Takes the commas and the "that" which the words leave behind. */
function leftOut({ start, end }: Span, source: string): Edit | undefined {
  const [before, after] = [source.slice(Math.max(0, start - REACH), start), source.slice(end, end + REACH)];
  const takesThat = /not(?:e|ed|ing)$/i.test(source.slice(start, end));
  const [gap = '', next = ''] = new RegExp(`^[,:]? *\\n?${takesThat ? '(?:that )?' : ''}(?=([^]?))`).exec(after) ?? [];
  const isFirst = SENTENCE_START.test(before);
  if (/^[.!?;)|\n]?$/.test(next))
    return isFirst ? undefined : { start: start - (/,? ?$/.exec(before)?.[0].length ?? 0), end, text: '' };
  // Emphasis that holds only these words would be left empty.
  if (MARKUP.test(next) && !gap) return undefined;
  if (isFirst)
    return {
      start,
      end: end + gap.length + 1,
      text: /^\p{Lu}/u.test(source.charAt(start)) ? next.toUpperCase() : next,
    };
  if (gap.startsWith(',') && before.endsWith(', '))
    return {
      start: start - 2,
      end: end + gap.length,
      text: /^(?:we|i|it|they|you|the|this)\b/i.test(after.slice(gap.length)) ? ', ' : ' ',
    };
  return withArticle({ start, end: end + gap.length, text: '' }, source);
}

function atLevel(level: number, { start }: Span, source: string): Edit | undefined {
  const lineStart = source.lastIndexOf('\n', start) + 1;
  const [line = '', next = ''] = source.slice(lineStart, start + 10 * REACH).split('\n');
  const marks = /^([ >]*)#+(?= )/.exec(line);
  if (marks) return { start: lineStart, end: lineStart + marks[0].length, text: marks[1] + '#'.repeat(level) };
  if (!/^(?:=+|-+) *$/.test(next)) return undefined;
  return { start: lineStart, end: lineStart + line.length + 1 + next.length, text: `${'#'.repeat(level)} ${line}` };
}

const labelled = (label: string, edit: Edit | undefined): Fix | undefined => edit && { ...edit, label };

export function fixOf(finding: Pick<Finding, 'replacement' | 'suggestion'> & Span, source: string): Fix | undefined {
  const { start, end, replacement, suggestion = '' } = finding;
  const match = source.slice(start, end);
  if (replacement === '') {
    // An emoji leaves a space behind.
    const edit =
      source[end] === ' ' ? { start, end: end + 1 } : { start: source[start - 1] === ' ' ? start - 1 : start, end };
    return { ...edit, text: '', label: 'Remove' };
  }
  if (replacement !== undefined) return { start, end, text: replacement, label: changeTo(replacement) };
  const level = Number(/^Make (?:it|this one) level (\d)/.exec(suggestion)?.[1]);
  if (level) return labelled(`Make it level ${level}`, atLevel(level, finding, source));
  if (MARKUP.test(match)) return undefined;
  if (suggestion === 'Leave it out.') return labelled('Remove', leftOut(finding, source));
  if (suggestion === 'End the sentence with one mark.')
    return { start, end, text: match.includes('?') ? '?' : '!', label: 'Keep one' };
  if (suggestion.startsWith('Remove the minus sign'))
    return { start, end, text: match.replace(/[-–−]/, ''), label: 'Remove the sign' };
  // A suggestion with no full stop is the new wording. It had no `replacement` for its article, or for a line break.
  if (!suggestion || suggestion.endsWith('.')) return undefined;
  return labelled(changeTo(suggestion), withArticle({ start, end, text: suggestion }, source));
}
