import { readFileSync } from 'node:fs';
import { packagePath } from '../base/paths.ts';
import { GROUP_NAMES, type GroupName } from '../base/settings.ts';
import type { Listing } from './listing.ts';

export type Catalog = Record<GroupName, Listing>;

/** The build writes this from the tools' declarations, so that a handshake loads no tool and converts no schema. */
export const catalogPath = (): string => packagePath('dist', 'catalog.json');

let loaded: Catalog | undefined;

export function catalog(): Catalog {
  loaded ??= JSON.parse(readFileSync(catalogPath(), 'utf8')) as Catalog;
  return loaded;
}

export function listingOf(groups: readonly GroupName[]): Listing {
  const listings = groups.map((name) => catalog()[name]);
  return {
    instructions: listings.map(({ instructions }) => instructions).join('\n\n'),
    tools: listings.flatMap(({ tools }) => tools),
    unlisted: listings.flatMap(({ unlisted }) => unlisted),
    viewOf: Object.assign({}, ...listings.map(({ viewOf }) => viewOf)),
    viewTools: listings.flatMap(({ viewTools }) => viewTools),
    prompts: listings.flatMap(({ prompts }) => prompts),
  };
}

export function groupOf(kind: 'tools' | 'prompts', name: string): GroupName | undefined {
  const offers = (listing: Listing): boolean =>
    listing[kind].some((entry) => entry.name === name) || (kind === 'tools' && listing.unlisted.includes(name));
  return GROUP_NAMES.find((group) => offers(catalog()[group]));
}
