import { api, type Reply, useRead } from '../kit/api.ts';
import { currentRoute, hrefOf } from '../kit/route.ts';
import { useStatus } from '../kit/shared-reads.ts';

export type Memory = Reply<typeof api.memory.list.$post>['memories'][number];
export type Fact = Reply<typeof api.entities.timeline.$post>['facts'][number];

/** `brain` is a brain's id, or empty for the default one. */
export type InBrain = { brain: string };

/** Opening or closing a memory keeps the search that it was found with. */
export function memoryHref(brain: string, id?: string): string {
  const { tab, search } = currentRoute().params;
  return hrefOf('memory', { brain, search: tab ? undefined : search, id });
}

export const openMemory = (brain: string, id?: string): void => location.assign(memoryHref(brain, id));

export const docHref = (brain: string, { domain, path }: { domain: string; path: string }): string =>
  hrefOf('memory', { tab: 'docs', brain, domain, path });

export const entityHref = (brain: string, entity: string): string =>
  hrefOf('memory', { tab: 'entities', brain, entity });

type Source = { kind: string; id?: string; domain?: string; path?: string; subject?: string };

/** Where a memory, a doc or a fact is shown. */
export function sourceHref(brain: string, source: Source & { private?: true }): string {
  const { kind, id, domain = '', path, subject = '' } = source;
  // Only an id says by itself which brain it is in.
  const holder = source.private ? 'local' : brain;
  if (path) return docHref(holder, { domain, path });
  return kind === 'fact' ? entityHref(holder, subject) : memoryHref(brain, id);
}

export const statementOf = ({ subject, predicate, object }: Fact): string =>
  `${subject} ${predicate.replaceAll('_', ' ')} ${object}`;

/** The name of the brain's server, or undefined for this computer's brain. */
export function useServerName(brain: string): string | undefined {
  const found = useStatus().data?.brains.find(({ id, isDefault }) => (brain ? id === brain : isDefault));
  return found?.access && found.label;
}

/** What people call each client that was seen here or stored one of these memories, by the name that it announces. */
export function useClientNames(memories: Pick<Memory, 'client'>[] = []): Record<string, string> {
  const listed = [...new Set(memories.map(({ client }) => client))].sort();
  return (
    useRead(['client names', listed], () => api.memory.clients.$post({ json: { listed } }), { keepLast: true }).data ??
    {}
  );
}
