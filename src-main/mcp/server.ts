import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestParamsSchema,
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { expectedError } from '../base/errors.ts';
import { parseJson } from '../base/json.ts';
import type { Call, Progress, ToolResult } from '../base/tool.ts';
import { VERSION } from '../base/version.ts';
import type { Listing } from './listing.ts';
import { failure, unknownToolError } from './run-tool.ts';
import { declaresViews, serveViews, toolsWithViews } from './views.ts';

export type McpServer = Server;

type McpRequest = Pick<Call, 'client' | 'signal' | 'progress'>;

export type McpService = {
  name: string;
  listing: Listing;
  callTool(name: string, input: unknown, request: McpRequest): Promise<ToolResult>;
  /** For a server that never sees the handshake. Otherwise the client's capabilities decide. */
  drawsViews?: boolean;
  /** Called once the client has said who it is. */
  onClient?(client: string): void;
  promptText?(name: string, input: Record<string, string>, request: McpRequest): Promise<string>;
};

const clientName = (server: Server): string => server.getClientVersion()?.name.slice(0, 80) || 'unknown';

// We never ask a client for input, so the SDK need not build a JSON Schema compiler for each connection.
const jsonSchemaValidator = {
  getValidator(): never {
    throw new Error('This server elicits nothing.');
  },
};

// Some clients send the arguments as one JSON string, and null or a blank for none.
const unwrapped = (given: unknown): unknown =>
  (typeof given === 'string' ? (parseJson(given) ?? given) : given) || undefined;

const ToolCallSchema = CallToolRequestSchema.extend({
  params: CallToolRequestParamsSchema.extend({ arguments: z.unknown().transform(unwrapped).optional() }),
});

/** A fixed list of tools and prompts as an MCP server, ready for any transport. */
export function createMcpServer(service: McpService): Server {
  const { name, listing, callTool, promptText, onClient } = service;
  const { instructions, tools, unlisted, prompts } = listing;
  const drawsViews = (): boolean => service.drawsViews ?? declaresViews(server.getClientCapabilities());
  const capabilities = {
    tools: {},
    ...(promptText && { prompts: {} }),
    // A getter, since it depends on the client's handshake. Only clients that draw views are offered resources:
    // the others would give their model tools for browsing them.
    get resources() {
      return !server.getClientCapabilities() || drawsViews() ? {} : undefined;
    },
  };
  const server: Server = new Server({ name, version: VERSION }, { capabilities, instructions, jsonSchemaValidator });

  const introduce = (): void => onClient?.(clientName(server));
  // In a replayed handshake both messages arrive together, and the SDK handles `initialized` first. Wait for the name then.
  server.oninitialized = () => (server.getClientVersion() ? introduce() : void setImmediate(introduce));

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: drawsViews() ? toolsWithViews(listing) : tools }));
  serveViews(server, () => (drawsViews() ? Object.values(listing.viewOf) : []));
  server.setRequestHandler(ToolCallSchema, ({ params }, { signal, sendNotification }) => {
    if (!tools.some((tool) => tool.name === params.name) && !unlisted.includes(params.name))
      return failure(unknownToolError(params.name));
    const progressToken = params._meta?.progressToken;
    const progress: Progress = (done, total, message) => {
      if (progressToken === undefined) return;
      const update = { progressToken, progress: done, total, message };
      sendNotification({ method: 'notifications/progress', params: update }).catch(() => {});
    };
    return callTool(params.name, params.arguments, { client: clientName(server), signal, progress });
  });
  if (!promptText) return server;

  server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts }));
  server.setRequestHandler(GetPromptRequestSchema, async ({ params }) => {
    const prompt = prompts.find((candidate) => candidate.name === params.name);
    if (!prompt) throw new McpError(ErrorCode.InvalidParams, `There is no prompt named "${params.name.slice(0, 80)}".`);
    const input = params.arguments ?? {};
    const missing = prompt.arguments.find((argument) => argument.required && !input[argument.name]?.trim());
    if (missing) throw new McpError(ErrorCode.InvalidParams, `The prompt needs "${missing.name}".`);
    const text = await promptText(prompt.name, input, { client: clientName(server) }).catch((thrown: unknown) => {
      const error = expectedError(thrown);
      throw error ? new McpError(ErrorCode.InvalidRequest, `${error.code}: ${error.message} ${error.fix}`) : thrown;
    });
    return { description: prompt.description, messages: [{ role: 'user', content: { type: 'text', text } }] };
  });
  return server;
}
