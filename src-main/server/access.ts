import { AppError } from '../base/errors.ts';
import { noncePrefix, SESSION_MARK } from '../base/sign-in.ts';
import type { Company } from './companies.ts';
import type { Connection } from './connections.ts';
import { type Identity, type IdTokenCheck, SIGN_IN_AGAIN } from './id-tokens.ts';
import { KEY_PREFIX } from './keys.ts';
import { Members } from './members.ts';
import type { Principal } from './scopes.ts';
import type { ServerStore } from './store.ts';

/** The server's base addresses. The first is the one that it gives out. */
export type OwnAddresses = [string, ...string[]];

/** `app` is the name of the connected app that calls on the principal's behalf. */
export type Authenticated = Principal & { app?: string };

/** 256 bits in base64url. A key is longer, and an ID token has dots. */
const ACCESS_TOKEN = /^[\w-]{43}$/;

const CONNECT_AGAIN = 'Refresh the token, or connect the app again.';

const disconnected = (): AppError =>
  new AppError('credential.revoked', 'This app is no longer connected.', 'Connect it again.');

/** The words are the same whether or not the named company exists. */
function within(company: string | undefined, principal: Authenticated): Authenticated {
  if (company === undefined || company === principal.company) return principal;
  throw new AppError(
    'access.wrong-company',
    `That ${principal.app ? 'token' : 'key'} belongs to the company "${principal.company}", and the address names another.`,
    `End the address with /mcp/${principal.company}, or use the other company's key.`,
  );
}

/** Turns a Bearer credential into who is calling. `company` is the one that the address names, if any. */
export class Access {
  /** `ownAddresses` must never come from a request: whoever replays a token can send any Host header. */
  constructor(
    private readonly store: ServerStore,
    private readonly ownAddresses: () => OwnAddresses,
    private readonly checkIdToken?: IdTokenCheck,
  ) {}

  async authenticate(credential: string | undefined, company: string | undefined): Promise<Authenticated> {
    if (!credential) {
      const fix = this.checkIdToken ? 'Sign in with brain_auth, or set BRAIN_API_KEY.' : 'Set BRAIN_API_KEY.';
      throw new AppError('credential.missing', 'This server needs a key or a sign-in.', fix);
    }
    if (ACCESS_TOKEN.test(credential)) return within(company, await this.#app(credential));
    if (!credential.startsWith(KEY_PREFIX) && this.checkIdToken) {
      return this.#member(this.checkIdToken, credential, company);
    }
    return this.key(credential, company);
  }

  async key(key: string, company: string | undefined): Promise<Principal> {
    return within(company, await this.store.keys.authenticate(key));
  }

  async admit(identity: Identity, company: string | undefined): Promise<Principal> {
    return new Members(this.store.db, await this.#companyOf(identity, company)).admit(identity);
  }

  /** The holder's rights are read anew each time, so that a change holds at once on every replica. */
  async connection(id: string): Promise<{ connection: Connection; principal: Principal }> {
    const { db, connections, companies, keys } = this.store;
    const connection = await connections.find(id);
    if (!connection) throw disconnected();
    if (!connection.google_domain) return { connection, principal: await keys.holderOf(connection.holder) };
    const company = await companies.find(connection.company);
    if (company?.google_domain !== connection.google_domain) throw disconnected();
    return { connection, principal: await new Members(db, company).readmit(connection.holder) };
  }

  async #app(token: string): Promise<Authenticated> {
    const found = await this.store.oauth.find('AccessToken', token);
    if (!found?.accountId) {
      throw new AppError('credential.invalid', 'That token has expired, or is not from this server.', CONNECT_AGAIN);
    }
    // A copy of the database, such as a restored backup, may be served at another address.
    if (found.aud !== this.ownAddresses()[0]) {
      throw new AppError('credential.other-server', 'That token was made for another server.', CONNECT_AGAIN);
    }
    const { connection, principal } = await this.connection(found.accountId);
    return { ...principal, app: connection.name };
  }

  async #member(check: IdTokenCheck, credential: string, named: string | undefined): Promise<Principal> {
    const [token = '', session] = credential.split(SESSION_MARK);
    const identity = await check(token);
    if (session === undefined) this.#requireOwnNonce(identity);
    else if (!(await this.store.sessions.use(session, identity.subject))) {
      throw new AppError(
        'credential.revoked',
        'That sign-in has ended, or was made for another server.',
        SIGN_IN_AGAIN,
      );
    }
    const principal = await this.admit(identity, named);
    return { ...principal, mayOpenSession: session === undefined };
  }

  /** A token's audience is the OAuth client, which any server can announce as its own. */
  #requireOwnNonce({ nonce }: Identity): void {
    const addresses = this.ownAddresses();
    if (addresses.some((address) => nonce?.startsWith(noncePrefix(address)))) return;
    throw new AppError(
      'credential.other-server',
      `That sign-in was made for another address than this server's, ${addresses[0]}, or by an app that needs an update.`,
      "Sign in at that address with the current app. If members use another, the server's admin must set it as FRAME_PUBLIC_URL.",
    );
  }

  async #companyOf({ email, domain }: Identity, named: string | undefined): Promise<Company> {
    const ofDomain = domain ? await this.store.companies.withDomain(domain) : [];
    const [company, another] = ofDomain.filter(({ id }) => named === undefined || id === named);
    if (!company) {
      throw new AppError(
        'access.wrong-domain',
        `${email} is not in the Google Workspace domain of this brain.`,
        'Sign in with your work account, or ask the admin to allow its domain.',
      );
    }
    if (another) {
      throw new AppError(
        'access.company-needed',
        `Several companies on this server admit ${domain}.`,
        `End BRAIN_URL with one of: ${ofDomain.map(({ id }) => `/mcp/${id}`).join(', ')}.`,
      );
    }
    return company;
  }
}
