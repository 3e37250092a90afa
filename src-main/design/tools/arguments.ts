// Arguments that several tools share. Ids and colours are refinements, because patterns would double the tool list.
import * as z from 'zod';
import { isId } from '../model/checks.ts';
import { HEX_COLOUR } from '../model/paint.ts';
import { ALIGNMENTS } from '../model/types.ts';

export const path = z.string().refine((given) => given !== '', 'must not be empty');
export const id = z.string().refine(isId, 'must be a lowercase UUID');
export const count = z.int().min(0);
export const positive = z.number().positive();
export const colour = z.string().refine((given) => HEX_COLOUR.test(given), 'must be #rrggbb or #rrggbbaa');
export const opacity = z.number().min(0).max(1);
export const nodeIds = (least: number): z.ZodArray<typeof id> => z.array(id).min(least);

/** Some clients refuse a schema with two types, so this is listed as a string. A client that obeys that sends "null" as text. */
function orNull(text: z.ZodString, meaning: string) {
  const accepted = (given: unknown): boolean => given === null || given === 'null' || text.safeParse(given).success;
  return z
    .unknown()
    .refine(accepted, `must be ${meaning}`)
    .transform((given) => (given === 'null' ? null : (given as string | null)))
    .meta({ type: 'string', nullable: true, description: meaning });
}

export const parentId = orNull(id, 'a node id, or null');
const paint = orNull(colour, '#rrggbb[aa] or null');

export const editing = { path, expectedRevision: count, dryRun: z.boolean().optional() };

export const optional = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).partial().shape;

export const placement = {
  ...editing,
  x: z.number(),
  y: z.number(),
  ...optional({ id, pageId: id, parentId, index: count, name: z.string(), opacity }),
};

export const size = optional({ width: positive, height: positive });
export const stroke = optional({ strokeColor: paint, strokeWidth: z.number().min(0) });
export const fill = paint.optional();
export const cornerRadii = z.array(z.number().min(0)).length(4).optional();
export const frameStyle = optional({ background: paint, clipChildren: z.boolean() });

// Gemini refuses every request of a chat in which some tool lists an enum of numbers.
export const fontWeight = z
  .int()
  .min(100)
  .max(900)
  .refine((weight) => weight % 100 === 0, 'must be a multiple of 100');

export const typography = optional({
  fontFamilies: z.array(z.string().min(1)).min(1),
  fontWeight,
  fontSize: positive,
  lineHeight: positive,
  horizontalAlign: z.enum(ALIGNMENTS),
  fitText: z.boolean(),
});

export const given = (input: Record<string, unknown>, ...keys: string[]): number =>
  keys.filter((key) => input[key] !== undefined).length;

export const WHOLE_STROKE = [
  (input: Record<string, unknown>): boolean => given(input, 'strokeColor', 'strokeWidth') !== 1,
  'pass both strokeColor and strokeWidth, or neither',
] as const;
