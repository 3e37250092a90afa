import { readSettings, type SettingValues } from '../base/environment.ts';
import { AppError } from '../base/errors.ts';
import { reportError } from '../base/log.ts';
import { enabledGroups } from '../base/settings.ts';
import type { Clients } from '../clients/clients.ts';
import { knownAs } from '../clients/known-clients.ts';
import type { CallTool } from '../host/call.ts';
import type { Host, Origin } from '../host/host.ts';
import type { RemoteStatus } from '../remote/remote-brains.ts';
import type { SignInReport } from '../remote/tools.ts';
import { WINDOW_CLIENT, windowCall } from './window-caller.ts';
import { inWindowWords } from './wording.ts';

const LOCAL = 'local';

const CONFIRM_EVERY_MS = { well: 60_000, troubled: 10_000 };
const SIGHTING_COUNTS_MS = 7 * 86_400_000;

/** What the server last said of our credential. */
type Confirmation = { company?: string; scope?: string; expires_at?: string };

export type BrainStatus = {
  id: string;
  label: string;
  /** The one that the settings choose. */
  isDefault: boolean;
  clients: string[];
  /** Those of them whose own settings name this server. `entryOf` is the id of one whose entry we can edit. */
  namedBy: { name: string; entryOf?: string }[];
  /** Known only from a client's handshake, so that client may hold a key that we cannot see. */
  inferred: boolean;
  /** Undefined for the local brain. */
  access?: RemoteStatus & Confirmation;
  canSignIn: boolean;
  canSignOut: boolean;
};

type Known = { status: BrainStatus; origin: Origin };

/** A misspelt group is that client's problem, and must not hide the brains. */
function hasBrainTools(settings: SettingValues): boolean {
  try {
    return enabledGroups(settings).includes('brain');
  } catch {
    return false;
  }
}

/** Every brain in use on this computer: the local one, the one in the settings, and each client's own. */
export class Brains {
  readonly #confirmed = new Map<string, { at: number; state: string; answer?: Confirmation }>();

  constructor(
    private readonly host: Host,
    private readonly clients: Clients,
  ) {}

