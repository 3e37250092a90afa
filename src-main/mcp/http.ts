import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { ErrorCode, ListPromptsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { createMcpServer, type McpService } from './server.ts';
import { declaresViews } from './views.ts';

// A client repeats its session's id in each request. The id alone says that it draws views, so the server keeps nothing.
const SESSION_HEADER = 'mcp-session-id';
const VIEWS_SESSION = 'views-';

const protocolError = (code: ErrorCode, message: string): Response =>
  Response.json({ jsonrpc: '2.0', id: null, error: { code, message } }, { status: 400 });

/** Answers one JSON-RPC message with a server made for it, so that any replica can take any request. */
export async function answerOverHttp(
  request: Request,
  body: Uint8Array,
  serviceFor: (method: string | undefined) => McpService,
): Promise<Response> {
  let message: { method?: string } | null;
  try {
    message = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(body));
  } catch {
    return protocolError(ErrorCode.ParseError, 'The body is not JSON in UTF-8.');
  }
  // MCP dropped batches in 2025, and one would count as a single request against the rate limit.
  if (Array.isArray(message)) return protocolError(ErrorCode.InvalidRequest, 'Send one message a request.');

  const drawsViews = request.headers.get(SESSION_HEADER)?.startsWith(VIEWS_SESSION);
  const server = createMcpServer({ ...serviceFor(message?.method), drawsViews });
  // Some clients ask for these whatever a server offers, and show a refusal as a fault.
  server.registerCapabilities({ resources: {}, prompts: {} });
  server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: [] }));

  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  const response = await transport.handleRequest(request, { parsedBody: message });
  if (declaresViews(server.getClientCapabilities()))
    response.headers.set(SESSION_HEADER, VIEWS_SESSION + crypto.randomUUID());
  return response;
}
