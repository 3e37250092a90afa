import { exchange, type HttpRequest, withDeadline, withoutSecrets } from '../base/http/exchange.ts';
import { isDisconnection, RemoteError } from '../base/http/failures.ts';
import { type Answer, type Id, isEventStream, type Message, postMessage, readEvents } from '../base/http/messages.ts';
import type { Send } from '../base/network.ts';
import { VERSION } from '../base/version.ts';
import type { BridgeSettings } from './bridge-settings.ts';

/** Newest first. Listed here so that starting the bridge does not load the SDK; a test compares the two. */
export const PROTOCOL_VERSIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05', '2024-10-07'];

// Each attempt to listen spends one of the key's requests.
const LISTEN_PAUSE_MS = 30_000;
const FAREWELL_LIMIT_MS = 500;

export type Greeting = {
  protocolVersion?: string;
  serverInfo?: { version?: string };
  capabilities?: Record<string, object>;
  instructions?: string;
};

type Session = { id?: string; greeting: Greeting; listening?: AbortController; listenAfter: number };

export type UpstreamEvents = { onNotification(message: Message): void; onStreamLost(): void };

export const methodNotFound = (method: string): Pick<Message, 'error'> => ({
  error: { code: -32601, message: `Method not found: ${method.slice(0, 80)}` },
});

/** MCP asks for 404, but servers built on the SDKs' examples answer 400 and name the session. */
const isForgottenSession = (error: unknown): boolean =>
  error instanceof RemoteError &&
  (error.status === 404 || (error.status === 400 && /\bsession\b/i.test(error.message)));

/** The bridge's session with a remote MCP server. */
export class Upstream {
  #session: Session = { greeting: {}, listenAfter: 0 };
  #renewal: Promise<void> | undefined;
  /** Subscriptions and the log level, which a new session would not know of. */
  readonly #standing = new Map<unknown, Message>();
  readonly #extendByToken = new Map<Id | undefined, () => void>();

  constructor(
    private readonly settings: BridgeSettings,
    private readonly send: Send,
    private readonly events: UpstreamEvents,
  ) {}

  get greeting(): Greeting {
    return this.#session.greeting;
  }

  async connect(): Promise<void> {
    const params = {
      protocolVersion: PROTOCOL_VERSIONS[0],
      capabilities: {},
      clientInfo: { name: 'brain-mcp', version: VERSION },
    };
    const hello: Message = { jsonrpc: '2.0', id: 'brain-mcp-hello', method: 'initialize', params };
    const { reply, sessionId } = await this.#post(hello, undefined);
    if (!reply?.result) {
      const { url, key: bearer } = this.settings;
      const message = withoutSecrets(`${url.origin} refused the handshake: ${reply?.error?.message}`, { url, bearer });
      throw new RemoteError('bridge.refused', message, 'Tell whoever runs the server.', 400);
    }
    const session: Session = { id: sessionId, greeting: reply.result, listenAfter: 0 };
    await this.#post({ jsonrpc: '2.0', method: 'notifications/initialized' }, session);
    for (const message of this.#standing.values()) await this.#post(message, session);
    this.#session.listening?.abort();
    this.#session = session;
    this.#listen();
  }

  async request(message: Message, cancel?: AbortSignal): Promise<Message | undefined> {
    const session = this.#session;
    const { reply } = await this.#post(message, session, cancel).catch(async (error: unknown) => {
      // A server that has forgotten the session refuses the call unrun. After any other failure it may have run.
      if (!session.id || !isForgottenSession(error)) throw error;
      if (this.#session === session) this.#renewal ??= this.connect().finally(() => (this.#renewal = undefined));
      await this.#renewal;
      return this.#post(message, this.#session, cancel);
    });
    if (reply?.result) this.#noteStanding(message);
    this.#listen();
    return reply;
  }

  /** For notifications and replies. Nobody waits for them, so a failure is dropped. */
  tell(message: Message): void {
    this.#post(message, this.#session).catch(() => {});
  }

  async close(): Promise<void> {
    const session = this.#session;
    session.listening?.abort();
    if (!session.id) return;
    const request = this.#requestIn(session, AbortSignal.timeout(FAREWELL_LIMIT_MS));
    await exchange({ ...request, method: 'DELETE' }, ({ body }) => body.dump()).catch(() => {});
  }

  #noteStanding({ method, params }: Message): void {
    const again: Message = { jsonrpc: '2.0', id: 'brain-mcp-renewal', method, params };
    if (method === 'logging/setLevel') this.#standing.set(method, again);
    if (method === 'resources/subscribe') this.#standing.set(params?.uri, again);
    if (method === 'resources/unsubscribe') this.#standing.delete(params?.uri);
  }

  #requestIn(session: Session | undefined, signal: AbortSignal): HttpRequest {
    const headers: Record<string, string> = {};
    if (session?.id) headers['mcp-session-id'] = session.id;
    if (session?.greeting.protocolVersion) headers['mcp-protocol-version'] = session.greeting.protocolVersion;
    return { send: this.send, url: this.settings.url, bearer: this.settings.key, headers, signal };
  }

  #post(message: Message, session: Session | undefined, cancel?: AbortSignal): Promise<Answer> {
    const token = message.params?._meta?.progressToken;
    return withDeadline(this.settings.timeoutMs, cancel, (signal, extend) => {
      if (token !== undefined) this.#extendByToken.set(token, extend);
      // The remote tools declare no effects, so any of them may write.
      const request = { ...this.#requestIn(session, signal), writes: message.method === 'tools/call' };
      return postMessage(request, message, (other) => this.#receive(other));
    }).finally(() => this.#extendByToken.delete(token));
  }

  #receive(message: Message): void {
    const { id, method, params } = message;
    if (!method) return;
    if (method === 'notifications/progress') this.#extendByToken.get(params?.progressToken)?.();
    if (id === undefined) this.events.onNotification(message);
    else this.tell({ jsonrpc: '2.0', id, ...(method === 'ping' ? { result: {} } : methodNotFound(method)) });
  }

  /** Opens the stream for news that belongs to no request. It never polls: after a failure, a later call reopens it. */
  async #listen(): Promise<void> {
    const session = this.#session;
    if (session.listening || Date.now() < session.listenAfter) return;
    session.listening = new AbortController();
    session.listenAfter = Date.now() + LISTEN_PAUSE_MS;
    const request = this.#requestIn(session, session.listening.signal);
    let opened = false;
    try {
      await exchange({ ...request, headers: { ...request.headers, accept: 'text/event-stream' } }, async (response) => {
        opened = isEventStream(response);
        await (opened ? readEvents(response, (message) => this.#receive(message)) : response.body.dump());
      });
    } catch (error) {
      if (request.signal.aborted) return;
      if (error instanceof RemoteError && error.status === 405) session.listenAfter = Number.POSITIVE_INFINITY;
      if (isDisconnection(error)) this.events.onStreamLost();
    }
    session.listening = undefined;
    if (opened) this.#listen();
  }
}
