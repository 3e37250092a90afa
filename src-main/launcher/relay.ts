import type { Duplex, Readable } from 'node:stream';
import type { ErrorReport } from '../base/errors.ts';
import { parseJson } from '../base/json.ts';
import { forEachLine } from '../base/lines.ts';

/** Whatever serves MCP: the app's socket, or a server in this process. */
export type Backend = { stream: Duplex; banner: string; isApp?: boolean };

type Id = string | number;
type Message = {
  jsonrpc?: string;
  id?: Id;
  method?: string;
  params?: { requestId?: Id; _meta?: { progressToken?: Id } };
  result?: { isError?: boolean };
};
type Request = { method: string; line: string };

export type RelayOptions = {
  input: Readable;
  write(line: string): void;
  connect(): Promise<Backend>;
  onFailure(error: unknown): void;
};

const MAX_MESSAGE_CHARACTERS = 16_000_000;
const LOOK_FOR_APP_EVERY_MS = 3_000;
const REPLAY_ID = 'frame-launcher-replay';
const INITIALIZED = '{"jsonrpc":"2.0","method":"notifications/initialized"}';
const REQUEST_KEYS = new Set(['jsonrpc', 'id', 'method', 'params']);

export const APP_STOPPED: ErrorReport = {
  code: 'app.stopped',
  message: 'Frame Companion quit during this call, so it may or may not have taken effect.',
  fix: 'Check before repeating a change. Further calls work as usual.',
};

const parse = (line: string): Message | undefined => parseJson(line) as Message | undefined;

const isId = (value: unknown): value is Id => typeof value === 'string' || Number.isSafeInteger(value);
const isObject = (value: unknown): boolean => typeof value === 'object' && value !== null && !Array.isArray(value);

/** The SDK drops a malformed request in silence, and the client would wait for ever. */
function isWellFormed(message: Message): boolean {
  const { jsonrpc, id = 0, method, params = {} } = message;
  if (jsonrpc !== '2.0' || !isId(id) || !isObject(params)) return false;
  if (method === undefined) return 'result' in message || 'error' in message;
  const { _meta = {} } = params;
  return (
    typeof method === 'string' &&
    isObject(_meta) &&
    (_meta.progressToken === undefined || isId(_meta.progressToken)) &&
    Object.keys(message).every((key) => REQUEST_KEYS.has(key))
  );
}

/** Carries one client's messages to a backend, and to the next one if that goes away. */
export class Relay {
  /** Settles when the input has ended and all that was read from it is answered. */
  readonly drained: Promise<void>;
  readonly #pending = new Map<Id, Request>();
  #unsent: string[] = [];
  #backend: Duplex | undefined;
  #connecting = false;
  #handshake: Message | undefined;
  /** When to look for the app again, while this process stands in for it. */
  #lookForAppAt: number | undefined;
  #inputEnded = false;
  #onDrained = (): void => {};

  constructor(
    private readonly options: RelayOptions,
    first: Backend,
  ) {
    this.drained = new Promise((resolve) => {
      this.#onDrained = resolve;
    });
    this.#attach(first);
    // Trimming also drops the BOM that PowerShell puts before piped text.
    forEachLine(options.input, (line) => this.#fromClient(line.trim()), {
      characters: MAX_MESSAGE_CHARACTERS,
      onExceeded: (start, end) => this.#refuseOverlong(start, end),
    });
    const onEnd = (): void => {
      this.#inputEnded = true;
      this.#checkDrained();
    };
    options.input.on('end', onEnd).on('error', onEnd);
  }

  #fromClient(line: string): void {
    const message = parse(line);
    if (!message || !isWellFormed(message)) {
      const error =
        message === undefined
          ? { code: -32700, message: 'Not JSON.' }
          : { code: -32600, message: 'Not a JSON-RPC 2.0 message.' };
      this.#reply(isId(message?.id) ? message.id : null, { error });
      return;
    }
    if (this.#pending.size === 0 && Date.now() >= (this.#lookForAppAt ?? Infinity)) this.#detach();
    const { id, method, params } = message;
    if (method && id !== undefined) this.#pending.set(id, { method, line });
    // A cancelled request gets no reply.
    if (method === 'notifications/cancelled' && params?.requestId !== undefined) this.#pending.delete(params.requestId);
    if (this.#backend) this.#backend.write(`${line}\n`);
    else this.#sendLater([line]);
  }

  #fromBackend(line: string): void {
    // An app that is killed can leave half a line.
    const message = parse(line);
    if (!message || message.id === REPLAY_ID) return;
    this.options.write(`${line}\n`);
    if (message.method || message.id === undefined) return;
    const request = this.#pending.get(message.id);
    if (request?.method === 'initialize') this.#handshake = parse(request.line);
    // The user is being told to open the app, so look for it at the next call.
    if (message.result?.isError && line.includes('"auth.app-needed"')) this.#lookForAppAt = 0;
    this.#pending.delete(message.id);
    this.#checkDrained();
  }

  #attach({ stream, isApp }: Backend): void {
    if (this.#lookForAppAt !== undefined) this.#lookForAppAt = isApp ? undefined : Date.now() + LOOK_FOR_APP_EVERY_MS;
    this.#backend = stream;
    forEachLine(stream, (line) => this.#fromBackend(line));
    stream.on('close', () => {
      if (this.#backend === stream) this.#onBackendLost();
    });
    const replay = this.#handshake ? [JSON.stringify({ ...this.#handshake, id: REPLAY_ID }), INITIALIZED] : [];
    for (const line of [...replay, ...this.#unsent.splice(0)]) stream.write(`${line}\n`);
  }

  #detach(): void {
    this.#backend?.destroy();
    this.#backend = undefined;
  }

  #onBackendLost(): void {
    this.#backend = undefined;
    this.#lookForAppAt = 0;
    for (const [id, { method }] of this.#pending) {
      // The app may have saved this before it went; resending could save it twice. Other requests only read.
      if (method !== 'tools/call') continue;
      this.#pending.delete(id);
      const text = `${APP_STOPPED.code}: ${APP_STOPPED.message} ${APP_STOPPED.fix}`;
      this.#reply(id, {
        result: { content: [{ type: 'text', text }], structuredContent: { error: APP_STOPPED }, isError: true },
      });
    }
    // With nothing to resend, connect only at the next request: by then a restarting app may be back.
    if (this.#pending.size > 0) this.#sendLater([...this.#pending.values()].map(({ line }) => line));
    this.#checkDrained();
  }

  #sendLater(lines: string[]): void {
    this.#unsent.push(...lines);
    if (this.#connecting) return;
    this.#connecting = true;
    this.options.connect().then((backend) => {
      this.#connecting = false;
      this.#attach(backend);
    }, this.options.onFailure);
  }

  #refuseOverlong(start: string, end: string): void {
    // Clients write the id before or after the parameters.
    const id =
      /^[^[]*?"id":\s*(\d+|"[^"\\]*")/.exec(start.split('"params"')[0] ?? '') ??
      /"id":\s*(\d+|"[^"\\]*")[^{}]*}\s*$/.exec(end);
    const message = `The message is over ${MAX_MESSAGE_CHARACTERS.toLocaleString('en')} characters. Send it in parts.`;
    this.#reply(id?.[1] ? JSON.parse(id[1]) : null, { error: { code: -32600, message } });
  }

  #reply(id: Id | null, outcome: object): void {
    this.options.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...outcome })}\n`);
  }

  #checkDrained(): void {
    if (this.#inputEnded && this.#pending.size === 0) this.#onDrained();
  }
}
