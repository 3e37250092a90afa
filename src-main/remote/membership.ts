import { hash } from 'node:crypto';
import { AppError, type ErrorReport } from '../base/errors.ts';
import { requireEncryption, type ServerAddress, sendableKey, shown } from '../base/http/address.ts';
import { isDisconnection, networkFailure, RemoteError } from '../base/http/failures.ts';
import { lazy } from '../base/lazy.ts';
import type { Fetch } from '../base/network.ts';
import type { Settings } from '../base/settings.ts';
import type { RemoteParts } from './parts.ts';
import { type KeptIn, wantsFile } from './secrets/storage.ts';
import { type SecretInfo, StoredSecret } from './secrets/stored-secret.ts';
import { SignIn, type Started, signInRequired } from './sign-in/sign-in.ts';
import { type Announcement, type Identity, TeamServer } from './team-server.ts';

/** What is known of a server without asking it or the keychain. */
export type RemoteStatus = {
  server: string;
  /** `expired`: the credential is there, but was last refused. `pending`: a sign-in waits in the browser. */
  state: 'signed-in' | 'signed-out' | 'expired' | 'pending';
  method: 'key' | 'google';
  account?: string;
  kept_in?: KeptIn | 'environment';
  /** The link of the pending sign-in. */
  url?: string;
  /** Whether the last request reached the server. Undefined before the first. */
  reachable?: boolean;
  /** Why the last request or sign-in failed. */
  problem?: ErrorReport;
};

type Credential = Pick<RemoteStatus, 'method' | 'kept_in' | 'account'> & { id?: string };

/** `access.scope` refuses one call. Any other refusal, such as a block or a database that is down, holds for them all. */
const LASTING = /^(auth\.|bridge\.|database\.|access\.(?!scope))/;

const isUnauthorized = (error: unknown): error is RemoteError => error instanceof RemoteError && error.status === 401;

/** True if only a new sign-in or key will help. */
export const needsCredential = (error: unknown): error is AppError =>
  isUnauthorized(error) || (error instanceof AppError && /^auth\.(sign-in|key)-required$/.test(error.code));

/** This computer's standing with one server: its credentials, and how its last request went. */
export class Membership {
  readonly server: TeamServer;
  readonly signIn: SignIn;
  readonly savedKey: StoredSecret;
  #key: { id: string | undefined; get(): Promise<string | undefined> } | undefined;
  #recognized: Promise<Announcement> | undefined;
  #reachable: boolean | undefined;
  #problem: { error: AppError; credentialId?: string } | undefined;

  constructor(address: ServerAddress, parts: RemoteParts) {
    const fetch: Fetch = (url, init) =>
      parts.fetch(url, init).catch((error: unknown) => {
        const { code, message, fix } = networkFailure(error, new URL(url), false);
        throw new AppError(code, `The sign-in service is out of reach. ${message}`, fix);
      });
    this.server = new TeamServer(address, parts.send);
    this.signIn = new SignIn(new StoredSecret(`Sign-in to ${address.name}`, parts), {
      fetch,
      log: parts.log,
      openUrl: parts.openUrl,
    });
    this.savedKey = new StoredSecret(`Key for ${address.name}`, parts);
  }

