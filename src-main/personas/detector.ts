import { type Mention, mentionsIn } from './lexicon.ts';
import perimeter from './perimeter/rules.json';

/** The areas of the regulated perimeter, each with what it covers. */
export const AREAS: Record<string, string> = Object.fromEntries(perimeter.map(({ area, covers }) => [area, covers]));

/** `source` is `task` or a role, and `evidence` the terms that were found together. */
export type Signal = { area: string; source: string; evidence: string };

/** How many words apart the concepts of one rule may be. */
const REACH = 25;
const MAX_SIGNALS = 24;
/** A task that names one of these reaches past the workplace, even if it also speaks of a button or a roadmap. */
const BEYOND_WORKPLACE = ['customer', 'person', 'account', 'payment', 'exposure', 'privileged', 'duty'];

type Rule = { area: string; parts: number };

/** For each concept, the rules that it can fill a part of. */
type RuleIndex = Map<string, { rule: Rule; part: number }[]>;

/** In "a|b + c", a or b must be mentioned near c. */
function indexRules(kind: 'when' | 'hints'): RuleIndex {
  const index: RuleIndex = new Map();
  for (const entry of perimeter) {
    for (const parts of entry[kind].map((expression) => expression.split(' + '))) {
      const rule = { area: entry.area, parts: parts.length };
      for (const [part, concepts] of parts.entries()) {
        for (const concept of concepts.split('|')) index.set(concept, [...(index.get(concept) ?? []), { rule, part }]);
      }
    }
  }
  return index;
}

const FIRM_RULES = indexRules('when');
const HINTS = indexRules('hints');

function isComplete({ parts }: Rule, seen: Mention[], now: number): boolean {
  for (let part = 0; part < parts; part++) {
    if (now - (seen[part]?.at ?? -Infinity) > REACH) return false;
  }
  // One word with two senses is not two concepts.
  return new Set(seen.map(({ at }) => at)).size === parts;
}

/** The first evidence of each area, in one pass. */
function evidenceIn(mentions: Mention[], rules: RuleIndex): Map<string, string> {
  const evidence = new Map<string, string>();
  const latest = new Map<Rule, Mention[]>();
  for (const mention of mentions) {
    for (const { rule, part } of rules.get(mention.concept) ?? []) {
      if (evidence.has(rule.area)) continue;
      const seen = latest.get(rule) ?? [];
      latest.set(rule, seen);
      seen[part] = mention;
      if (!isComplete(rule, seen, mention.at)) continue;
      const terms = seen.map(({ words }) => words.join(' ').replaceAll('0', 'N'));
      evidence.set(rule.area, terms.join(' + '));
    }
  }
  return evidence;
}

const signalsOf = (evidence: Map<string, string>, source: string): Signal[] =>
  [...evidence].map(([area, words]) => ({ area, source, evidence: words }));

/**
 * Staff rarely name the rule that they are about to meet, so hints count too, unless the task is only about the workplace.
 * They do not count in answers, where every specialist speaks of cost, data and failure.
 */
function taskSignals(task: string): Signal[] {
  const mentions = mentionsIn(task);
  const firm = evidenceIn(mentions, FIRM_RULES);
  const names = (concepts: string[]): boolean => mentions.some(({ concept }) => concepts.includes(concept));
  const settled = firm.size > 0 || (names(['workplace']) && !names(BEYOND_WORKPLACE));
  return signalsOf(settled ? firm : evidenceIn(mentions, HINTS), 'task');
}

/** Signs that a task or the answers to it touch the regulated perimeter. Finding none proves nothing. */
export function detectSignals(task: string, answers: { role: string; output: string }[] = []): Signal[] {
  const answered = answers.flatMap(({ role, output }) => signalsOf(evidenceIn(mentionsIn(output), FIRM_RULES), role));
  return [...taskSignals(task), ...answered].slice(0, MAX_SIGNALS);
}
