import { AppError, messageOf } from '../base/errors.ts';
import { isDisconnection, networkFailure, RemoteError } from '../base/http/failures.ts';
import type { Id, Message } from '../base/http/messages.ts';
import type { Send } from '../base/network.ts';
import { VERSION } from '../base/version.ts';
import type { BridgeSettings } from './bridge-settings.ts';
import { methodNotFound, PROTOCOL_VERSIONS, Upstream } from './upstream.ts';

const RELAYED_CAPABILITIES = ['tools', 'resources', 'prompts', 'completions', 'logging'];
const RELAYED_METHODS = /^(tools|resources|prompts|completion|logging)\//;
const TIMED_OUT = -32001;
const INTERNAL_ERROR = -32603;

export type BridgeOptions = {
  settings: BridgeSettings;
  send: Send;
  toHost(message: Message): void;
  /** Told when the server is found to be gone. Without it, the bridge waits for the server to return. */
  onDisconnect?(error: RemoteError): void;
};

const timedOut = (error: unknown): boolean => error instanceof AppError && error.code === 'bridge.timeout';

/** The codes are those that programs written for @inite/brain-mcp expect: a refusal's is its HTTP status. */
function rpcError(error: unknown): Message['error'] {
  if (!(error instanceof RemoteError)) return { code: INTERNAL_ERROR, message: messageOf(error) };
  const { status = 0 } = error;
  const code = timedOut(error) ? TIMED_OUT : status >= 300 ? status : INTERNAL_ERROR;
  return { code, message: `${error.message} ${error.fix}`, data: error.toJSON() };
}

/** Stands in for a remote MCP server. Ids and progress tokens go up as the host wrote them, so nothing is mapped. */
export class Bridge {
  readonly #upstream: Upstream;
  readonly #running = new Map<Id | undefined, AbortController>();
  #hostReady = false;

  constructor(private readonly options: BridgeOptions) {
    this.#upstream = new Upstream(options.settings, options.send, {
      onNotification: (message) => {
        if (this.#hostReady) options.toHost(message);
      },
      onStreamLost: () => {
        // Proxies drop idle streams too, so ask before calling it a disconnection.
        if (!options.onDisconnect) return;
        const ping: Message = { jsonrpc: '2.0', id: 'brain-mcp-ping', method: 'ping' };
        this.#upstream.request(ping).catch((error: unknown) => this.#noticeDisconnection(error));
      },
    });
  }

  connect(): Promise<void> {
    return this.#upstream.connect();
  }

  /** Takes a message from the host. */
  receive(message: Message): void {
    const { id, method, params } = message;
    if (!method) return;
    if (id === undefined) {
      if (method === 'notifications/cancelled') this.#cancel(params?.requestId, params?.reason);
    } else if (RELAYED_METHODS.test(method)) this.#relay(message);
    else this.options.toHost({ jsonrpc: '2.0', id, ...this.#ownAnswer(method, params) });
  }

  /** Stops waiting for the calls in flight. Each is answered as one whose outcome is unknown. */
  abandonCalls(): void {
    for (const call of this.#running.values()) call.abort(networkFailure(undefined, this.options.settings.url, true));
  }

  close(): Promise<void> {
    return this.#upstream.close();
  }

  #ownAnswer(method: string, params: Message['params']): Pick<Message, 'result' | 'error'> {
    if (method === 'ping') return { result: {} };
    if (method !== 'initialize') return methodNotFound(method);
    this.#hostReady = true;
    const { serverInfo, capabilities, instructions } = this.#upstream.greeting;
    const result = {
      protocolVersion: PROTOCOL_VERSIONS.find((known) => known === params?.protocolVersion) ?? PROTOCOL_VERSIONS[0],
      serverInfo: { name: 'brain', version: serverInfo?.version ?? VERSION },
      capabilities: Object.fromEntries(RELAYED_CAPABILITIES.map((name) => [name, capabilities?.[name]])),
      instructions,
    };
    return { result };
  }

  async #relay(message: Message): Promise<void> {
    const { id } = message;
    const call = new AbortController();
    this.#running.set(id, call);
    try {
      const reply = await this.#upstream.request(message, call.signal);
      if (reply && this.#running.has(id)) this.options.toHost(reply);
    } catch (error) {
      if (this.#running.has(id)) this.options.toHost({ jsonrpc: '2.0', id, error: rpcError(error) });
      if (timedOut(error)) this.#cancel(id, 'The bridge stopped waiting.');
      else if (!call.signal.aborted) this.#noticeDisconnection(error);
    } finally {
      this.#running.delete(id);
    }
  }

  #cancel(requestId: Id | undefined, reason: unknown): void {
    const call = this.#running.get(requestId);
    if (!call) return;
    this.#running.delete(requestId);
    this.#upstream.tell({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId, reason } });
    call.abort();
  }

  #noticeDisconnection(error: unknown): void {
    if (isDisconnection(error)) this.options.onDisconnect?.(error as RemoteError);
  }
}
