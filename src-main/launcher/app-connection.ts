import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { type AppAddress, appAddressFile, type Hello, type Welcome } from '../base/app-address.ts';
import type { Environment } from '../base/environment.ts';
import { readLine } from '../base/lines.ts';
import { VERSION } from '../base/version.ts';
import type { Backend } from './relay.ts';

// An app that is frozen must not hold a client's handshake.
const GREETING_LIMIT_MS = 2_000;

function readAddress(home: string): AppAddress | undefined {
  try {
    return JSON.parse(readFileSync(appAddressFile(home), 'utf8'));
  } catch {
    return undefined;
  }
}

/** The running app, or undefined if there is none or it cannot serve this client. */
export async function connectToApp({ home, cwd, settings, network }: Environment): Promise<Backend | undefined> {
  const address = readAddress(home);
  if (!address) return undefined;
  const socket = connect(address.path).on('error', () => {});
  const timer = setTimeout(() => socket.destroy(), GREETING_LIMIT_MS);
  const exchange = (line: string): Promise<string | undefined> => {
    socket.write(`${line}\n`);
    return readLine(socket);
  };
  const hello: Hello = { version: VERSION, cwd, settings, network };
  // The settings may hold a key, so they are sent only after the app has shown its secret.
  const trusted = (await exchange(address.knock)) === address.answer;
  const { banner }: Welcome = JSON.parse((trusted && (await exchange(JSON.stringify(hello)))) || '{}');
  clearTimeout(timer);
  if (banner) return { stream: socket, banner: `${banner}; served by the app`, isApp: true };
  socket.destroy();
  return undefined;
}
