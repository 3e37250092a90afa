import { Hono } from 'hono';
import * as z from 'zod';
import { displayName } from '../../clients/known-clients.ts';
import { copyToTeam } from '../copy.ts';
import { earlierChoice, Memories, memoryFilter } from '../memories.ts';
import type { Panel } from '../panel.ts';
import { domainName, json } from '../validate.ts';
import { WINDOW_CLIENT } from '../window-caller.ts';
import { inBrain } from './brains.ts';

const cursor = z.string().optional();
const one = inBrain.extend({ id: z.string() });
const several = inBrain.extend({ ids: z.array(z.string()) });
const filtered = inBrain.extend({ filter: memoryFilter });
const deadline = { due: z.string().optional(), owner: z.string().optional() };
const newMemory = inBrain.extend({
  content: z.string(),
  ...deadline,
  tags: z.array(z.string()),
  /** Left out, a repeat keeps the tier that it has. */
  tier: z.number().optional(),
  domain: domainName,
  private: z.boolean().optional(),
});

export function memoryRoutes({ host, brains, jobs }: Panel) {
  const open = async (brain: string): Promise<Memories> => new Memories(await brains.callIn(brain));
  return new Hono()
    .post('/clients', json(z.object({ listed: z.array(z.string()) })), async (c) => {
      const seen = (await host.activity.sightings()).map(({ client }) => client);
      const announced = [...seen, ...c.req.valid('json').listed, WINDOW_CLIENT];
      return c.json(Object.fromEntries(announced.map((client) => [client, displayName(client)])));
    })
    .post('/list', json(filtered.extend({ search: z.string(), cursor })), async (c) => {
      const { brain, filter, search, cursor } = c.req.valid('json');
      const memories = await open(brain);
      return c.json(await (search ? memories.search(search, filter, cursor) : memories.browse(filter, cursor)));
    })
    .post('/ids', json(filtered), async (c) => {
      const { brain, filter } = c.req.valid('json');
      // A selection is always a list of ids, so that a memory stored a moment later is never swept up in it.
      return c.json((await (await open(brain)).matching(filter)).map(({ id }) => id));
    })
    .post('/read', json(one), async (c) => {
      const { brain, id } = c.req.valid('json');
      const memories = await open(brain);
      const memory = await memories.whole(id);
      return c.json({ memory, around: await memories.call('brain_traverse', { id, depth: 2 }) });
    })
    .post('/earlier', json(one), async (c) => {
      const { brain, id } = c.req.valid('json');
      return c.json(await (await open(brain)).earlierVersions(id));
    })
    .post('/add', json(newMemory), async (c) => {
      const { brain, ...memory } = c.req.valid('json');
      return c.json(await (await open(brain)).call('brain_remember', memory));
    })
    .post('/correct', json(one.extend({ content: z.string(), keepFacts: z.boolean(), ...deadline })), async (c) => {
      const { brain, id, keepFacts, ...changes } = c.req.valid('json');
      return c.json(await (await open(brain)).correct(id, changes, keepFacts));
    })
    .post('/pin', json(one.extend({ tier: z.number() })), async (c) => {
      const { brain, ...pin } = c.req.valid('json');
      return c.json(await (await open(brain)).call('brain_pin', pin));
    })
    .post('/forget', json(several.extend({ earlier: earlierChoice })), async (c) => {
      const { brain, ids, earlier } = c.req.valid('json');
      return c.json(await jobs.run('forget', async (work) => (await open(brain)).forget(ids, earlier, work)));
    })
    .post('/copy', json(several.extend({ to: z.string(), withIdentity: z.boolean() })), async (c) => {
      const { brain, to, ids, withIdentity } = c.req.valid('json');
      const request = { source: await open(brain), team: await open(to), withIdentity };
      return c.json(await jobs.run('copy', (work) => copyToTeam(request, ids, work)));
    });
}
