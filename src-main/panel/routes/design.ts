import { Hono } from 'hono';
import * as z from 'zod';
import type { Picture, PictureRequest } from '../../design/render/renderer.ts';
import type { Panel } from '../panel.ts';
import { json, requiredPath } from '../validate.ts';
import { windowCaller } from '../window-caller.ts';
import { pngUrl } from './brand.ts';

const SHOWN_PIXELS = 2_400;
const DETAIL_PIXELS = 4_000;
const PAPER = '#ffffff';

const scale = z.number().positive().max(100);
const area = z.object({ x: z.number(), y: z.number(), width: z.number().positive(), height: z.number().positive() });
const exporting = {
  format: z.enum(['png', 'svg']),
  nodeId: z.string().optional(),
  area: area.optional(),
  scale: scale.optional(),
};

const shown = ({ bytes, bounds, scale, notes }: Picture) => ({ url: pngUrl(bytes), bounds, scale, notes });

export function designRoutes({ host }: Panel) {
  const file = z.object({ path: requiredPath(host.environment.cwd) });
  const page = file.extend({ pageId: z.string().optional() });
  const draw = async (path: string, request: PictureRequest): Promise<Picture> =>
    (await host.group('design')).picture(path, request, windowCaller(host).settings);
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
      const stamp = design.stamp(path);
      const outline = await design.outline(path, wanted);
      const { pageId } = outline;
      // There is no picture of an empty page.
      const isEmpty = !outline.pages.find(({ id }) => id === pageId)?.nodes;
      const picture = isEmpty
        ? undefined
        : await draw(path, { format: 'png', pageId, scale: 2, fitWithin: SHOWN_PIXELS, background: PAPER });
      return c.json({ ...outline, stamp, picture: picture && shown(picture) });
    })
    .post('/detail', json(page.extend({ area, scale })), async (c) => {
      const { path, ...part } = c.req.valid('json');
      const request = {
        ...part,
        format: 'png',
        fitWithin: DETAIL_PIXELS,
        background: PAPER,
        signal: c.req.raw.signal,
      } as const;
      return c.json(shown(await draw(path, request)));
    })
    .post('/export', json(page.extend(exporting)), async (c) => {
      const { path, ...request } = c.req.valid('json');
      const { bytes, notes } = await draw(path, { ...request, background: PAPER });
      return c.json({ base64: bytes.toString('base64'), notes });
    })
    .post('/unlock', json(file.extend({ stamp: z.string() })), async (c) => {
      const { path, stamp } = c.req.valid('json');
      return c.json({ removed: (await host.group('design')).removeLock(path, stamp) });
    });
}
