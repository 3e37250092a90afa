import { Hono } from 'hono';
import * as z from 'zod';
import { type CallFilter, placeOf } from '../../activity/call-log.ts';
import type { DocPage } from '../../brain/docs/read.ts';
import { docRef, type Shown, shownBy } from '../../brain/tools/shown.ts';
import { displayName } from '../../clients/known-clients.ts';
import { Memories } from '../memories.ts';
import type { Panel } from '../panel.ts';
import { json } from '../validate.ts';
import { inBrain } from './brains.ts';

const PAGE_SIZE = 100;

type Lookup = Shown & { seq: number; at: string; tool: string; client: string };

/** In the order given, without those that have been moved or deleted. */
async function docsOf(brain: Memories, refs: string[]): Promise<DocPage['docs']> {
  const found = new Map<string, DocPage['docs'][number]>();
  let cursor: string | undefined;
  while (found.size < refs.length) {
    const page = await brain.call('brain_doc_list', { domain: '*', cursor });
    for (const doc of page.docs) if (refs.includes(docRef(doc))) found.set(docRef(doc), doc);
    cursor = page.next_cursor;
    if (!cursor) break;
  }
  return refs.flatMap((ref) => found.get(ref) ?? []);
}

export function recalledRoutes({ host, brains }: Panel) {
  /** Newest first. */
  async function lookups(limit: number, filter: CallFilter): Promise<Lookup[]> {
    const { tools } = await host.group('brain');
    const answeredBy = tools.flatMap(({ name, memoriesShown }) => (memoriesShown ? name : []));
    const calls = await (await host.activity.calls()).recent(limit, { ...filter, answeredBy });
    return calls.map(({ seq, at, tool, client, memories }) => ({
      seq,
      at,
      tool,
      client: displayName(client),
      ...shownBy(memories),
    }));
  }

  return new Hono()
    .post('/', json(z.object({ cursor: z.string().optional() })), async (c) => {
      const found = await lookups(PAGE_SIZE + 1, { before: placeOf(c.req.valid('json').cursor) });
      const last = found.length > PAGE_SIZE ? found[PAGE_SIZE - 1] : undefined;
      return c.json({ lookups: found.slice(0, PAGE_SIZE), next_cursor: last && `${last.at} ${last.seq}` });
    })
    .post('/one', json(z.object({ seq: z.int() })), async (c) => c.json(await lookups(1, c.req.valid('json'))))
    .post('/given', json(inBrain.extend({ memories: z.array(z.string()), docs: z.array(z.string()) })), async (c) => {
      const { brain: id, memories, docs } = c.req.valid('json');
      const brain = new Memories(await brains.callIn(id));
      return c.json({ memories: await brain.surviving(memories), docs: await docsOf(brain, docs) });
    });
}
