import { Hono } from 'hono';
import * as z from 'zod';
import { KEEP } from '../../brain/review/choices.ts';
import type { Panel } from '../panel.ts';
import { json } from '../validate.ts';
import { inBrain } from './brains.ts';

const domain = '*';
const FAR_FUTURE = '9998';

const paged = inBrain.extend({ cursor: z.string().optional() });
const decision = inBrain.extend({
  older_id: z.string(),
  newer_id: z.string(),
  keep: z.enum(KEEP),
  undo: z.boolean(),
  private: z.boolean().optional(),
});

export const briefingOf = async ({ brains }: Panel, brain: string) =>
  (await brains.callIn(brain))('brain_wake_up', { domain });

export function todayRoutes(panel: Panel) {
  const { brains, due } = panel;
  return new Hono()
    .post('/', json(inBrain), async (c) => {
      due.recount();
      return c.json(await briefingOf(panel, c.req.valid('json').brain));
    })
    .post('/ask', json(inBrain.extend({ question: z.string() })), async (c) => {
      const { brain, question } = c.req.valid('json');
      return c.json(await (await brains.callIn(brain))('brain_ask', { question, domain }));
    })
    .post('/open', json(paged), async (c) => {
      const { brain, cursor } = c.req.valid('json');
      return c.json(
        await (await brains.callIn(brain))('brain_list', { domain, due_before: FAR_FUTURE, limit: 50, cursor }),
      );
    })
    .post('/tick', json(inBrain.extend({ id: z.string(), done: z.boolean() })), async (c) => {
      const { brain, ...tick } = c.req.valid('json');
      return c.json(await (await brains.callIn(brain))('brain_tick', tick).finally(() => due.recount()));
    })
    .post('/review', json(inBrain), async (c) => {
      const { brain } = c.req.valid('json');
      return c.json(await (await brains.callIn(brain))('brain_review_list', { domain }));
    })
    .post('/settle', json(decision), async (c) => {
      const { brain, ...choice } = c.req.valid('json');
      return c.json(await (await brains.callIn(brain))('brain_review_settle', choice));
    });
}
