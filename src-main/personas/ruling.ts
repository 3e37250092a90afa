import { fold } from './words.ts';

export const RULINGS = ['approve', 'conditions', 'veto'] as const;
export type Ruling = (typeof RULINGS)[number];
export type Reading = Ruling | 'unclear';

const STRICTEST_FIRST: Reading[] = ['veto', 'unclear', 'conditions', 'approve'];

export const strictest = (readings: Reading[]): Reading =>
  STRICTEST_FIRST.find((reading) => readings.includes(reading)) ?? 'unclear';

/** Added in code to the gate's prompt, so that a team's own persona cannot leave it out. */
export const RULING_FORMAT = `## Your ruling
End with exactly one ruling line, after an empty line, in English whatever the language of the answer, with nothing else on it:
\`RULING: APPROVE\`, \`RULING: CONDITIONS\` or \`RULING: VETO\`.
After \`RULING: CONDITIONS\`, write each condition on its own line, starting with \`CONDITION:\`.
Write nothing after that. Any other wording counts as no approval.`;

const LABEL = /^(?:(?:final|compliance|my) )?ruling ?(?:[:=–—-] ?(.*))?$/;
const APPROVAL = /^(?:approved?|approuvee?)[.! ]*$/;
const CONDITIONAL =
  /^(?:(?:approved?|approuvee?),? (?:with|sous|avec) conditions?|conditions?|conditional(?: approval)?|sous conditions?)(?: ?[.:;(–—-].*)?$/;
const REFUSAL =
  /^(?:veto(?:ed)?|reject(?:ed)?|denied|declined|refusee?d?|rejetee?|not approved|do not (?:proceed|approve))\b/;
const WITHDRAWN = /veto|\b(?:do not proceed|(?:cannot|can.t|none can) be met|not met)\b/;
/** A veto or conditions hold however they are laid out, as in a table or in JSON; only approval needs the exact line. */
const LOOSE_LABEL = /\b(?:ruling|decision|verdict)(?: is(?: a| to)? | ?[^\w .,;]\W{0,12})(?=(.{1,200}))/g;
const STATED_VETO =
  /\bi(?: must| have to| hereby| am|.m)? veto(?:ing)?\b|^\W{0,4}veto(?:ed)? ?(?:$|(?:[.!:,–—]|- )(?! ?(?:none|no|n\/a|not needed|not required)\.?$))/;
/** Words that take back part of an approval when they come after it. */
const RESERVATIONS = [
  'provided|providing|unless|only (?:if|after|once|when)|subject to|(?:as|so) long as|on condition|pending|until',
  'but|however|cannot|can.t|a condition',
  'sous reserve|pourvu|seulement si|sauf si|mais|toutefois',
];
const RESERVATION = new RegExp(`\\b(?:${RESERVATIONS.join('|')})\\b`);

const CONDITION_LINE = /^condition(?: ?\d+)?(?: ?\([^)]{1,80}\))? ?(?::|[–—-] ) ?(.+)/i;
const INLINE_CONDITION = /^.*?conditions? ?[:;–—-] ?(.+)/i;
const CONDITIONS_HEADING = /^(?:binding )?conditions? ?(?:: ?(.*))?$/i;
const NOTHING = /^(?:none|n\/a|aucune?)\.?$/i;
const TAG = /<\/?(?:b|i|em|strong|p|br)>/gi;
/** Leaves the marks in "2 * 3", "2*3" and "max_amount" alone. */
const EMPHASIS = /`|\*{2,3}|\*(?<!\w\*)(?=\w)|\*(?<=\S\*)(?!\w)|_(?<!\w_)_{0,2}|_{1,3}\b/g;
const BULLET = /^(?:[-+*•]|\d+[.)]) /;

/** `quoted` is true in a quotation, a comment or a code block, where Compliance may be repeating someone else. */
type Line = { text: string; folded: string; listed: boolean; indented: boolean; quoted: boolean };

function linesOf(output: string): Line[] {
  const lines: Line[] = [];
  let fence: string | undefined;
  let inComment = false;
  let inQuotation = false;
  for (const raw of output.split(/\r\n?|\n/)) {
    const spaced = raw.replace(/\s{2,}|[^\S ]/g, ' ').trim();
    const marker = /^(?:`{3,}|~{3,})/.exec(spaced)?.[0];
    if (marker && (!fence || marker.startsWith(fence))) fence = fence ? undefined : marker;
    const text = spaced
      .replace(/^[>#\s]+/, '')
      .replace(BULLET, '')
      .replace(EMPHASIS, '')
      .replace(TAG, '')
      .trim();
    // As in Markdown, a quotation runs to the next empty line.
    inQuotation = spaced.startsWith('>') || (inQuotation && spaced !== '');
    const quoted = fence !== undefined || inQuotation || inComment;
    inComment = spaced.includes('-->') ? false : inComment || spaced.includes('<!--');
    if (text) lines.push({ text, folded: fold(text), listed: BULLET.test(spaced), indented: /^\s/.test(raw), quoted });
  }
  return lines;
}

