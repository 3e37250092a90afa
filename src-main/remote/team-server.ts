import * as z from 'zod';
import { timeZoneOf } from '../base/days.ts';
import type { SettingValues } from '../base/environment.ts';
import { AppError } from '../base/errors.ts';
import { routeUrl, type ServerAddress, shown, timeoutOf } from '../base/http/address.ts';
import { exchange, type HttpRequest, readJson, withDeadline } from '../base/http/exchange.ts';
import { isErrorReport, RemoteError, unexpectedAnswer } from '../base/http/failures.ts';
import { type Message, postMessage } from '../base/http/messages.ts';
import type { Send } from '../base/network.ts';
import type { Call, Tool, ToolResult } from '../base/tool.ts';

// Sign-in and diagnostics wait for these small requests.
const QUICK_LIMIT_MS = 10_000;

const announcementSchema = z.object({
  product: z.literal('frame-companion'),
  version: z.string(),
  sign_in: z
    .object({
      issuer: z.url({ protocol: /^https?$/ }),
      client_id: z.string(),
      client_secret: z.string().optional(),
      domain: z.string().optional(),
    })
    .optional(),
});
const identitySchema = z.object({ company: z.string(), account: z.string(), scope: z.string() });
const sessionSchema = z.object({ session: z.string().regex(/^[\w-]{1,200}$/) });
const sharedFileSchema = z.object({
  url: z.url({ protocol: /^https?$/ }),
  path: z.string().startsWith('/').optional(),
  expires_at: z.string(),
});

export type Announcement = z.infer<typeof announcementSchema>;
export type Identity = z.infer<typeof identitySchema>;
export type SharedPdf = { url: string; expires_at: string };

type Route = Pick<HttpRequest, 'url' | 'method' | 'bearer' | 'headers' | 'body' | 'writes'>;

/** The member's side of `frame-mcp serve`. */
export class TeamServer {
  constructor(
    readonly address: ServerAddress,
    private readonly send: Send,
  ) {}

  /** Asks, with no credential, whether this is one of our servers and how its members sign in. */
  async announcement(settings: SettingValues, cancel?: AbortSignal): Promise<Announcement> {
    const url = this.#route('/.well-known/frame-brain');
    const limit = Math.min(QUICK_LIMIT_MS, timeoutOf(settings));
    return this.#json({ url }, announcementSchema, limit, cancel).catch((error) => {
      const status = (error instanceof RemoteError && error.status) || 0;
      // A redirect, a rate limit or a failing gateway may stand in front of one of ours.
      const isOtherSite = (status >= 200 && status < 300) || (status >= 400 && status < 429);
      if (!isOtherSite) throw error;
      throw new RemoteError(
        'bridge.not-a-brain',
        `${this.address.name} is not a Frame Companion server (it answered HTTP ${status}). No credential or note was sent.`,
        'Set BRAIN_URL to the address of `frame-mcp serve`, or unset it for the local brain. For another kind of MCP server, use brain-mcp.',
        status,
      );
    });
  }

  identify(bearer: string, cancel?: AbortSignal): Promise<Identity> {
    return this.#json({ url: this.#route('/whoami'), bearer }, identitySchema, QUICK_LIMIT_MS, cancel);
  }

  async openSession(idToken: string): Promise<string> {
    const route: Route = { url: this.#route('/session'), method: 'POST', bearer: idToken };
    const { session } = await this.#json(route, sessionSchema, QUICK_LIMIT_MS).catch((error: unknown) => {
      if (!(error instanceof RemoteError) || error.code !== 'request.not-found') throw error;
      throw new RemoteError(
        'bridge.refused',
        `${this.address.name} is too old for this app's sign-in.`,
        'Ask its admin to update it.',
        404,
      );
    });
    return session;
  }

  async endSession(session: string): Promise<void> {
    await this.#json({ url: this.#route('/session'), method: 'DELETE', bearer: session }, z.object({}), QUICK_LIMIT_MS);
  }

  /** A GET, or with a body a POST that may change something. */
  request<Value>(path: string, answer: z.ZodType<Value>, bearer: string, body?: object): Promise<Value> {
    const post = body && ({ method: 'POST', body: JSON.stringify(body), writes: true } as const);
    return this.#json({ url: this.#route(path), bearer, ...post }, answer, QUICK_LIMIT_MS);
  }

  async upload(pdf: Uint8Array, name: string, bearer: string, { settings, signal }: Call): Promise<SharedPdf> {
    const headers = { 'content-type': 'application/pdf' };
    const route: Route = { url: this.#route('/files', { name }), method: 'POST', bearer, headers, body: pdf };
    const { url, path, expires_at } = await this.#json(route, sharedFileSchema, timeoutOf(settings), signal);
    return { url: path ? shown(this.address.base) + path : url, expires_at };
  }

  /** The arguments go as they were given, since the server parses them again. Only the default domain is added. */
  async callTool(tool: Pick<Tool, 'name' | 'effect'>, bearer: string, call: Call): Promise<ToolResult> {
    const input = (call.given ?? {}) as Record<string, unknown>;
    const url = this.address.endpoint;
    const domain = `${input.domain ?? ''}`.trim() ? input.domain : call.settings.BRAIN_DEFAULT_DOMAIN;
    const params = { name: tool.name, arguments: { ...input, domain } };
    const message: Message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params };
    const headers = {
      'x-frame-client': encodeURIComponent(call.client.toWellFormed()),
      'x-frame-time-zone': timeZoneOf(call.settings),
      ...(call.delivery && { 'x-frame-delivery': [call.delivery.key, call.delivery.writtenAt].join(' ').trim() }),
    };
    const { reply } = await withDeadline(timeoutOf(call.settings), call.signal, (signal) =>
      postMessage({ send: this.send, url, bearer, headers, signal, writes: tool.effect !== 'read' }, message),
    );
    if (reply?.error) {
      const fix = 'Check that the server and this app are the same version.';
      throw new RemoteError('bridge.refused', `${url.origin} refused the call: ${reply.error.message}`, fix, 200);
    }
    const result = reply?.result as ToolResult;
    if (!Array.isArray(result.content)) throw unexpectedAnswer(url, 200);
    const report = result.structuredContent?.error;
    if (result.isError && isErrorReport(report) && report.code === 'tool.unknown') {
      const message = `${url.origin} is older than this app, and has no ${tool.name}.`;
      throw new AppError(report.code, message, "Ask the server's admin to update it.");
    }
    // Thrown, so that the call log records its code as it does for the local brain.
    if (result.isError && isErrorReport(report)) throw new AppError(report.code, report.message, report.fix);
    return result;
  }

  #route(path: string, query: Record<string, string> = {}): URL {
    return routeUrl(this.address.base, path, { ...query, company: this.address.company });
  }

  #json<Value>(route: Route, schema: z.ZodType<Value>, timeoutMs: number, cancel?: AbortSignal): Promise<Value> {
    return withDeadline(timeoutMs, cancel, (signal) =>
      exchange({ ...route, send: this.send, signal }, async (response) => {
        const { data } = schema.safeParse(await readJson(response));
        if (!data) throw unexpectedAnswer(route.url, response.statusCode);
        return data;
      }),
    );
  }
}
