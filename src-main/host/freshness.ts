import { existsSync } from 'node:fs';
import { reportError } from '../base/log.ts';
import { enabledGroups } from '../base/settings.ts';
import type { Watching } from '../sources/sync/watching.ts';
import type { Host } from './host.ts';

/** The first answers to a client, and the window's first page, go ahead. */
const DELAY_MS = 300;

/** Keeps watched sources fresh: the app watches them, and a client without the app catches up once. It returns how to stop. */
export function keepSourcesFresh(host: Host): () => Promise<void> {
  const caller = () => host.caller(host.origin('import'));
  async function begin(): Promise<Watching | undefined> {
    if (!host.isApp && !(existsSync(`${host.home}/sources`) && enabledGroups(caller().settings).includes('brain')))
      return;
    const { Watching } = await import('../sources/sync/watching.ts');
    const watching = new Watching({ library: await (await host.group('brain')).library(), log: host.log, caller });
    if (host.isApp) watching.start();
    else watching.catchUp();
    return watching;
  }
  let begun: Promise<Watching | undefined> | undefined;
  const timer = setTimeout(() => {
    begun = begin().catch((error: unknown) => void reportError(error, host.log));
  }, DELAY_MS).unref();
  return async () => {
    clearTimeout(timer);
    await (await begun)?.stop();
  };
}
