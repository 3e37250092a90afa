import { Hono } from 'hono';
import * as z from 'zod';
import type { ErrorReport } from '../../base/errors.ts';
import { reportError } from '../../base/log.ts';
import { type Departure, joinTeam, leaveTeam } from '../../remote/joining.ts';
import type { Panel } from '../panel.ts';
import { json, typed } from '../validate.ts';
import { windowCaller } from '../window-caller.ts';
import { inWindowWords } from '../wording.ts';

const joining = z.object({
  address: typed('The server address', 1_000).refine(Boolean, 'The server address is empty.'),
  key: z.string().trim(),
});

export function teamRoutes({ host, jobs }: Panel) {
  const shown = ({ keyKept }: Departure): { keyKept?: ErrorReport } =>
    keyKept ? { keyKept: inWindowWords(reportError(keyKept, host.log)) } : {};

  return new Hono()
    .post('/join', json(joining), async (c) => {
      const parts = { remote: await host.remote(), saved: host.savedSettings };
      const request = { ...c.req.valid('json'), settings: windowCaller(host).settings };
      return c.json(shown(await jobs.run('join', ({ signal }) => joinTeam(parts, request, signal))));
    })
    .post('/leave', async (c) =>
      c.json(shown(await leaveTeam({ remote: await host.remote(), saved: host.savedSettings }))),
    );
}
