import { AppError } from '../errors.ts';
import { parseJson } from '../json.ts';
import type { Send } from '../network.ts';
import { VERSION } from '../version.ts';
import { shown } from './address.ts';
import { isTimeout, networkFailure, RemoteError, refusal } from './failures.ts';

export const MAX_ANSWER_BYTES = 64 * 1024 * 1024;
const MAX_REDIRECTS = 3;

export type HttpResponse = Awaited<ReturnType<Send>>;

export type HttpRequest = {
  send: Send;
  url: URL;
  signal: AbortSignal;
  method?: 'POST' | 'DELETE';
  bearer?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** True if the request may change something, so that a lost answer leaves its outcome unknown. */
  writes?: boolean;
};

/** Runs `work` with a signal that aborts with `cancel`, or after `ms` without a call to `extend`. */
export async function withDeadline<Value>(
  ms: number,
  cancel: AbortSignal | undefined,
  work: (signal: AbortSignal, extend: () => void) => Promise<Value>,
): Promise<Value> {
  cancel?.throwIfAborted();
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(new DOMException('Timed out', 'TimeoutError')), ms);
  const onCancel = (): void => controller.abort(cancel?.reason);
  cancel?.addEventListener('abort', onCancel);
  try {
    return await work(controller.signal, () => timer.refresh());
  } finally {
    clearTimeout(timer);
    cancel?.removeEventListener('abort', onCancel);
  }
}

export const answerTooLarge = (status: number): RemoteError =>
  new RemoteError(
    'bridge.answer-too-large',
    `The server's answer is over ${MAX_ANSWER_BYTES / 1024 / 1024} MB.`,
    'Ask for less at a time.',
    status,
  );

export const headerOf = ({ headers }: HttpResponse, name: string): string => String(headers[name] ?? '');

async function readText({ body, statusCode }: HttpResponse): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > MAX_ANSWER_BYTES) throw answerTooLarge(statusCode);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Undefined if the body is not JSON. */
export const readJson = async (response: HttpResponse): Promise<unknown> => parseJson(await readText(response));

async function sendWithinOrigin(request: HttpRequest, redirects = 0): Promise<HttpResponse> {
  const { send, url, signal, method = 'GET', bearer, body } = request;
  const headers = {
    ...request.headers,
    'user-agent': `frame-companion/${VERSION}`,
    authorization: bearer && `Bearer ${bearer}`,
  };
  const response = await send(url, { method, headers, body, signal });
  const status = response.statusCode;
  const location = status >= 300 && status < 400 && headerOf(response, 'location');
  const next = location && URL.parse(location, url);
  if (!next) return response;
  await response.body.dump();
  // Other redirects turn a POST into a GET, and may follow work that was done.
  const repeatable = method === 'GET' || status === 307 || status === 308;
  if (repeatable && next.origin === url.origin && redirects < MAX_REDIRECTS) {
    return sendWithinOrigin({ ...request, url: next }, redirects + 1);
  }
  throw new RemoteError(
    'bridge.redirected',
    `${url.origin} redirects to ${shown(next)}, and the request was not sent there.`,
    'If the server has moved, put its new address in your settings.',
    status,
  );
}

/** Some servers quote the request in their refusal. */
export function withoutSecrets(text: string, { bearer = '', url }: Pick<HttpRequest, 'bearer' | 'url'>): string {
  const secrets = [bearer, url.search].filter((secret) => secret.length >= 8);
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text);
}

/** Sends a request once and reads its answer. Every failure but a cancellation becomes an error in plain words. */
export async function exchange<Value>(
  request: HttpRequest,
  read: (response: HttpResponse) => Promise<Value>,
): Promise<Value> {
  const { url, signal, writes = false } = request;
  try {
    const response = await sendWithinOrigin(request);
    if (response.statusCode < 300) return await read(response);
    const body = parseJson(withoutSecrets(await readText(response), request));
    throw refusal({ status: response.statusCode, retryAfter: headerOf(response, 'retry-after'), body }, url, writes);
  } catch (error) {
    if (error instanceof AppError || (signal.aborted && !isTimeout(signal.reason))) throw error;
    throw networkFailure(signal.reason ?? error, url, writes);
  }
}
