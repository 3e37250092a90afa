// oidc-provider speaks the protocol: it checks redirects, PKCE and resources, and issues, rotates and revokes tokens.
// Its account, and its grant, are one of our connections. It remembers no browser, so each app is consented to anew.

import { generateKeyPairSync } from 'node:crypto';
import Provider, { type Adapter, errors } from 'oidc-provider';
import { AppError } from '../../base/errors.ts';
import { reportError } from '../../base/log.ts';
import { CONNECTION_DAYS } from '../connections.ts';
import type { GateParts } from '../gate.ts';
import { failurePage, PAGE_HEADERS } from '../pages.ts';
import { statusOf } from '../refusals.ts';
import type { ServerStore } from '../store.ts';
import { OAUTH_SCOPE, ownResource } from './resource.ts';

const DAY = 86_400;

const nothing = async (): Promise<undefined> => undefined;

function adapterFor({ oauth, connections }: ServerStore, kind: string): Adapter {
  return {
    upsert: kind === 'Session' ? nothing : (id, payload, seconds) => oauth.save(kind, id, payload, seconds),
    find: (id) => oauth.find(kind, id),
    async consume(id) {
      if (!(await oauth.consume(kind, id))) throw new errors.InvalidGrant('already used');
    },
    destroy: (id) => oauth.remove(kind, id),
    revokeByGrantId: (id) => connections.end(id),
    findByUid: nothing,
    findByUserCode: nothing,
  };
}

export function createProtocol({ store, access, ownAddresses, log }: GateParts): Provider {
  const [issuer] = ownAddresses();
  // The library needs a key for ID tokens. None is ever issued, so replicas need not share it.
  const unusedKey = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' });
  const off = { enabled: false };
  const provider = new Provider(issuer, {
    adapter: (kind) => adapterFor(store, kind),
    jwks: { keys: [unusedKey] },
    routes: { authorization: '/authorize', revocation: '/revoke' },
    discovery: { registration_endpoint: `${issuer}/register` },
    responseTypes: ['code'],
    clientAuthMethods: ['none'],
    clientDefaults: {
      // The native rules take https, loopback on any port, and an app's own scheme.
      application_type: 'native',
      grant_types: ['authorization_code', 'refresh_token'],
      token_endpoint_auth_method: 'none',
      id_token_signed_response_alg: 'ES256',
    },
    clientBasedCORS: () => false,
    pkce: { required: () => true },
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    ttl: {
      Interaction: 900,
      Session: 1,
      AuthorizationCode: 60,
      AccessToken: 3_600,
      RefreshToken: CONNECTION_DAYS * DAY,
      // It goes when its connection does.
      Grant: 36_500 * DAY,
    },
    features: {
      devInteractions: off,
      dPoP: off,
      pushedAuthorizationRequests: off,
      rpInitiatedLogout: off,
      userinfo: off,
      revocation: { enabled: true, allowedPolicy: (_, client, token) => token.clientId === client.clientId },
      resourceIndicators: {
        defaultResource: () => `${issuer}/mcp`,
        useGrantedResource: () => true,
        getResourceServerInfo(_, resource) {
          if (ownResource(resource, ownAddresses())) return { scope: OAUTH_SCOPE, audience: issuer };
          throw new errors.InvalidTarget(`the app asks for another server than ${issuer}`);
        },
      },
    },
    interactions: { url: (_, { uid }) => `${issuer}/consent/${uid}` },
    async findAccount(_, accountId, codeOrToken) {
      const held = await access.connection(accountId).catch((error: unknown) => {
        // An outage must not be taken for a refusal, which would make the app drop its tokens.
        if (!(error instanceof AppError) || statusOf(error) >= 500) throw error;
      });
      if (held && codeOrToken) await store.connections.renew(held.connection);
      return held ? { accountId, claims: () => ({ sub: accountId }) } : undefined;
    },
    renderError(context, { error, error_description = error }) {
      context.set(PAGE_HEADERS);
      context.body = failurePage(
        error_description.includes('expired') || error_description.includes('session')
          ? 'This page has expired, or was opened in another browser.'
          : `This server refused the app’s request: ${error_description}.`,
      );
    },
  });
  provider.proxy = true;
  // The library would list OpenID's scopes. Apps ask for what is listed, and a refresh that names those is refused.
  provider.use(async (context, next) => {
    await next();
    if (context.oidc?.route === 'discovery') Object.assign(context.body as object, { scopes_supported: [OAUTH_SCOPE] });
  });
  // Anyone may register a redirect address, so a faulty request is shown here and sends the browser nowhere.
  provider.on('authorization.error', ({ oidc }, error) => {
    if (oidc.route === 'authorization') error.allow_redirect = false;
  });
  provider.on('server_error', (_, error) => log('oauth.failed', { error: reportError(error, log).code }));
  return provider;
}
