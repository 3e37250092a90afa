import { Hono } from 'hono';
import * as z from 'zod';
import type { Panel } from '../panel.ts';
import { json, requiredPath } from '../validate.ts';
import { pngUrl } from './brand.ts';

const SHOWN_PIXELS = 2_400;

export function designRoutes({ host }: Panel) {
  const file = z.object({ path: requiredPath(host.environment.cwd) });
  const page = file.extend({ pageId: z.string().optional() });
  return new Hono()
    .get('/recent', async (c) => c.json(await (await host.group('design')).recentFiles()))
    .post('/watch', json(file), async (c) => {
      const { path } = c.req.valid('json');
      const design = await host.group('design');
      const owner = design.lockOwner(path);
      // A running owner is an edit in flight.
      return c.json({ stamp: design.stamp(path), lock: owner?.running ? undefined : owner });
    })
    .post('/view', json(page), async (c) => {
      const { path, pageId: wanted } = c.req.valid('json');
      const design = await host.group('design');
      const outline = await design.outline(path);
      const pageId = outline.pages.find(({ id }) => id === wanted)?.id ?? outline.activePageId;
      // There is no picture of an empty page.
      const isEmpty = !outline.pages.find(({ id }) => id === pageId)?.nodes;
      const picture = isEmpty
        ? undefined
        : await design.picture(path, { format: 'png', pageId, scale: 2, fitWithin: SHOWN_PIXELS });
      return c.json({ ...outline, pageId, notes: picture?.notes ?? [], url: picture && pngUrl(picture.bytes) });
    })
    .post('/export', json(page.extend({ format: z.enum(['png', 'svg']) })), async (c) => {
      const { path, ...request } = c.req.valid('json');
      const { bytes, notes } = await (await host.group('design')).picture(path, request);
      return c.json({ base64: bytes.toString('base64'), notes });
    })
    .post('/unlock', json(file.extend({ stamp: z.string() })), async (c) => {
      const { path, stamp } = c.req.valid('json');
      return c.json({ removed: (await host.group('design')).removeLock(path, stamp) });
    });
}
