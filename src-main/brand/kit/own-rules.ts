// The two things that setting up a brand keeps in rules.yaml: the company's name, and its words to avoid.
import { parse, stringify } from 'yaml';
import { readTextFile } from '../../base/files.ts';
import { type Kit, MAX_KIT_FILE_BYTES } from '../kit.ts';
import { type RulesFile, readRulesFile } from '../lint/rules-file.ts';

const AVOID_RULE = 'words-to-avoid';
/** Copy says "Acme", where the name is "Acme Inc." */
const LEGAL_FORM = /,? (?:inc|ltd|llc|llp|limited|corp|corporation|co|plc|gmbh|ltée|s\.?a)\.?$/i;

export const shortName = (name: string): string => name.trim().replace(LEGAL_FORM, '');

const rulesPathOf = (kit?: Kit): string | undefined => kit?.own('rules.yaml', 'rules.yml');

export async function ownRules(kit?: Kit): Promise<RulesFile | undefined> {
  const path = rulesPathOf(kit);
  return path ? readRulesFile(path) : undefined;
}

export const wordsToAvoid = (rules?: RulesFile): string[] =>
  rules?.terms.flatMap(({ rule, match }) => (rule === AVOID_RULE ? match : [])) ?? [];

/** True if someone has added rules of their own. */
export const hasOtherRules = ({ terms, allow, disable, banks, entity }: RulesFile): boolean =>
  terms.some(({ rule }) => rule !== AVOID_RULE) ||
  allow.length + disable.length + banks.length > 0 ||
  entity !== undefined;

/** The text of rules.yaml, with whatever else the earlier kit's had. */
export async function withBrandRules(
  { name, avoid }: { name: string; avoid: string[] },
  earlier?: Kit,
): Promise<string> {
  const path = rulesPathOf(earlier);
  const kept = (path && parse(await readTextFile(path, MAX_KIT_FILE_BYTES), { schema: 'failsafe' })) || {};
  const others = [kept.terms || []].flat().filter((term) => term.rule !== AVOID_RULE);
  const avoided =
    avoid.length > 0 ? [{ rule: AVOID_RULE, message: `${shortName(name)} avoids this wording.`, match: avoid }] : [];
  const brand = [...new Set([name, shortName(name), ...[kept.brand || []].flat()])];
  return stringify({ ...kept, brand, terms: [...avoided, ...others] }, { schema: 'failsafe' });
}
