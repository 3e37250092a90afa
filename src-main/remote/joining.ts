import { AppError } from '../base/errors.ts';
import { parseServerAddress, requireEncryption } from '../base/http/address.ts';
import { readInvitation } from '../base/invitation.ts';
import { isLoopback } from '../base/network.ts';
import type { SavedSettings, Settings } from '../base/settings.ts';
import type { RemoteBrains } from './remote-brains.ts';

type Parts = { remote: RemoteBrains; saved: SavedSettings };

/** Why the key of the server that was left is still on this computer. */
export type Departure = { keyKept?: unknown };

/** People leave the scheme out of an address. */
function withScheme(address: string): string {
  if (address.includes('://')) return address;
  return `${isLoopback(address.split(/[:/]/)[0] ?? '') ? 'http' : 'https'}://${address}`;
}

/** A keychain that refuses must not keep anyone in a team. */
async function moveTo({ remote, saved }: Parts, BRAIN_URL: string): Promise<Departure> {
  const before = saved.read();
  await saved.update({ BRAIN_URL });
  return remote.leave(before, BRAIN_URL).then(
    () => ({}),
    (keyKept: unknown) => ({ keyKept }),
  );
}

export const leaveTeam = (parts: Parts): Promise<Departure> => moveTo(parts, '');

/** Makes a server the default brain, once it has accepted the key or has shown that it offers sign-in. `address` may be an invitation. */
export async function joinTeam(
  parts: Parts,
  { address, key: typedKey, settings: current }: { address: string; key: string; settings: Settings },
  signal: AbortSignal,
): Promise<Departure> {
  const { remote } = parts;
  const invitation = readInvitation(withScheme(address));
  const BRAIN_URL = invitation ? `${invitation.base}/mcp/${invitation.company}` : withScheme(address);
  const key = invitation?.key ?? readInvitation(typedKey)?.key ?? typedKey;
  const settings: Settings = { ...current, BRAIN_URL };
  requireEncryption(parseServerAddress(BRAIN_URL).base, settings);
  if (key) await remote.saveKey(settings, key, signal);
  else if ((await remote.probe(BRAIN_URL, signal)).sign_in) await remote.removeKey(settings);
  else
    throw new AppError(
      'join.key-required',
      'This server needs a key.',
      'Ask whoever runs it for one, and paste it here.',
    );
  return moveTo(parts, BRAIN_URL);
}
