import type { CallRecorder } from '../activity/recorder.ts';
import { isTimeZone } from '../base/days.ts';
import { AppError } from '../base/errors.ts';
import type { Log } from '../base/log.ts';
import type { Call, Tool, ToolResult } from '../base/tool.ts';
import type { Brain } from '../brain/brain.ts';
import { isPrivateNote } from '../brain/fields.ts';
import type { Member } from '../brain/store/member.ts';
import { type BrainNeeds, brainInstructions, brainTools } from '../brain/tools.ts';
import { describeGroup, type Listing } from '../mcp/listing.ts';
import { failure, runTool, unknownToolError } from '../mcp/run-tool.ts';
import type { Domains } from './domains.ts';
import type { McpCaller, ServedTools } from './mcp-endpoint.ts';
import { allows, requireScope, SCOPES, type Scope } from './scopes.ts';
import type { ServerSettings } from './settings.ts';
import { rethrowForServer } from './store.ts';

type Parts = {
  brainOf(company: string, member: Member): Brain;
  domains: Domains;
  calls: CallRecorder;
  settings: ServerSettings;
  log: Log;
};

function scopeNeeded({ effect }: Tool, input: Record<string, unknown> = {}): Scope {
  if (effect === 'read') return 'read';
  return effect === 'destroy' && input.recursive ? 'admin' : 'write';
}

/** A member's app never sends what is private. A client that connects by itself has nowhere to keep it. */
function refusePrivate({ name }: Tool, input: Record<string, unknown>): void {
  if (!(name === 'brain_remember' ? isPrivateNote(input) : input.private)) return;
  throw new AppError(
    'private.unavailable',
    `${input.private ? '' : 'A tier 0 note is private unless private is false. '}This connection reaches only the team's brain, so nothing was done.`,
    'What is private needs the current Frame Companion on your computer. If the whole team may see it, pass private: false.',
  );
}

function listingFor(scope: Scope): Listing {
  const tools = brainTools.filter((tool) => allows(scope, scopeNeeded(tool)));
  const readOnly = scope === 'read' ? '\nThis connection may only read: the tools that write are left out.' : '';
  const listing = describeGroup({ instructions: brainInstructions + readOnly, tools });
  if (scope !== 'admin') for (const { inputSchema } of listing.tools) delete inputSchema.properties?.recursive;
  return listing;
}

/** The brain's own tools, each call bound to the caller's company, scope and domains. */
export function servedTools({ brainOf, domains, calls, settings, log }: Parts): ServedTools {
  const listings = Object.fromEntries(SCOPES.map((scope) => [scope, listingFor(scope)])) as Record<Scope, Listing>;

  /** Every member can read the company's statistics, so a call that names a restricted domain is not counted. */
  function runAs(caller: McpCaller, tool: Tool<BrainNeeds>, given: unknown, call: Call): Promise<ToolResult> {
    let isCounted = true;
    async function run(input: Record<string, unknown>, call: Call): Promise<object> {
      requireScope(caller, scopeNeeded(tool, input), input.recursive ? 'A recursive delete' : tool.name);
      refusePrivate(tool, input);
      const member = await domains.rightsOf(caller);
      isCounted = !member.restricted.includes(String(input.domain)) || member.hidden.includes(String(input.domain));
      const callStats = async (since: Date): Promise<object[]> => (await calls.callsOf(caller.company)).stats(since);
      return tool.run(input, { ...call, brain: brainOf(caller.company, member), member, callStats });
    }
    return runTool({ ...tool, run: (input, call) => run(input, call).catch(rethrowForServer) }, given, call, {
      log,
      record: (record) => isCounted && calls.record(caller.company, record),
    });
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
        delivery: caller.delivery,
        settings: { FRAME_LLM_URL, FRAME_LLM_MODEL, FRAME_LLM_API_KEY, BRAIN_ALLOW_HTTP, FRAME_TIME_ZONE },
      };
      return runAs(caller, tool, input, call);
    },
  };
}
