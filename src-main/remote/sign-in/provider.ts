import * as oidc from 'openid-client';
import { AppError, messageOf } from '../../base/errors.ts';
import type { Fetch } from '../../base/network.ts';
import { GOOGLE_ISSUER, noncePrefix } from '../../base/sign-in.ts';

const REQUEST_LIMIT_SECONDS = 15;
const ENDED_GRANT = ['invalid_grant', 'invalid_client', 'unauthorized_client', 'deleted_client', 'disabled_client'];

/** The OAuth client that a server announces. */
export type OAuthClient = { issuer: string; client_id: string; client_secret?: string };

/** The base address of the server that a sign-in is for, and the Workspace domain that it admits. `once` asks for no refresh token. */
export type Audience = { address: string; domain?: string; once?: boolean };

export type Tokens = { idToken: string; refreshToken?: string; lifetimeMs: number; claims: oidc.IDToken };

/** What the browser's return must match. */
export type Checks = { pkceCodeVerifier: string; expectedState: string; expectedNonce: string };

export type Authorization = { link: string; state: string; checks: Checks; redeem(callback: URL): Promise<Tokens> };

const oauthCode = (error: unknown): string | undefined => (error as { error?: string } | undefined)?.error;

function explain(error: unknown): AppError {
  const { cause, error_description } = error as { cause?: unknown; error_description?: string };
  if (error instanceof AppError) return error;
  if (cause instanceof AppError) return cause;
  if (oauthCode(error) === 'access_denied') {
    return new AppError('auth.declined', 'The sign-in was declined.', 'Call brain_auth to start again.');
  }
  const reason = error_description ?? oauthCode(error) ?? messageOf(cause instanceof Error ? cause : error);
  return new AppError(
    'auth.provider-failed',
    `The sign-in service refused or failed: ${reason.slice(0, 300)}.`,
    "Try again. If it repeats, check this computer's clock, and ask whoever runs the server to check its Google client.",
  );
}

const explained = (error: unknown): Promise<never> => Promise.reject(explain(error));

function tokensOf(response: oidc.TokenEndpointResponse & oidc.TokenEndpointResponseHelpers): Tokens {
  const claims = response.claims();
  if (!response.id_token || !claims) throw new Error('it sent no ID token');
  // Not `exp` less our own time: this computer's clock may be wrong.
  const lifetimeMs = (claims.exp - claims.iat) * 1000;
  return { idToken: response.id_token, refreshToken: response.refresh_token, lifetimeMs, claims };
}

/** Google, or whichever OpenID provider a server names. */
export class Provider {
  private constructor(private readonly configuration: oidc.Configuration) {}

  static async discover({ issuer, client_id, client_secret }: OAuthClient, fetch: Fetch): Promise<Provider> {
    const url = new URL(issuer);
    // openid-client would let the document at such an address claim to be Google's, and name its own token endpoint.
    if (url.href.includes('/.well-known/'))
      throw explain(new Error('the server names a discovery document in place of an issuer'));
    const configuration = await oidc
      .discovery(url, client_id, client_secret, undefined, {
        [oidc.customFetch]: fetch as oidc.CustomFetch,
        timeout: REQUEST_LIMIT_SECONDS,
        // The caller has already refused plain HTTP where the settings do not allow it.
        execute: url.protocol === 'http:' ? [oidc.allowInsecureRequests] : [],
      })
      .catch(explained);
    return new Provider(configuration);
  }

  async authorize(redirectUri: string, { address, domain, once }: Audience): Promise<Authorization> {
    const [verifier, state] = [oidc.randomPKCECodeVerifier(), oidc.randomState()];
    const nonce = noncePrefix(address) + oidc.randomNonce();
    const { issuer, scopes_supported } = this.configuration.serverMetadata();
    const link = oidc.buildAuthorizationUrl(this.configuration, {
      redirect_uri: redirectUri,
      scope: !once && scopes_supported?.includes('offline_access') ? 'openid email offline_access' : 'openid email',
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      state,
      nonce,
      access_type: once ? 'online' : 'offline',
      // Without it Google may reuse the browser's account unasked. Other providers may refuse the word.
      prompt: issuer === GOOGLE_ISSUER ? 'select_account consent' : 'consent',
      ...(domain && { hd: domain }),
    });
    const checks = { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce };
    return { link: link.href, state, checks, redeem: (callback) => this.redeem(callback, checks) };
  }

  redeem(callback: URL, checks: Checks): Promise<Tokens> {
    return oidc.authorizationCodeGrant(this.configuration, callback, checks).then(tokensOf).catch(explained);
  }

  /** Undefined if the sign-in has ended for good. An outage is an error, and ends nothing. */
  refresh(refreshToken: string): Promise<Tokens | undefined> {
    return oidc
      .refreshTokenGrant(this.configuration, refreshToken)
      .then(tokensOf)
      .catch((error: unknown) => (ENDED_GRANT.includes(oauthCode(error) ?? '') ? undefined : explained(error)));
  }

  async revoke(refreshToken: string): Promise<void> {
    await oidc.tokenRevocation(this.configuration, refreshToken).catch((error: unknown) =>
      // Google's answer for a token that is already dead.
      oauthCode(error) === 'invalid_token' ? undefined : explained(error),
    );
  }
}
