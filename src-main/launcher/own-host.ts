import { duplexPair } from 'node:stream';
import type { Environment } from '../base/environment.ts';
import { freeClosedFiles } from '../base/sqlite.ts';
import { keepSourcesFresh } from '../host/freshness.ts';
import { Host } from '../host/host.ts';
import { openSession, type Session } from '../host/session.ts';
import { serveOnStream } from '../mcp/stream.ts';
import type { Backend } from './relay.ts';

/** An MCP server in this process, behind the same kind of stream as the app's socket. */
export async function inProcess({ server, banner }: Session): Promise<Backend> {
  const [near, far] = duplexPair();
  near.on('close', () => far.destroy());
  far.on('close', () => near.destroy());
  await serveOnStream(server, far);
  return { stream: near, banner };
}

export function createOwnHost(environment: Environment): { connect(): Promise<Backend>; close(): Promise<void> } {
  const host = new Host(environment);
  const stopSyncing = keepSourcesFresh(host);
  return {
    async connect() {
      const { server, banner } = openSession(host, { cwd: environment.cwd, settings: environment.settings });
      return inProcess({ server, banner: `${banner}; served by this process` });
    },
    async close() {
      await stopSyncing();
      await host.close();
      // A launcher may stand in for the app many times, and would pile up the caches of its earlier hosts.
      freeClosedFiles();
    },
  };
}
