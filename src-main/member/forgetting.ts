import { systemCode } from '../base/errors.ts';
import { joinedNotes } from '../brain/both/parts.ts';
import type { Forgotten } from '../brain/memories/forget.ts';
import type { Courier } from '../remote/courier.ts';

type Places = { courier: Courier } & Record<'here' | 'team', (ids: string[]) => Promise<Forgotten>>;

const WITHDRAWN =
  'A queued note will not be sent. If the connection broke while it was on its way, the team may have it.';

/** Each place is told only its own ids. The server goes first, so that its refusal leaves the rest as it was. */
export async function forgetEverywhere(
  given: string[],
  own: string[],
  { courier, here, team }: Places,
): Promise<object> {
  const ids = [...new Set(given)];
  const inOutbox = courier.outbox.notes().map(({ id }) => id);
  const queued = ids.filter((id) => inOutbox.includes(id));
  const shared = ids.filter((id) => !own.includes(id) && !queued.includes(id));
  const done = new Map<string, Partial<Forgotten>>();
  for (const [place, named, forget] of [
    ['team', shared, team],
    ['this computer', own, here],
  ] as const) {
    if (named.length === 0) continue;
    const forgotten = await forget(named).catch((error: unknown) => {
      if (systemCode(error) !== 'memory.not-found' || named.length === ids.length) throw error;
      return { not_found: named };
    });
    done.set(place, forgotten);
  }
  for (const id of queued) {
    const withdrawn = await courier.withNote(id, (note) => courier.outbox.remove(note).then(() => true));
    // It was delivered in this very moment.
    const { forgotten } = withdrawn ? { forgotten: 1 } : await team([id]);
    done.set('outbox', {
      forgotten: forgotten + (done.get('outbox')?.forgotten ?? 0),
      erasure: 'done',
      note: WITHDRAWN,
    });
  }
  const parts = [...done.values()];
  const earlier = parts.flatMap((part) => part.earlier ?? []);
  const not_found = parts.flatMap((part) => part.not_found ?? []);
  return {
    ...Object.assign({}, ...parts.toReversed()),
    forgotten: parts.reduce((sum, { forgotten = 0 }) => sum + forgotten, 0),
    ...(not_found.length > 0 && { not_found }),
    ...(earlier.length > 0 && { earlier }),
    ...(parts.some(({ erasure }) => erasure === 'pending') && { erasure: 'pending' }),
    ...joinedNotes(parts.map(({ note }) => note)),
    kept_in: [...done].flatMap(([place, { forgotten }]) => (forgotten ? place : [])).join(' and '),
  };
}
