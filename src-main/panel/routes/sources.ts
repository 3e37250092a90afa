import { Hono } from 'hono';
import * as z from 'zod';
import { AppError } from '../../base/errors.ts';
import { clearArriving, droppedFolder, keepDropped, receivePiece } from '../../sources/sync/dropped.ts';
import type { Library } from '../../sources/sync/library.ts';
import { Registry, type Source } from '../../sources/sync/registry.ts';
import type { SyncReport } from '../../sources/sync/report.ts';
import { addSource } from '../../sources/sync/sharing.ts';
import type { Panel } from '../panel.ts';
import { domainName, json, requiredPath } from '../validate.ts';
import { windowCaller } from '../window-caller.ts';
import { inWindowWords } from '../wording.ts';

const one = z.object({ id: z.string() });

const totals = ({ added, updated, moved, retired, docs, skipped, failed, masked }: SyncReport) => ({
  ...{ added, updated, moved, retired, docs },
  ...{ skipped: skipped.length, failed: failed.length, masked: masked.length },
});

export function sourceRoutes({ host, jobs }: Panel) {
  const library = async (): Promise<Library> => (await host.group('brain')).library();
  const registry = new Registry(host.home);

  /** The server's address stays here, since its query may hold a secret. */
  const shown = ({ id, path, domain, kind, server, watch, synced_at, report, problem }: Source) => ({
    ...{ id, path, domain, kind, watch, synced_at, report },
    docs: report?.docs ?? 0,
    team: server && (URL.parse(server)?.host ?? 'your team'),
    isCopy: path.startsWith(droppedFolder(host.home)),
    problem: problem && inWindowWords(problem),
  });

  const newSource = z.object({
    paths: z.array(requiredPath(host.environment.cwd)).min(1),
    domain: domainName,
    watch: z.boolean(),
    share: z.boolean(),
    takeOver: z.boolean().optional(),
  });

  return new Hono()
    .get('/', async (c) => c.json((await registry.all()).map(shown)))
    .post('/add', json(newSource), async (c) => {
      const { paths, domain: named, watch, share, takeOver } = c.req.valid('json');
      const caller = windowCaller(host);
      const domain = (await import('../../brain/tools/context.ts')).namedDomain(named, caller);
      const server = share ? caller.settings.BRAIN_URL : undefined;
      if (share && !server) throw new AppError('import.no-team', 'You are not in a team.', 'Join one in Settings.');
      const reports = await jobs.run('sync', async ({ signal, progress }) => {
        const reports = [];
        for (const [at, path] of paths.entries()) {
          const partly = (done: number, total = 1, soFar?: string): void =>
            progress(at + done / total, paths.length, soFar);
          const { report } = await addSource(await library(), { path, domain, server, watch }, caller, {
            signal,
            progress: partly,
            takeOver,
          });
          reports.push(totals(report));
        }
        return reports;
      });
      return c.json(reports);
    })
    .post('/sync', json(one.extend({ preferFiles: z.boolean() })), async (c) => {
      const { id, preferFiles } = c.req.valid('json');
      const { report } = await jobs.run('sync', async (work) =>
        (await library()).sync(id, windowCaller(host), {
          ...work,
          again: preferFiles ? ['failed', 'edited'] : ['failed'],
        }),
      );
      return c.json([totals(report)]);
    })
    .post('/watch', json(one.extend({ watch: z.boolean() })), async (c) => {
      const { id, watch } = c.req.valid('json');
      await (await library()).setWatch(id, watch);
      return c.json({});
    })
    .post('/remove', json(one.extend({ keepDocs: z.boolean() })), async (c) => {
      const { id, keepDocs } = c.req.valid('json');
      return c.json(await (await library()).remove(id, windowCaller(host), keepDocs));
    })
    .post('/drop/begin', async (c) => {
      await clearArriving(host.home);
      return c.json({});
    })
    .post('/drop/piece', async (c) => {
      const { path = '', modified } = c.req.query();
      await receivePiece(
        host.home,
        path,
        new Uint8Array(await c.req.arrayBuffer()),
        new Date(Number(modified) || Date.now()),
      );
      return c.json({});
    })
    .post('/drop/end', json(z.object({ name: z.string() })), async (c) =>
      c.json({ path: await keepDropped(host.home, c.req.valid('json').name) }),
    );
}
