import { setTimeout as sleep } from 'node:timers/promises';
import { counted } from '../base/counted.ts';
import { systemCode } from '../base/errors.ts';
import type { Link } from '../brain/memories/links.ts';
import type { Memory } from '../brain/memories/memory.ts';
import type { Work } from './jobs.ts';
import { detailsOf, type Memories, unlessForgotten, type WholeMemory } from './memories.ts';

const IDENTITY_TIER = 0;
const DEFAULT_TIER = 2;
const QUERY_LENGTH = 300;
const LOOKALIKES = 20;
const FACTS_AT_ONCE = 100;
const RATE_LIMIT_PAUSE_MS = 3_000;

/**
 * `outdated`: corrected here, so alone it would read as current. `identity`: it would open every member's chats.
 * `disputed`: a correction of a note that a teammate has corrected in another way.
 */
type Outcome = 'copied' | 'present' | 'outdated' | 'identity' | 'disputed' | 'forgotten';

/** `linksLeft` lead to notes that were not copied. `factsLeft` are past the most that a memory shows. */
export type CopyReport = Record<Outcome | 'linksLeft' | 'factsLeft', number>;

/** `id` is that of the team's copy, if there now is one. */
type Copy = { outcome: Outcome; id?: string; factsLeft?: number };

type CopyRequest = { source: Memories; team: Memories; withIdentity: boolean };

/** A copy of an undated note is dated by when its original was stored. */
const dateOf = ({ occurred_at, created_at }: Memory): string => occurred_at ?? created_at;

async function copyAmong(team: Memories, candidates: Memory[], original: Memory): Promise<Memory | undefined> {
  for (const candidate of candidates) {
    const { id, content, truncated, author, source, occurred_at = dateOf(original) } = candidate;
    if (author !== original.author || source !== original.source || occurred_at !== dateOf(original)) continue;
    const text = truncated && original.content.includes(content) ? (await team.whole(id)).content : content;
    if (text === original.content) return candidate;
  }
  return undefined;
}

async function lookalikesOf(team: Memories, { content, domain }: Memory): Promise<Memory[]> {
  const query = content.trim().slice(0, QUERY_LENGTH).toWellFormed();
  const search = { query, domain, limit: LOOKALIKES, include_superseded: true, private: false };
  return (await team.call('brain_recall', search)).results;
}

const statements = ({ facts }: WholeMemory): string[] =>
  facts.map(({ subject, predicate, object }) => JSON.stringify([subject, predicate, object]));

/** The team's copies of what a memory corrected. Nobody chose to share those texts, so they are looked up by date. */
async function earlierCopies(
  { source, team }: CopyRequest,
  memory: WholeMemory,
  lookalikes: Memory[],
): Promise<(Memory & { factsHold: boolean })[]> {
  const copies = [];
  for (const id of await source.earlierVersions(memory.id)) {
    const version = await source.whole(id);
    const sameDate = await team.matching({ domain: version.domain, since: dateOf(version), until: dateOf(version) });
    const copy = await copyAmong(team, [...sameDate, ...lookalikes], version);
    const factsHold = statements(version).every((fact) => statements(memory).includes(fact));
    if (copy) copies.push({ ...copy, factsHold });
  }
  return copies;
}

const triplesOf = ({ facts }: WholeMemory) =>
  facts.slice(0, FACTS_AT_ONCE).map(({ subject, predicate, object, valid_from, valid_to }) => ({
    subject,
    predicate,
    object,
    valid_from,
    valid_to,
  }));

async function copyOne(request: CopyRequest, id: string): Promise<Copy> {
  const { source, team, withIdentity } = request;
  const memory = await source.whole(id).catch(unlessForgotten);
  if (!memory) return { outcome: 'forgotten' };
  if (memory.superseded) return { outcome: 'outdated' };
  if (memory.tier === IDENTITY_TIER && !withIdentity) return { outcome: 'identity' };

  const lookalikes = await lookalikesOf(team, memory);
  const present = await copyAmong(team, lookalikes, memory);
  if (present?.superseded) return { outcome: 'present' };
  const earlier = await earlierCopies(request, memory, lookalikes);
  const current = earlier.filter(({ superseded }) => !superseded);
  if (!present && earlier.length > 0 && current.length === 0) return { outcome: 'disputed' };

  const corrected = present ? undefined : current.shift();
  const triples = triplesOf(memory);
  if (present && triples.length > 0) {
    // A repeat adds only the facts that the team's copy lacks.
    const { domain, author, source, occurred_at } = present;
    await team.call('brain_remember', {
      content: memory.content,
      domain,
      author,
      source,
      occurred_at,
      triples,
      private: false,
    });
  }
  const copy = present
    ? { id: present.id, created: false }
    : await team.call('brain_remember', {
        ...detailsOf(memory),
        content: memory.content,
        occurred_at: dateOf(memory),
        // Naming the default tier would unpin what the team has pinned.
        tier: memory.tier === DEFAULT_TIER ? undefined : memory.tier,
        private: false,
        triples,
        supersedes: corrected?.id,
        keep_facts: corrected?.factsHold,
      });
  for (const { id: to_id } of current)
    await team.call('brain_link', { from_id: copy.id, to_id, relation: 'supersedes' });
  const factsLeft = memory.facts.length - triples.length + (memory.facts_omitted ?? 0);
  return { outcome: copy.created ? 'copied' : 'present', id: copy.id, factsLeft };
}

/** A correction's link is made with its copy, so it is not among these. */
async function linksOf(source: Memories, id: string): Promise<Link[]> {
  const links = (await source.linksAround({ id, depth: 1 }).catch(unlessForgotten)) ?? [];
  return links.filter(({ from_id, to_id, relation }) => relation !== 'supersedes' && [from_id, to_id].includes(id));
}

/** A server that limits requests has done nothing with the one that it refused. */
async function patiently<Value>(attempt: () => Promise<Value>, signal: AbortSignal): Promise<Value> {
  try {
    return await attempt();
  } catch (error) {
    if (systemCode(error) !== 'request.too-many') throw error;
    await sleep(RATE_LIMIT_PAUSE_MS, undefined, { signal });
    return patiently(attempt, signal);
  }
}

/** Oldest first. A Cancel waits for the note that is on its way, so that the count is exact. */
export async function copyToTeam(request: CopyRequest, ids: string[], { signal, progress }: Work): Promise<CopyReport> {
  const report: CopyReport = {
    copied: 0,
    present: 0,
    outdated: 0,
    identity: 0,
    disputed: 0,
    forgotten: 0,
    linksLeft: 0,
    factsLeft: 0,
  };
  const copies = new Map<string, string>();
  for (const [index, id] of ids.toReversed().entries()) {
    progress(index, ids.length, `Copied ${report.copied} of ${counted(ids.length, 'memory', 'memories')}.`);
    const copy = await patiently(() => copyOne(request, id), signal);
    report[copy.outcome]++;
    if (!copy.id) continue;
    report.factsLeft += copy.factsLeft ?? 0;
    copies.set(id, copy.id);
    // A link counts as left when its first end is copied, and is made with its second.
    for (const link of await linksOf(request.source, id)) {
      const [from_id, to_id] = [copies.get(link.from_id), copies.get(link.to_id)];
      report.linksLeft += from_id && to_id ? -1 : 1;
      if (from_id && to_id && from_id !== to_id)
        await patiently(() => request.team.call('brain_link', { from_id, to_id, relation: link.relation }), signal);
    }
  }
  return report;
}
