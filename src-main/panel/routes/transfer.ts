import { Hono } from 'hono';
import * as z from 'zod';
import type { Brain } from '../../brain/brain.ts';
import type { Panel } from '../panel.ts';
import { domainName, json, requiredPath } from '../validate.ts';
import { WINDOW_CLIENT, windowCaller } from '../window-caller.ts';

export function transferRoutes({ host, jobs }: Panel) {
  const atPath = z.object({ path: requiredPath(host.environment.cwd) });
  const localBrain = async (): Promise<Brain> => (await host.group('brain')).local(windowCaller(host));

  return new Hono()
    .post('/import', json(atPath.extend({ domain: domainName, textColumn: z.string().trim() })), async (c) => {
      const { path, domain: named, textColumn } = c.req.valid('json');
      const { importPath } = await import('../../brain/transfer/import.ts');
      const { oneDomain } = await import('../../brain/tools/context.ts');
      const fields = await import('../../brain/fields.ts');
      const domain = oneDomain(fields.domain.parse(named), windowCaller(host));
      const request = { path, domain, columns: textColumn ? { content: textColumn } : undefined };
      const report = await jobs.run('import', async ({ progress }) =>
        importPath(await localBrain(), { ...request, client: WINDOW_CLIENT, progress }),
      );
      return c.json(report);
    })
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
