import { isDeepStrictEqual } from 'node:util';
import type { Welcome } from '../base/app-address.ts';
import { AppSocket } from '../base/app-socket.ts';
import { VERSION } from '../base/version.ts';
import { serveOnStream } from '../mcp/stream.ts';
import type { Host } from './host.ts';
import { openSession } from './session.ts';

const welcome = (message: Welcome): string => `${JSON.stringify(message)}\n`;

/** Gives each launcher a session, unless its version or network settings differ from the app's. */
export const createAppSocket = (host: Host): AppSocket =>
  new AppSocket(host, async ({ version, network, cwd, settings }, socket) => {
    if (version !== VERSION || !isDeepStrictEqual(network, host.environment.network)) {
      socket.resume().end(welcome({}));
      return;
    }
    const { server, banner } = openSession(host, { cwd, settings });
    socket.write(welcome({ banner }));
    await serveOnStream(server, socket);
  });
