import { counted } from '../counted.ts';
import { AppError, type ErrorCode, type ErrorReport, messageOf, systemCode } from '../errors.ts';

/** A request that failed. `status` is set if the server answered. */
export class RemoteError extends AppError {
  constructor(
    code: ErrorCode,
    message: string,
    fix: string,
    readonly status?: number,
  ) {
    super(code, message, fix);
  }
}

/** True if the server was not heard from. */
export const isDisconnection = (error: unknown): boolean => error instanceof RemoteError && error.status === undefined;

export const isTimeout = (error: unknown): boolean => (error as Error | undefined)?.name === 'TimeoutError';

const MAX_QUOTED_CHARACTERS = 500;

/** Failures that come before the request is sent. */
const NO_CONNECTION: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ENOTFOUND: 'its name was not found',
  EAI_AGAIN: 'its name could not be looked up',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'the network is down',
  UND_ERR_CONNECT_TIMEOUT: 'connecting took too long',
  ERR_SSL_WRONG_VERSION_NUMBER: 'it does not speak HTTPS on that port',
  ERR_SSL_PACKET_LENGTH_TOO_LONG: 'it does not speak HTTPS on that port',
  ERR_INVALID_URL: 'the proxy setting is not a URL',
  UND_ERR_INVALID_ARG: 'the proxy setting is not an HTTP URL',
};

const nextStep = (writes: boolean): string =>
  writes ? 'It may or may not have taken effect, so check before repeating a change.' : 'Try again in a moment.';

function rootCause(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors[0] : (error as Error | undefined)?.cause;
  return inner instanceof Error ? rootCause(inner) : error;
}

function whyNoConnection(cause: unknown): string | undefined {
  const text = messageOf(cause);
  const proxyStatus = /^Proxy response \((\d+)\)/.exec(text)?.[1];
  if (proxyStatus) return `the proxy answered ${proxyStatus}`;
  if (text.includes('before secure TLS connection')) return 'the connection closed while it was being secured';
  const failedToConnect = (cause as NodeJS.ErrnoException | undefined)?.syscall === 'connect';
  return NO_CONNECTION[systemCode(cause) ?? ''] ?? (failedToConnect ? text : undefined);
}

/** Says what went wrong on the network, and whether the server can have acted on the request. */
export function networkFailure(error: unknown, { origin }: URL, writes: boolean): RemoteError {
  const unknown = writes ? ', and the outcome is unknown' : '';
  if (isTimeout(error)) {
    const fix = `${nextStep(writes)} If calls need longer, raise BRAIN_TIMEOUT_MS.`;
    return new RemoteError('bridge.timeout', `${origin} did not answer in time${unknown}.`, fix);
  }
  const cause = rootCause(error);
  if (/CERT|UNABLE_TO_VERIFY|UNABLE_TO_GET_ISSUER/.test(String(systemCode(cause)))) {
    return new RemoteError(
      'bridge.certificate',
      `The certificate of ${origin} is not trusted: ${messageOf(cause)}. Nothing was sent.`,
      'If your company has its own certificate authority, add it to this computer or set NODE_EXTRA_CA_CERTS to its PEM file, and restart. ' +
        'Otherwise tell whoever runs the server.',
    );
  }
  const reason = whyNoConnection(cause);
  if (reason) {
    return new RemoteError(
      'bridge.unreachable',
      `Cannot reach ${origin}: ${reason}. Nothing was sent.`,
      'Check the address, your network or VPN, any proxy, and that the server is running. Then try again.',
    );
  }
  const message = `The connection to ${origin} dropped before the answer came${unknown}.`;
  return new RemoteError(writes ? 'bridge.outcome-unknown' : 'bridge.dropped', message, nextStep(writes));
}

export const unexpectedAnswer = ({ origin }: URL, status: number): RemoteError =>
  new RemoteError(
    'bridge.not-a-brain',
    `${origin} answered (HTTP ${status}), but not as a brain server does at this address.`,
    'Check the address with whoever runs the server. A Wi-Fi or company login page in between has the same effect.',
    status,
  );

export function isErrorReport(value: unknown): value is ErrorReport {
  const { code, message, fix } = (value ?? {}) as Record<string, unknown>;
  return typeof code === 'string' && code.includes('.') && typeof message === 'string' && typeof fix === 'string';
}

type Refused = { status: number; retryAfter: string; body: unknown };

function waitOf(retryAfter: string): string {
  const seconds = /^\d+$/.test(retryAfter)
    ? Number(retryAfter)
    : Math.ceil((Date.parse(retryAfter) - Date.now()) / 1000);
  return seconds > 0 ? counted(seconds, 'second') : 'a moment';
}

function explain({ status, retryAfter }: Refused, writes: boolean): [code: ErrorCode, happened: string, fix: string] {
  if (status >= 500) {
    return ['bridge.server-error', writes ? 'failed, and the outcome is unknown' : 'failed', nextStep(writes)];
  }
  switch (status) {
    case 401:
      return ['bridge.unauthorized', 'did not accept the key', 'Check BRAIN_API_KEY: it may be mistyped or revoked.'];
    case 403:
      return ['bridge.forbidden', 'does not allow this key to do that', 'Ask for a key with a wider scope.'];
    case 404:
    case 405:
      return ['bridge.not-a-brain', 'has no brain at this address', 'Check the path and the company in the address.'];
    case 413:
      return ['bridge.too-large', 'refused the request as too large', 'Send it in smaller parts.'];
    case 429:
      return ['bridge.rate-limited', 'is limiting requests', `Try again in ${waitOf(retryAfter)}.`];
    default:
      return ['bridge.refused', 'refused the request', "Check that the company in the address is the key's own."];
  }
}

/** An HTTP refusal in words. Our own server's explanation is passed on as it is. */
export function refusal(response: Refused, { origin }: URL, writes: boolean): RemoteError {
  const { status, body } = response;
  const [code, happened, fix] = explain(response, writes);
  const { error, message } = (body ?? {}) as { error?: { message?: unknown }; message?: unknown };
  if (isErrorReport(error)) {
    const addition = status === 429 && !/\d/.test(error.fix) ? ` ${fix}` : '';
    return new RemoteError(error.code, error.message, error.fix + addition, status);
  }
  const said = [error?.message, message, error].find((text) => typeof text === 'string');
  const quote = said ? `: ${said.slice(0, MAX_QUOTED_CHARACTERS)}` : '';
  return new RemoteError(code, `${origin} ${happened} (HTTP ${status}${quote}).`, fix, status);
}
