import * as z from 'zod';
import { AppError } from '../../base/errors.ts';
import { parseJson } from '../../base/json.ts';
import type { Log } from '../../base/log.ts';
import type { Fetch } from '../../base/network.ts';
import { SESSION_MARK } from '../../base/sign-in.ts';
import { STORAGE } from '../secrets/storage.ts';
import type { StoredSecret } from '../secrets/stored-secret.ts';
import type { Attempt } from './browser-sign-in.ts';
import type { Audience, OAuthClient, Provider, Tokens } from './provider.ts';

const RENEW_EARLY_MS = 60_000;

/** The client is kept with the token, so that no later announcement can send the token to another issuer. */
const grantSchema = z.object({
  client: z.object({ issuer: z.url(), client_id: z.string(), client_secret: z.string().optional() }),
  refresh_token: z.string(),
  session: z.string().optional(),
});

type Grant = z.infer<typeof grantSchema>;

export type SignInParts = { fetch: Fetch; log: Log; openUrl(url: string): Promise<void> };

export type SignInRequest = {
  client: OAuthClient;
  audience: Audience;
  toFile: boolean;
  /** Rejects if the server does not admit the holder of this ID token. */
  openSession(idToken: string): Promise<string>;
};

export type Started = Attempt & { browserOpened: boolean };

export const signInRequired = (reason: string): AppError =>
  new AppError(
    'auth.sign-in-required',
    `Brain sign-in required: ${reason}`,
    'Call brain_auth (the user can say "reconnect brain"), or run `frame-mcp auth`. Then repeat the call.',
  );

const bearerOf = ({ session }: Grant, { idToken }: Tokens): string => idToken + SESSION_MARK + session;

function whyEnded(grant: Grant | undefined): string {
  if (!grant) return 'is damaged or missing where it was saved';
  return grant.session ? 'has expired' : 'was made by an earlier version, and must be made once more';
}

/** One server's Google sign-in, shared by every client of this process. */
export class SignIn {
  /** The link of the sign-in that is waiting in the browser. */
  link: string | undefined;
  /** Why the last attempt failed. */
  failure: AppError | undefined;
  #attempt: Promise<Started> | undefined;
  #token: { value: string; secretId: string; renewAt: number; expiresAt: number } | undefined;
  #refreshing: Promise<string> | undefined;
  #ended: { secretId: string; reason: string } | undefined;

  constructor(
    readonly secret: StoredSecret,
    private readonly parts: SignInParts,
  ) {}

  get expiresAt(): string | undefined {
    return this.#token && new Date(this.#token.expiresAt).toISOString();
  }

  /** A current ID token with the session, other than one that the server has just `rejected`. */
  async bearer(rejected?: string): Promise<string> {
    const info = this.secret.info();
    if (!info) throw signInRequired('you are not signed in.');
    if (info.id === this.#ended?.secretId)
      throw signInRequired(`the sign-in of ${info.account} ${this.#ended.reason}.`);
    const token = this.#token;
    if (token?.secretId === info.id && token.value !== rejected && Date.now() < token.renewAt) return token.value;
    this.#refreshing ??= this.#refresh(info.id).finally(() => (this.#refreshing = undefined));
    return this.#refreshing;
  }

  /** Opens the browser, or joins the sign-in that is already waiting there. */
  begin(prepare: () => Promise<SignInRequest>): Promise<Started> {
    if (this.#attempt) return this.#attempt;
    this.failure = undefined;
    this.#attempt = this.#begin(prepare);
    const forget = (failure?: AppError): void => {
      this.#attempt = this.link = undefined;
      this.failure = failure;
    };
    this.#attempt.then(
      ({ outcome }) => outcome.then(forget),
      () => forget(),
    );
    return this.#attempt;
  }

  async cancel(): Promise<void> {
    const attempt = await this.#attempt?.catch(() => undefined);
    attempt?.cancel();
    await attempt?.outcome;
  }

  /** Clears the sign-in even if the provider or the server cannot be told. Undefined if there was none. */
  async signOut(endSession: (session: string) => Promise<unknown>): Promise<{ revoked: boolean } | undefined> {
    await this.cancel();
    await this.#refreshing?.catch(() => {});
    const existed = this.secret.info() ?? this.secret.damage();
    const grant = await this.#grant();
    await this.secret.clear();
    this.#token = this.failure = undefined;
    if (!grant) return existed ? { revoked: false } : undefined;
    const [revocation] = await Promise.allSettled([
      this.#provider(grant.client).then((provider) => provider.revoke(grant.refresh_token)),
      grant.session && endSession(grant.session),
    ]);
    return { revoked: revocation.status === 'fulfilled' };
  }

  async #begin(prepare: () => Promise<SignInRequest>): Promise<Started> {
    const { client, audience, toFile, openSession } = await prepare();
    const { beginAttempt } = await import('./browser-sign-in.ts');
    const attempt = await beginAttempt({
      provider: await this.#provider(client),
      audience,
      log: this.parts.log,
      accept: async (tokens, ended) => {
        const session = await openSession(tokens.idToken);
        ended.throwIfAborted();
        const { kept_in, account } = await this.#save({ client, session }, tokens, toFile);
        return `Signed in as ${account}. The sign-in is ${STORAGE[kept_in].detail}.`;
      },
    });
    this.link = attempt.link;
    const browserOpened = await this.parts.openUrl(attempt.link).then(
      () => true,
      () => false,
    );
    return { ...attempt, browserOpened };
  }

  async #refresh(secretId: string): Promise<string> {
    const grant = await this.#grant();
    const tokens = grant?.session && (await (await this.#provider(grant.client)).refresh(grant.refresh_token));
    const info = this.secret.info();
    if (info?.id !== secretId) {
      // Another process signed in or out meanwhile, and that stands.
      return info ? this.#refresh(info.id) : Promise.reject(signInRequired('you are not signed in.'));
    }
    if (!grant || !tokens) {
      this.#ended = { secretId, reason: whyEnded(grant) };
      return this.bearer();
    }
    const rotated = tokens.refreshToken && tokens.refreshToken !== grant.refresh_token;
    if (rotated) await this.#save(grant, tokens, info.kept_in === 'file');
    else this.#hold(grant, tokens, secretId);
    return bearerOf(grant, tokens);
  }

  async #save(
    { client, session }: Omit<Grant, 'refresh_token'>,
    tokens: Tokens,
    toFile: boolean,
  ): ReturnType<StoredSecret['save']> {
    if (!tokens.refreshToken) {
      const fix = 'Ask whoever runs the server to use an OAuth client of the type "Desktop app".';
      throw new AppError('auth.no-refresh-token', 'The sign-in service gave no lasting sign-in.', fix);
    }
    const grant: Grant = { client, session, refresh_token: tokens.refreshToken };
    const info = await this.secret.save(JSON.stringify(grant), { account: String(tokens.claims.email), toFile });
    this.#hold(grant, tokens, info.id);
    return info;
  }

  #hold(grant: Grant, tokens: Tokens, secretId: string): void {
    const { lifetimeMs } = tokens;
    const expiresAt = Date.now() + lifetimeMs;
    const renewAt = expiresAt - Math.min(RENEW_EARLY_MS, lifetimeMs / 2);
    this.#token = { value: bearerOf(grant, tokens), secretId, renewAt, expiresAt };
  }

  async #grant(): Promise<Grant | undefined> {
    return grantSchema.safeParse(parseJson((await this.secret.read()) ?? '')).data;
  }

  async #provider(client: OAuthClient): Promise<Provider> {
    return (await import('./provider.ts')).Provider.discover(client, this.parts.fetch);
  }
}
