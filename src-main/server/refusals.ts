import type { AppError } from '../base/errors.ts';
import { RateExceeded } from './rate-limit.ts';

/** By an error's whole code, or else by its area. */
const STATUSES: Record<string, number> = {
  request: 400,
  credential: 401,
  access: 403,
  link: 404,
  member: 400,
  key: 400,
  'request.not-found': 404,
  'request.method': 405,
  'request.too-large': 413,
  'request.too-many': 429,
  app: 500,
};

/** What is left is a failure of something that the server depends on. */
export const statusOf = ({ code }: AppError): number => STATUSES[code] ?? STATUSES[code.split('.')[0] ?? ''] ?? 503;

/** `metadata` is the address at which an MCP client can learn how to get a token. */
export function refusal(error: AppError, metadata?: string): Response {
  const status = statusOf(error);
  const headers: Record<string, string> = {};
  if (status === 401)
    headers['www-authenticate'] = `Bearer realm="frame-brain"${metadata ? `, resource_metadata="${metadata}"` : ''}`;
  if (status === 405) headers.allow = 'POST';
  if (error instanceof RateExceeded) headers['retry-after'] = String(error.retryAfterSeconds);
  return Response.json({ error }, { status, headers });
}
