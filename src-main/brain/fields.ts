import * as z from 'zod';
import { datePart, type Period, parsePeriod } from '../base/dates.ts';
import { endOfDay, startOfDay } from '../base/days.ts';

export const MAX_TEXT_LENGTH = 1_000_000;
export const MAX_TAGS = 50;
const MAX_METADATA_LENGTH = 4_000;

// Neither database could give these back as they came.
const isStorable = (text: string): boolean => text.isWellFormed() && !text.includes('\0');
const UNSTORABLE = 'holds a NUL or half of a character; remove it';

/** The limit is checked here and not listed, which keeps the tool list small. */
const limited = (schema: z.ZodString, max: number): z.ZodString =>
  schema
    .refine((text) => text.length <= max, {
      error: () => `is over ${max.toLocaleString('en')} characters`,
      abort: true,
    })
    .refine(isStorable, UNSTORABLE);

/** Kept exactly as given. */
export const verbatim = limited(z.string(), MAX_TEXT_LENGTH).refine((text) => /\S/.test(text), 'is empty');

export const label = (max = 200): z.ZodString => limited(z.string().trim(), max).refine(Boolean, 'is empty');

/** Models often fill an optional field with a blank. */
export const optionalLabel = (max = 200) =>
  limited(z.string().trim(), max)
    .transform((text) => text || undefined)
    .optional();

export const queryText = label(4_000);

export const memoryId = label(100).toLowerCase();

export const tier = z.int().min(0).max(3);

export const tags = z
  .array(limited(z.string().trim(), 100))
  .refine((list) => list.length <= MAX_TAGS, `has over ${MAX_TAGS} tags`);

export const domain = limited(z.string().trim().toLowerCase().normalize(), 100).optional();

type Edge = 'start' | 'end';

/** A written date, of which `read` takes what it needs. A blank is no date. */
const dateField = <Value>(read: (period: Period, text: string) => Value, prepare = (text: string): string => text) =>
  z
    .string()
    .transform((given, context) => {
      const text = given.trim().slice(0, 100);
      if (!text) return undefined;
      const period = parsePeriod(prepare(text));
      if ('problem' in period) context.addIssue(period.problem);
      return 'problem' in period ? z.NEVER : read(period, text);
    })
    .optional();

/** An instant. */
export const optionalDate = (edge: Edge = 'start') => dateField((period) => period[edge]);

/** The day as it is written, whatever time or zone follows it. */
export const optionalDay = (edge: Edge = 'start') => dateField((period) => period[edge].slice(0, 10), datePart);

/** An instant, once the caller's zone is known: a date without a time is the caller's own day. */
export const localDate = (edge: Edge = 'start') =>
  dateField((period, text) => (zone: string): string => {
    if (datePart(text) !== text) return period[edge];
    return (edge === 'start' ? startOfDay : endOfDay)(period[edge].slice(0, 10), zone);
  });

/** On a team, it chooses this computer's brain or the team's. Without one, all is on this computer. */
export const inPrivate = z.boolean().optional();

/** Who someone is, is their own affair unless they say otherwise. */
export const isPrivateNote = (note: { private?: unknown; tier?: unknown }): boolean =>
  Boolean(note.private ?? note.tier === 0);

/** On a team, a reply marks what is only on this computer: for good, or until the server is back. */
export type Whereabouts = { private?: true; queued?: true };

/** Set on a search's reply when the team's server could not be asked. */
export type Outage = { team_missing?: true };

export const tripleFields = {
  subject: label(),
  predicate: label(),
  object: label(500),
  valid_from: optionalDate(),
  valid_to: optionalDate(),
  replaces: z.boolean().optional().describe('End the other current values of this subject and predicate'),
};

export const memoryFields = {
  content: verbatim,
  tags: tags.optional(),
  tier: tier.optional().describe('0 identity, 1 critical, 2 topic (default), 3 deep'),
  author: optionalLabel().describe('Who said or wrote it'),
  source: optionalLabel(500).describe('The chat, meeting or file it is from'),
  occurred_at: optionalDate().describe('When it happened, ISO 8601'),
  due: optionalDay('end').describe('Its deadline, YYYY-MM-DD'),
  owner: optionalLabel().describe('Who owes it'),
  supersedes: optionalLabel(100).describe('Id of the memory that this corrects or completes'),
  keep_facts: z.boolean().optional().describe('Carry over the facts of the corrected memory'),
  triples: z.array(z.strictObject(tripleFields)).max(100).optional().describe('Graph facts that it states'),
  metadata: z
    .looseObject({})
    .refine((value) => JSON.stringify(value).length <= MAX_METADATA_LENGTH, `is over ${MAX_METADATA_LENGTH} characters`)
    .optional(),
};

export type Triple = z.output<z.ZodObject<typeof tripleFields>>;
export type MemoryInput = z.output<z.ZodObject<typeof memoryFields>>;

/** Who wrote, and when. `created_by` comes from the credential on a shared server; `client` is the MCP client's name. */
export type Provenance = { created_at: string; created_by: string | null; client: string };

/** The row without its empty columns, which would only cost a model tokens. */
export function withoutNulls<Row extends object>(
  row: Row,
): { [Key in keyof Row]: null extends Row[Key] ? Exclude<Row[Key], null> | undefined : Row[Key] } {
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null && value !== undefined)) as never;
}
