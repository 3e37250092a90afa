import type * as z from 'zod';
import { parseJson } from './json.ts';

const MAX_REPAIR_ROUNDS = 4;
const MAX_NAMED_PROBLEMS = 5;
const MAX_DEPTH = 32;

type Holder = Record<PropertyKey, unknown>;

/** Some clients send lists, objects and numbers as strings, and null for what was left out. */
function repaired(value: unknown, expected: string): unknown {
  if (value === null) return undefined;
  if (expected === 'string') return typeof value === 'number' ? String(value) : value;
  const parsed = typeof value === 'string' ? parseJson(value) : value;
  if (expected !== 'array') return parsed ?? value;
  if (Array.isArray(parsed) || value === undefined) return parsed;
  return [typeof parsed === 'object' && parsed !== null ? parsed : value];
}

/** Repairs in place, and says whether anything changed. */
function repair(input: Holder, issues: z.core.$ZodIssue[]): boolean {
  let changed = false;
  for (const issue of issues) {
    const key = issue.path.at(-1);
    const holder = issue.path.slice(0, -1).reduce<Holder | undefined>((at, step) => at?.[step] as Holder, input);
    if (key === undefined || typeof holder !== 'object' || holder === null) continue;
    const value = repaired(holder[key], issue.code === 'invalid_type' ? issue.expected : '');
    if (value === holder[key] || (issue.code !== 'invalid_type' && value !== undefined)) continue;
    holder[key] = value;
    changed = true;
  }
  return changed;
}

function nestsTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_DEPTH || Object.values(value).some((inner) => nestsTooDeep(inner, depth + 1));
}

function describe(issue: z.core.$ZodIssue): string {
  const field = issue.path.join('.');
  if (issue.code === 'unrecognized_keys') {
    return `unknown argument ${issue.keys.map((key) => (field ? `${field}.${key}` : key)).join(', ')}`;
  }
  if (issue.message.endsWith('received undefined')) return `${field} is required`;
  return field ? `${field}: ${issue.message}` : issue.message;
}

const inWords = (problems: string[]): string =>
  problems
    .slice(0, MAX_NAMED_PROBLEMS)
    .map((problem) => problem.slice(0, 300))
    .join('; ');

/** Whether it is about a part of an argument, such as one node of a tree, where the list of arguments is no help. */
const isNested = ({ code, path }: z.core.$ZodIssue): boolean => path.length > (code === 'unrecognized_keys' ? 0 : 1);

/** Arguments as `schema` wants them, or what is wrong with them. With `exact`, nothing is repaired. */
export function readArguments<Schema extends z.ZodObject>(
  schema: Schema,
  given: unknown,
  exact = false,
): { data: z.output<Schema> } | { problems: string; areNested?: boolean } {
  let input = given;
  for (let round = 0; ; round++) {
    if (nestsTooDeep(input)) return { problems: `values nest more than ${MAX_DEPTH} deep` };
    const { data, error } = schema.safeParse(input);
    if (!error) return { data };
    input = structuredClone(input);
    const mayRepair = !exact && round < MAX_REPAIR_ROUNDS;
    if (!mayRepair || !repair(input as Holder, error.issues))
      return { problems: inWords(error.issues.map(describe)), areNested: error.issues.every(isNested) };
  }
}
