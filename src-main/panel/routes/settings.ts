import { statSync } from 'node:fs';
import { Hono } from 'hono';
import * as z from 'zod';
import { AppError } from '../../base/errors.ts';
import type { Panel } from '../panel.ts';
import { domainName, json, optionalPath, typed } from '../validate.ts';
import { windowCaller } from '../window-caller.ts';

const editableIn = (cwd: string) =>
  z.object({
    BRAIN_DEFAULT_DOMAIN: domainName,
    FRAME_BRAND_DIR: optionalPath(cwd),
    FRAME_PERSONAS_DIR: optionalPath(cwd),
    FRAME_EMBEDDINGS: typed('The search model', 1_000),
    FRAME_TOKEN_STORE: z.enum(['', 'file']),
  });

type Editable = Record<keyof z.output<ReturnType<typeof editableIn>>, string>;

function requireFolder(path: string): void {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  throw new AppError('file.missing', `${path} is not a folder.`, 'Choose one that exists. Nothing was saved.');
}

export function settingsRoutes({ host }: Panel) {
  const editable = editableIn(host.environment.cwd);
  return new Hono()
    .get('/', async (c) => {
      const { settings } = windowCaller(host);
      const values = Object.fromEntries(
        editable.keyof().options.map((name) => [name, settings[name] ?? '']),
      ) as Editable;
      return c.json({ values, fixedByEnvironment: Object.keys(host.environment.settings) });
    })
    .get('/secrets', async (c) => c.json(await (await host.remote()).secretStorage(windowCaller(host).settings)))
    .post('/', json(editable.partial()), async (c) => {
      const changes = c.req.valid('json');
      for (const folder of [changes.FRAME_BRAND_DIR, changes.FRAME_PERSONAS_DIR]) if (folder) requireFolder(folder);
      if (changes.FRAME_TOKEN_STORE !== undefined) {
        await (await host.remote()).moveSecrets({
          ...windowCaller(host).settings,
          FRAME_TOKEN_STORE: changes.FRAME_TOKEN_STORE || undefined,
        });
      }
      await host.savedSettings.update(changes);
      return c.json({});
    });
}
