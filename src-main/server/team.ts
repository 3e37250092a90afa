import { AppError } from '../base/errors.ts';
import type { TeamChange, TeamChanged, TeamOverview } from '../base/team.ts';
import { accountOfKey } from './keys.ts';
import { type Principal, requireScope } from './scopes.ts';
import type { ServerSettings } from './settings.ts';
import type { ServerStore } from './store.ts';

const ownAccess = (): AppError =>
  new AppError(
    'request.own-access',
    'You cannot take away your own access, since the team could be left without an admin.',
    'Ask another admin to do it.',
  );

/** What the Team page shows and changes, always within the caller's own company. */
export class Team {
  constructor(
    private readonly store: ServerStore,
    private readonly settings: ServerSettings,
    private readonly caller: Principal,
  ) {}

  async overview(): Promise<TeamOverview> {
    const { store, settings, caller } = this;
    const { company, account, scope } = caller;
    const { google_domain: domain, member_scope } = await store.companies.choose(company);
    const on_the_web = settings.webSignIn !== undefined;
    const offersSignIn = domain && (settings.signIn || on_the_web);
    return {
      company,
      account,
      scope,
      public_url: settings.publicUrl,
      sign_in: offersSignIn ? { domain, scope: member_scope, on_the_web } : undefined,
      apps: await store.connections.visibleTo(caller),
      links: await store.files.list(company, scope === 'admin' ? undefined : account),
      admin: scope === 'admin' ? await this.#administered() : undefined,
    };
  }

  async change(change: TeamChange): Promise<TeamChanged> {
    const { store, caller } = this;
    const { company } = caller;
    if (change.change !== 'disconnect-app' && change.change !== 'withdraw-link') {
      requireScope(caller, 'admin', 'Managing the team');
    }
    switch (change.change) {
      case 'member': {
        const { email, scope, blocked } = change;
        if (email.toLowerCase() === caller.account && (blocked || (scope ?? 'admin') !== 'admin')) throw ownAccess();
        await (await store.members(company)).update(email, {
          scope,
          blocked: blocked ? 1 : blocked === false ? 0 : undefined,
        });
        return {};
      }
      case 'create-key':
        return store.keys.create(company, change.scope, change.name);
      case 'key-scope':
        await store.keys.setScope(await this.#othersKey(change.id), change.scope);
        return {};
      case 'revoke-key':
        await store.keys.revoke(await this.#othersKey(change.id), company);
        return {};
      case 'restrict-domain':
        await store.domains.restrict(company, change.domain, change.accounts);
        return {};
      case 'open-domain':
        await store.domains.open(company, change.domain);
        return {};
      case 'disconnect-app':
        await store.connections.disconnect(caller, change.id);
        return {};
      case 'withdraw-link':
        await store.files.withdraw(caller, change.id);
        return {};
    }
  }

  async #othersKey(which: string): Promise<string> {
    const { id } = await this.store.keys.find(which, this.caller.company);
    if (id === this.caller.id) throw ownAccess();
    return id;
  }

  async #administered(): Promise<TeamOverview['admin']> {
    const { store, caller } = this;
    const keys = (await store.keys.list(caller.company)).filter((key) => !key.revoked_at);
    return {
      members: await (await store.members(caller.company)).list(),
      keys: keys.map((key) => ({ ...key, account: accountOfKey(key), own: key.id === caller.id })),
      domains: await store.domains.list(caller.company),
      erasures: await store.erasures(caller),
    };
  }
}
