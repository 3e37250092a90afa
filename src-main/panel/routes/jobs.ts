import { Hono } from 'hono';
import * as z from 'zod';
import { JOB_NAMES } from '../jobs.ts';
import type { Panel } from '../panel.ts';
import { json } from '../validate.ts';
import { inWindowWords } from '../wording.ts';

export function jobRoutes({ jobs }: Panel) {
  return new Hono().post('/', json(z.object({ name: z.enum(JOB_NAMES), cancel: z.boolean() })), (c) => {
    const { name, cancel } = c.req.valid('json');
    if (cancel) jobs.cancel(name);
    const failure = jobs.lastFailureOf(name);
    return c.json({ running: jobs.progressOf(name), failure: failure && inWindowWords(failure) });
  });
}
