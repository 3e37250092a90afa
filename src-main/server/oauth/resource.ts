import { parseServerAddress, type ServerAddress, shown } from '../../base/http/address.ts';

/** The only one: an app gets the rights that its member or key has at the time of each call. */
export const OAUTH_SCOPE = 'brain';

export const RESOURCE_METADATA = '/.well-known/oauth-protected-resource';

/** The address that an app asks a token for, if it is this server's own or one of its MCP endpoints. */
export function ownResource(resource: string, ownAddresses: string[]): ServerAddress | undefined {
  if (!/^https?:\/\/[^@]+$/i.test(resource) || !URL.canParse(resource)) return undefined;
  const address = parseServerAddress(resource);
  return ownAddresses.includes(shown(address.base)) ? address : undefined;
}
