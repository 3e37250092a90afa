import { Hono } from 'hono';
import * as z from 'zod';
import { listOutbox, sendAgain, takeOut } from '../outbox.ts';
import type { Panel } from '../panel.ts';
import { json } from '../validate.ts';

const choice = z.object({ id: z.string(), choice: z.enum(['send', 'keep', 'discard']) });

export function outboxRoutes(panel: Panel) {
  return new Hono()
    .get('/', async (c) => c.json(await listOutbox(panel)))
    .post('/', json(choice), async (c) => {
      const { id, choice } = c.req.valid('json');
      await (choice === 'send' ? sendAgain(panel, id) : takeOut(panel, id, choice === 'keep'));
      return c.json({});
    });
}