  status(settings: Settings): RemoteStatus {
    const { id, ...credential } = this.#credential(settings);
    const error = this.#problem?.credentialId === id ? this.#problem?.error : undefined;
    const { link: url, failure } = credential.method === 'google' ? this.signIn : {};
    const state = url ? 'pending' : !id ? 'signed-out' : needsCredential(error) ? 'expired' : 'signed-in';
    const problem = (failure ?? error)?.toJSON();
    return { server: this.server.address.name, state, ...credential, url, reachable: this.#reachable, problem };
  }

  /** Runs a request with the credential that these settings call for. */
  async send<Value>(settings: Settings, request: (bearer: string) => Promise<Value>): Promise<Value> {
    const credential = this.#credential(settings);
    const tracked = (bearer: string): Promise<Value> => this.#track(request(bearer));
    try {
      requireEncryption(this.server.address.base, settings);
      // No credential goes to an address until it has shown itself to be one of our servers.
      await (this.#recognized ?? this.#announcement(settings));
      if (!credential.id) throw await this.#noCredential(settings, credential);
      const value = await (credential.method === 'key'
        ? tracked(await this.#keyOf(settings, credential))
        : this.#sendSignedIn(tracked));
      this.#problem = this.signIn.failure = undefined;
      return value;
    } catch (error) {
      // A tool's own failure, or a refusal of one call, says nothing bad of the connection.
      const lasts = error instanceof AppError && (isUnauthorized(error) || LASTING.test(error.code));
      this.#problem = lasts ? { error, credentialId: credential.id } : undefined;
      throw error;
    }
  }

  /** Stands for this server and the account in use on it, without asking the server. Undefined if there is no account. */
  async sender(settings: Settings): Promise<string | undefined> {
    const credential = this.#credential(settings);
    if (!credential.id) return undefined;
    // Two companies may each have a key of one name, so a key stands for itself.
    const who = credential.method === 'key' ? await this.#keyOf(settings, credential) : credential.account;
    return hash('sha256', `${this.server.address.endpoint.href}\n${who}`).slice(0, 32);
  }

  identify(settings: Settings): Promise<Identity> {
    return this.send(settings, (bearer) => this.server.identify(bearer));
  }

  beginSignIn(settings: Settings): Promise<Started> {
    requireEncryption(this.server.address.base, settings);
    return this.signIn.begin(async () => {
      const toFile = wantsFile(settings);
      const { sign_in: client } = await this.#announcement(settings);
      if (!client) throw this.#keyRequired('it has no Google sign-in');
      requireEncryption(new URL(client.issuer), settings);
      const audience = { address: shown(this.server.address.base), domain: client.domain };
      return { client, audience, toFile, openSession: (idToken) => this.#track(this.server.openSession(idToken)) };
    });
  }

  signOut(settings: Settings): ReturnType<SignIn['signOut']> {
    return this.signIn.signOut(async (session) => {
      requireEncryption(this.server.address.base, settings);
      await this.server.endSession(session);
    });
  }

  /** Saves a key once the server has accepted it, so that a mistyped one never replaces a good one. */
  async saveKey(
    settings: Settings,
    text: string,
    cancel?: AbortSignal,
  ): Promise<Identity & Pick<SecretInfo, 'kept_in'>> {
    const key = sendableKey(text.trim());
    requireEncryption(this.server.address.base, settings);
    await this.server.announcement(settings, cancel);
    const identity = await this.server.identify(key, cancel);
    this.#reachable = true;
    const { kept_in } = await this.savedKey.save(key, { account: identity.account, toFile: wantsFile(settings) });
    return { ...identity, kept_in };
  }

  async removeKey(): Promise<void> {
    if (this.savedKey.info() ?? this.savedKey.damage()) await this.savedKey.clear();
  }

  /** The user asked for this, so it is no failure to report. */
  async cancelSignIn(): Promise<void> {
    await this.signIn.cancel();
    this.signIn.failure = this.#problem = undefined;
  }

  #credential({ BRAIN_API_KEY, brainUrlSaved }: Settings): Credential {
    if (BRAIN_API_KEY) return { method: 'key', kept_in: 'environment', id: BRAIN_API_KEY };
    // A damaged key must not give way to a sign-in, which may be of another company.
    const key = brainUrlSaved && (this.savedKey.info() ?? (this.savedKey.damage() && {}));
    return key ? { method: 'key', ...key } : { method: 'google', ...this.signIn.secret.info() };
  }

  async #keyOf({ BRAIN_API_KEY }: Settings, { id }: Credential): Promise<string> {
    if (BRAIN_API_KEY) return sendableKey(BRAIN_API_KEY);
    if (!this.#key || this.#key.id !== id) this.#key = { id, get: lazy(() => this.savedKey.read()) };
    const key = await this.#key.get();
    if (!key) throw this.#keyRequired('the saved one is no longer in the keychain');
    return key;
  }

  async #sendSignedIn<Value>(request: (bearer: string) => Promise<Value>): Promise<Value> {
    const token = await this.signIn.bearer();
    try {
      return await request(token);
    } catch (error) {
      if (!isUnauthorized(error)) throw error;
    }
    // A 401 comes before the server does anything, so sending once more cannot repeat a write.
    return request(await this.signIn.bearer(token)).catch((error: unknown) => {
      throw isUnauthorized(error) ? signInRequired(`the server refused your sign-in. ${error.message}`) : error;
    });
  }

  async #noCredential(settings: Settings, { method }: Credential): Promise<AppError> {
    if (method === 'key') return this.#keyRequired(this.savedKey.damage() ?? 'none is saved');
    if (this.signIn.link) return signInRequired(`a sign-in is waiting in the browser, at ${this.signIn.link}`);
    const damage = this.signIn.secret.damage();
    if (damage) return signInRequired(`${damage}. Signing in replaces it.`);
    const { sign_in } = await this.#announcement(settings);
    return sign_in ? signInRequired('you are not signed in.') : this.#keyRequired('it has no Google sign-in');
  }

  #keyRequired(reason: string): AppError {
    return new AppError(
      'auth.key-required',
      `${this.server.address.name} needs a key: ${reason}.`,
      'Ask whoever runs the server for a key. Enter it in the Frame Companion settings, or set BRAIN_API_KEY beside BRAIN_URL.',
    );
  }

  #announcement(settings: Settings): Promise<Announcement> {
    this.#recognized = this.#track(this.server.announcement(settings)).catch((error: unknown) => {
      this.#recognized = undefined;
      throw error;
    });
    return this.#recognized;
  }

  async #track<Value>(request: Promise<Value>): Promise<Value> {
    try {
      const value = await request;
      this.#reachable = true;
      return value;
    } catch (error) {
      const fromGateway = error instanceof RemoteError && error.code === 'bridge.server-error';
      if (error instanceof AppError) this.#reachable = !isDisconnection(error) && !fromGateway;
      throw error;
    }
  }
}
