import { Hono } from 'hono';
import * as z from 'zod';
import { VERSION } from '../../base/version.ts';
import type { Panel } from '../panel.ts';
import { json, optionalPath } from '../validate.ts';
import { preferences } from '../window-state.ts';

/** Long enough for the reply to leave before the server closes. */
const QUIT_DELAY_MS = 100;

const pathKind = z.enum(['file', 'folder', 'new-file']);

export const windowInfo = ({ host, shell, kept }: Panel) => ({
  ...kept.preferences.get(),
  version: VERSION,
  dataFolder: host.home,
  canPickPaths: shell.pickPath !== undefined,
  startsAtLogin: shell.loginItem?.enabled(),
});

export function windowRoutes(panel: Panel) {
  const { host, shell, kept } = panel;
  return new Hono()
    .get('/', (c) => c.json(windowInfo(panel)))
    .post('/preferences', json(preferences.partial()), async (c) => {
      const chosen = { ...kept.preferences.get(), ...c.req.valid('json') };
      await kept.preferences.set(chosen);
      shell.applyTheme?.(chosen.theme);
      return c.json({});
    })
    .post('/login', json(z.object({ enabled: z.boolean() })), (c) => {
      shell.loginItem?.set(c.req.valid('json').enabled);
      return c.json({});
    })
    .post('/pick', json(z.object({ kind: pathKind, suggestion: optionalPath(host.environment.cwd) })), async (c) => {
      const { kind, suggestion } = c.req.valid('json');
      return c.json({ path: await shell.pickPath?.(kind, suggestion || undefined) });
    })
    .post('/quit', (c) => {
      setTimeout(shell.quit, QUIT_DELAY_MS);
      return c.json({});
    });
}
