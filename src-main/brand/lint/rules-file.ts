import { type Document, isMap, isScalar, parseDocument } from 'yaml';
import * as z from 'zod';
import { AppError } from '../../base/errors.ts';
import { readTextFile } from '../../base/files.ts';
import { MAX_KIT_FILE_BYTES } from '../kit.ts';
import { locator, sourceOf } from '../positions.ts';
import { mistakeOf } from '../yaml-values.ts';

const lowered = (value: unknown): unknown => (typeof value === 'string' ? value.toLowerCase() : value);
const text = z.string().trim().min(1).max(2_000);
const flag = z.stringbool();
const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((value) => (value ? [value].flat().filter(Boolean) : []), z.array(item)).default([]);
const orPhrase = (value: unknown): unknown => (typeof value === 'string' ? { match: value } : value);

const entity = z.preprocess(lowered, z.enum(['other', 'bank', 'credit-union', 'trust-company', 'non-financial']));
const wording = { match: listOf(text), pattern: listOf(text), case_sensitive: flag.optional() };

const term = z
  .strictObject({
    ...wording,
    swap: z.record(text, text).default({}),
    rule: text.default('vocabulary'),
    severity: z.preprocess(lowered, z.enum(['error', 'warning'])).default('warning'),
    message: text.optional(),
    suggest: z.string().trim().optional(),
    source: text.optional(),
    strict: flag.optional(),
    except_for: listOf(entity),
  })
  .refine(({ match, pattern, swap }) => match.length + pattern.length + Object.keys(swap).length > 0, {
    error: 'needs match, pattern or swap',
  });

/** A list of plain phrases becomes one term: checking each against the whole schema would cost more than the lint. */
function groupPhrases(terms: unknown): unknown {
  if (!Array.isArray(terms) || terms.some((item) => typeof item !== 'string')) return terms;
  return terms.some(Boolean) ? { match: terms } : [];
}

const rulesFile = z.strictObject({
  defaults: flag.optional(),
  terms: z.preprocess(groupPhrases, listOf(z.preprocess(orPhrase, term))).default([]),
  allow: listOf(z.preprocess(orPhrase, z.strictObject(wording))),
  disable: listOf(text),
  brand: listOf(text),
  banks: listOf(text),
  entity: entity.optional(),
  ordinary_words: z.string().default(''),
});

export type RulesFile = z.output<typeof rulesFile> & { path: string };
export type Term = RulesFile['terms'][number];
export type Wording = RulesFile['allow'][number];

export const invalidRules = (path: string, problem: string): AppError =>
  new AppError(
    'brand.rules-invalid',
    `The rules in ${path} cannot be used: ${problem}`,
    'A rules file is YAML with `terms` (each a phrase, or match, message, suggest and severity), `allow` and `defaults`.',
  );

/** An unknown key is given by its line, because the file may be any that the caller named. */
function problemOf(issue: z.core.$ZodIssue, document: Document, lineAt: (offset: number) => number): string {
  const place = issue.path.map((step) => (typeof step === 'number' ? `item ${step + 1}` : String(step))).join(', ');
  if (issue.code !== 'unrecognized_keys') return place ? `${place}: ${issue.message}` : issue.message;
  const owner = document.getIn(issue.path, true);
  const key = isMap(owner) && owner.items.find((pair) => issue.keys.includes(String(pair.key)))?.key;
  return `${isScalar(key) ? `line ${lineAt(key.range?.[0] ?? 0)}` : place} has a key that rules do not use.`;
}

/** YAML as it is pasted from a chat or a web page: in a code fence, or spaced with no-break spaces. Lines keep their numbers. */
const unpasted = (text: string): string => text.replace(/^(?:```|~~~).*$/gm, '').replace(/[\u00a0\u2007\u202f]/g, ' ');

export async function readRulesFile(path: string): Promise<RulesFile> {
  const yaml = unpasted(sourceOf(await readTextFile(path, MAX_KIT_FILE_BYTES)));
  const lineAt = (offset: number): number => locator(yaml)(offset).line;
  // Failsafe keeps terms such as `no`, `null` and `1.10` as they were written.
  const document = parseDocument(yaml, { schema: 'failsafe', logLevel: 'error' });
  const [error] = document.errors;
  if (error) throw invalidRules(path, `line ${lineAt(error.pos[0])} is not valid YAML: ${mistakeOf(error)}.`);
  let data: unknown;
  try {
    data = document.toJS() || {};
  } catch {
    throw invalidRules(path, 'a value that starts with * is read as an alias; put it in quotes.');
  }
  const result = rulesFile.safeParse(Array.isArray(data) ? { terms: data } : data, { jitless: true });
  if (result.success) return { ...result.data, path };
  const problems = result.error.issues.slice(0, 3).map((issue) => problemOf(issue, document, lineAt));
  throw invalidRules(path, problems.join('; '));
}
