import type { AppError } from '../base/errors.ts';
import { lazy } from '../base/lazy.ts';
import type { Settings } from '../base/settings.ts';
import type { TeamChange, TeamChanged } from '../base/team.ts';
import { type Call, type Caller, type Check, provide, type Tool } from '../base/tool.ts';
import type { Courier } from './courier.ts';
import type { Membership, RemoteStatus } from './membership.ts';
import type { RemoteParts } from './parts.ts';
import { type SecretStorage, secretStorage, wantsFile } from './secrets/storage.ts';
import type { TeamView } from './team-admin.ts';
import type { Announcement, SharedPdf } from './team-server.ts';
import { type Account, signInTools } from './tools.ts';

export type { RemoteStatus, SecretStorage, SharedPdf };

/** Each function acts on the server that the given settings name in `BRAIN_URL`. */
export type RemoteBrains = {
  signInTools: Tool[];
  /** Takes calls to the caller's `BRAIN_URL`, and keeps the notes that cannot go yet. */
  courier(): Promise<Courier>;
  sharePdf(pdf: Uint8Array, fileName: string, call: Call): Promise<SharedPdf>;
  team(settings: Settings): Promise<TeamView>;
  changeTeam(settings: Settings, change: TeamChange): Promise<TeamChanged>;
  /** Spends no request and never asks the keychain, so it can be polled. Undefined with the local brain. */
  status(settings: Settings): Promise<RemoteStatus | undefined>;
  /** Sends no credential. Rejects with `bridge.not-a-brain` if something else answers there. */
  probe(url: string, cancel?: AbortSignal): Promise<Announcement>;
  /** Rejects, and saves nothing, unless the server accepts the key. */
  saveKey(settings: Settings, key: string, cancel?: AbortSignal): ReturnType<Membership['saveKey']>;
  removeKey(settings: Settings): Promise<void>;
  /** Removes the server's key and drops a pending sign-in, unless `nextUrl` is the same server. */
  leave(settings: Settings, nextUrl: string): Promise<void>;
  /** Where a new secret would be kept. */
  secretStorage(settings: Settings): Promise<SecretStorage>;
  /** Moves the server's secrets to the store that `FRAME_TOKEN_STORE` now names. */
  moveSecrets(settings: Settings): Promise<void>;
  /** Starts a sign-in. Its `outcome` is the reason for a failure, or undefined. */
  beginSignIn(settings: Settings): Promise<{ link: string; outcome: Promise<AppError | undefined> }>;
  cancelSignIn(settings: Settings): Promise<void>;
  checks(caller: Caller): Promise<Check[]>;
  close(): Promise<void>;
};

export function createRemoteBrains(parts: RemoteParts): RemoteBrains {
  // Loaded on first use, so that the local brain pays nothing for it.
  const memberships = lazy(async () => new (await import('./memberships.ts')).Memberships(parts));
  const membershipOf = async (settings: Settings): Promise<Membership> => (await memberships()).of(settings);
  const accounts = (): Promise<typeof import('./account.ts')> => import('./account.ts');
  const admin = (): Promise<typeof import('./team-admin.ts')> => import('./team-admin.ts');

  const courier = lazy(async () => new (await import('./courier.ts')).Courier(await memberships(), parts.home));

  const ownTools = provide<{ account?: Account }>(signInTools, async ({ settings }) =>
    settings.BRAIN_URL ? { account: (await accounts()).accountOf(await membershipOf(settings), settings) } : {},
  );

  return {
    signInTools: ownTools,
    courier,
    async sharePdf(pdf, fileName, call) {
      const member = await membershipOf(call.settings);
      return member.send(call.settings, (bearer) => member.server.upload(pdf, fileName, bearer, call));
    },
    team: async (settings) => (await admin()).readTeam(await membershipOf(settings), settings),
    changeTeam: async (settings, change) => (await admin()).changeTeam(await membershipOf(settings), settings, change),
    status: async (settings) => (settings.BRAIN_URL ? (await membershipOf(settings)).status(settings) : undefined),
    probe: async (url, cancel) => (await membershipOf({ BRAIN_URL: url })).server.announcement({}, cancel),
    saveKey: async (settings, key, cancel) => (await membershipOf(settings)).saveKey(settings, key, cancel),
    removeKey: async (settings) => (await membershipOf(settings)).removeKey(),
    async leave(settings, nextUrl) {
      // With no address, or one that is not valid, nothing was ever saved.
      const left = await membershipOf(settings).catch(() => undefined);
      if (!left || (nextUrl && left === (await membershipOf({ BRAIN_URL: nextUrl })))) return;
      await left.cancelSignIn();
      await left.removeKey();
    },
    secretStorage,
    async moveSecrets(settings) {
      if (!settings.BRAIN_URL) return;
      const { savedKey, signIn } = await membershipOf(settings);
      for (const secret of [savedKey, signIn.secret]) await secret.move(wantsFile(settings));
    },
    beginSignIn: async (settings) => (await membershipOf(settings)).beginSignIn(settings),
    cancelSignIn: async (settings) => (await membershipOf(settings)).cancelSignIn(),
    async checks({ settings }) {
      const { detail, fix } = await secretStorage(settings);
      const hasSecrets = settings.BRAIN_URL && !settings.BRAIN_API_KEY;
      const secrets: Check =
        hasSecrets && fix
          ? { name: 'Secrets', status: 'warn', detail, fix }
          : { name: 'Secrets', status: 'ok', detail: hasSecrets ? detail : `none needed; any would be ${detail}` };
      if (!settings.BRAIN_URL) return [secrets];
      return [await (await accounts()).serverCheck(await membershipOf(settings), settings), secrets];
    },
    async close() {
      await (await courier.started)?.close();
      await (await memberships.started)?.close();
    },
  };
}
