import { sql } from 'kysely';
import { dayIn } from '../../base/days.ts';
import { AppError } from '../../base/errors.ts';
import type { MemoryInput } from '../fields.ts';
import { findMemory } from '../memories/memory.ts';
import type { Store } from '../store/store.ts';
import { deadlineIn } from './deadline.ts';

/** Of a `memories` row. It is worded as the index of open commitments is, so that both databases use that. */
export const isOpen = sql<boolean>`due is not null and done_at is null and superseded = 0`;

/** Ticks a commitment off, or opens it again. */
export function tick(store: Store, id: string, done: boolean): Promise<{ id: string; done: boolean }> {
  return store.write(async (store) => {
    const { seq, due, done_at } = await findMemory(store, id);
    if (!due) throw new AppError('memory.not-due', 'That memory has no due date.', 'Give it one first.');
    const time = done ? (done_at ?? new Date().toISOString()) : null;
    await store.update('memories').set({ done_at: time }).where('seq', '=', seq).execute();
    return { id, done };
  });
}

/** For a note that was stored with no `due`: the date that its text states. */
export async function offerDue(
  { content, occurred_at }: MemoryInput,
  zone: string,
): Promise<{ suggested_due: string; note: string } | undefined> {
  const today = dayIn(zone);
  const due = await deadlineIn(content, occurred_at && occurred_at < today ? occurred_at.slice(0, 10) : today);
  if (!due) return undefined;
  const note = `The text states a deadline. If it is still to be met, repeat this call with due: "${due}", and owner if known.`;
  return { suggested_due: due, note };
}
