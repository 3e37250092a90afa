// A member's app may send a note late, and again if the answer was lost. Neither may change what the team knows.

import { hash } from 'node:crypto';
import { AppError } from '../../base/errors.ts';
import type { Delivery } from '../../base/tool.ts';
import type { Store } from '../store/store.ts';

/** The same at every try. It starts with the time, as other ids do, and no member can make it a colleague's. */
function idOf(store: Store, { key }: Delivery): string {
  const rest = hash('sha256', `${store.member?.account} ${key}`);
  return `${key.slice(0, 20)}${rest.slice(0, 3)}-${rest.slice(3, 15)}`;
}

/** The note's id and, if it has waited, the date when it was written. One that was erased since an earlier try is refused. */
export async function asDelivered(store: Store, delivery: Delivery): Promise<{ id: string; created_at?: string }> {
  const id = idOf(store, delivery);
  if (delivery.writtenAt === undefined) return { id };
  if (await store.select('erasures').select('seq').where('ids', 'like', `%"${id}"%`).executeTakeFirst()) {
    throw new AppError(
      'memory.erased',
      'This note reached the team earlier, and has been erased there since.',
      'Discard it, unless the team should have it again.',
    );
  }
  return { id, created_at: new Date(Math.min(delivery.writtenAt, Date.now())).toISOString() };
}
