import type { SettingValues } from '../environment.ts';
import { AppError } from '../errors.ts';
import { isLoopback } from '../network.ts';

const DEFAULT_TIMEOUT_MS = 60_000;
// The HTTP client gives up on a silent connection after five minutes.
const MAX_TIMEOUT_MS = 300_000;
const MCP_PATH = /\/mcp(?:\/([\w-]{1,64}))?$/;

/** One of our servers. `name` tells it from every other, and is safe to show. */
export type ServerAddress = { name: string; base: URL; endpoint: URL; company?: string };

export const invalidSetting = (message: string, fix: string): AppError =>
  new AppError('settings.invalid', message, fix);

const withoutTrailingSlashes = (text: string): string => text.replace(/(?<!\/)\/+$/, '');

/** A URL without its query, which may hold a secret. */
export const shown = (url: URL): string => withoutTrailingSlashes(url.origin + url.pathname);

/** The value is never repeated in an error: people paste keys into the wrong field. */
export function parseWebUrl(setting: string, text: string): URL {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw invalidSetting(`${setting} is not a web address.`, 'Give it in full, as in https://brain.example.com.');
  }
  if (url.username || url.password) {
    throw invalidSetting(`${setting} holds a user name or password.`, 'Remove them. A key belongs in BRAIN_API_KEY.');
  }
  return url;
}

export function requireEncryption(url: URL, { BRAIN_ALLOW_HTTP }: SettingValues): void {
  if (url.protocol === 'https:' || isLoopback(url.hostname) || BRAIN_ALLOW_HTTP === '1') return;
  throw new AppError(
    'bridge.insecure',
    `${url.origin} uses plain HTTP, so others on the network could read your credential. Nothing was sent.`,
    'Use its https:// address or, on a network that you trust, set BRAIN_ALLOW_HTTP=1.',
  );
}

/** Refuses a key with characters that an HTTP header cannot carry. */
export function sendableKey(key: string): string {
  if (/^[ -~]{1,2000}$/.test(key)) return key;
  throw invalidSetting(
    'The key (BRAIN_API_KEY) is empty, too long, or holds a line break or an unusual character.',
    'Copy it again, by itself.',
  );
}

export function timeoutOf({ BRAIN_TIMEOUT_MS }: SettingValues): number {
  const ms = Number(BRAIN_TIMEOUT_MS ?? DEFAULT_TIMEOUT_MS);
  if (Number.isInteger(ms) && ms >= 1 && ms <= MAX_TIMEOUT_MS) return ms;
  throw invalidSetting(
    `BRAIN_TIMEOUT_MS is not a whole number from 1 to ${MAX_TIMEOUT_MS}.`,
    `Give milliseconds, or unset it for ${DEFAULT_TIMEOUT_MS}.`,
  );
}

/** A route of the server, below its path prefix and with the query that its address came with. */
export function routeUrl(base: URL, path: string, query: Record<string, string | undefined> = {}): URL {
  const url = new URL(base);
  url.pathname = withoutTrailingSlashes(base.pathname) + path;
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  return url;
}

/** `BRAIN_URL` is a server's base URL, or its `/mcp/<companyId>` endpoint. */
export function parseServerAddress(text: string): ServerAddress {
  const base = parseWebUrl('BRAIN_URL', text);
  const path = withoutTrailingSlashes(base.pathname);
  const company = MCP_PATH.exec(path)?.[1];
  base.pathname = path.replace(MCP_PATH, '');
  const endpoint = routeUrl(base, company ? `/mcp/${company}` : '/mcp');
  return { name: shown(company ? endpoint : base), base, endpoint, company };
}