  /** The default one first. It never waits for a server: each is asked in the background, for a later call to show. */
  async list(): Promise<BrainStatus[]> {
    return (await this.#all()).map((known) => {
      const { access } = known.status;
      return access ? { ...known.status, access: { ...access, ...this.#confirmation(known, access) } } : known.status;
    });
  }

  /** Who to be so that brain tools reach this brain. An empty id names the default one. */
  async origin(id: string): Promise<Origin> {
    if (!id) return this.host.origin(WINDOW_CLIENT);
    if (id === LOCAL) return this.#originWith({ BRAIN_URL: '' });
    const known = (await this.#all()).find(({ status }) => status.id === id);
    if (known) return known.origin;
    throw new AppError('brain.unknown', 'No client uses that brain any more.', 'Choose another brain.');
  }

  async callIn(id: string): Promise<CallTool> {
    return windowCall(this.host, await this.origin(id));
  }

  async signIn(id: string): Promise<void> {
    await (await this.callIn(id))('brain_auth', {});
  }

  async cancelSignIn(id: string): Promise<void> {
    const remote = await this.host.remote();
    await remote.cancelSignIn(this.host.caller(await this.origin(id)).settings);
  }

  async signOut(id: string): Promise<SignInReport> {
    return (await this.callIn(id))('brain_signout', {});
  }

  /** The app's own key never goes to another server. */
  #originWith(settings: SettingValues): Origin {
    const origin = this.host.origin(WINDOW_CLIENT);
    return { ...origin, settings: { ...origin.settings, BRAIN_API_KEY: undefined, ...settings } };
  }

  async #all(): Promise<Known[]> {
    const { host } = this;
    const all = new Map<string, Known>();
    const add = async (origin: Origin, client?: string, entryOf?: string): Promise<void> => {
      const found = await this.#describe(origin, client);
      const known = all.get(found.id) ?? {
        origin,
        status: {
          ...found,
          isDefault: all.size === 0,
          clients: [],
          namedBy: [],
          inferred: client !== undefined && !entryOf,
        },
      };
      const { clients, namedBy } = known.status;
      if (client && !clients.includes(client)) clients.push(client);
      if (client && origin !== usual && !namedBy.some(({ name }) => name === client))
        namedBy.push({ name: client, entryOf });
      all.set(found.id, known);
    };
    // A call log that cannot be read is reported by itself, and must not hide the brains.
    const [clients, sightings] = await Promise.all([this.clients.list(), host.activity.sightings().catch(() => [])]);
    const usual = await this.origin('');
    await add(usual);
    await add(await this.origin(LOCAL));
    for (const { id, name, envs } of clients) {
      for (const own of envs.map((env) => readSettings(env, host.environment.cwd)).filter(hasBrainTools))
        await add(own.BRAIN_URL ? this.#originWith(own) : usual, name, id);
    }
    for (const { client, brain_url, at } of sightings) {
      const known = clients.find(({ id }) => id === knownAs(client)?.id);
      // An open client keeps the server that it was started with, whatever its entry says by now.
      const mayDiffer = known?.configured
        ? brain_url && !known.envs.some((env) => env.BRAIN_URL)
        : (known?.extension ?? true);
      if (!mayDiffer || Date.now() - Date.parse(at) > SIGHTING_COUNTS_MS) continue;
      await add(URL.canParse(brain_url) ? this.#originWith({ BRAIN_URL: brain_url }) : usual, known?.name ?? client);
    }
    return [...all.values()];
  }

  async #describe(
    origin: Origin,
    client = '',
  ): Promise<Omit<BrainStatus, 'isDefault' | 'clients' | 'namedBy' | 'inferred'>> {
    const { settings } = this.host.caller(origin);
    if (!settings.BRAIN_URL) return { id: LOCAL, label: 'This computer', canSignIn: false, canSignOut: false };
    const remote = await this.host.remote();
    // A malformed address is that brain's problem, and must not hide the others.
    const access = await remote.status(settings).then(
      (status) => status as RemoteStatus,
      (error): RemoteStatus => {
        const problem = reportError(error, this.host.log).toJSON();
        return { server: 'An invalid address', state: 'signed-out', method: 'key', problem };
      },
    );
    const hasOwnKey = client && origin.settings !== this.host.environment.settings && access.kept_in === 'environment';
    return {
      id: `${access.server} ${hasOwnKey ? client : access.method}`,
      label: access.server.replace(/^https?:\/\//, ''),
      access: { ...access, problem: access.problem && inWindowWords(access.problem) },
      canSignIn:
        access.method === 'google' && access.state !== 'signed-in' && access.problem?.code !== 'auth.key-required',
      canSignOut: access.kept_in !== undefined && access.kept_in !== 'environment',
    };
  }

  #confirmation(
    { status: { id, inferred }, origin }: Known,
    { state, problem }: RemoteStatus,
  ): Confirmation | undefined {
    const last = this.#confirmed.get(id);
    const isDue = last?.state !== state || Date.now() - last.at > CONFIRM_EVERY_MS[problem ? 'troubled' : 'well'];
    // Asking again would raise the keychain's password prompt again.
    const isWelcome =
      state !== 'pending' && problem?.code !== 'auth.keychain-locked' && !(inferred && state === 'signed-out');
    if (isDue && isWelcome) {
      const next = { at: Number.POSITIVE_INFINITY, state, answer: last?.state === state ? last.answer : undefined };
      this.#confirmed.set(id, next);
      void windowCall(this.host, origin)('brain_whoami', {})
        .catch((): Confirmation => ({}))
        .then(({ company, scope, expires_at }) =>
          Object.assign(next, { at: Date.now(), answer: { company, scope, expires_at } }),
        );
    }
    return last?.state === state ? last.answer : undefined;
  }
}
