import { Hono } from 'hono';
import * as z from 'zod';
import { AppError, type ErrorReport } from '../../base/errors.ts';
import { reportError } from '../../base/log.ts';
import { isLoopback } from '../../base/network.ts';
import type { Settings } from '../../base/settings.ts';
import { parseServerAddress, requireEncryption } from '../../bridge/address.ts';
import type { RemoteBrains } from '../../host/remote-brains.ts';
import type { Panel } from '../api.ts';
import { json, typed } from '../validate.ts';
import { windowCaller } from '../window-tools.ts';
import { inWindowWords } from '../wording.ts';

/** Why the key of the server that was left is still on this computer. */
type Departure = { keyKept?: ErrorReport };

const joining = z.object({
  address: typed('The server address', 1_000).refine(Boolean, 'The server address is empty.'),
  key: z.string().trim(),
});

/** People leave the scheme out of an address. */
function withScheme(address: string): string {
  if (address.includes('://')) return address;
  return `${isLoopback(address.split(/[:/]/)[0] ?? '') ? 'http' : 'https'}://${address}`;
}

export function teamRoutes({ host, jobs }: Panel) {
  const remoteBrains = async (): Promise<RemoteBrains> => (await host.surface('brain')).remote;

  /** A keychain that refuses must not keep anyone in a team. */
  async function moveTo(BRAIN_URL: string): Promise<Departure> {
    const before = host.savedSettings.read();
    await host.savedSettings.update({ BRAIN_URL });
    try {
      await (await remoteBrains()).leave(before, BRAIN_URL);
      return {};
    } catch (error) {
      return { keyKept: inWindowWords(reportError(error, host.log)) };
    }
  }

  async function join({ address, key }: z.output<typeof joining>, signal: AbortSignal): Promise<Departure> {
    const BRAIN_URL = withScheme(address);
    const settings: Settings = { ...windowCaller(host).settings, BRAIN_URL };
    const remote = await remoteBrains();
    requireEncryption(parseServerAddress(BRAIN_URL).base, settings);
    if (key) await remote.saveKey(settings, key, signal);
    else if ((await remote.probe(BRAIN_URL, signal)).sign_in) await remote.removeKey(settings);
    else
      throw new AppError(
        'join.key-required',
        'This server needs a key.',
        'Ask whoever runs it for one, and paste it here.',
      );
    return moveTo(BRAIN_URL);
  }

  return new Hono()
    .post('/join', json(joining), async (c) =>
      c.json(await jobs.run('join', ({ signal }) => join(c.req.valid('json'), signal))),
    )
    .post('/leave', async (c) => c.json(await moveTo('')));
}
