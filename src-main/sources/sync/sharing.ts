// A member's files can be both in their own brain and in the team's. The private docs then answer in place of the team's,
// so they are never made by accident, and never left to go stale.

import { realpath } from 'node:fs/promises';
import { AppError } from '../../base/errors.ts';
import type { Caller } from '../../base/tool.ts';
import type { Library, NewSource, Work } from './library.ts';
import { sourceAround } from './listing.ts';
import type { Source } from './registry.ts';
import type { Synced } from './sync.ts';

/** `privateCopy`: the same files are also a source of this computer's brain. False if they were, until now. */
export type Added = Synced & { source: Source; privateCopy?: boolean };

export async function refuseIfShared(library: Library, { path: named, domain, server }: NewSource): Promise<void> {
  const path = await realpath(named);
  const shared = (await library.registry.all()).filter((one) => one.server === server && one.domain === domain);
  const source = shared.find((one) => one.path === path) ?? sourceAround(shared, path);
  if (!source) return;
  throw new AppError(
    'import.already-shared',
    `${source.path} is shared with the team. Nothing was imported or sent.`,
    'Pass share: true to sync it, or share: false for a private copy as well.',
  );
}

/** Sharing a private source moves it to the team, unless it holds something that the team's does not. */
export async function addSource(library: Library, wanted: NewSource, caller: Caller, work: Work): Promise<Added> {
  if (!wanted.server) return library.add(wanted, caller, work);
  const path = await realpath(wanted.path);
  const own = (await library.registry.all()).find(
    (one) => !one.server && one.path === path && one.domain === wanted.domain,
  );
  const shared = await library.add({ ...wanted, watch: wanted.watch ?? (own?.watch || undefined) }, caller, work);
  if (!own) return shared;
  const { source, report } = await library.sync(own.id, caller, work);
  const privateCopy = source.hasHistory || report.docs !== shared.report.docs || shared.source.path !== path;
  if (!privateCopy) await library.remove(own.id, caller, false);
  else if (shared.source.watch) await library.setWatch(own.id, true);
  return { ...shared, privateCopy };
}
