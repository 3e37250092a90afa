import { Hono } from 'hono';
import * as z from 'zod';
import { reportError } from '../../base/log.ts';
import { enabledGroups } from '../../base/settings.ts';
import type { CallTool } from '../../host/call.ts';
import { type Place, type Recorded, stateOf } from '../../personas/precedent.ts';
import type { Panel } from '../panel.ts';
import { json } from '../validate.ts';
import { windowCaller } from '../window-caller.ts';
import { inWindowWords } from '../wording.ts';

const mark = z.object({ brain: z.string(), id: z.string(), condition: z.number(), met: z.boolean() });

/** Whether a veto stands depends on the rulings after it, in either brain, so all are read. */
async function allIn(call: CallTool, kept_in: Place): Promise<Recorded[]> {
  const all: Recorded[] = [];
  let cursor: string | undefined;
  do {
    const page = await call('brain_ruling_list', { cursor });
    all.push(...page.rulings.map((ruling) => ({ ...ruling, kept_in })));
    cursor = page.next_cursor;
  } while (cursor);
  return all;
}

export const rulingRoutes = ({ host, brains }: Panel) =>
  new Hono()
    .get('/', async (c) => {
      const isOn = enabledGroups(windowCaller(host).settings).includes('brain');
      const teams = (await brains.list()).filter(({ access }) => access).map(({ id }) => id);
      const found = new Map<string, Recorded & { brain: string }>();
      const unread: string[] = [];
      // A ruling that was shared is in two brains, and the team's copy is the one to show.
      for (const brain of isOn ? ['local', ...teams] : []) {
        try {
          const rulings = await allIn(await brains.callIn(brain), brain === 'local' ? 'this computer' : 'team');
          for (const ruling of rulings) found.set(ruling.id, { ...ruling, brain });
        } catch (error) {
          unread.push(inWindowWords(reportError(error, host.log).toJSON()).message);
        }
      }
      const all = [...found.values()].sort((a, b) => Date.parse(b.date) - Date.parse(a.date));
      return c.json({ isOn, unread, rulings: all.map((ruling) => ({ ...ruling, state: stateOf(ruling, all) })) });
    })
    .post('/mark', json(mark), async (c) => {
      const { brain, ...condition } = c.req.valid('json');
      return c.json(await (await brains.callIn(brain))('brain_ruling_mark', condition));
    });
