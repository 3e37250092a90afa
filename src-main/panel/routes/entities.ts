import { Hono } from 'hono';
import * as z from 'zod';
import type { Panel } from '../panel.ts';
import { json } from '../validate.ts';
import { inBrain } from './brains.ts';

const domain = '*';
const one = inBrain.extend({ entity: z.string(), cursor: z.string().optional() });

export const entityRoutes = ({ brains }: Panel) =>
  new Hono()
    .post('/', json(inBrain.extend({ part: z.string() })), async (c) => {
      const { brain, part } = c.req.valid('json');
      return c.json(await (await brains.callIn(brain))('brain_entity_list', { part, domain }));
    })
    .post('/timeline', json(one), async (c) => {
      const { brain, ...input } = c.req.valid('json');
      return c.json(await (await brains.callIn(brain))('brain_kg_timeline', { ...input, domain }));
    })
    .post('/mentions', json(one), async (c) => {
      const { brain, ...input } = c.req.valid('json');
      return c.json(await (await brains.callIn(brain))('brain_entity_mentions', { ...input, domain }));
    });
