import { createParser } from 'eventsource-parser';
import { parseJson } from '../json.ts';
import {
  answerTooLarge,
  exchange,
  type HttpRequest,
  type HttpResponse,
  headerOf,
  MAX_ANSWER_BYTES,
  readJson,
} from './exchange.ts';
import { networkFailure, unexpectedAnswer } from './failures.ts';

export type Id = string | number;

/** A JSON-RPC message. What the bridge does not read passes through untouched. */
export type Message = {
  jsonrpc: '2.0';
  id?: Id;
  method?: string;
  params?: { _meta?: { progressToken?: Id }; progressToken?: Id; requestId?: Id; [name: string]: unknown };
  result?: Record<string, unknown>;
  error?: { code: number; message: string; data?: unknown };
};

export type Answer = { reply?: Message; sessionId?: string };

const isMessage = (value: unknown): value is Message => (value as Message | null | undefined)?.jsonrpc === '2.0';

export const isEventStream = (response: HttpResponse): boolean =>
  /^text\/event-stream/i.test(headerOf(response, 'content-type'));

/** Hands over each message of an event stream, until the stream ends. */
export async function readEvents(response: HttpResponse, onMessage: (message: Message) => void): Promise<void> {
  const decoder = new TextDecoder();
  let bytesSinceEvent = 0;
  const parser = createParser({
    onEvent({ data }) {
      bytesSinceEvent = 0;
      const message = parseJson(data);
      if (isMessage(message)) onMessage(message);
    },
  });
  for await (const chunk of response.body) {
    bytesSinceEvent += chunk.length;
    if (bytesSinceEvent > MAX_ANSWER_BYTES) throw answerTooLarge(response.statusCode);
    parser.feed(decoder.decode(chunk, { stream: true }));
  }
}

/**
 * Posts one message over Streamable HTTP and, for a request, waits for its reply. The SDK's transport is not used
 * because it cannot tell a caller that the stream carrying its reply has broken.
 */
export function postMessage(
  request: Omit<HttpRequest, 'method' | 'body'>,
  message: Message,
  onOther: (message: Message) => void = () => {},
): Promise<Answer> {
  const { url, writes = false } = request;
  const isReply = ({ id, method, result, error }: Message): boolean =>
    !method && id === message.id && Boolean(result ?? error);

  async function replyFrom(response: HttpResponse): Promise<Message> {
    if (isEventStream(response)) {
      // The stream is read to its end even after the reply, so that the connection can be used again.
      return new Promise((resolve, reject) => {
        readEvents(response, (event) => (isReply(event) ? resolve(event) : onOther(event))).then(
          () => reject(networkFailure(undefined, url, writes)),
          reject,
        );
      });
    }
    const reply = await readJson(response);
    if (isMessage(reply) && isReply(reply)) return reply;
    throw unexpectedAnswer(url, response.statusCode);
  }

  const headers = {
    ...request.headers,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  return exchange({ ...request, method: 'POST', headers, body: JSON.stringify(message) }, async (response) => {
    if (message.method && message.id !== undefined) {
      return { reply: await replyFrom(response), sessionId: headerOf(response, 'mcp-session-id') };
    }
    await response.body.dump();
    return {};
  });
}
