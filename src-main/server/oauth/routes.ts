// The server as MCP's authorization server, for apps such as Claude on the web that can send no key.
// An app that is refused finds the metadata here, registers, and sends its user to /authorize. The library (protocol.ts)
// checks that request and hands the browser to our page (consent.ts), where a key or Google says who is consenting.
// That makes a connection (../connections.ts), which the app's tokens stand for. All of it is in the database.

import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { AppError } from '../../base/errors.ts';
import { parseJson } from '../../base/json.ts';
import { lazy } from '../../base/lazy.ts';
import { bodyOf, SMALL_BODY_BYTES } from '../body.ts';
import { addressUsed, type Env, type GateParts } from '../gate.ts';
import { RateLimit } from '../rate-limit.ts';
import { consentRoutes } from './consent.ts';
import { register } from './registration.ts';
import { OAUTH_SCOPE, ownResource, RESOURCE_METADATA } from './resource.ts';

const SERVER_METADATA = '/.well-known/oauth-authorization-server';
const REGISTRATIONS_A_MINUTE = 20;
const AUTHORIZATIONS_A_MINUTE = 60;

/** For requests that store something without a credential. The caller's address may be forged, so all callers share a limit too. */
function limitedTo(perMinute: number): MiddlewareHandler<Env> {
  const [each, all] = [new RateLimit(perMinute), new RateLimit(perMinute * 5)];
  return (c, next) => {
    each.spend(
      c.req.header('x-forwarded-for')?.split(',').at(-1)?.slice(-64) ?? String(c.env.incoming.socket.remoteAddress),
    );
    all.spend('all');
    return next();
  };
}

/** `served` goes wherever the server answers, and `atRoot` is where the RFCs put metadata for a server under a path. */
export function oauthRoutes(parts: GateParts): { served: Hono<Env>; atRoot: Hono<Env> } {
  const { store, ownAddresses } = parts;
  const issuer = (): string => ownAddresses()[0];
  const protocol = lazy(async () => (await import('./protocol.ts')).createProtocol(parts));
  const library = lazy(async () => (await protocol()).callback());

  /** The library builds its links from the request, so it is shown the public address whatever a proxy passed on. */
  async function forward({ env: { incoming, outgoing } }: Context<Env>, url: string): Promise<Response> {
    const { host, protocol: scheme, pathname } = new URL(issuer());
    Object.assign(incoming.headers, { 'x-forwarded-host': host, 'x-forwarded-proto': scheme.slice(0, -1) });
    await (await library())(Object.assign(incoming, { url, baseUrl: pathname.replace(/\/$/, '') }), outgoing);
    return new Response(null, { status: outgoing.statusCode, headers: RESPONSE_ALREADY_SENT.headers });
  }

  function resourceMetadata(c: Context<Env>, resource: string): Response {
    if (!ownResource(resource, ownAddresses())) {
      throw new AppError('request.not-found', 'There is nothing at this address.', 'MCP is at /mcp/<companyId>.');
    }
    return c.json({
      resource,
      resource_name: 'Frame Companion',
      authorization_servers: [issuer()],
      scopes_supported: [OAUTH_SCOPE],
      bearer_methods_supported: ['header'],
    });
  }
  const pathAfterMetadata = (c: Context): string => c.req.path.split(RESOURCE_METADATA)[1] ?? '';

  const served = new Hono<Env>()
    .on('GET', [RESOURCE_METADATA, `${RESOURCE_METADATA}/mcp/:company?`], (c) =>
      resourceMetadata(c, addressUsed(c, ownAddresses()) + pathAfterMetadata(c)),
    )
    .on('GET', [SERVER_METADATA, '/.well-known/openid-configuration'], (c) => forward(c, SERVER_METADATA))
    .post('/register', limitedTo(REGISTRATIONS_A_MINUTE), async (c) =>
      register(await protocol(), store.oauth, parseJson(String(await bodyOf(c.env.incoming, SMALL_BODY_BYTES)))),
    )
    .get('/authorize', limitedTo(AUTHORIZATIONS_A_MINUTE), (c) => {
      // Apps ask for all kinds of scopes, or none. Each gets the only one.
      const query = new URL(c.req.url).searchParams;
      query.set('scope', OAUTH_SCOPE);
      return forward(c, `/authorize?${query}`);
    })
    .get('/authorize/:uid', (c) => forward(c, `/authorize/${encodeURIComponent(c.req.param('uid'))}`))
    .post('/token', (c) => forward(c, '/token'))
    .post('/revoke', (c) => forward(c, '/revoke'))
    .get('/jwks', (c) => forward(c, '/jwks'))
    .route('/', consentRoutes(parts, protocol));

  const atRoot = new Hono<Env>()
    .get(`${RESOURCE_METADATA}/*`, (c) => resourceMetadata(c, new URL(issuer()).origin + pathAfterMetadata(c)))
    .get(`${SERVER_METADATA}/*`, (c) => forward(c, SERVER_METADATA));
  return { served, atRoot };
}
