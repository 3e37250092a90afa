import { type SettingValues, settingValue } from '../base/environment.ts';
import {
  invalidSetting,
  parseWebUrl,
  requireEncryption,
  routeUrl,
  sendableKey,
  timeoutOf,
} from '../base/http/address.ts';

const DEFAULT_BASE_URL = 'https://brain.inite.ai';

type Variables = Record<string, string | undefined>;

export type BridgeSettings = { url: URL; key: string; timeoutMs: number };

function endpointOf({ BRAIN_MCP_URL, BRAIN_COMPANY_ID, BRAIN_BASE_URL }: Variables): URL {
  const whole = settingValue(BRAIN_MCP_URL);
  if (whole) return parseWebUrl('BRAIN_MCP_URL', whole);
  const company = settingValue(BRAIN_COMPANY_ID);
  if (!company) throw invalidSetting('BRAIN_COMPANY_ID is not set.', 'Set it, or set BRAIN_MCP_URL to the endpoint.');
  if (!/^[\w-]{1,64}$/.test(company)) {
    throw invalidSetting('BRAIN_COMPANY_ID is malformed.', 'Use 1 to 64 ASCII letters, digits, "_" or "-".');
  }
  // Someone who left it blank meant a server of their own, and their key must not go to the public one.
  const base = settingValue(BRAIN_BASE_URL ?? DEFAULT_BASE_URL);
  if (!base) throw invalidSetting('BRAIN_BASE_URL is set but empty.', "Give your server's address, or remove it.");
  return routeUrl(parseWebUrl('BRAIN_BASE_URL', base), `/mcp/${company}`);
}

export function readBridgeSettings(variables: Variables, settings: SettingValues): BridgeSettings {
  if (!settings.BRAIN_API_KEY) throw invalidSetting('BRAIN_API_KEY is not set.', 'Set it to your key for the server.');
  const key = sendableKey(settings.BRAIN_API_KEY);
  const url = endpointOf(variables);
  requireEncryption(url, settings);
  return { url, key, timeoutMs: timeoutOf(settings) };
}
