import { Hono } from 'hono';
import * as z from 'zod';
import type { Upkeep } from '../../personas/upkeep.ts';
import type { Panel } from '../panel.ts';
import { json, requiredPath } from '../validate.ts';
import { windowCaller } from '../window-caller.ts';

const oneFile = z.object({ file: z.string() });

export function personaRoutes({ host }: Panel) {
  const personas = async (): Promise<Upkeep> => (await host.group('team')).personas(windowCaller(host));
  return new Hono()
    .get('/', async (c) => c.json(await (await personas()).overview()))
    .post('/difference', json(oneFile), async (c) =>
      c.json(await (await personas()).difference(c.req.valid('json').file)),
    )
    .post('/restore', json(oneFile), async (c) => c.json(await (await personas()).restore(c.req.valid('json').file)))
    .post('/repin', json(oneFile.extend({ hash: z.string().nullable() })), async (c) => {
      const { file, hash } = c.req.valid('json');
      await (await personas()).repin(file, hash);
      return c.json({});
    })
    .post('/copy', json(z.object({ folder: requiredPath(host.environment.cwd) })), async (c) => {
      const { folder } = c.req.valid('json');
      await (await import('../../personas/reports.ts')).init(folder, host.home);
      await host.savedSettings.update({ FRAME_PERSONAS_DIR: folder });
      return c.json({});
    });
}
