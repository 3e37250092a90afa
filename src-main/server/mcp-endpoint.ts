import { AppError, type ErrorReport } from '../base/errors.ts';
import type { Delivery, ToolResult } from '../base/tool.ts';
import { answerOverHttp } from '../mcp/http.ts';
import type { Listing } from '../mcp/listing.ts';
import { refusal } from './refusals.ts';
import type { Principal } from './scopes.ts';

/** A member's app sends its `timeZone`, and with a note its `delivery`. A client that connects by itself has neither. */
export type McpCaller = Principal & { client: string; timeZone?: string; delivery?: Delivery };

export type ServedTools = {
  listingFor(principal: Principal): Listing;
  /** Never throws: a failure is a result. */
  call(name: string, input: unknown, caller: McpCaller): Promise<ToolResult>;
};

/** `tool` is the one that was called, and `error` the code of its failure. */
export type McpAnswer = { response: Response; tool?: string; error?: string };

export async function answerMcp(
  request: Request,
  body: Uint8Array,
  tools: ServedTools,
  caller: McpCaller,
): Promise<McpAnswer> {
  let tool: string | undefined;
  let failed: ErrorReport | undefined;
  const response = await answerOverHttp(request, body, (method) => ({
    name: 'brain',
    // A call to a tool beyond the caller's scope is told so, and not that there is no such tool.
    listing: tools.listingFor(method === 'tools/call' ? { ...caller, scope: 'admin' } : caller),
    async callTool(name, input) {
      tool = name;
      const result = await tools.call(name, input, caller);
      if (result.isError) failed = result.structuredContent?.error as ErrorReport | undefined;
      return result;
    },
  }));
  const refused = failed?.code === 'access.scope' && refusal(new AppError(failed.code, failed.message, failed.fix));
  return { response: refused || response, tool, error: failed?.code };
}
