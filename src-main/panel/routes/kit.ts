import { Hono } from 'hono';
import { readSettings } from '../../base/environment.ts';
import { setupInput } from '../../brand/kit/setup-tool.ts';
import type { Panel } from '../panel.ts';
import { stylesApart } from '../preview-parts.ts';
import { BRAND_SAMPLE } from '../sample-drafts.ts';
import { json } from '../validate.ts';
import { WINDOW_CLIENT, windowCaller } from '../window-caller.ts';

const setup = () => import('../../brand/kit/setup.ts');

/** The brand kit: what it is made of, and the form that makes a new one. */
export function kitRoutes({ host, clients }: Panel) {
  /** Those that a new kit would not reach. */
  async function withOwnFolder(): Promise<string[]> {
    const own = (await clients.list()).filter(({ envs }) =>
      envs.some((env) => readSettings(env, host.environment.cwd).FRAME_BRAND_DIR),
    );
    return [...(windowCaller(host).settings.brandDirIsOwn ? ['this window'] : []), ...own.map(({ name }) => name)];
  }

  return new Hono()
    .get('/', async (c) => {
      const [{ reviewKit }, { studio }] = await Promise.all([import('../../brand/kit/review.ts'), host.group('brand')]);
      return c.json(await reviewKit(studio, windowCaller(host)));
    })
    .get('/answers', async (c) => {
      const inUse = await (await setup()).kitInUse(windowCaller(host).settings);
      return c.json({ answers: inUse?.answers, withOwnFolder: await withOwnFolder() });
    })
    .post('/sample', json(setupInput), async (c) => {
      const [{ withNewKit }, { studio }] = await Promise.all([setup(), host.group('brand')]);
      const caller = windowCaller(host);
      const sample = await withNewKit(c.req.valid('json'), host.home, caller.settings, async (folder, brand) => {
        const { html } = await studio.preview(BRAND_SAMPLE, { ...caller, settings: { FRAME_BRAND_DIR: folder } });
        const { colours, offered, fontFiles, notes } = brand;
        return { ...stylesApart(html), accent: colours.accent, offered, fontFiles, notes };
      });
      return c.json(sample);
    })
    .post('/', json(setupInput), async (c) =>
      c.json(await host.callAs(host.origin(WINDOW_CLIENT))('frame_brand_setup', c.req.valid('json'))),
    );
}
