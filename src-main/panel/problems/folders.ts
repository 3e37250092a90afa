import type { Host } from '../../host/host.ts';
import { windowCaller } from '../window-caller.ts';
import { openPage, type Trouble } from './problem.ts';

const KIT_CHECK_LASTS_MS = 10_000;

export async function personaTrouble(host: Host): Promise<Trouble[]> {
  const caller = windowCaller(host);
  const group = await host.group('team');
  const { personas, folder } = await (await group.personas(caller)).overview();
  if (personas.length === 0) {
    const remedy = openPage('personas', 'Add personas…');
    return [
      { id: 'no personas', title: 'The virtual team has no personas', detail: `${folder} holds none.`, ...remedy },
    ];
  }
  const [first, ...others] = personas.filter(({ state }) => state !== 'pinned');
  if (!first) {
    // Whatever else would make the tools refuse this folder, such as a required role that it lacks.
    await group.checks?.(caller);
    return [];
  }
  const title =
    others.length > 0 ? `${others.length + 1} personas have changed` : `The ${first.title} persona has changed`;
  const detail = 'The virtual team is paused until the change is undone or pinned.';
  return [{ id: 'drift', title, detail, notify: true, ...openPage('personas', 'Review the persona change…') }];
}

const kitChecks = new WeakMap<Host, { folder: string; at: number; outcome: Promise<unknown> }>();

/** Throws what the brand tools would throw for a team's own kit. That takes composing a page, so it is not done at each poll. */
export async function kitTrouble(host: Host): Promise<Trouble[]> {
  const caller = windowCaller(host);
  const folder = caller.settings.FRAME_BRAND_DIR;
  if (!folder) return [];
  const last = kitChecks.get(host);
  if (last?.folder !== folder || Date.now() - last.at > KIT_CHECK_LASTS_MS) {
    const outcome = host.group('brand').then((brand) => brand.checks?.(caller));
    kitChecks.set(host, { folder, at: Date.now(), outcome });
  }
  await kitChecks.get(host)?.outcome;
  return [];
}
