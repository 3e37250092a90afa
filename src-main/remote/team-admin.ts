import { shown } from '../base/http/address.ts';
import { RemoteError } from '../base/http/failures.ts';
import type { Settings } from '../base/settings.ts';
import { type TeamChange, type TeamChanged, type TeamOverview, teamChanged, teamOverview } from '../base/team.ts';
import type { Membership } from './membership.ts';

/** `base` is the address to give to others. */
export type TeamView = TeamOverview & { base: string };

export async function readTeam(member: Membership, settings: Settings): Promise<TeamView> {
  const { server } = member;
  const overview = await member
    .send(settings, (bearer) => server.request('/team', teamOverview, bearer))
    .catch((error: unknown) => {
      if (!(error instanceof RemoteError) || error.code !== 'request.not-found') throw error;
      const message = `${server.address.name} is too old for this page.`;
      throw new RemoteError('bridge.refused', message, 'Ask its admin to update it.', 404);
    });
  return { ...overview, base: overview.public_url ?? shown(server.address.base) };
}

export const changeTeam = (member: Membership, settings: Settings, change: TeamChange): Promise<TeamChanged> =>
  member.send(settings, (bearer) => member.server.request('/team', teamChanged, bearer, change));
