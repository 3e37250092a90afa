import { Hono } from 'hono';
import * as z from 'zod';
import { knownAs } from '../../clients/known-clients.ts';
import type { Panel } from '../panel.ts';
import { json } from '../validate.ts';

const oneClient = z.object({ id: z.string() });

const change = oneClient.extend({
  action: z.enum(['connect', 'disconnect', 'follow-app']),
  replacePredecessors: z.boolean(),
});

export async function clientList({ host, clients, shell }: Panel) {
  // A call log that cannot be read is a problem of its own, and must not hide the clients.
  const [known, sightings] = await Promise.all([clients.list(), host.activity.sightings().catch(() => undefined)]);
  // An entry's `env` may hold a key, so it stays here.
  const rows = known.map(({ envs: _, ...client }) => ({
    ...client,
    canShowFile: shell.showFile !== undefined,
    sightingsAreKnown: sightings !== undefined,
    lastSeen: sightings?.find((sighting) => knownAs(sighting.client)?.id === client.id)?.at,
  }));
  return { known: rows, others: sightings?.filter((sighting) => !knownAs(sighting.client)) ?? [] };
}

export function clientRoutes(panel: Panel) {
  const { clients } = panel;
  return new Hono()
    .get('/', async (c) => c.json(await clientList(panel)))
    .get('/snippet', (c) => c.json({ text: clients.snippet() }))
    .post('/dismiss', json(oneClient), async (c) => {
      await clients.dismiss(c.req.valid('json').id);
      return c.json({});
    })
    .post('/show-file', json(oneClient), async (c) => {
      const client = (await clients.list()).find(({ id }) => id === c.req.valid('json').id);
      if (client) panel.shell.showFile?.(client.file);
      return c.json({});
    })
    .post('/plan', json(change), async (c) => {
      const { id, action, ...options } = c.req.valid('json');
      return c.json(await clients.plan(id, action, options));
    })
    .post('/apply', json(change), async (c) => {
      const { id, action, ...options } = c.req.valid('json');
      return c.json(await clients.apply(id, action, options));
    });
}
