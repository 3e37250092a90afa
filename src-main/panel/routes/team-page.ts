import { Hono } from 'hono';
import type { Settings } from '../../base/settings.ts';
import { teamChange } from '../../base/team.ts';
import type { Panel } from '../panel.ts';
import { json } from '../validate.ts';
import { inBrain } from './brains.ts';

export function teamPageRoutes({ host, brains }: Panel) {
  const settingsOf = async (brain: string): Promise<Settings> => host.caller(await brains.origin(brain)).settings;
  return new Hono()
    .post('/overview', json(inBrain), async (c) =>
      c.json(await (await host.remote()).team(await settingsOf(c.req.valid('json').brain))),
    )
    .post('/change', json(inBrain.extend({ change: teamChange })), async (c) => {
      const { brain, change } = c.req.valid('json');
      return c.json(await (await host.remote()).changeTeam(await settingsOf(brain), change));
    });
}
