import { parseServerAddress } from '../base/http/address.ts';
import type { Settings } from '../base/settings.ts';
import { Membership } from './membership.ts';
import type { RemoteParts } from './parts.ts';

/** One membership a server, however its clients spell the address. */
export class Memberships {
  readonly #byEndpoint = new Map<string, Membership>();

  constructor(private readonly parts: RemoteParts) {}

  of({ BRAIN_URL = '' }: Settings): Membership {
    const address = parseServerAddress(BRAIN_URL);
    const key = address.endpoint.href;
    const membership = this.#byEndpoint.get(key) ?? new Membership(address, this.parts);
    this.#byEndpoint.set(key, membership);
    return membership;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#byEndpoint.values()].map(({ signIn }) => signIn.cancel()));
  }
}
