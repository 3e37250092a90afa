import { joinedNotes } from '../both/parts.ts';
import { ALL_DOMAINS, spacesOf } from '../store/chunks.ts';
import { type Context, searchDomain } from './context.ts';

const MAX_NAMED = 10;

const HINT = /Other domains were not searched, .+? for all\./g;

type Searched = { note?: string; answered?: boolean; results?: unknown[]; docs?: unknown };

const hasFound = ({ answered, results, docs }: Searched): boolean => Boolean(answered || results?.length || docs);

/** A caller who found nothing, and chose no domain or guessed an empty one, may not know that there are others. */
export async function withOtherDomains<Reply extends Searched>(
  reply: Reply,
  named: string | undefined,
  context: Context,
): Promise<Reply> {
  const searched = searchDomain(named, context);
  // A domain that the user has set for this client is no guess.
  if (hasFound(reply) || searched === ALL_DOMAINS || context.settings.BRAIN_DEFAULT_DOMAIN) return reply;
  const filled = (await spacesOf(context.brain.store, ALL_DOMAINS)).filter(({ items }) => items > 0);
  const domains = new Set(filled.sort((a, b) => b.items - a.items).map(({ domain }) => domain));
  const wasFilled = domains.delete(searched);
  if (domains.size === 0 || (named && wasFilled)) return reply;
  const names = JSON.stringify([...domains].slice(0, MAX_NAMED));
  const hint = `Other domains were not searched, such as ${names}. Pass one as domain, or "*" for all.`;
  return { ...reply, ...joinedNotes([reply.note, hint]) };
}

/** The note of several brains' merged reply. What one of them found makes another's hint needless. */
export const mergedNote = (reply: Searched): string | undefined =>
  hasFound(reply) ? reply.note?.replace(HINT, '').trim() : reply.note;
