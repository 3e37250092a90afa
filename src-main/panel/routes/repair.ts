import { statSync } from 'node:fs';
import { Hono } from 'hono';
import * as z from 'zod';
import { AppError } from '../../base/errors.ts';
import { moveDatabase, replaceDatabase } from '../../base/sqlite-repair.ts';
import type { DailyBackup } from '../../brain/store/backup.ts';
import { setAsideFiles } from '../../brain/store/set-aside.ts';
import type { Panel } from '../panel.ts';
import type { Repairable } from '../problems/problem.ts';
import { json } from '../validate.ts';

const NAMED_LOSSES = 5;

const way = z.object({ way: z.enum(['restore', 'anew']) });

export function repairRoutes({ host, status }: Panel) {
  const { activity, savedSettings } = host;
  const dailyBackup = async (): Promise<DailyBackup> => (await host.group('brain')).backup;

  /** A dialog that was left open, or a second window, must not undo a repair. */
  async function requireDamaged(file: Repairable): Promise<void> {
    if ((await status()).problems.some(({ remedy }) => remedy.kind === 'repair' && remedy.file === file)) return;
    throw new AppError('repair.not-needed', 'This is no longer damaged, so nothing was changed.', 'Close this dialog.');
  }

  return new Hono()
    .get('/brain', async (c) => {
      const backup = await dailyBackup();
      return c.json({ madeAt: backup.madeAt, ...(await backup.compare(NAMED_LOSSES)) });
    })
    .get('/brain-loss', async (c) => {
      const { lost } = await (await dailyBackup()).compare(Number.MAX_SAFE_INTEGER);
      return c.json({ text: lost?.newest.join('\n\n') ?? '' });
    })
    .post('/brain', json(way), async (c) => {
      await requireDamaged('brain');
      const backup = await dailyBackup();
      await (c.req.valid('json').way === 'restore' ? backup.restore() : backup.startAnew());
      return c.json({});
    })
    .get('/settings', (c) => c.json({ backup: savedSettings.backup() }))
    .post('/settings', json(way), async (c) => {
      await requireDamaged('settings');
      const values = c.req.valid('json').way === 'restore' ? savedSettings.backup()?.values : {};
      if (!values) throw new AppError('backup.missing', 'There is no backup of the settings.', 'Start anew instead.');
      await savedSettings.replace(values);
      return c.json({});
    })
    .post('/calls', async (c) => {
      await requireDamaged('calls');
      await replaceDatabase(activity.path, () => moveDatabase(activity.path));
      return c.json({});
    })
    .get('/set-aside', async (c) =>
      c.json(setAsideFiles((await dailyBackup()).brainPath).map((path) => ({ path, bytes: statSync(path).size }))),
    )
    .post('/delete-set-aside', json(z.object({ path: z.string() })), async (c) => {
      const { path } = c.req.valid('json');
      if (setAsideFiles((await dailyBackup()).brainPath).includes(path)) moveDatabase(path);
      return c.json({});
    });
}
