import type { Context } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { parseJson } from '../../base/json.ts';
import { lazy } from '../../base/lazy.ts';
import type { Fetch } from '../../base/network.ts';
import type { Checks, Provider } from '../../remote/sign-in/provider.ts';
import { type Identity, type IdTokenCheck, idTokenCheck } from '../id-tokens.ts';
import type { SignInSettings } from '../settings.ts';

export const GOOGLE_RETURN = '/google/callback';
const COOKIE = 'frame_sign_in';

/** `uid` names the request that was consented to. */
type Pending = Checks & { uid: string };

/**
 * Asks Google who is at the browser, and keeps none of its tokens. What the return must match is in a cookie that is
 * set by the consent, so any replica can take the return, and a link to Google is useless in another browser.
 */
export class GoogleSignIn {
  readonly #provider: () => Promise<Provider>;
  readonly #check: IdTokenCheck;

  constructor(
    settings: SignInSettings,
    fetch: Fetch,
    private readonly address: () => string,
  ) {
    const client = { issuer: settings.issuer, client_id: settings.clientId, client_secret: settings.clientSecret };
    this.#provider = lazy(async () =>
      (await import('../../remote/sign-in/provider.ts')).Provider.discover(client, fetch),
    );
    this.#check = idTokenCheck(settings, fetch);
  }

  /** The link to send the browser to. */
  async begin(c: Context, uid: string, domain: string | undefined): Promise<string> {
    const audience = { address: this.address(), domain, once: true };
    const { link, checks } = await (await this.#provider()).authorize(this.address() + GOOGLE_RETURN, audience);
    const options = { httpOnly: true, sameSite: 'Lax', maxAge: 900, prefix: this.#prefix() } as const;
    setCookie(c, COOKIE, JSON.stringify({ ...checks, uid } satisfies Pending), options);
    return link;
  }

  /** The sign-in that this browser is returning from, if it began one. */
  take(c: Context): Pending | undefined {
    const pending = parseJson(getCookie(c, COOKIE, this.#prefix()) ?? '') as Pending | undefined;
    if (!pending?.expectedState || pending.expectedState !== c.req.query('state')) return undefined;
    deleteCookie(c, COOKIE, { prefix: this.#prefix() });
    return pending;
  }

  async identify(c: Context, { pkceCodeVerifier, expectedState, expectedNonce }: Pending): Promise<Identity> {
    const returned = new URL(this.address() + GOOGLE_RETURN + new URL(c.req.url).search);
    const tokens = await (await this.#provider()).redeem(returned, { pkceCodeVerifier, expectedState, expectedNonce });
    return this.#check(tokens.idToken);
  }

  /** Keeps other hosts of the company's domain from setting the cookie. It needs https. */
  #prefix(): 'host' | undefined {
    return this.address().startsWith('https:') ? 'host' : undefined;
  }
}
