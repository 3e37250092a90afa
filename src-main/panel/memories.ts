import * as z from 'zod';
import { counted } from '../base/counted.ts';
import { systemCode } from '../base/errors.ts';
import type { Outage } from '../brain/fields.ts';
import type { Fact } from '../brain/graph/read.ts';
import type { Memory } from '../brain/memories/memory.ts';
import type { Remembered } from '../brain/memories/remember.ts';
import type { Neighbourhood } from '../brain/memories/traverse.ts';
import type { DocHit, MemoryHit } from '../brain/search/recall.ts';
import type { CallTool, InputOf } from '../host/call.ts';
import type { Work } from './jobs.ts';

const PAGE_SIZE = 50;
const MAX_SELECTED = 10_000;
const FORGET_BATCH = 500;
const MAX_CORRECTIONS = 100;

export const memoryFilter = z.object({
  domain: z.string(),
  tier: z.number().optional(),
  client: z.string().optional(),
  since: z.string().optional(),
  until: z.string().optional(),
  stored_since: z.string().optional(),
  stored_until: z.string().optional(),
});

type Filter = z.output<typeof memoryFilter>;

export type Listed = Memory & Partial<Pick<MemoryHit, 'why'>>;
/** A search has no `total`. */
export type Listing = Outage & { memories: Listed[]; docs?: DocHit[]; total?: number; next_cursor?: string };
export type WholeMemory = Memory & { facts: Fact[]; facts_omitted?: number };

type ForgetReport = { forgotten: number; erasing: boolean; warning?: string };

/** What becomes of the earlier versions of a forgotten correction. */
export const earlierChoice = z.enum(['keep', 'erase', 'restore']);
type Earlier = z.output<typeof earlierChoice>;

/** What a copy or a correction keeps of a memory. */
export const detailsOf = ({
  domain,
  tags,
  author,
  source,
  occurred_at,
  metadata,
  due,
  owner,
  done_at,
}: Memory): Omit<InputOf<'brain_remember'>, 'content'> => ({
  ...{ domain, tags },
  ...{ author, source, occurred_at, metadata, owner },
  // What is done must not come due again.
  due: done_at ? undefined : due,
});

/** For a `catch`: someone else may forget a memory at any time. */
export function unlessForgotten(error: unknown): undefined {
  if (systemCode(error) !== 'memory.not-found') throw error;
}

/** One brain's memories, reached only through its tools, so that a server's brain works as the local one does. */
export class Memories {
  constructor(readonly call: CallTool) {}

  browse(filter: Filter, cursor?: string, limit = PAGE_SIZE): Promise<Listing> {
    return this.call('brain_list', { ...filter, cursor, limit });
  }

  async search(query: string, filter: Filter, cursor?: string): Promise<Listing> {
    const request = { ...filter, query, cursor, limit: PAGE_SIZE };
    const { results, docs, next_cursor, team_missing } = await this.call('brain_recall', request);
    return { memories: results, docs, next_cursor, team_missing };
  }

  /** The newest that pass the filter, as many as one selection can hold. */
  async matching(filter: Filter): Promise<Memory[]> {
    const memories: Memory[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.browse(filter, cursor, 200);
      memories.push(...page.memories);
      cursor = page.next_cursor;
    } while (cursor && memories.length < MAX_SELECTED);
    return memories.slice(0, MAX_SELECTED);
  }

  /** A long text arrives in several replies. */
  async whole(id: string, cursor?: string): Promise<WholeMemory> {
    const { memories, facts = [], facts_omitted, next_cursor } = await this.call('brain_list', { id, cursor });
    const { truncated: _, content, ...details } = memories[0] as Memory;
    return {
      ...details,
      facts,
      facts_omitted,
      content: next_cursor ? content + (await this.whole(id, next_cursor)).content : content,
    };
  }

  /** In the order given, without those that have been forgotten. */
  async surviving(ids: string[]): Promise<Memory[]> {
    const found: Memory[] = [];
    for (const id of ids) {
      const page = await this.call('brain_list', { id }).catch(unlessForgotten);
      found.push(...(page?.memories ?? []));
    }
    return found;
  }

  async correct(
    id: string,
    changes: Pick<Memory, 'content' | 'due' | 'owner'>,
    keep_facts: boolean,
  ): Promise<Remembered> {
    return this.call('brain_remember', { ...detailsOf(await this.whole(id)), ...changes, supersedes: id, keep_facts });
  }

  async linksAround(walk: InputOf<'brain_traverse'>): Promise<Neighbourhood['links']> {
    const links: Neighbourhood['links'] = [];
    let cursor: string | undefined;
    do {
      const page = await this.call('brain_traverse', { ...walk, cursor });
      links.push(...page.links);
      cursor = page.next_cursor;
    } while (cursor);
    return links;
  }

  /** What this memory corrected, directly or through other corrections. Nearest first. */
  async earlierVersions(id: string): Promise<string[]> {
    const links = await this.linksAround({ id, relation: 'supersedes', depth: MAX_CORRECTIONS });
    const versions = new Set([id]);
    for (const version of versions)
      for (const { from_id, to_id } of links) if (from_id === version) versions.add(to_id);
    return [...versions].slice(1);
  }

  async forget(ids: string[], earlier: Earlier, { progress }: Work): Promise<ForgetReport> {
    const total: ForgetReport = { forgotten: 0, erasing: false };
    for (let start = 0; start < ids.length; start += FORGET_BATCH) {
      const soFar = `Forgot ${total.forgotten} of ${counted(ids.length, 'memory', 'memories')}.`;
      progress(start, ids.length, start > 0 ? soFar : undefined);
      const batch = { ids: ids.slice(start, start + FORGET_BATCH), earlier: earlier === 'keep' ? undefined : earlier };
      const result = await this.call('brain_forget', batch).catch(unlessForgotten);
      total.forgotten += result?.forgotten ?? 0;
      if (result) Object.assign(total, { erasing: result.erasure === 'pending', warning: result.warning });
    }
    return total;
  }
}
