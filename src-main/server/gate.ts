import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import { AppError } from '../base/errors.ts';
import type { Log } from '../base/log.ts';
import type { Fetch } from '../base/network.ts';
import type { Access, Authenticated, OwnAddresses } from './access.ts';
import type { McpAnswer } from './mcp-endpoint.ts';
import { RateLimit } from './rate-limit.ts';
import { statusOf } from './refusals.ts';
import type { ServerSettings } from './settings.ts';
import type { ServerStore } from './store.ts';

export type GateParts = {
  store: ServerStore;
  access: Access;
  settings: ServerSettings;
  fetch: Fetch;
  log: Log;
  ownAddresses(): OwnAddresses;
};

export type Env = { Bindings: HttpBindings; Variables: { principal: Authenticated; mcp?: McpAnswer } };

export const bearerOf = (c: Context): string | undefined =>
  /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];

export const addressUsed = (c: Context, own: OwnAddresses): string =>
  own.find((address) => new URL(address).host === c.req.header('host')) ?? own[0];

/** Each lets a request on only with a credential, and before its body is read. `inPerson` refuses a connected app's. */
export function gates({
  access,
  settings,
  ownAddresses,
}: GateParts): Record<'authenticated' | 'inPerson', MiddlewareHandler<Env>> {
  const rateLimit = new RateLimit(settings.requestsAMinute);
  const authenticated: MiddlewareHandler<Env> = async (c, next) => {
    const origin = c.req.header('origin');
    if (origin && origin !== new URL(ownAddresses()[0]).origin) {
      throw new AppError('access.origin', 'Web pages may not call this server.', 'Use an MCP client.');
    }
    const company = c.req.param('company') ?? c.req.query('company');
    const principal = await access.authenticate(bearerOf(c), company).catch((error: unknown) => {
      // Counted apart from members, who may all arrive from the same proxy's address.
      if (error instanceof AppError && statusOf(error) < 500)
        rateLimit.spend(`refused ${c.env.incoming.socket.remoteAddress}`);
      throw error;
    });
    c.set('principal', principal);
    rateLimit.spend(`${principal.company} ${principal.id}`);
    await next();
  };
  const inPerson: MiddlewareHandler<Env> = (c, next) =>
    authenticated(c, async () => {
      if (!c.var.principal.app) return next();
      throw new AppError('access.scope', 'A connected app may only use the brain.', 'Use Frame Companion for this.');
    });
  return { authenticated, inPerson };
}
