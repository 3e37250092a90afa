import type { Environment } from '../base/environment.ts';
import { lazy } from '../base/lazy.ts';
import { connectToApp } from './app-connection.ts';
import { serveStdio } from './stdio.ts';

/** Relays to the app if it is running, and only otherwise loads the host into this process. */
export function runLauncher(environment: Environment): Promise<void> {
  const ownHost = lazy(async () => (await import('./own-host.ts')).createOwnHost(environment));
  const closeOwnHost = async (): Promise<void> => {
    const started = ownHost.started;
    ownHost.started = undefined;
    await (await started)?.close();
  };
  return serveStdio({
    name: 'frame-mcp',
    async connect() {
      const app = await connectToApp(environment);
      // The app serves again, so close our own host and free its model's memory.
      if (app) closeOwnHost().catch(() => {});
      return app ?? (await ownHost()).connect();
    },
    close: closeOwnHost,
  });
}
