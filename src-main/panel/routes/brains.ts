import { Hono } from 'hono';
import * as z from 'zod';
import type { Health } from '../../brain/health.ts';
import type { Panel } from '../panel.ts';
import { json } from '../validate.ts';

export const inBrain = z.object({ brain: z.string() });

export const healthOf = async ({ brains }: Panel, brain: string): Promise<Health> =>
  (await brains.callIn(brain))('brain_health', { domain: '*' });

export function brainRoutes(panel: Panel) {
  const { brains } = panel;
  return new Hono()
    .post('/health', json(inBrain), async (c) => c.json(await healthOf(panel, c.req.valid('json').brain)))
    .post('/sign-in', json(inBrain), async (c) => {
      await brains.signIn(c.req.valid('json').brain);
      return c.json({});
    })
    .post('/cancel-sign-in', json(inBrain), async (c) => {
      await brains.cancelSignIn(c.req.valid('json').brain);
      return c.json({});
    })
    .post('/sign-out', json(inBrain), async (c) => c.json(await brains.signOut(c.req.valid('json').brain)));
}
