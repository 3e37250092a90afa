import * as z from 'zod';
import { label, memoryId, optionalDate, optionalLabel } from '../fields.ts';

/** What a ruling holds beside its note, as a tool takes it and as an export has it. */
export const rulingFields = {
  ruling: z.enum(['approve', 'conditions', 'veto']),
  conditions: z.array(z.object({ text: label(40_000), met_at: optionalDate() })).max(2_000),
  /** True if an earlier veto stood, so that this ruling cleared nothing. */
  blocked: z.boolean().optional(),
  /** The vetoes that it lifts, which may be in another brain, and why. */
  overrides: z.array(memoryId).max(500).optional(),
  override_reason: optionalLabel(4_000),
};

export type RulingDetails = z.output<z.ZodObject<typeof rulingFields>>;
