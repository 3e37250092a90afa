import { Hono } from 'hono';
import * as z from 'zod';
import type { Brain } from '../../brain/brain.ts';
import { DATE_ORDERS } from '../../brain/transfer/date-order.ts';
import type { Panel } from '../panel.ts';
import { domainName, json, requiredPath } from '../validate.ts';
import { WINDOW_CLIENT, windowCaller } from '../window-caller.ts';

export function transferRoutes({ host, jobs }: Panel) {
  const atPath = z.object({ path: requiredPath(host.environment.cwd) });
  const localBrain = async (): Promise<Brain> => (await host.group('brain')).local(windowCaller(host));

  return new Hono()
    .post(
      '/import',
      json(
        atPath.extend({ domain: domainName, textColumn: z.string().trim(), dateOrder: z.enum(DATE_ORDERS).optional() }),
      ),
      async (c) => {
        const { path, domain: named, textColumn, dateOrder } = c.req.valid('json');
        const { importPath } = await import('../../brain/transfer/import.ts');
        const domain = (await import('../../brain/tools/context.ts')).namedDomain(named, windowCaller(host));
        const request = { path, domain, dateOrder, columns: textColumn ? { content: textColumn } : undefined };
        const report = await jobs.run('import', async ({ progress }) =>
          importPath(await localBrain(), { ...request, client: WINDOW_CLIENT, progress }),
        );
        return c.json(report);
      },
    )
    .post('/export', json(atPath.extend({ overwrite: z.boolean() })), async (c) => {
      const { exportBrain } = await import('../../brain/transfer/export.ts');
      const { path, overwrite } = c.req.valid('json');
      return c.json(
        await jobs.run('export', async ({ progress }) =>
          exportBrain(await localBrain(), path, { overwrite, progress }),
        ),
      );
    });
}
