import { Hono } from 'hono';
import * as z from 'zod';
import type { DocPage } from '../../brain/docs/read.ts';
import { docRef, shownBy } from '../../brain/tools/shown.ts';
import { displayName } from '../../clients/known-clients.ts';
import { placeOf } from '../../host/call-log.ts';
import type { Panel } from '../api.ts';
import { Memories } from '../memories.ts';
import { json } from '../validate.ts';
import { inBrain } from './brains.ts';

const PAGE_SIZE = 500;

/** In the order given, without those that have been moved or deleted. */
async function docsOf(brain: Memories, refs: string[]): Promise<DocPage['docs']> {
  const found = new Map<string, DocPage['docs'][number]>();
  let cursor: string | undefined;
  while (found.size < refs.length) {
    const page = await brain.look<DocPage>('brain_doc_list', { domain: '*', cursor });
    for (const doc of page.docs) if (refs.includes(docRef(doc))) found.set(docRef(doc), doc);
    cursor = page.next_cursor;
    if (!cursor) break;
  }
  return refs.flatMap((ref) => found.get(ref) ?? []);
}

export function recalledRoutes({ host, brains }: Panel) {
  return new Hono()
    .post('/', json(z.object({ cursor: z.string().optional() })), async (c) => {
      const before = placeOf(c.req.valid('json').cursor);
      const tools = (await host.surface('brain')).tools.flatMap(({ name, memoriesShown }) =>
        memoriesShown ? name : [],
      );
      const calls = await (await host.activity.calls()).recent(PAGE_SIZE + 1, { answeredBy: tools, before });
      const lookups = calls
        .slice(0, PAGE_SIZE)
        .map(({ seq, at, tool, client, memories }) => ({
          seq,
          at,
          tool,
          client: displayName(client),
          ...shownBy(memories),
        }));
      const last = lookups.at(-1);
      return c.json({ lookups, next_cursor: calls.length > PAGE_SIZE ? `${last?.at} ${last?.seq}` : undefined });
    })
    .post('/given', json(inBrain.extend({ memories: z.array(z.string()), docs: z.array(z.string()) })), async (c) => {
      const { brain: id, memories, docs } = c.req.valid('json');
      const brain = new Memories(host, await brains.origin(id));
      return c.json({ memories: await brain.surviving(memories), docs: await docsOf(brain, docs) });
    });
}
