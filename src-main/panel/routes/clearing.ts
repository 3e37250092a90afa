import { Hono } from 'hono';
import * as z from 'zod';
import type { Panel } from '../panel.ts';
import { json } from '../validate.ts';
import { inBrain } from './brains.ts';

const whose = inBrain.extend({ client: z.string(), since: z.string().optional(), until: z.string() });

export const clearingRoutes = ({ brains, jobs }: Panel) =>
  new Hono()
    .post('/preview', json(whose.extend({ cursor: z.string().optional() })), async (c) => {
      const { brain, ...request } = c.req.valid('json');
      return c.json(await (await brains.callIn(brain))('brain_client_work', request));
    })
    .post('/', json(whose.extend({ total: z.number() })), async (c) => {
      const { brain, total, ...request } = c.req.valid('json');
      const call = await brains.callIn(brain);
      const cleared = await jobs.run('clear', async ({ progress }) => {
        let done = 0;
        for (let step = 1; step > 0; done += step) {
          progress(done, total, done > 0 ? `Cleared ${done} of ${total}.` : undefined);
          step = (await call('brain_client_clear', request)).cleared;
        }
        return done;
      });
      return c.json({ cleared });
    });
