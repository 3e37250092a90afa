import type { Environment } from '../base/environment.ts';
import { reportError } from '../base/log.ts';
import { createClients } from '../host/clients.ts';
import { keepSourcesFresh } from '../host/freshness.ts';
import { Host } from '../host/host.ts';
import { createAppSocket } from '../host/socket.ts';
import { Brains } from './brains.ts';
import { Due } from './due.ts';
import { createHandler, type Handler } from './handler.ts';
import { Jobs } from './jobs.ts';
import type { Panel } from './panel.ts';
import type { Shell } from './shell.ts';
import { readStatus } from './status.ts';
import { windowState } from './window-state.ts';

export type App = Panel & { handle: Handler; open(): Promise<void>; close(): Promise<void> };

/** The running app without its shell: the host, the launchers' socket and the window's handler. */
export function createApp(environment: Environment, shell: Shell, variables: Record<string, string | undefined>): App {
  const host = new Host(environment, { isApp: true, openUrl: shell.openUrl });
  const socket = createAppSocket(host);
  const clients = createClients(environment, variables);
  const brains = new Brains(host, clients);
  const kept = windowState(host.home);
  const panel: Panel = {
    host,
    shell,
    clients,
    brains,
    due: new Due(host, brains, kept),
    jobs: new Jobs(),
    kept,
    status: () => readStatus(panel),
  };
  let stopWatching: (() => Promise<void>) | undefined;
  return {
    ...panel,
    handle: createHandler(panel),
    async open() {
      shell.applyTheme?.(kept.preferences.get().theme);
      await socket.open();
      await host.savedSettings.backUp().catch((error: unknown) => reportError(error, host.log));
      stopWatching ??= keepSourcesFresh(host);
      host.log('app.started');
    },
    async close() {
      await panel.jobs.close();
      await stopWatching?.();
      await socket.close();
      await Promise.all(Object.values(kept).map((value) => value.settled()));
      await host.close();
    },
  };
}
