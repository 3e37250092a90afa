import type { CallRecorder } from '../activity/recorder.ts';
import { isTimeZone } from '../base/days.ts';
import type { Log } from '../base/log.ts';
import type { Tool } from '../base/tool.ts';
import type { Brain } from '../brain/brain.ts';
import { type BrainNeeds, brainInstructions, brainTools } from '../brain/tools.ts';
import { describeGroup, type Listing } from '../mcp/listing.ts';
import { failure, runTool, unknownToolError } from '../mcp/run-tool.ts';
import type { McpCaller, ServedTools } from './mcp-endpoint.ts';
import { allows, requireScope, SCOPES, type Scope } from './scopes.ts';
import type { ServerSettings } from './settings.ts';
import { rethrowForServer } from './store.ts';

type Parts = { brainOf(company: string): Brain; calls: CallRecorder; settings: ServerSettings; log: Log };

function scopeNeeded({ effect }: Tool, input: Record<string, unknown> = {}): Scope {
  if (effect === 'read') return 'read';
  return effect === 'destroy' && input.recursive ? 'admin' : 'write';
}

function listingFor(scope: Scope): Listing {
  const tools = brainTools.filter((tool) => allows(scope, scopeNeeded(tool)));
  const readOnly = scope === 'read' ? '\nThis connection may only read: the tools that write are left out.' : '';
  const listing = describeGroup({ instructions: brainInstructions + readOnly, tools });
  if (scope !== 'admin') for (const { inputSchema } of listing.tools) delete inputSchema.properties?.recursive;
  return listing;
}

/** The brain's own tools, each call bound to the caller's company and scope. */
export function servedTools({ brainOf, calls, settings, log }: Parts): ServedTools {
  const listings = Object.fromEntries(SCOPES.map((scope) => [scope, listingFor(scope)])) as Record<Scope, Listing>;

  function boundTo(caller: McpCaller, tool: Tool<BrainNeeds>): Tool {
    const needs: BrainNeeds = {
      brain: brainOf(caller.company),
      member: { account: caller.account },
      callStats: async (since) => (await calls.callsOf(caller.company)).stats(since),
    };
    return {
      ...tool,
      async run(input, call) {
        requireScope(caller, scopeNeeded(tool, input), input.recursive ? 'A recursive delete' : tool.name);
        return Promise.resolve(tool.run(input, { ...call, ...needs })).catch(rethrowForServer);
      },
    };
  }

  return {
    listingFor: ({ scope }) => listings[scope],
    async call(name, input, caller) {
      const tool: Tool<BrainNeeds> | undefined = brainTools.find((candidate) => candidate.name === name);
      if (!tool) return failure(unknownToolError(name));
      // The admin chooses the language model. The admin's own default domain is not the members'.
      const { FRAME_LLM_URL, FRAME_LLM_MODEL, FRAME_LLM_API_KEY, BRAIN_ALLOW_HTTP } = settings.settings;
      const FRAME_TIME_ZONE =
        caller.timeZone && isTimeZone(caller.timeZone) ? caller.timeZone : settings.settings.FRAME_TIME_ZONE;
      const call = {
        client: caller.client,
        cwd: settings.cwd,
        settings: { FRAME_LLM_URL, FRAME_LLM_MODEL, FRAME_LLM_API_KEY, BRAIN_ALLOW_HTTP, FRAME_TIME_ZONE },
      };
      return runTool(boundTo(caller, tool), input, call, {
        log,
        record: (record) => calls.record(caller.company, record),
      });
    },
  };
}
