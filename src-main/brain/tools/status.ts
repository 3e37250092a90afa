import { basename, isAbsolute } from 'node:path';
import * as z from 'zod';
import { type Health, health } from '../health.ts';
import { cursor, defineTool, inputOf, searchDomain } from './context.ts';

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Where a shared server keeps its files is no business of its members, and only its admin can mend its model. */
function forMembers({ path: _, embedding_model: model, semantic_error: error, ...report }: Health): Health {
  const shown = { ...report, embedding_model: model && isAbsolute(model) ? basename(model) : model };
  if (!error) return shown;
  const message = 'The server cannot use its embedding model.';
  const fix = "Tell the server's admin, whose log has the reason.";
  return { ...shown, semantic_detail: message, semantic_error: { code: error.code, message, fix } };
}

export const statusTools = [
  defineTool({
    name: 'brain_health',
    description:
      'Report whether the brain works, its domains with their counts, and the state of semantic search. Use it when results look wrong or to find domains.',
    effect: 'read',
    input: inputOf({ cursor }),
    async run({ domain, cursor }, context) {
      const report = await health(context.brain, searchDomain(domain, context), cursor);
      return context.member ? forMembers(report) : report;
    },
  }),
  defineTool({
    name: 'brain_stats',
    description:
      'Report calls, errors, latency and estimated tokens for each tool. Use it when asked about usage or speed.',
    effect: 'read',
    input: inputOf({
      window: z
        .string()
        .trim()
        .toLowerCase()
        .refine((text) => /^\d{1,4}[mhd]$/.test(text), 'must look like 24h or 7d')
        .default('24h')
        .describe('Such as 24h or 7d'),
    }),
    async run({ window }, { callStats }) {
      const since = new Date(Date.now() - Number.parseInt(window, 10) * (UNIT_MS[window.slice(-1)] ?? 0));
      return { window, since: since.toISOString(), tools: await callStats(since) };
    },
  }),
];
