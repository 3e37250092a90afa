import { withinBudget } from '../base/budget.ts';
import type { Brain } from './brain.ts';
import type { SemanticStatus } from './semantic/semantic.ts';
import { ALL_DOMAINS, spacesOf } from './store/chunks.ts';

type DomainCounts = { domain: string; memory_count: number; doc_count: number; fact_count: number };

export type Health = {
  status: 'ok';
  backend: string;
  path?: string;
  domain: string;
  memory_count: number;
  /** Largest first. */
  domains: DomainCounts[];
  domains_omitted?: number;
  next_cursor?: string;
  /** While forgotten text is still being wiped from the files. */
  erasure?: 'pending';
} & SemanticStatus;

export async function health({ store, semantic }: Brain, domain: string, offset = 0): Promise<Health> {
  const counts = new Map<string, DomainCounts>();
  for (const space of await spacesOf(store, ALL_DOMAINS)) {
    const entry = counts.get(space.domain) ?? { domain: space.domain, memory_count: 0, doc_count: 0, fact_count: 0 };
    if (space.items > 0) counts.set(space.domain, { ...entry, [`${space.kind}_count`]: space.items });
  }
  const all = [...counts.values()].sort((a, b) => b.memory_count - a.memory_count || (a.domain < b.domain ? -1 : 1));
  const domains = withinBudget(all.slice(offset), 16_000);
  const end = offset + domains.length;
  const counted = all.filter((entry) => domain === ALL_DOMAINS || entry.domain === domain);
  const { backend, path } = store.database;
  return {
    status: 'ok',
    backend,
    path,
    domain,
    memory_count: counted.reduce((sum, { memory_count }) => sum + memory_count, 0),
    domains,
    ...(end < all.length && { domains_omitted: all.length - end, next_cursor: String(end) }),
    ...(store.database.isErasing?.() && { erasure: 'pending' }),
    ...((await semantic?.status()) ?? { semantic: 'off', pending_embeddings: 0 }),
  };
}