function readValue(value: string): Reading {
  if (REFUSAL.test(value)) return 'veto';
  if (APPROVAL.test(value)) return 'approve';
  return CONDITIONAL.test(value) && !WITHDRAWN.test(value) ? 'conditions' : 'unclear';
}

/** `at` is the line that holds the ruling's value. */
type Statement = { reading: Reading; quoted: boolean; at: number };

/** Rulings worded in passing. Like quoted ones, they only tighten. */
function asidesOf(lines: Line[]): Reading[] {
  return lines
    .flatMap(({ folded }) => [...folded.matchAll(LOOSE_LABEL)])
    .map(([, value = '']) => readValue(value.replace(/\W+$/, '')))
    .filter((reading) => reading === 'veto' || reading === 'conditions');
}

/** An approval that is not the last word must be neither qualified by what follows nor introduced as a citation. */
function isUndercut(lines: Line[], index: number): boolean {
  const after = lines.slice(index + 1);
  const before = lines[index - 1]?.folded ?? '';
  if (after.length > 0 && before.endsWith(':') && !LABEL.test(before)) return true;
  return after.some(({ folded }) => RESERVATION.test(folded) && !CONDITION_LINE.test(folded));
}

function statementsOf(lines: Line[]): Statement[] {
  const hasRulingLine = lines.some(({ folded }) => LABEL.exec(folded)?.[1]);
  return lines.flatMap(({ folded, quoted }, index): Statement[] => {
    if (STATED_VETO.test(folded)) return [{ reading: 'veto', quoted, at: index }];
    const label = LABEL.exec(folded);
    if (!label) return [];
    if (label[1]) return [{ reading: readValue(label[1]), quoted, at: index }];
    // Below a bare "Ruling" heading comes its value, or prose that leads to the ruling line.
    const below = lines[index + 1];
    const reading = readValue(below?.folded ?? '');
    return reading === 'unclear' && hasRulingLine
      ? []
      : [{ reading, quoted: quoted || below?.quoted === true, at: index + 1 }];
  });
}

function conditionsOf(lines: Line[]): string[] {
  const conditions: string[] = [];
  let inList = false;
  let continues = false;
  for (const { text, folded, listed, indented } of lines) {
    const heading = CONDITIONS_HEADING.exec(text);
    const ruled = readValue(LABEL.exec(folded)?.[1] ?? '') === 'conditions';
    const marked = (ruled ? INLINE_CONDITION : CONDITION_LINE).exec(text)?.[1] ?? heading?.[1];
    const condition: string | undefined = marked ?? (inList && listed && !LABEL.test(folded) ? text : undefined);
    if (condition && !NOTHING.test(condition)) {
      conditions.push(condition);
      continues = true;
      inList ||= ruled;
    } else if (continues && indented) conditions.push(`${conditions.pop()} ${text}`);
    else {
      inList = ruled || (heading !== null && !condition);
      continues = false;
    }
  }
  return conditions;
}

/** What one Compliance output rules: the strictest of its argument and its lines. */
export function readRuling(output: string, argument?: Ruling): { reading: Reading; conditions: string[] } {
  const lines = linesOf(output);
  const statements = statementsOf(lines);
  const unquoted = statements.filter(({ quoted }) => !quoted);
  const own = unquoted.map(({ reading }) => reading);
  const last = unquoted.at(-1);
  if (last?.reading === 'approve' && isUndercut(lines, last.at)) own.push('unclear');
  // A quoted ruling can make the result stricter, but cannot stand in for one.
  const reading = strictest([
    strictest(argument ? [...own, argument] : own),
    ...statements.map(({ reading }) => reading),
    ...asidesOf(lines),
  ]);
  const conditions = conditionsOf(lines);
  return { reading: reading === 'approve' && conditions.length > 0 ? 'conditions' : reading, conditions };
}
